// Package protocol is what one ompkit asks another, and what that answers. Each is a line of JSON.
//
// Whatever changes the meaning of a line needs a new Version. A key that the other side may ignore does not.
package protocol

import (
	"crypto/sha256"
	"fmt"
	"os"
	"syscall"

	"ompkit/internal/conversation/family"
	"ompkit/internal/conversation/survey"
	"ompkit/internal/resolve"
	"ompkit/internal/session/filter"
	"ompkit/internal/sys/files"
)

// Version is that of the protocol. Two releases with the same one understand each other.
const Version = 1

// These name the program that answers, and its two ways in. The program is not code, which there may be VS Code.
const (
	Program = "omp-tail"
	// ServeFlag has it answer questions on stdin.
	ServeFlag = "--serve"
	// CodeFlag has it run the code that lies beside it. The machine's name and a directory follow, and
	// then code's arguments.
	CodeFlag = "--run-code"
	// JoinCommand is the subcommand of code that leads to an open session. Its agent, ID and process follow.
	JoinCommand = "__join"
	// NameVariable tells that code what the user calls its machine.
	NameVariable = "OMPKIT_ASKED_AS"
)

// LoggingIn is the line with which the machine that answers says that it now waits for the user's login shell.
const LoggingIn = `{"logging_in":true}`

// SlowLoginHint says what to do about a login shell that takes too long.
const SlowLoginHint = "have its start-up files wait for input, or do slow work, only if [ -t 0 ]"

// Greeting is the line that comes ahead of all answers. Its first two keys are the same in every version.
type Greeting struct {
	Release string `json:"ompkit"`
	Version int    `json:"protocol"`
	Home    string `json:"home"`
	// Identity is what IdentityOf gives there.
	Identity string `json:"identity,omitzero"`
	// Fault says why the machine will answer nothing.
	Fault *Fault `json:"fault,omitzero"`
}

// IdentityOf returns a hash that tells a home directory on one machine from any other.
// The name of the host alone would not do, since copies of a virtual machine share that.
func IdentityOf(home string) string {
	host, _ := os.Hostname()
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id") // Only Linux has one.
	var info syscall.Stat_t
	_ = syscall.Stat(home, &info) // The rest has to do for a home that is missing.
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, host, boot, files.Canonical(home), info.Ino)))
}

// Scope is the selectors, which hold for all the questions of one connection.
type Scope struct {
	Agent      string        `json:"provider,omitzero"`
	Profile    string        `json:"profile,omitzero"`
	Root       string        `json:"root,omitzero"`
	SessionDir string        `json:"session_dir,omitzero"`
	Filter     filter.Filter `json:"filter,omitzero"`
	// Remotes are the marks of the repository that the user is in.
	Remotes []string `json:"remotes,omitzero"`
}

// Question is one request. Exactly one of its fields is set.
type Question struct {
	List      *List              `json:"list,omitzero"`
	Resolve   *Lookup            `json:"resolve,omitzero"`
	Subagents *resolve.Reference `json:"subagents,omitzero"`
	Open      *Open              `json:"open,omitzero"`
	Read      *Reading           `json:"read,omitzero"`
	Survey    *Survey            `json:"survey,omitzero"`
	Lines     *Lines             `json:"lines,omitzero"`
	Launches  *Launches          `json:"launches,omitzero"`
}

// List asks for the rows.
type List struct {
	Limit *uint `json:"limit,omitzero"`
	// Subagents has each row followed by those of its sub-agents.
	Subagents bool `json:"subagents,omitzero"`
	// Watch asks for the rows as the history shows them, and from then on for those that change or go.
	Watch bool `json:"watch,omitzero"`
}

// Purpose is what a session is looked up for, which decides what may be found.
type Purpose string

// A session is looked up for one of these purposes.
const (
	ToResume Purpose = "resume"
	ToShow   Purpose = "show"  // A sub-agent may be found, and so may a file with no conversation.
	ToRead   Purpose = "read"  // This is ToShow, with an exit status of its own for a damaged file.
	ToAwait  Purpose = "await" // An open session with no file may be found.
)

// Lookup asks for the one session that a reference names.
type Lookup struct {
	Ref     resolve.Reference `json:"ref"`
	Purpose Purpose           `json:"purpose"`
	// Among, if it is set, names the only candidates.
	Among []resolve.Reference `json:"among,omitzero"`
	// After is the cursor that the session is to be read from, or "".
	After string `json:"after,omitzero"`
	// Command is what a suggestion in an error begins with, and On the name that it gives the machine.
	Command string `json:"command"`
	On      string `json:"on"`
}

// Open asks for the open sessions.
type Open struct {
	// Watch asks for them again whenever they have changed.
	Watch     bool `json:"watch,omitzero"`
	WholeRows bool `json:"whole_rows,omitzero"`
	// Unfiltered is for a session that has been chosen, and that no filter is to take away.
	Unfiltered bool `json:"unfiltered,omitzero"`
}

// Reading asks for a session's events. Package conversation describes its options.
type Reading struct {
	Session      resolve.Reference `json:"session"`
	After        string            `json:"after,omitzero"`
	Last         *int              `json:"last,omitzero"`
	FirstBytes   int64             `json:"first_bytes,omitzero"`
	LastBytes    int64             `json:"last_bytes,omitzero"`
	SkipDamaged  bool              `json:"skip_damaged,omitzero"`
	Follow       bool              `json:"follow,omitzero"`
	AwaitNewline bool              `json:"await_newline,omitzero"`
	Counting     bool              `json:"counting,omitzero"`
	PollNanos    int64             `json:"poll_nanos,omitzero"`
	NoNotify     bool              `json:"no_notify,omitzero"`
	// Family, if it is set, has the sub-agents' events mixed in, from where it says.
	Family *family.Progress `json:"family,omitzero"`
}

// Survey asks for a task to be done on some sessions whose rows the connection has had.
type Survey struct {
	Task    survey.Task `json:"task"`
	Handles []uint64    `json:"handles"`
	// InCheckouts is a further path for Task.Touched, from the top of each checkout of the user's repository.
	InCheckouts string `json:"in_checkouts,omitzero"`
}

// Lines asks for the first so many lines in which a session has any of some words.
type Lines struct {
	Session resolve.Reference `json:"session"`
	Words   string            `json:"words"`
	Count   int               `json:"count"`
}

// Launches asks for the records of the launches in the user's repository and in none, or for all.
type Launches struct {
	All    bool `json:"all,omitzero"`
	Titles bool `json:"titles,omitzero"`
}
