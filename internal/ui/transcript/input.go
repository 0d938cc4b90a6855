package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// describeInput returns a tool's input as "key: value" lines. Strings are shown
// without quotes or escapes, since they are mostly commands and the contents of files.
func describeInput(input []byte) string {
	parsed := gjson.ParseBytes(input)
	if !parsed.IsObject() {
		return parsed.String()
	}
	var text strings.Builder
	for key, value := range parsed.ForEach {
		if shown := value.String(); strings.Contains(shown, "\n") {
			indented := strings.ReplaceAll(strings.TrimRight(shown, "\n"), "\n", "\n  ")
			text.WriteString(key.Str + ":\n  " + indented + "\n")
		} else {
			text.WriteString(key.Str + ": " + cmp.Or(shown, value.Raw) + "\n")
		}
	}
	return text.String()
}
