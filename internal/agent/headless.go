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
		if !gjson.Valid(line) || !wanted.Where.Holds([]byte(line)) {
			continue
		}
		if id := gjson.Get(line, wanted.Path).Str; id != "" {
			return id
		}
	}
	return ""
}
