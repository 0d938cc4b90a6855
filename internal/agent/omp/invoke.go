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
	forwarded = anchorLaunchPaths(forwarded.Without(RootFlags...), request.Env)
	forwarded = request.AnchorPaths(forwarded, slices.Concat(otherPathFlags, a.Spec.Arguments.Paths))
	own = slices.Concat([]string{"--profile", request.Account().Profile}, own, request.Choice.Args(a.Dials()))
	if request.Overlay != nil { // The last --config wins, and ours has what the screen showed.
		own = slices.Concat(own, forwarded.Only("--config").Words(), []string{"--config", request.Overlay.Path})
		forwarded = forwarded.Without("--config")
	}
	if startsWithUtility(forwarded) { // The word is meant as a prompt, which "launch" makes it.
		own = append([]string{"launch"}, own...)
	}
	call := a.InAccount(request, append(own, Join(forwarded)...))
	call.Overlay = request.Overlay

	if vault := request.Vault; vault != nil {
		call.Set[brokerURLVar] = vault.BrokerURL
		call.Secrets = map[string]string{brokerTokenVar: vault.TokenFile}
	}
	if list, changed := anchorConfigFiles(request.Env); changed {
		call.Set[configFilesVar] = list
	}
	// A project could otherwise swap the logins for ones that it ships.
	if request.Env.Get(dataHomeVar) == "" && dotenvMentions(request, request.Dir, dataHomeVar) {
		call.Set[dataHomeVar] = defaultLayout(request.Env).dataHomeWithoutOMP()
	}
	return call, nil
}

// configFilesVar lists files of settings that OMP lays over the user's own.
const configFilesVar = "PI_CONFIG_FILES"

// anchorConfigFiles returns the list in configFilesVar with its paths made absolute, and whether any was relative.
func anchorConfigFiles(env environ.Env) (list string, changed bool) {
	paths := filepath.SplitList(env.Get(configFilesVar))
	for i, path := range paths {
		if path != "" && !filepath.IsAbs(path) {
			paths[i] = env.Abs(path)
			changed = true
		}
	}
	return strings.Join(paths, string(filepath.ListSeparator)), changed
}

var (
	// launchPathFlags take a path that OMP reads from the directory in which it is started.
	launchPathFlags = []string{"--config", "--cwd", "--export"}
	// pathOrNameFlags take such a path too, or else a name.
	pathOrNameFlags = []string{"--extension", "-e", "--hook", "--plugin-dir"}
	// otherPathFlags are anchored as the adapter's are, which is only if the agent is to run elsewhere.
	otherPathFlags = []string{"--add-dir", "--trusted-extension", agent.Attachment}
)

// anchorLaunchPaths makes absolute the paths that OMP reads from its launch directory, which is about to change.
func anchorLaunchPaths(args arguments.Args, env environ.Env) arguments.Args {
	for i, arg := range args {
		path := env.Abs(arg.Value)
		isPath := slices.Contains(launchPathFlags, arg.Flag) ||
			(slices.Contains(pathOrNameFlags, arg.Flag) && files.Exists(path))
		if isPath && arg.Value != "" && path != arg.Value {
			args[i] = arguments.Arg{Flag: arg.Flag, Value: path, Raw: []string{arg.Flag, path}}
		}
	}
	return args
}
