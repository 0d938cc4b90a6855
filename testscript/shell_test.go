package testscript

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/shell"
)

// TestShells runs the scripts in shell/ in each real shell, with only the start-up files in testdata/rc.
// $SH is the shell, which is also a condition, and $INIT is its line that loads the integration.
func TestShells(t *testing.T) {
	base := withStandIns(t, "shell")
	for _, name := range shell.Names {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			p := base
			p.Condition = func(condition string) (bool, error) {
				// A misspelt condition would leave its line out in every shell.
				if !slices.Contains(shell.Names, condition) {
					return false, fs.ErrInvalid
				}
				return condition == name, nil
			}
			p.Setup = func(env *testscript.Env) error {
				env.Setenv("SH", name)
				env.Setenv("INIT", `eval "$(code init `+name+`)"`)
				if name == "fish" {
					env.Setenv("INIT", "code init fish | source")
				}
				// Without this variable, Ubuntu's own zshrc would run compinit.
				env.Setenv("skip_global_compinit", "1")
				// Without this directory, fish would set about reading every man page.
				completions := filepath.Join(env.WorkDir, ".local/share/fish/generated_completions")
				if err := os.MkdirAll(completions, 0o777); err != nil {
					return err
				}
				if err := os.CopyFS(env.WorkDir, os.DirFS("testdata/rc")); err != nil {
					return err
				}
				return base.Setup(env)
			}
			testscript.Run(t, p)
		})
	}
}
