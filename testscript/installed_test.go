package testscript

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestInstalled uses the install that .ci/installs has made in $OMPKIT_PREFIX. $OMPKIT_INSTALL says whether that
// is a "package" or only the "binaries". The files cannot tell, since a package that had lost some would then pass.
func TestInstalled(t *testing.T) {
	prefix := os.Getenv("OMPKIT_PREFIX")
	if prefix == "" {
		t.Skip("OMPKIT_PREFIX is not set; .ci/installs runs this")
	}
	kind := os.Getenv("OMPKIT_INSTALL")
	if kind != "package" && kind != "binaries" {
		t.Fatalf(`OMPKIT_INSTALL is %q, want "package" or "binaries"`, kind)
	}
	p := params(t, "installed", filepath.Join(prefix, "bin"), pathWithStandIns(t))
	p.Condition = func(name string) (bool, error) {
		if name != "package" {
			return false, fs.ErrInvalid
		}
		return kind == "package", nil
	}
	setup := p.Setup
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("PREFIX", prefix)
		return setup(env)
	}
	testscript.Run(t, p)
}
