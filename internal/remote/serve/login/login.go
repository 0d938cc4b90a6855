// Package login gives a program that ssh has started the environment that the user has after logging in.
//
// ssh gives a command few variables. It is the shell's start-up files that say where the config and the agents' homes
// are, and so what is trusted, and that put the agents on the PATH. Many do so only in an interactive shell.
//
//	login.go     which shells are asked, and what is taken from the answer
//	shell.go     one run of a shell
//	report.go    what that shell is made to run, and what comes back
//	tmux.go      start-up files that hand over to tmux
//	limits.go    what ulimit has set there
//	orphans.go   ending what the start-up files have left running
package login

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"ompkit/internal/remote/protocol"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/ssh"
)

// patience outlasts that of the machine which asks. That one takes a slow login for a passing fault, and tries again.
const patience = ssh.Patience + time.Second

// Daemons says what becomes of a program that a start-up file has detached, as ssh-agent does by itself.
type Daemons bool

// An agent may need such a program, as any login may. A listing must not leave one more behind each time.
const (
	KeepDaemons Daemons = true
	EndDaemons  Daemons = false
)

// variables is an environment. Among changes to one, "" stands for a variable that is taken away.
type variables map[string]string

// ofEachShell are the variables that describe the shell which was asked, and not the login.
var ofEachShell = []string{"PWD", "OLDPWD", "SHLVL", "_"}

// Enter gives this process the variables, umask and limits of an interactive login. It must have no child yet.
func Enter(daemons Daemons) error {
	ctx, stopListening := process.UntilSignal(context.Background())
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	lent := asAtLogin()
	found, err := ask(ctx, changed(parse(os.Environ()), lent), daemons)
	if errors.Is(err, errEnded) {
		found, err = askInPane(ctx, lent, daemons)
	}
	signal := stopListening()
	if signal != 0 {
		return exit.Quietly(exit.Signalled(signal))
	}
	if err != nil {
		return explain(err)
	}
	adopt(found, lent)
	return nil
}

// asAtLogin returns the variables that have the start-up files run to their end, and leave the user's terminal alone.
func asAtLogin() variables {
	lent := variables{"SSH_TTY": "", "SHLVL": ""}
	if slices.Contains([]string{"", "dumb"}, os.Getenv("TERM")) {
		lent["TERM"] = "xterm-256color"
	}
	// Without this, bash would cut its history to 500 lines if a start-up file returned before it had set the size.
	lent["HISTFILESIZE"] = "1000000000"
	return lent
}

// ask asks the login shell, and then any shell that its start-up files have handed over to, as with "exec fish".
func ask(ctx context.Context, env variables, daemons Daemons) (*report, error) {
	const maxShells = 4
	next := shell{argv: []string{loginShell(), "-l"}, env: env, daemons: daemons}
	for range maxShells {
		found, err := next.ask(ctx)
		if err != nil || len(found.Shell) == 0 {
			return found, err
		}
		// That shell had no terminal, and so has not read its own interactive start-up files yet.
		next.argv = texts(found.Shell)
		next.env = parse(texts(found.Variables))
		found.impose()
	}
	return nil, errors.New("starts one shell after another")
}

func loginShell() string { return cmp.Or(os.Getenv("SHELL"), "/bin/sh") }

func explain(err error) error {
	failure := exit.Errorf(exit.Failure, "its login shell, %s, %v", loginShell(), err)
	if errors.Is(err, errSlow) {
		return failure.Hint(protocol.SlowLoginHint)
	}
	return failure.Hint("have its start-up files exit, or start another program, only if [ -t 0 ]").
		Hint("keep your variables outside that test: ompkit needs them, and runs the files without a terminal")
}

// adopt makes a report this process's environment. Whatever was lent and has come back unchanged is as it was before.
func adopt(found *report, lent variables) {
	own := parse(os.Environ())
	env := parse(texts(found.Variables))
	restored := variables{}
	for name, value := range lent {
		if env[name] == value {
			restored[name] = own[name]
		}
	}
	for _, name := range ofEachShell {
		restored[name] = own[name]
	}
	if env["GPG_TTY"] != "" { // The usual GPG_TTY=$(tty) has found no terminal.
		restored["GPG_TTY"] = own["SSH_TTY"]
	}
	os.Clearenv()
	for name, value := range changed(env, restored) {
		_ = os.Setenv(name, value) // Only an entry with no name is refused.
	}
	found.impose()
}

// changed sets some variables in an environment, takes away those that are "", and returns that environment.
func changed(env, changes variables) variables {
	for name, value := range changes {
		env[name] = value
		if value == "" {
			delete(env, name)
		}
	}
	return env
}

func parse(entries []string) variables {
	env := variables{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	return env
}

func (env variables) entries() (entries []string) {
	for name, value := range env {
		entries = append(entries, name+"="+value)
	}
	return entries
}
