package main

import (
	"cmp"
	"os"

	"ompkit/internal/cli"
	"ompkit/internal/remote/protocol"
	"ompkit/internal/remote/serve"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// These two are what another machine's ompkit runs here, over ssh.

func serveAnother([]string) error {
	cli.PostponeCollection()
	env, err := environ.Current()
	if err != nil {
		return err
	}
	return serve.Run(env, cli.Release())
}

// runCode stays beside code, to end it with the connection even if that has no terminal.
func runCode(args []string) error {
	if len(args) == 0 {
		return exit.Errorf(exit.Usage, "%s is for another ompkit to use, over ssh", protocol.CodeFlag)
	}
	env, err := environ.Current()
	if err != nil {
		return err
	}
	code, err := serve.CodeCommand(env, args[0], args[1:])
	if err != nil {
		return err
	}
	streams := child.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Started: cli.HangUpWhenStdoutCloses}
	status, err := child.Run(code, streams)
	return cmp.Or(err, exit.Quietly(status))
}
