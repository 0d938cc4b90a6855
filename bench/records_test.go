package bench

import (
	"bytes"
	"path/filepath"
	"testing"

	"ompkit/internal/launch/records"
	"ompkit/internal/sys/files"
	"ompkit/internal/testkit"
)

// BenchmarkRecords lists 10,000 launch records. One in ten has no end, and so has its process looked for.
func BenchmarkRecords(b *testing.B) {
	const count = 10_000
	c := &corpus{home: b.TempDir()}
	c.makeProjects(b, 1)
	project := filepath.Join(c.home, "src", "project0")
	store := filepath.Join(project, files.ProjectDir)
	for i := range count {
		r := records.New("omp", "terminal", project)
		r.Own()
		if i%10 != 0 {
			r.End(0)
		}
		_, err := records.Stores{store}.Create(r)
		check(b, err)
	}
	list := c.job(filepath.Join(testkit.Build(b), "code"), "session", "list")
	output, err := c.command(list.argv).CombinedOutput()
	check(b, err)
	if bytes.Count(output, []byte(`"state":"running"`)) != count/10 || bytes.Count(output, []byte("\n")) != count {
		b.Fatal("records are missing")
	}

	cat := c.job("find", store, "-name", "record.json", "-exec", "cat", "{}", "+")
	measure(b, rounds, cat, list)
	b.ReportMetric(cat.millis(), "find-cat-ms")
	report(b, "list/find-cat", list.millis()/cat.millis(), 4)
}
