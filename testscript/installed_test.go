package testscript

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/sys/files"
)

// TestInstalled uses the install that .ci/installs has made.
func TestInstalled(t *testing.T) {
	prefix := os.Getenv("OMPKIT_PREFIX")
	if prefix == "" {
		t.Skip("OMPKIT_PREFIX is not set; .ci/installs runs this")
	}
	p := params(t, "installed", filepath.Join(prefix, "bin"), standIns(t))
	p.Condition = func(name string) (bool, error) {
		return name == "package" && files.Exists(filepath.Join(prefix, "share")), nil
	}
	setup := p.Setup
	p.Setup = func(env *testscript.Env) error {
		env.Setenv("PREFIX", prefix)
		return setup(env)
	}
	testscript.Run(t, p)
}
