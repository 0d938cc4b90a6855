package omp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/files"
)

// resume pins OMP to the session's profile, directory and ID.
func (a Agent) resume(request agent.Request) (child.Command, error) {
	s := request.Session
	forwarded := a.Grammar().Parse(request.Args)
	if request.ForkHere {
		return a.invoke(request, forkArgs(request, forwarded), forwarded)
	}

	if err := a.RefuseConflicts(forwarded); err != nil {
		return child.Command{}, err
	}
	if request.Fork {
		dir := filepath.Dir(s.Path)
		if request.Moved && inBucket(s) {
			dir = filepath.Join(s.Root().Dir, bucket(request.Dir, request.Env))
		}
		return a.invoke(request, []string{"--session-dir", dir, "--fork", s.Path}, forwarded)
	}

	var own []string
	byPath := hasLookalike(request)
	if request.Moved && inBucket(s) {
		// With --session-dir, the session and its successors would stay in the dead
		// directory's bucket. Without it, OMP searches the whole root, or wherever a
		// project's .env says, and then asks a question that it cannot ask headless.
		byPath = byPath || request.Twin() != nil || dotenvMentions(request, request.Dir, sessionDirSuffix) ||
			forwarded.Has(headlessFlags...)
	} else {
		own = append(own, "--session-dir", filepath.Dir(s.Path))
	}
	name, err := a.NameSession(request, byPath)
	if err != nil {
		return child.Command{}, err
	}
	return a.invoke(request, slices.Concat(own, name, a.ForChoice(request, a.Forwarded(request.Args))), forwarded)
}

// forkArgs leaves it to OMP where the copy goes, unless the user has said.
func forkArgs(request agent.Request, forwarded arguments.Args) []string {
	args := []string{"--fork", request.Session.Path}
	if dir := explicitSessionDir(request.Env, forwarded); dir != "" {
		return append([]string{"--session-dir", request.Env.Abs(dir)}, args...)
	}
	return args
}

// Restore undoes what "omp gc" did, for which OMP has no command of its own, unless the adapter knows one.
func (a Agent) Restore(request agent.Request) []child.Command {
	if a.Spec.Resume.Restore != nil {
		return a.Plain.Restore(request)
	}
	s := request.Session
	archive := filepath.Dir(s.Entry)
	stem := adapter.Stem(s.Entry)
	bucket := filepath.Join(s.Root().Dir, filepath.Base(archive))
	move := []string{"mv", "-n", filepath.Join(archive, stem+".jsonl")}
	if artifacts := filepath.Join(archive, stem); files.Exists(artifacts) {
		move = append(move, artifacts)
	}
	return []child.Command{
		{Argv: []string{"gunzip", s.Entry}},
		{Argv: []string{"mkdir", "-p", bucket}},
		{Argv: append(move, bucket)},
	}
}

// inBucket reports whether a session lies below a home's root, where OMP files sessions by their directory.
func inBucket(s *session.Session) bool {
	return slices.ContainsFunc(s.Roots, func(root *roots.Root) bool {
		return root.Home != "" && files.Within(root.Dir, s.Path)
	})
}

// hasLookalike reports whether OMP might take the ID for another file's. It
// matches the ID as a prefix of IDs and file names, and takes the newest.
func hasLookalike(request agent.Request) bool {
	s := request.Session
	id := session.Fold(s.ID)
	dir := filepath.Dir(s.Path)
	hasID := func(name string) bool {
		return strings.HasSuffix(name, ".jsonl") && strings.Contains(session.Fold(name), id)
	}
	isNeighbour := func(other *session.Session) bool { return filepath.Dir(other.Path) == dir }
	if !hasID(filepath.Base(s.Path)) || slices.ContainsFunc(request.Lookalikes, isNeighbour) {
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

// CanFork is true although the adapter has no arguments for it, because resume makes those itself.
func (Agent) CanFork() bool { return true }
