package process

import (
	"os/exec"
	"testing"
)

func TestAScriptIsLoadingOnlyWhileItIsStillEnv(t *testing.T) {
	for name, want := range map[string]bool{"/usr/bin/env": true, "node": false} {
		cmd := exec.Command("cat")
		cmd.Args = []string{name}
		input, _ := cmd.StdinPipe()
		output, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// An echo shows that the program has been loaded.
		_, _ = input.Write([]byte("\n"))
		if _, err := output.Read(make([]byte, 1)); err != nil {
			t.Skip("this cat goes by the name that it is given")
		}
		if info, _ := Lookup(cmd.Process.Pid); info.IsLoading() != want {
			t.Errorf("as %s, IsLoading is not %v", name, want)
		}
		input.Close()
		_ = cmd.Wait()
	}
}

func TestNodeIsNamedAfterItsScriptUnlessItIsBuiltIntoAProgram(t *testing.T) {
	for want, argv := range map[string][]string{
		"chat":    {"/usr/bin/node", "--expose-gc", "/bin/chat", "word"},
		"builtin": {"/bin/builtin", "--resume", "word"},
		"node":    {"node"},
	} {
		if got := programOf(argv); got != want {
			t.Errorf("%q is named %q", argv, got)
		}
	}
}
