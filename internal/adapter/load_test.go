package adapter

import (
	"strings"
	"testing"

	"ompkit/internal/sys/exit"
)

const valid = "# Prose\n\n```toml\n" + // The TOML starts on line 4.
	`version = 1
command = "x"
[home]
default = "~/.x"
[files]
sessions = ["*.jsonl"]
` + "```\n\n```text\nnot = TOML at all\n```\n\n~~~toml\n" + // The TOML goes on at line 17.
	`[metadata]
id = [
  { in = "first", path = "id" },
]
[resume]
args = ["{id}"]
` + "~~~\n"

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"version = 1", "version = 2", "x.md:4: version 2 is unknown"},
		{`command = "x"`, `command = x`, "x.md:5: expected value"},
		{`command = "x"`, `command = 1`, "x.md:5: command: incompatible types"},
		{`command = "x"`, ``, "x.md:1: command is missing"},
		{`"~/.x"`, `".x"`, "x.md:7: home.default must start with"},
		{`"~/.x"`, `"~/.x"` + "\nenv_is_shared = true", "x.md:8: home.env_is_shared needs home.env"},
		{`"*.jsonl"`, `"../*.jsonl"`, "x.md:9: files.sessions has"},
		{`"*.jsonl"`, `"**/*.jsonl"`, "x.md:9: files.sessions has"},
		{`"*.jsonl"`, `"[.jsonl"`, "x.md:9: files.sessions has"},
		{`sessions = ["*.jsonl"]`, ``, "x.md:8: files.sessions is missing"},
		{`[files]`, "[files]\nid_in_name = '('", "x.md:9: files.id_in_name: error parsing regexp"},
		{`[files]`, "[files]\nid_in_name = 'x'", "x.md:9: files.id_in_name must have exactly one group"},
		{`[files]`, "[files]\nside = '/etc/passwd'", "x.md:9: files.side must stay inside"},
		{`"first"`, `"newest"`, `x.md:18: metadata.id reads in "newest"`},
		{`"first"`, `"side"`, "x.md:18: metadata.id reads a side file"},
		{`path = "id"`, `path = "message.@tostr"`, "x.md:18: metadata.id has the path"},
		{`path = "id"`, `paht = "id"`, `x.md:18: unknown key "metadata.id.paht"`},
		{`"{id}"`, `"--last"`, "x.md:22: resume.args must name the session"},
		{`"{id}"`, `"{id}", "{title}"`, `x.md:22: resume.args has "{title}"`},
		{"[resume]", "[tail]\npick = 'newest'\n[resume]", `x.md:22: unknown key "tail.pick"`},
		{
			"[resume]", "[tail]\nknown_versions = ['1']\n[resume]",
			"x.md:21: tail.version and tail.known_versions need each other",
		},
		{"[resume]", "[tail]\nrewrites_keep = '@this'\n[resume]", "x.md:22: tail.rewrites_keep has the path"},
		{"toml", "yaml", "x.md:1: an adapter needs a fenced toml block"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			faulty := strings.ReplaceAll(valid, test.old, test.new)
			_, err := Parse("x.md", strings.ReplaceAll(faulty, "\n", newline))
			if err == nil || !strings.HasPrefix(err.Error(), test.want) || exit.From(err).Status != exit.Usage {
				t.Errorf("with %s and %q: got %v, want %s", test.new, newline, err, test.want)
			}
		}
	}
}

func TestAllTOMLBlocksAreOneDocument(t *testing.T) {
	got, err := Parse("/dir/Mine.MD", strings.ReplaceAll(valid, "\n", "\r\n"))
	if err != nil || got.Name != "mine" || got.Command != "x" || got.Resume.Args[0] != "{id}" {
		t.Errorf("got %+v, %v", got, err)
	}
}
