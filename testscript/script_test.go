// Package testscript tests the built binaries with the scripts in this
// directory, one for each behaviour.
//
// A script starts in an empty $HOME, with stand-ins for the agents on PATH. It
// fails by itself if the canary in its sessions reaches the cache, a terminal
// or the output of "status". Besides testscript's own commands it has those in
// the commands table, each described where it is defined.
package testscript

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit"
	"ompkit/internal/testkit/sshd"
)

// patience is how long a script waits for a condition before it fails.
var patience = 20 * time.Second

var commands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"append":       cmdAppend,
	"await":        cmdAwait,
	"case":         cmdCase,
	"compress":     cmdCompress,
	"database":     cmdDatabase,
	"documented":   cmdDocumented,
	"events":       cmdEvents,
	"excerpt":      cmdExcerpt,
	"fields":       cmdFields,
	"follow":       cmdFollow,
	"golden":       cmdGolden,
	"grow":         cmdGrow,
	"hold":         cmdHold,
	"install":      cmdInstall,
	"machines":     cmdMachines,
	"mark":         cmdMark,
	"private-tmux": cmdPrivateTmux,
	"record":       cmdRecord,
	"replace":      cmdReplace,
	"samples":      cmdSamples,
	"say":          cmdSay,
	"session":      cmdSession,
	"setenv":       cmdSetenv,
	"shows":        cmdShows,
	"signal":       cmdSignal,
	"snapshot":     cmdSnapshot,
	"status":       cmdStatus,
	"step":         cmdStep,
	"tell":         cmdTell,
	"transplant":   cmdTransplant,
	"tui":          cmdTUI,
	"unchanged":    cmdUnchanged,
}

func TestScripts(t *testing.T) { testscript.Run(t, withStandIns(t, ".")) }

// TestFollowing runs the scripts in follow/ twice: with only notifications to wake a follower, and with only polling.
func TestFollowing(t *testing.T) {
	p := withStandIns(t, "follow")
	for name, flags := range map[string]string{"notification": "--poll=1h", "polling": "--poll=5ms --no-notify"} {
		t.Run(name, func(t *testing.T) {
			waking := p
			waking.Setup = func(env *testscript.Env) error {
				env.Setenv("WAKING", flags)
				return p.Setup(env)
			}
			testscript.Run(t, waking)
		})
	}
}

func withStandIns(t *testing.T, dir string) testscript.Params {
	return params(t, dir, testkit.Build(t), pathWithStandIns(t))
}

// pathWithStandIns returns a PATH that begins with the stand-ins for the agents.
func pathWithStandIns(t *testing.T) string {
	dir, err := filepath.Abs("testdata/bin")
	if err != nil {
		t.Fatal(err)
	}
	return dir + ":" + os.Getenv("PATH")
}

// params sets up the scripts in dir to run the binaries in bin, and to find other programs on path.
func params(t *testing.T, dir, bin, path string) testscript.Params {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 dir,
		Cmds:                commands,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Condition: func(name string) (bool, error) {
			// [permissions] holds if the stand-in "mortal" can run a program for which file modes count.
			if name != "permissions" {
				return false, fs.ErrInvalid
			}
			return exec.Command(filepath.Join(testdata, "bin", "mortal"), "true").Run() == nil, nil
		},
		Setup: func(env *testscript.Env) error {
			// The archive's files are laid out in $HOME.
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "PATH="+bin+":"+path, "BIN="+bin, "TESTDATA="+testdata,
				"TERM=xterm-256color", "LANG=C.UTF-8", "TZ=UTC", "GORACE=atexit_sleep_ms=0 halt_on_error=1")
			env.Values[stateKey{}] = &state{}
			env.Defer(func() {
				cache, _ := os.ReadFile(filepath.Join(env.WorkDir, ".cache/code/sessions"))
				if bytes.Contains(cache, []byte(testkit.Canary)) {
					env.T().Fatal("conversation text is in the cache")
				}
			})
			return nil
		},
	}
}

type stateKey struct{}

// state is what one script's commands remember.
type state struct {
	terminal *testkit.Terminal
	follower *follower
	sshd     *sshd.Server
	database *sql.DB         // database is the connection that "database open" keeps.
	session  testkit.Session // session is the last one that "session" made.
	unsaid   []byte          // unsaid is the rest of a record that "say" has cut.
	snapshot map[string]string
	inotify  int // inotify is the descriptor on which "watch" hears that a file was opened.
}

func stateOf(ts *testscript.TestScript) *state { return ts.Value(stateKey{}).(*state) }

// usage fails the script with a command's synopsis unless the command was used as it should be.
func usage(ts *testscript.TestScript, ok bool, synopsis string) {
	if !ok {
		ts.Fatalf("usage: %s", synopsis)
	}
}
