package testscript

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// assertion matches a line that checks a result. A command that only has to succeed is not one.
var assertion = regexp.MustCompile(`(?m)^(\[[^]]+\] +)*(! +)?(stdout|stderr|cmp|cmpenv|grep|exists|unchanged|opened|events|described|documented|status [1-9]|tui (wait|exit)|follow (wait|exit))`)

// unconditionalEnd matches a line after which nothing in a script would run.
var unconditionalEnd = regexp.MustCompile(`(?m)^(skip|stop)\b`)

// checksSomething reports whether a script can fail because of what the programs did.
func checksSomething(script []byte) bool {
	return assertion.Match(script) && !unconditionalEnd.Match(script)
}

// testscript passes an empty script, so one that had been emptied by mistake would go unnoticed.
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
		if !checksSomething(archive.Comment) {
			t.Errorf("%s checks nothing", path)
		}
		return nil
	})
	if err != nil || scripts == 0 {
		t.Fatalf("found %d scripts: %v", scripts, err)
	}
}

func TestAScriptWithoutACheckIsRecognised(t *testing.T) {
	for script, want := range map[string]bool{
		"\n":                               false,
		"# stdout ok\nexec true\n":         false,
		"status 0 code\n":                  false,
		"skip\nstatus 0 code\nstdout ok\n": false,
		"status 2 code nope\n":             true,
		"[!linux] skip\n! stdout ok\n":     true,
	} {
		if got := checksSomething([]byte(script)); got != want {
			t.Errorf("checksSomething(%q) = %t", script, got)
		}
	}
}
