package testscript

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit"
)

var defaultHomes = map[string]string{"omp": ".omp/agent", "claude": ".claude", "codex": ".codex"}

// session PROVIDER ID [KEY=VALUE...] writes a session and sets $FILE to its path.
// Values may use Go's escapes. The keys are cwd (default $HOME), title, home, in
// (a flat directory), file, day (of January 2026), turns, padding and preamble,
// for OMP model, and for Codex rollout and base (ID:BYTES, as "mark" gives it).
func cmdSession(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) >= 2, "session provider id [key=value...]")
	values := map[string]string{}
	for _, arg := range args[2:] {
		key, value, _ := strings.Cut(arg, "=")
		values[key] = unescape(ts, value)
	}
	// take removes the key that it reads, so that any key that is left over is an unknown one.
	take := func(key, fallback string) string {
		defer delete(values, key)
		return cmp.Or(values[key], fallback)
	}
	inHome := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(ts.Getenv("HOME"), path)
	}

	s := testkit.Session{
		Agent:    args[0],
		ID:       args[1],
		Cwd:      inHome(take("cwd", ".")),
		Title:    take("title", ""),
		Start:    time.Date(2026, time.January, number(ts, take("day", "1")), 12, 0, 0, 0, time.UTC),
		Turns:    number(ts, take("turns", "1")),
		Padding:  number(ts, take("padding", "0")),
		Preamble: number(ts, take("preamble", "0")),
		Model:    take("model", ""),
		Rollout:  take("rollout", ""),
	}
	base, length, hasBase := strings.Cut(take("base", ""), ":")
	if hasBase {
		s.Base = base
		s.BaseLength = number(ts, length)
	}
	home := inHome(take("home", defaultHomes[s.Agent]))
	path := s.Path(home)
	dir := take("in", "")
	if dir != "" {
		path = filepath.Join(dir, filepath.Base(path))
	}
	path = inHome(take("file", path))
	if len(values) > 0 {
		ts.Fatalf("unknown keys: %v", values)
	}
	ts.Check(s.Write(path, home))
	ts.Setenv("FILE", path)
	stateOf(ts).session = s
}

// samples [AGENT] copies into $HOME the files that a real agent wrote against a mock model.
// Without AGENT, they are those of OMP, Claude and Codex.
func cmdSamples(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) <= 1, "samples [agent]")
	from := filepath.Join(ts.Getenv("TESTDATA"), "home")
	if len(args) == 1 {
		from = filepath.Join(ts.Getenv("TESTDATA"), "homes", args[0])
	}
	ts.Check(os.CopyFS(ts.Getenv("HOME"), os.DirFS(from)))
}

// install AGENT puts a stand-in on PATH for one of the agents that have none by default.
func cmdInstall(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 1, "install agent")
	dir := filepath.Join(ts.Getenv("HOME"), ".bin")
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(os.Symlink(filepath.Join(ts.Getenv("TESTDATA"), "bin", "omp"), filepath.Join(dir, args[0])))
	ts.Setenv("PATH", dir+":"+ts.Getenv("PATH"))
}

// case NAME copies into $HOME the made-up files that show one kind of fault.
func cmdCase(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 1, "case name")
	ts.Check(os.CopyFS(ts.Getenv("HOME"), os.DirFS(filepath.Join(ts.Getenv("TESTDATA"), "cases", args[0]))))
}

// append FILE TEXT... adds the texts, with Go's escapes and no newline of their own.
func cmdAppend(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) >= 1, "append file text...")
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(testkit.Append(path, []byte(unescape(ts, strings.Join(args[1:], "")))))
}

// grow FILE COUNT TEXT is append with the text repeated.
func cmdGrow(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 3, "grow file count text")
	ts.Check(testkit.Append(ts.MkAbs(args[0]), bytes.Repeat([]byte(unescape(ts, args[2])), number(ts, args[1]))))
}

// compress FILE TARGET writes a copy compressed as the target's name says.
func cmdCompress(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 2, "compress file target")
	var compressed bytes.Buffer
	var encoder io.WriteCloser = gzip.NewWriter(&compressed)
	if strings.HasSuffix(args[1], ".zst") {
		var err error
		encoder, err = zstd.NewWriter(&compressed)
		ts.Check(err)
	}
	_, err := io.WriteString(encoder, ts.ReadFile(args[0]))
	ts.Check(err)
	ts.Check(encoder.Close())
	target := ts.MkAbs(args[1])
	ts.Check(os.MkdirAll(filepath.Dir(target), 0o777))
	ts.Check(os.WriteFile(target, compressed.Bytes(), 0o666))
}

// snapshot DIR... notes the names, bytes and times of everything in the directories.
func cmdSnapshot(ts *testscript.TestScript, neg bool, dirs []string) {
	usage(ts, !neg && len(dirs) > 0, "snapshot dir...")
	stateOf(ts).snapshot = fingerprints(ts, dirs)
}

// [!] unchanged DIR... compares the directories with the snapshot.
func cmdUnchanged(ts *testscript.TestScript, neg bool, dirs []string) {
	before := stateOf(ts).snapshot
	now := fingerprints(ts, dirs)
	usage(ts, len(before) > 0, "snapshot dir..., then unchanged dir...")
	if maps.Equal(before, now) == neg {
		ts.Fatalf("before: %v\nnow: %v", before, now)
	}
}

func fingerprints(ts *testscript.TestScript, dirs []string) map[string]string {
	var absolute []string
	for _, dir := range dirs {
		absolute = append(absolute, ts.MkAbs(dir))
	}
	found, err := testkit.Fingerprints(absolute...)
	ts.Check(err)
	return found
}

func unescape(ts *testscript.TestScript, text string) string {
	unescaped, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return unescaped
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}
