package files

import (
	"os"
	"testing"
)

func TestWithinComparesComponents(t *testing.T) {
	for _, test := range []struct {
		dir, path string
		want      bool
	}{
		{"/w/app", "/w/app", true},
		{"/w/app", "/w/app/sub", true},
		{"/w/app", "/w/app-old", false},
		{"/w/app/sub", "/w/app", false},
		{"/", "/w", true},
	} {
		if got := Within(test.dir, test.path); got != test.want {
			t.Errorf("Within(%q, %q) = %t", test.dir, test.path, got)
		}
	}
}

func TestCanonicalGoesWhereTheKernelWould(t *testing.T) {
	top := Canonical(t.TempDir())
	if err := os.MkdirAll(top+"/real/deep", 0o777); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"/link": "real/deep", "/dangling": "real/not-yet", "/loop": "loop"} {
		if err := os.Symlink(target, top+link); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"/link/":          "/real/deep",
		"/link/gone/file": "/real/deep/gone/file",
		"/link/../gone":   "/real/gone",
		"/dangling/file":  "/real/not-yet/file",
		"/loop/file":      "/loop/file",
	} {
		if got := Canonical(top + path); got != top+want {
			t.Errorf("Canonical(%s) = %s, want %s", path, got, want)
		}
	}
}
