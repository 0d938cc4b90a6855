package agent

import (
	"strings"

	"github.com/tidwall/gjson"
)

// HeadlessID returns the session's ID that the start of a headless run's output gives, or "".
func HeadlessID(a Agent, output string) string {
	wanted := a.Adapter().Launch.Headless.ID
	if wanted == nil {
		return ""
	}
	for line := range strings.Lines(output) {
		if start := strings.IndexByte(line, '{'); start > 0 { // Stderr may have left its line unfinished.
			line = line[start:]
		}
		if !gjson.Valid(line) || !hasValues(line, wanted.Where) {
			continue
		}
		if id := gjson.Get(line, wanted.Path).Str; id != "" {
			return id
		}
	}
	return ""
}

// hasValues reports whether a JSON record has the wanted string at each path.
func hasValues(record string, wanted map[string]string) bool {
	for path, value := range wanted {
		if gjson.Get(record, path).Str != value {
			return false
		}
	}
	return true
}
