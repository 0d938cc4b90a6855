// Package claims keeps a note of which session each launch of ours has open. An agent
// gives no proof of that in its first moments, and pi never does.
//
// A claim counts only while one of its processes runs, so one that is left behind does no harm.
package claims

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
	"ompkit/internal/sys/state"
)

const version = 1

// Claim says that some processes have a session open.
type Claim struct {
	Version int `json:"version"`
	session.Key

	Since time.Time `json:"since"`
	// Domain is the process.Domain within which the IDs of the processes are valid.
	Domain string `json:"domain"`
	// Processes are the one that launched the agent and then the agent, which can outlive it.
	Processes []Process `json:"processes"`
}

// Process is one process, and no later one that has its ID.
type Process struct {
	PID   int    `json:"pid"`
	Start string `json:"start"`
}

// Add makes a process one of those that hold the claim.
func (c *Claim) Add(pid int) {
	if c.Processes == nil {
		c.Version = version
		c.Since = time.Now()
		c.Domain = process.Domain()
	}
	holder := Process{PID: pid, Start: process.StartOf(pid)}
	if holder.Start != "" && !slices.Contains(c.Processes, holder) {
		c.Processes = append(c.Processes, holder)
	}
}

// Holders returns the IDs of the claim's processes that still run.
func (c *Claim) Holders() (pids []int) {
	for _, holder := range c.Processes {
		if holder.Start != "" && process.StartOf(holder.PID) == holder.Start {
			pids = append(pids, holder.PID)
		}
	}
	return pids
}

// Covers reports whether a process holds the claim, or was started by one that does, as by a wrapper script.
func (c *Claim) Covers(pid int) bool {
	return slices.ContainsFunc(c.Holders(), func(holder int) bool { return process.DescendsFrom(pid, holder) })
}

// IsOn reports whether the claim is on a session, and not on a copy with the same ID.
func (c *Claim) IsOn(s *session.Session) bool {
	switch {
	case c.Agent != s.Agent:
		return false
	case c.Path != "" && (c.Path == s.Path || slices.Contains(s.Aliases, c.Path)):
		return true
	case c.ID == "" || c.ID != s.ID || files.Exists(c.Path):
		return false
	}
	return slices.ContainsFunc(s.Roots, func(root *roots.Root) bool { return root.Dir == c.Root })
}

// Store is the directory that has a file for each claim.
type Store string

// StoreOf returns the store in the user's state directory.
func StoreOf(env environ.Env) Store { return Store(filepath.Join(env.StateDir(), "claims")) }

// Live returns the claims that are held. Those of another machine or container cannot be checked, and are left out.
func (s Store) Live() (live []Claim) {
	for _, c := range s.read() {
		if c.Holders() != nil {
			live = append(live, c)
		}
	}
	return live
}

// read returns the claims that were made in this domain, by path.
func (s Store) read() map[string]Claim {
	found := map[string]Claim{}
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		path := filepath.Join(string(s), entry.Name())
		if c, err := state.Read[Claim](path, version); err == nil && c.Domain == process.Domain() {
			found[path] = c
		}
	}
	return found
}

// Lock keeps other launches from taking a claim until unlock is called, and removes the claims that have died.
func (s Store) Lock() (unlock func(), err error) {
	unlock, err = state.Lock(string(s))
	if err != nil {
		return nil, err
	}
	for path, c := range s.read() {
		if c.Holders() == nil {
			os.Remove(path)
		}
	}
	return unlock, nil
}

// Write stores a claim that this process holds, in place of any that it had.
func (s Store) Write(c Claim) error { return state.Write(s.pathOf(os.Getpid()), c) }

// HandTo has one process hold a claim by itself, so that the claim outlasts the process that took it.
// It does nothing with a claim that was never taken, as for a new session.
func (s Store) HandTo(pid int, c Claim) error {
	if c.Processes == nil {
		return nil
	}
	handed := Claim{Key: c.Key}
	handed.Add(pid)
	return state.Write(s.pathOf(pid), handed)
}

// Release removes this process's claim.
func (s Store) Release() { os.Remove(s.pathOf(os.Getpid())) }

func (s Store) pathOf(pid int) string {
	domain := sha256.Sum256([]byte(process.Domain()))
	return filepath.Join(string(s), fmt.Sprintf("%d-%.4x.json", pid, domain))
}
