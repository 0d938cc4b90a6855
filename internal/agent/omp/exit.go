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

// WentOnTo goes by the terminal's breadcrumb, since OMP writes nothing into a session that it leaves for another.
func (Agent) WentOnTo(set *roots.Set, from *session.Session, terminal string, since time.Time) (path, id string) {
	latest := breadcrumbsIn(set).lastSince(terminal, since)
	// After a boot, the terminal of that name is another one.
	first, _ := process.Lookup(1)
	isOfAnotherBoot := first.Started.After(since) && latest.written.After(first.Started)
	if isOfAnotherBoot || latest.file == from.Path || exitSince(from.Path, since).Exists() {
		return "", ""
	}
	return latest.file, latest.id
}

// WasEndedSince goes by the record that OMP writes as it ends.
func (Agent) WasEndedSince(s *session.Session, since time.Time) bool {
	exit := exitSince(s.Path, since)
	return exit.Exists() && (exit.Get("data.kind").Str != "signal" || exit.Get("data.reason").Str == "sigint")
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
