package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"ompkit/internal/cli"
	"ompkit/internal/launch"
	"ompkit/internal/remote/link"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/remote/serve"
	"ompkit/internal/remote/serve/login"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// serveAnother answers another machine's ompkit, which has started it over ssh.
// With an argument, it is the login shell that has started it, to report its environment.
func serveAnother(args []string) error {
	if len(args) > 0 {
		return login.Report(args[0])
	}
	cli.PaceCollection()
	fmt.Print("\n" + protocol.LoggingIn + "\n") // A shell's own text may lack its last newline.
	env, err := loggedIn(login.EndDaemons)
	if err != nil {
		return cmp.Or(link.Refuse(os.Stdout, cli.Release(), err), err)
	}
	return serve.Run(env, cli.Release())
}

// runCode runs code for the user of another machine.
// It stays beside code, to end it with the connection even if that has no terminal.
func runCode(args []string) error {
	const name, dir, rest = 0, 1, 2
	if len(args) < rest {
		return exit.Errorf(exit.Usage, "%s is for another ompkit to use, over ssh", protocol.CodeFlag)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	env, err := loggedIn(login.KeepDaemons)
	if err != nil {
		return err
	}
	code := child.Command{
		Argv: append([]string{filepath.Join(filepath.Dir(self), "code")}, args[rest:]...),
		Set:  map[string]string{protocol.NameVariable: args[name]},
	}
	code.Dir, err = launch.ExistingDir(env, cmp.Or(args[dir], "."))
	if err != nil {
		return err
	}
	status, err := child.Run(code, child.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	return cmp.Or(err, exit.Quietly(status))
}

// loggedIn gives this process the environment that the user has after logging in, and returns it.
func loggedIn(daemons login.Daemons) (environ.Env, error) {
	// With no terminal, the end of the connection brings no signal. This one is passed on to the shell, or to code.
	cli.HangUpWhenStdoutCloses(os.Getpid())
	err := login.Enter(daemons)
	if err != nil {
		return environ.Env{}, err
	}
	return environ.Current()
}
