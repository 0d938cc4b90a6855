package testscript

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/sys/files"
)

// record ID [KEY=VALUE...] writes a launch record: in the repository if the script is at the top
// of one, and otherwise in the state directory. Values may use Go's escapes, and an empty one is null.
func cmdRecord(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "record id [key=value...]")
	record := map[string]any{
		"version":   1,
		"id":        args[0],
		"engine":    "omp",
		"host":      "terminal",
		"cwd":       ts.MkAbs("."),
		"startedAt": "2026-01-01T12:00:00Z",
	}
	for _, arg := range args[1:] {
		key, value, _ := strings.Cut(arg, "=")
		record[key] = unescape(ts, value)
		if value == "" {
			record[key] = nil
		}
	}
	store := filepath.Join(ts.Getenv("HOME"), ".local/state/code")
	if files.Exists(ts.MkAbs(".git")) {
		store = ts.MkAbs(".code")
	}
	dir := filepath.Join(store, "sessions", args[0])
	data, err := json.Marshal(record)
	ts.Check(err)
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(os.WriteFile(filepath.Join(dir, "record.json"), data, 0o666))
}

// private-tmux gives the script a tmux socket of its own, whose server is ended with the script.
func cmdPrivateTmux(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 0, "private-tmux")
	dir, err := os.MkdirTemp("", "tmux") // Below $HOME, the path would be too long for a socket.
	ts.Check(err)
	ts.Setenv("TMUX_TMPDIR", dir)
	// tmux takes a key that closely follows the terminal's replies for a paste, and so would miss a script's prefix.
	const noPastes = "set -g assume-paste-time 0\n"
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("HOME"), ".tmux.conf"), []byte(noPastes), 0o666))
	ts.Defer(func() {
		kill := exec.Command("tmux", "kill-server")
		kill.Env = []string{"TMUX_TMPDIR=" + dir}
		_ = kill.Run() // The server may have ended with its last session.
		os.RemoveAll(dir)
	})
}
