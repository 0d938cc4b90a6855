package testscript

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/imports"
	"github.com/rogpeppe/go-internal/txtar"
)

var (
	// step matches a line, as its conditions and its command.
	step = regexp.MustCompile(`(?m)^[ \t]*((?:\[[^]\n]+\][ \t]+)*)(.*)`)
	// runs matches a command that starts a program.
	runs = regexp.MustCompile(`^(! +)?(exec|status|await|shows|documented|(tui|follow) +start)\b`)
	// assertion matches a command that checks a result. One that only has to succeed does not.
	assertion = regexp.MustCompile(`^(! +)?(stdout|stderr|cmp|cmpenv|grep|exists|unchanged|opened|` +
		`shows|board +shows|documented|status +[1-9]\d*|(tui|follow) +(wait|exit))\b`)
	// ending matches a command after which nothing in a script runs.
	ending = regexp.MustCompile(`^(skip|stop)\b`)
	// cannotFail matches a pattern that fits any text, and a negated grep, which a missing file satisfies
	// whatever the other files hold.
	cannotFail = regexp.MustCompile(`^((stdout|stderr|grep|(tui|follow) +wait) +('(\^|\$|\.\*)?'|\^|\$|\.\*)(\s|$)|` +
		`! +exec +grep\b)`)
)

// scriptDirs are the directories whose scripts some test runs.
var scriptDirs = strings.Fields(`. follow installed machines shell
	real/every real/omp real/others real/pi real/opencode real/gemini real/copilot real/qwen`)

// onLinux reports whether a line's conditions can hold on Linux, and whether they always do. Linux is where
// every script must check something.
func onLinux(conditions string) (can, always bool) {
	always = true
	for condition := range strings.FieldsSeq(conditions) {
		name, negated := strings.CutPrefix(strings.Trim(condition, "[]"), "!")
		if name != "unix" && !imports.KnownOS[name] {
			always = false
		} else if (name == "unix" || name == "linux") == negated {
			return false, false
		}
	}
	return true, always
}

// flaw says why a script, or a line of it, cannot fail because of what the programs did. It is empty for a sound one.
func flaw(script string) string {
	var ran, checked bool
	for _, line := range step.FindAllStringSubmatch(script, -1) {
		can, always := onLinux(line[1])
		command := line[2]
		switch {
		case cannotFail.MatchString(command):
			return "has a check that cannot fail: " + command
		case always && ending.MatchString(command):
			return "always ends at: " + line[0]
		case can:
			ran = ran || runs.MatchString(command)
			checked = checked || ran && assertion.MatchString(command)
		}
	}
	if !checked {
		return "checks nothing"
	}
	return ""
}

// TestEveryScriptChecksSomething exists because testscript passes an empty script, so that one that had been
// emptied by mistake would go unnoticed.
func TestEveryScriptChecksSomething(t *testing.T) {
	scripts := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".txtar" {
			return err
		}
		archive, err := txtar.ParseFile(path)
		if err != nil {
			return err
		}
		scripts++
		if !slices.Contains(scriptDirs, filepath.Dir(path)) {
			t.Errorf("%s is in a directory that no test runs", path)
		}
		if why := flaw(string(archive.Comment)); why != "" {
			t.Errorf("%s %s", path, why)
		}
		return nil
	})
	if err != nil || scripts == 0 {
		t.Fatalf("found %d scripts: %v", scripts, err)
	}
}

func TestAScriptWithoutACheckIsRecognised(t *testing.T) {
	for script, sound := range map[string]bool{
		"\n":                                            false,
		"# stdout ok\nexec true\n":                      false,
		"status 0 code\n":                               false,
		"status 0 omp-tail aaaa\nevents\n":              false,
		"! exists launched\n":                           false,
		"! stdout .\nexec code\n":                       false,
		"exec code\n[windows] stdout ok\n":              false,
		"skip\nstatus 0 code\nstdout ok\n":              false,
		"  stop\nstatus 2 code nope\n":                  false,
		"[linux] skip\nstatus 2 code nope\n":            false,
		"[!darwin] stop\nstatus 2 code nope\n":          false,
		"status 2 code nope\nstderr ''\n":               false,
		"status 2 code nope\ngrep '.*' launched\n":      false,
		"status 2 code nope\n! exec grep -r a .local\n": false,
		"status 2 code nope\n":                          true,
		"exec code\nstdout '^ indented'\n":              true,
		"exec code\nstdout '''quoted'''\n":              true,
		"[!exec:jq] skip\nexec code\n[linux] opened\n":  true,
		"[!linux] skip\nexec code\n! stdout ok\n":       true,
	} {
		if why := flaw(script); (why == "") != sound {
			t.Errorf("flaw(%q) = %q", script, why)
		}
	}
}
