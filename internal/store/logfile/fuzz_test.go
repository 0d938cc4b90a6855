package logfile

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ompkit/internal/adapter"
	"ompkit/internal/store"
)

const canary = "CANARY"

// decoy is a message whose content looks like the records that a listing reads.
var decoy = strings.ReplaceAll(`{"type":"note","message":{"content":[`+
	`{"type":"session","id":"W","sessionId":"W","cwd":"/W","title":"W","gitBranch":"W","$set":{"summary":"W"}},`+
	`{"type":"custom-title","customTitle":"W"},{"type":"session_info","name":"W"},`+
	`{"type":"response_item","payload":{"type":"function_call","id":"W","call_id":"W","name":"W"}}]}}`, "W", canary)

// FuzzListing checks that nothing of a message reaches the metadata or the last turn, wherever it is torn and
// whatever stands around it. It also checks that a file which has grown is listed as it would be afresh.
func FuzzListing(f *testing.F) {
	const whole = 1000
	f.Add(`{"type":"session","id":"a1","cwd":"/app"}`+"\n"+`{"type":"session_info","name":"One"}`, uint16(whole),
		`{"type":"session_info","name":"Two"}`, "")
	f.Add(`{"sessionId":"a1","$set":{"summary":"One"}}`+"\n", uint16(140), `{"cwd":"/app"}`+"\n", "/app\n")
	f.Add("", uint16(190), "\n"+`{"type":"assistant","sessionId":"a1","message":{"content":`+
		`[{"type":"tool_use","id":"c","name":"Bash"}]}}`, `{"customTitle":"One"}`)
	f.Add(`{"type":"session_meta","payload":{"id":"a1"}}`+"\n\x00", uint16(whole), "\r\n", "")
	f.Add(`{"type":"session.start","data":{"sessionId":"a1"}}`, uint16(0), "", "name: One\nuser_named: true\n")
	adapters, err := adapter.Builtin()
	if err != nil {
		f.Fatal(err)
	}
	adapters = slices.DeleteFunc(adapters, func(spec *adapter.Adapter) bool { return spec.Files.Sessions == nil })
	path := filepath.Join(f.TempDir(), "a1.jsonl")
	f.Fuzz(func(t *testing.T, before string, kept uint16, after, side string) {
		message := decoy[:min(int(kept), len(decoy))]
		content := before + message + after
		err := os.WriteFile(path, []byte(content), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		for _, spec := range adapters {
			s := &Store{Spec: spec}
			found := metadataIn(s, path, content, side, store.Searched{})
			turn, err := s.Turn(store.Unit{Entry: path})
			listed := fmt.Sprintf("%+v, %+v", found, turn)
			if err != nil || strings.Contains(listed, canary) && !strings.Contains(before+after+side, canary) {
				t.Errorf("%s has %s: %v", spec.Name, listed, err)
			}
			// The decoy's first bytes show that any record ahead of it is over.
			const begun = len(`{"`)
			if len(message) < begun {
				continue
			}
			earlier := metadataIn(s, path, before+message[:begun], side, store.Searched{})
			grown := metadataIn(s, path, content, side, earlier.Searched)
			if !reflect.DeepEqual(grown, found) {
				t.Errorf("%s has %+v once it has grown, and %+v afresh", spec.Name, grown, found)
			}
		}
	})
}

func metadataIn(s *Store, path, content, side string, earlier store.Searched) store.Metadata {
	reader := readers.Get().(*Reader)
	defer readers.Put(reader)
	file := &File{Path: path, records: &reader.records}
	file.records.Reset(strings.NewReader(content), int64(len(content)))
	file.side, _ = toJSON(side, s.Spec.Files.SideFormat) // A session is listed without a side file that has a fault.
	return s.extract(file, 1, earlier)
}
