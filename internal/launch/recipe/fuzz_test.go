package recipe

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/state"
)

// FuzzReplay checks for each agent that a flag in a recipe's file comes back as just one
// argument, and that a flag on a command line comes back from its file as it was given.
func FuzzReplay(f *testing.F) {
	f.Add(`{"flag":"--tools","values":["Read","Edit"]},{"flag":"--restricted"}`, "--effort=-1 --add-dir a,b words")
	f.Add(`{"flag":"-c","key":"web_search","values":["live"]},{"flag":"--sandbox"}`, "-c a.b=true -sread-only -p=x")
	f.Add(`{"flag":"--yolo","allowed":true},{"flag":"--bare","values":["words"]}`, "-sy --approvalMode plan")
	f.Add(`{"flag":"--api-key","withheld":true}`, "--api-key key -xt a -- -e b")
	f.Add(`{"flag":"--effort"},{"flag":"--restricted"}`, "--models")
	adapters, err := adapter.Builtin()
	if err != nil {
		f.Fatal(err)
	}
	locate := func(string) string { return "/" }
	f.Fuzz(func(t *testing.T, stored, line string) {
		// A damaged file gives no flags.
		recorded, _ := state.Decode[Recipe](`{"version":1,"flags":[`+stored+`]}`, version)
		for _, spec := range adapters {
			rules := Rules{Settings: spec.Recipe.Settings, Grammar: spec.Arguments.Grammar}
			given := rules.Take(strings.Split(line, " "), locate)
			replay := rules.Replay(recorded.Flags, Terms{Given: given, AgentForgets: true})
			words := rules.Grammar.Join(append(slices.Clone(replay.Args), []string{"--next"}))
			args := rules.Grammar.Parse(words)
			isMisread := len(args) != len(replay.Args)+1 || slices.ContainsFunc(args, arguments.Arg.IsWord)
			if isMisread && replay.Lost == nil {
				t.Errorf("%s reads %q as %q", spec.Name, replay.Args, args)
			}

			text, _ := state.Encode(Recipe{Version: version, Flags: given})
			read, err := state.Decode[Recipe](string(text), version)
			if err != nil {
				t.Fatal(err)
			}
			replay = rules.Replay(read.Flags, Terms{AgentForgets: true})
			again := rules.Take(rules.Grammar.Join(replay.Args), locate)
			if replay.Lost == nil && replay.Unknown == nil && !reflect.DeepEqual(again, given) {
				t.Errorf("%s is given %q, and gets back %q", spec.Name, given, again)
			}
		}
	})
}
