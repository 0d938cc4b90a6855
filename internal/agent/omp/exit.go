package omp

import (
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
	"ompkit/internal/sys/process"
)

// WasEndedSince goes by the record that OMP writes as it ends. It writes none into a session that it
// leaves for another, which only the terminal's breadcrumb shows.
func (Agent) WasEndedSince(set *roots.Set, s *session.Session, terminal string, since time.Time) bool {
	if exit := exitSince(s.Path, since); exit.Exists() {
		return exit.Get("data.kind").Str != "signal" || exit.Get("data.reason").Str == "sigint"
	}
	// After a boot, the terminal of that name is another one.
	if first, _ := process.Lookup(1); first.Started.After(since) {
		return false
	}
	latest := breadcrumbsIn(set).lastSince(terminal, since)
	return latest.file != "" && latest.file != s.Path
}

// exitSince returns a file's last record, if that says that its OMP has ended after some time.
func exitSince(path string, since time.Time) gjson.Result {
	file, info, err := files.Open(path)
	if err != nil {
		return gjson.Result{}
	}
	defer file.Close()
	const clockSlack = 2 * time.Second // A file's time can lag behind that of its last record.
	if info.ModTime().Before(since.Add(-clockSlack)) {
		return gjson.Result{}
	}
	var records jsonl.Reader
	records.Reset(file, info.Size())
	const maxExitRecord = 4 << 10
	for last := range records.Backward(maxExitRecord) {
		record := gjson.Parse(string(last.Bytes))
		isSince := !record.Get("timestamp").Time().Before(since.Truncate(time.Millisecond))
		if record.Get("customType").Str == "session_exit" && isSince {
			return record
		}
		break
	}
	return gjson.Result{}
}
