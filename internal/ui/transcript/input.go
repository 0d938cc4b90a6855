package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// describeInput returns a tool's input with its strings as they read, since they are mostly commands and files.
func describeInput(input []byte) string {
	parsed := gjson.ParseBytes(input)
	if !parsed.IsObject() {
		return parsed.String()
	}
	var text strings.Builder
	for key, value := range parsed.ForEach {
		if shown := value.String(); strings.Contains(shown, "\n") {
			text.WriteString(key.Str + ":\n  " + strings.ReplaceAll(strings.TrimRight(shown, "\n"), "\n", "\n  ") + "\n")
		} else {
			text.WriteString(key.Str + ": " + cmp.Or(shown, value.Raw) + "\n")
		}
	}
	return text.String()
}
