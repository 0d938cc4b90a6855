package omp

import (
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// invoke returns OMP in the request's account and vault, with some arguments of ours ahead of the user's.
func (a Agent) invoke(request agent.Request, own []string, forwarded arguments.Args) (child.Command, error) {
	if model, given := forwarded.Last("--model"); given && model == "" { // It would undo our choice.
		return child.Command{}, exit.Errorf(exit.Usage, "--model needs a name, and this one is empty")
	}
	env := request.Env
	forwarded = anchorPaths(forwarded.Without("--profile", "--session-dir"), env)
	forwarded = request.AnchorPaths(forwarded, append([]string{"--add-dir", "--trusted-extension", agent.Attachment}, a.Spec.Arguments.Paths...))
	own = slices.Concat([]string{"--profile", request.Account().Profile}, own, request.Choice.Args(a.Dials()))
	if request.Overlay != nil { // the last one wins, and ours is what the screen showed
		own = slices.Concat(own, forwarded.Only("--config").Words(), []string{"--config", request.Overlay.Path})
		forwarded = forwarded.Without("--config")
	}
	if startsWithUtility(forwarded) { // it is a prompt here
		own = append([]string{"launch"}, own...)
	}
	call := a.InAccount(request, append(own, Join(forwarded)...))
	call.Overlay = request.Overlay

	if vault := request.Vault; vault != nil {
		call.Set[brokerURLVar], call.Secrets = vault.BrokerURL, map[string]string{brokerTokenVar: vault.TokenFile}
	}

	const overlaysVar = "PI_CONFIG_FILES"
	overlays := filepath.SplitList(env.Get(overlaysVar))
	for i, overlay := range overlays {
		if overlay != "" && !filepath.IsAbs(overlay) {
			overlays[i] = env.Abs(overlay)
			call.Set[overlaysVar] = strings.Join(overlays, string(filepath.ListSeparator))
		}
	}
	// A project could otherwise swap the logins for ones that it ships.
	if env.Get(dataHomeVar) == "" && dotenvMentions(request, request.Dir, dataHomeVar) {
		call.Set[dataHomeVar] = defaultLayout(env).dataHomeWithoutOMP()
	}
	return call, nil
}

var (
	pathFlags       = []string{"--config", "--cwd", "--export"}
	pathOrNameFlags = []string{"--extension", "-e", "--hook", "--plugin-dir"}
)

// anchorPaths makes absolute the paths that OMP reads from its launch directory, which is about to change.
func anchorPaths(args arguments.Args, env environ.Env) arguments.Args {
	for i, arg := range args {
		path := env.Abs(arg.Value)
		isPath := slices.Contains(pathFlags, arg.Flag) || slices.Contains(pathOrNameFlags, arg.Flag) && files.Exists(path)
		if isPath && arg.Value != "" && path != arg.Value {
			args[i] = arguments.Arg{Flag: arg.Flag, Value: path, Raw: []string{arg.Flag, path}}
		}
	}
	return args
}
