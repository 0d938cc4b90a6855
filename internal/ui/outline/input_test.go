package outline

import "testing"

func TestInputIsNeverJSON(t *testing.T) {
	for input, want := range map[string]string{
		`{"a":"x\ny","b":"","c":null,"d":[],"e":1.50}`: "a:\n  x\n  y\nb: \"\"\nc: null\nd: (none)\ne: 1.50\n",
		`{"a":[{"b":true,"c":{"d":"x\ny"}}]}`:          "a:\n  - b: true\n    c:\n      d:\n        x\n        y\n",
		`[[1,2],3]`:                                    "- - 1\n  - 2\n- 3\n",
		`["ls","-l"]`:                                  "- ls\n- -l\n",
		`"{\"a\":[1]}"`:                                "a:\n  - 1\n",
		`"{ ls; }"`:                                    "{ ls; }",
		`{}`:                                           "",
		`null`:                                         "",
		``:                                             "",
	} {
		if got := Input([]byte(input)); got != want {
			t.Errorf("%s became %q", input, got)
		}
	}
}
