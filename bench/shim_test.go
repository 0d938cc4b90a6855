package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"ompkit/internal/testkit"
)

// BenchmarkShim times what the shim adds when no session is named. An empty Go program is both the baseline and omp.
func BenchmarkShim(b *testing.B) {
	c := &corpus{home: b.TempDir()}
	c.makeProjects(b, 1)
	dir := b.TempDir()
	source := filepath.Join(dir, "empty.go")
	omp := filepath.Join(dir, "omp")
	check(b, os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o666))
	check(b, exec.Command("go", "build", "-o", omp, source).Run())
	b.Setenv("PATH", dir+":"+os.Getenv("PATH"))

	empty := c.job(omp, "-p", "hello")
	shimmed := c.job(filepath.Join(testkit.Build(b), "omp-resolve"), "--exec", "--", "-p", "hello")
	measure(b, rounds, slices.Repeat([]*job{empty, shimmed}, 50)...)
	b.ReportMetric(empty.millis(), "empty-ms")
	report(b, "added/empty", (shimmed.millis()-empty.millis())/empty.millis(), 3)
}
