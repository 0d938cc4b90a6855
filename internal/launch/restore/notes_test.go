package restore

import (
	"reflect"
	"testing"
	"time"

	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/state"
)

// The text is as the first release with such notes wrote one.
func TestVersion1IsReadWhole(t *testing.T) {
	const text = `{"version": 1, "provider": "omp", "root": "/r", "id": "a", "path": "/r/a.jsonl",
		"since": "2027-01-01T07:00:00Z", "domain": "d", "processes": [{"pid": 7, "start": "b:1"}],
		"launch": "k7f2", "cwd": "/app", "unwatched_on": "/dev/pts/3", "dismissed": true}`
	want := Note{Launch: "k7f2", Cwd: "/app", UnwatchedOn: "/dev/pts/3", Dismissed: true, Claim: claims.Claim{
		Version: 1, Key: session.Key{Agent: "omp", Root: "/r", ID: "a", Path: "/r/a.jsonl"},
		Since: time.Date(2027, time.January, 1, 7, 0, 0, 0, time.UTC), Domain: "d",
		Processes: []claims.Process{{PID: 7, Start: "b:1"}},
	}}
	if got, err := state.Decode[Note](text, version); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
