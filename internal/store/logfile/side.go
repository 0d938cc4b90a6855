package logfile

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"ompkit/internal/adapter"
	"ompkit/internal/roots"
	"ompkit/internal/store"
	"ompkit/internal/sys/jsonl"
)

const maxSideFile = 64 << 10

// readSide returns a unit's side file as JSON, or nil if that cannot be used.
// The side file only adds to a session, which is still listed without it.
func (s *Store) readSide(unit store.Unit, trust *roots.Trust) []byte {
	text, err := trust.ReadText(s.Spec.Files.SidePath(unit.Entry), maxSideFile)
	if err != nil {
		return nil
	}
	side, err := toJSON(text, s.Spec.Files.SideFormat)
	if err != nil || !jsonl.Valid(side) {
		return nil
	}
	return side
}

func toJSON(text string, format adapter.SideFormat) ([]byte, error) {
	var value map[string]any
	switch format {
	case adapter.YAML:
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return nil, err
		}
	case adapter.PlainText:
		value = map[string]any{adapter.TextPath: strings.TrimRight(text, "\r\n")}
	case adapter.JSON, "":
		return []byte(text), nil
	}
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true))
}
