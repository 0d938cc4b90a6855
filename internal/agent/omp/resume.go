package omp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/environ"
	"ompkit/internal/files"
	"ompkit/internal/roots"
	"ompkit/internal/session"
)

// Resume pins OMP to the session's profile, directory and ID.
func (a Agent) Resume(request agent.Request) (agent.Invocation, error) {
	s, forwarded := request.Session, Parse(request.Args)
	own := []string{"--profile", s.Account().Profile}
	if request.Fork {
		return a.invoke(request, append(own, forkArgs(request, forwarded)...), forwarded), nil
	}

	byPath := hasLookalike(request)
	if request.Moved && inBucket(s) {
		// With --session-dir, the session and its successors would stay in the dead
		// directory's bucket. Without it, OMP searches the whole root, or wherever a
		// project's .env says, and then asks a question that it cannot ask headless.
		byPath = byPath || request.Twin() != nil || dotenvMentions(request, "CODING_AGENT_SESSION_DIR") ||
			forwarded.Has("--print", "-p", "--mode")
	} else {
		own = append(own, "--session-dir", filepath.Dir(s.Path))
	}
	name, err := a.NameSession(request, byPath)
	if err != nil {
		return agent.Invocation{}, err
	}
	var flags []string
	for _, arg := range forwarded {
		flags = append(flags, arg.Flag)
	}
	return a.invoke(request, append(own, name...), forwarded), a.RefuseConflicts(flags)
}

// forkArgs leaves it to OMP where the copy goes, unless the user has said.
func forkArgs(request agent.Request, forwarded Args) []string {
	args := []string{"--fork", request.Session.Path}
	if dir := explicitSessionDir(request.Env, forwarded); dir != "" {
		return append([]string{"--session-dir", request.Env.Abs(dir)}, args...)
	}
	return args
}

// Restore undoes what "omp gc" did, for which OMP has no command of its own.
func (a Agent) Restore(request agent.Request) []agent.Invocation {
	s := request.Session
	archive, stem := filepath.Dir(s.Entry), adapter.Stem(s.Entry)
	bucket := filepath.Join(s.Root().Dir, filepath.Base(archive))
	move := []string{"-n", filepath.Join(archive, stem+".jsonl")}
	if artifacts := filepath.Join(archive, stem); files.Exists(artifacts) {
		move = append(move, artifacts)
	}
	return []agent.Invocation{
		{Program: "gunzip", Args: []string{s.Entry}},
		{Program: "mkdir", Args: []string{"-p", bucket}},
		{Program: "mv", Args: append(move, bucket)},
	}
}

func (a Agent) invoke(request agent.Request, own []string, forwarded Args) agent.Invocation {
	env := request.Env
	forwarded = anchorPaths(forwarded.Without("--profile", "--session-dir"), env)
	if forwarded.startsWithUtility() { // it is a prompt here
		own = append([]string{"launch"}, own...)
	}
	call := a.Invoke(request, append(own, forwarded.Words()...))

	const overlaysVar = "PI_CONFIG_FILES"
	overlays := filepath.SplitList(env.Get(overlaysVar))
	for i, overlay := range overlays {
		if overlay != "" && !filepath.IsAbs(overlay) {
			overlays[i] = env.Abs(overlay)
			call.Set[overlaysVar] = strings.Join(overlays, string(filepath.ListSeparator))
		}
	}
	// A project could otherwise swap the logins for ones that it ships.
	if env.Get(dataHomeVar) == "" && dotenvMentions(request, dataHomeVar) {
		call.Set[dataHomeVar] = defaultLayout(env).dataHomeWithoutOMP()
	}
	return call
}

var (
	pathFlags       = []string{"--config", "--cwd", "--export"}
	pathOrNameFlags = []string{"--extension", "-e", "--hook", "--plugin-dir"}
)

// anchorPaths makes absolute the paths that OMP reads from its launch directory, which is about to change.
func anchorPaths(args Args, env environ.Env) Args {
	for i, arg := range args {
		path := env.Abs(arg.Value)
		isPath := slices.Contains(pathFlags, arg.Flag) || slices.Contains(pathOrNameFlags, arg.Flag) && files.Exists(path)
		if isPath && arg.Value != "" && path != arg.Value {
			args[i] = Arg{Flag: arg.Flag, Value: path, Raw: []string{arg.Flag, path}}
		}
	}
	return args
}

func inBucket(s *session.Session) bool {
	return slices.ContainsFunc(s.Roots, func(root *roots.Root) bool { return root.Home != "" && files.Within(root.Dir, s.Path) })
}

// hasLookalike reports whether OMP might take the ID for another file's. It
// matches the ID as a prefix of IDs and file names, and takes the newest.
func hasLookalike(request agent.Request) bool {
	s := request.Session
	id, dir := session.Fold(s.ID), filepath.Dir(s.Path)
	hasID := func(name string) bool {
		return strings.HasSuffix(name, ".jsonl") && strings.Contains(session.Fold(name), id)
	}
	if !hasID(filepath.Base(s.Path)) ||
		slices.ContainsFunc(request.Lookalikes, func(other *session.Session) bool { return filepath.Dir(other.Path) == dir }) {
		return true
	}
	if s.Path == s.Entry && slices.ContainsFunc(s.Roots, func(root *roots.Root) bool { return root.Only == nil }) {
		return false
	}
	// The neighbours of a registered or linked file are not listed, so only their names can tell.
	neighbours, _ := os.ReadDir(dir)
	return slices.ContainsFunc(neighbours, func(entry os.DirEntry) bool {
		return entry.Name() != filepath.Base(s.Path) && hasID(entry.Name())
	})
}

// dotenvMentions reports whether one of the .env files that OMP will load may set a variable.
func dotenvMentions(request agent.Request, variable string) bool {
	const maxDotenv = 1 << 20
	for _, mode := range []string{"", ".development", ".production", ".test"} {
		for _, name := range []string{".env" + mode, ".env" + mode + ".local"} {
			text, err := request.ReadText(filepath.Join(request.Dir, name), maxDotenv)
			if strings.Contains(text, variable) || err != nil && !files.Missing(err) {
				return true
			}
		}
	}
	return false
}
