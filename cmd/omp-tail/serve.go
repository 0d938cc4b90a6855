package main

import (
	"cmp"
	"os"
	"slices"
	"syscall"

	"ompkit/internal/cli"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/remote/serve"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// These two are what another machine's ompkit runs here, over ssh.

func serveAnother(args []string) error {
	const loggedIn = "logged-in"
	cli.PostponeCollection()
	env, err := environ.Current()
	if err != nil {
		return err
	}
	if slices.Contains(args, loggedIn) {
		return serve.Run(env, cli.Release())
	}
	login, err := serve.InLogin(env, "", protocol.Program, protocol.ServeFlag, loggedIn)
	if err != nil {
		return err
	}
	return syscall.Exec(login.Argv[0], login.Argv, os.Environ())
}

// runCode stays beside code, to end it with the connection even if that has no terminal.
func runCode(args []string) error {
	const name, dir, rest = 0, 1, 2
	if len(args) < rest {
		return exit.Errorf(exit.Usage, "%s is for another ompkit to use, over ssh", protocol.CodeFlag)
	}
	env, err := environ.Current()
	if err != nil {
		return err
	}
	code, err := serve.InLogin(env, args[dir], "code", args[rest:]...)
	if err != nil {
		return err
	}
	code.Set = map[string]string{protocol.NameVariable: args[name]}
	streams := child.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Started: cli.HangUpWhenStdoutCloses}
	status, err := child.Run(code, streams)
	return cmp.Or(err, exit.Quietly(status))
}
