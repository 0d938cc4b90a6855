package testscript

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ompkit/internal/config"
	"ompkit/internal/testkit"
)

// pagesOf has the documents that describe each command, its own first. Each of them is also a man page.
var pagesOf = map[string]string{
	"omp-sessions":        "omp-sessions",
	"omp-resolve":         "omp-resolve",
	"omp-tail":            "omp-tail",
	"code":                "code recipes",
	"code history":        "code recipes",
	"code resume":         "code recipes",
	"code fork":           "recipes code",
	"code handoff":        "recipes code",
	"code restore":        "recipes code",
	"code init":           "code",
	"code ps":             "board",
	"code wait":           "board",
	"code session":        "launches",
	"code session launch": "launches code",
	"code session list":   "launches",
	"code session attach": "launches code recipes",
	"code session stop":   "launches",
}

const flagInHelp = `(?m)^  (?:-\w,|   ) (--[\w-]+)`

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	return readFile(t, "../docs/"+name+".md")
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// TestHelpManualAndCompletionAgree asks the programs for their commands and flags as a shell does,
// so that it finds a new one by itself.
func TestHelpManualAndCompletionAgree(t *testing.T) {
	bin := testkit.Build(t)
	home := t.TempDir()
	run := func(program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, program), args...)
		cmd.Env = []string{"HOME=" + home}
		cmd.Dir = home
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s %q: %v", program, args, err)
		}
		return string(output)
	}

	completed := map[string][]string{} // Its keys are helps, since several commands can share one.
	pending := []string{"code", "omp-sessions", "omp-resolve", "omp-tail"}
	for i := 0; i < len(pending); i++ {
		command := pending[i]
		words := strings.Fields(command)
		offered := func(typed string) []string {
			answer := run(words[0], slices.Concat([]string{"__complete"}, words[1:], []string{typed})...)
			return captures(`(?m)^(\S+)\t`, answer)
		}
		help := run(words[0], slices.Concat(words[1:], []string{"--help"})...)
		flags := offered("--")
		checkCommand(t, command, help, flags)
		completed[help] = append(completed[help], flags...)
		synopsis, _, _ := strings.Cut(help, "\n\n")
		for _, word := range offered("") {
			if strings.Contains(synopsis, command+" "+word+" ") {
				pending = append(pending, command+" "+word)
			}
		}
	}
	for help, flags := range completed {
		for _, flag := range captures(flagInHelp, help) {
			if !slices.Contains(flags, flag) {
				t.Errorf("%s is not completed, and is in this help:\n%s", flag, help)
			}
		}
	}
	for command := range pagesOf {
		if !slices.Contains(pending, command) {
			t.Errorf("%s is not completed, or is not in its parent's help", command)
		}
	}
}

func checkCommand(t *testing.T, command, help string, flags []string) {
	t.Helper()
	pages := strings.Fields(pagesOf[command])
	if len(pages) == 0 || !strings.Contains(readPage(t, pages[0]), command) {
		t.Errorf("%s has no page in pagesOf that names it", command)
	}
	manual := readPage(t, "commands")
	for _, page := range pages {
		manual += readPage(t, page)
	}
	inHelp := captures(flagInHelp, help)
	inManual := captures(`(--[\w-]+)`, manual)
	for _, flag := range flags {
		if !slices.Contains(inHelp, flag) {
			t.Errorf("%s %s is not in the help", command, flag)
		}
		if !slices.Contains(inManual, flag) {
			t.Errorf("%s %s is in none of %q", command, flag, pages)
		}
	}
}

func TestTheManualListsExactlyTheConfigsKeys(t *testing.T) {
	_, section, _ := strings.Cut(readPage(t, "configuration"), "\n## config.toml\n")
	section, _, _ = strings.Cut(section, "\n## ")
	firstCells := strings.Join(captures(`(?m)^\| (.*?) \|`, section), " ")
	var listed []string
	for _, key := range captures("`(.*?)`", firstCells) {
		listed = append(listed, regexp.MustCompile(`[A-Z]+`).ReplaceAllString(key, "*"))
	}
	slices.Sort(listed)
	keys := keysOf(reflect.TypeFor[config.Config](), nil)
	slices.Sort(keys)
	if !slices.Equal(listed, keys) {
		t.Errorf("the manual lists\n%q\nand the config has\n%q", listed, keys)
	}
}

// keysOf returns the dotted keys of a type, with a star for each name that the user chooses.
func keysOf(of reflect.Type, path []string) (keys []string) {
	switch {
	case of.Kind() == reflect.Slice:
		return keysOf(of.Elem(), path)
	case of.Kind() == reflect.Map:
		return keysOf(of.Elem(), slices.Concat(path, []string{"*"}))
	case of.Kind() == reflect.Struct:
		for field := range of.Fields() {
			if field.IsExported() {
				name := cmp.Or(field.Tag.Get("toml"), strings.ToLower(field.Name))
				keys = append(keys, keysOf(field.Type, slices.Concat(path, []string{name}))...)
			}
		}
		return keys
	default:
		return []string{strings.Join(path, ".")}
	}
}

func TestEachTaskOfTheGuideIsRunByAScript(t *testing.T) {
	paths, _ := filepath.Glob("howto_*.txtar")
	scripts := readFile(t, "machines/howto.txtar")
	for _, path := range paths {
		scripts += readFile(t, path)
	}
	var tasks []string
	for _, title := range captures(`(?m)^## (.*)`, readPage(t, "howto")) {
		tasks = append(tasks, anchor(title))
	}
	run := captures(`(?m)^documented 'docs/howto.md#(.*)'$`, scripts)
	slices.Sort(tasks)
	slices.Sort(run)
	if len(tasks) == 0 || !slices.Equal(tasks, run) {
		t.Errorf("the guide has\n%q\nand the scripts run\n%q", tasks, run)
	}
}

func headings(text string) []string { return captures(`(?m)^#+ (.*)`, text) }

func TestEachLinkOfTheManualLeadsSomewhere(t *testing.T) {
	paths, _ := filepath.Glob("../docs/*.md")
	for _, path := range append(paths, "../README.md", "../CHANGELOG.md") {
		for _, link := range captures(`\]\(([^):]+)\)`, readFile(t, path)) {
			file, wanted, hasAnchor := strings.Cut(link, "#")
			target := filepath.Join(filepath.Dir(path), cmp.Or(file, filepath.Base(path)))
			_, err := os.Stat(target)
			isWanted := func(title string) bool { return anchor(title) == wanted }
			if err != nil || hasAnchor && !slices.ContainsFunc(headings(readFile(t, target)), isWanted) {
				t.Errorf("%s has a link to %s, which is not there", path, link)
			}
		}
	}
}
