package testscript

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/sys/printable"
	"ompkit/internal/testkit"
	"ompkit/internal/testkit/sshd"
)

// TestMachines runs the scripts in machines/, which reach other machines through a real sshd.
func TestMachines(t *testing.T) {
	if err := sshd.Missing(); err != nil && os.Getenv("OMPKIT_NEEDS_SSHD") == "" {
		t.Skip(err)
	}
	testscript.Run(t, withStandIns(t, "machines"))
}

// hasOnlyLoopback says that the whole test has been cut off from the network.
var hasOnlyLoopback bool

// machines drives an sshd whose users stand for other machines. Its files are in .sshd, where runs has a line for
// each run of ssh.
//
//	machines start NAME[:SHELL]...  start it, and add them to config.toml; each has the home $WORK/NAME
//	machines at NAME                have $HOME be that one's, and "hold" start its stand-ins there
//	machines back                   undo that
//	machines cut                    kill the connections that are open
//	machines freeze                 suspend them, as a line that has gone dead
//	machines running [NAME...]      wait until exactly those programs run there, or are connected
func cmdMachines(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "machines verb args...")
	if args[0] == "start" {
		startMachines(ts, args[1:])
		return
	}
	server := stateOf(ts).sshd
	usage(ts, server != nil, "machines start, then machines "+args[0])
	switch args[0] {
	case "at":
		ts.Setenv("HOME", filepath.Join(ts.Getenv("WORK"), args[1]))
		ts.Setenv("THERE", strings.Join(server.Enter, " "))
	case "back":
		ts.Setenv("HOME", ts.Getenv("WORK"))
		ts.Setenv("THERE", "")
	case "cut", "freeze":
		signal := map[string]syscall.Signal{"cut": syscall.SIGKILL, "freeze": syscall.SIGSTOP}[args[0]]
		if server.SignalConnections(signal) == 0 {
			ts.Fatalf("no connection is open")
		}
	case "running":
		var names []string
		agrees := func() bool {
			names = slices.Sorted(maps.Values(server.Processes()))
			return slices.Equal(names, args[1:])
		}
		if !testkit.Await(patience, agrees) {
			ts.Fatalf("these are running: %q", names)
		}
	default:
		ts.Fatalf("unknown verb %q", args[0])
	}
}

func startMachines(ts *testscript.TestScript, specs []string) {
	work := ts.Getenv("WORK")
	options := sshd.Options{Dir: filepath.Join(work, ".sshd"), SharesNetwork: hasOnlyLoopback}
	// The agents are only on the PATH of a login, as they usually are.
	options.Env = []string{"PATH=" + ts.Getenv("BIN") + ":/usr/bin:/bin"}
	for _, name := range []string{"WORK", "TMPDIR", "TZ", "LANG", "GORACE"} {
		options.Env = append(options.Env, name+"="+ts.Getenv(name))
	}
	options.Env = append(options.Env, "TMUX_TMPDIR="+cmp.Or(ts.Getenv("TMUX_TMPDIR"), ts.Getenv("TMPDIR")))
	login := []byte("export PATH=" + printable.Shell(ts.Getenv("PATH")) + "\n")
	add := func(path string, text []byte) {
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		old, _ := os.ReadFile(path)
		ts.Check(os.WriteFile(path, append(old, text...), 0o666))
	}
	for _, spec := range specs {
		name, shellName, _ := strings.Cut(spec, ":")
		shell, err := exec.LookPath(cmp.Or(shellName, "bash"))
		ts.Check(err)
		home := filepath.Join(work, name)
		options.Machines = append(options.Machines, sshd.Machine{Name: name, Home: home, Shell: shell})
		for _, file := range []string{".profile", ".zprofile"} {
			add(filepath.Join(home, file), login)
		}
		forFish := slices.Concat([]byte("status is-login && "), login)
		add(filepath.Join(home, ".config/fish/config.fish"), forFish)
		add(filepath.Join(work, ".config/code/config.toml"), []byte("[machines."+name+"]\n"))
	}
	server, err := sshd.Start(options)
	ts.Check(err)
	ts.Defer(server.Close)
	stateOf(ts).sshd = server
	ts.Setenv("PATH", filepath.Join(options.Dir, "bin")+":"+ts.Getenv("PATH"))
}
