package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/agent"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// start pins a new session to its root.
func (a Agent) start(request agent.Request) (agent.Invocation, error) {
	grammar := a.Grammar()
	misplaced := grammar.Parse(request.Args).Only(RootFlags...)
	if len(misplaced) > 0 {
		flag := misplaced[0].Flag
		return agent.Invocation{}, exit.Errorf(exit.Usage, "%s is code's own, and goes ahead of the --", flag)
	}
	start, err := a.StartArgs(request, grammar)
	if err != nil {
		return agent.Invocation{}, err
	}
	root := request.Into
	var own []string
	switch {
	case root.Home == "":
		own = []string{"--session-dir", root.Dir}
	case mayBeRedirected(request) || mayResumeByItself(request):
		own = []string{"--session-dir", filepath.Join(root.Dir, bucket(request.Dir, request.Env))}
	}
	command, err := a.invoke(request, own, grammar.Parse(slices.Concat(start.Subcommand, start.Args)))
	command.Stdin = start.Stdin
	return agent.Invocation{Command: command, NewID: start.NewID}, err
}

// mayBeRedirected reports whether a .env file may name a session directory.
// OMP fills the variable from there even where it is set to nothing, so only the flag can beat that.
func mayBeRedirected(request agent.Request) bool {
	dirs := []string{request.Dir, request.Env.Home, activeLayout(request.Env).base(), request.Into.Account.Dir}
	return slices.ContainsFunc(dirs, func(dir string) bool { return dotenvMentions(request, dir, sessionDirSuffix) })
}

// mayResumeByItself reports whether the user's or the project's settings may have autoResume. With
// that, OMP goes on with the latest session instead of starting one, unless it is given --session-dir.
func mayResumeByItself(request agent.Request) bool {
	dirs := []string{request.Into.Account.Dir, filepath.Join(request.Dir, defaultConfigDir)}
	return slices.ContainsFunc(dirs, func(dir string) bool { return settingsMention(request, dir, "autoResume") })
}

// settingsMention reports whether one of the files of settings in a directory has a word.
func settingsMention(request agent.Request, dir, word string) bool {
	for _, name := range []string{"config.yml", "config.yaml", "settings.json"} {
		text, _ := request.ReadText(filepath.Join(dir, name), maxSettings)
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// bucket returns OMP's name for the directory of the sessions that ran in dir.
func bucket(dir string, env environ.Env) string {
	encode := strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace
	home := files.Canonical(env.Home)
	temporary := files.Canonical(os.TempDir())
	switch {
	case files.Within(home, dir):
		return cmp.Or(encode(dir[len(home):]), "-")
	case files.Within(temporary, dir):
		return "-tmp" + encode(dir[len(temporary):])
	}
	return "-" + encode(dir) + "--"
}
