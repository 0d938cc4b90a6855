package supervise

import (
	"cmp"
	"os"
	"sync"

	"ompkit/internal/launch/recipe"
	"ompkit/internal/launch/records"
	"ompkit/internal/launch/restore"
	"ompkit/internal/running/claims"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
)

// presence keeps true, while an agent runs, all that is stored about which session it has: the claim,
// the record, the recipe and the note for a restore. It is safe for concurrent use.
//
// The agent has the terminal by now, so a failure to store anything is told only at the end.
type presence struct {
	mu  sync.Mutex
	job *Job
	// note is nil for a launch that is not to be restored.
	note   *restore.Note
	faults []error
}

func (j *Job) newPresence(hasTerminal bool) *presence {
	j.Claim.Add(os.Getpid())
	p := &presence{job: j}
	if hasTerminal && j.agent != nil {
		p.note = &restore.Note{Claim: claims.Claim{Key: j.Claim.Key}, Launch: j.Record.ID, Cwd: j.Command.Dir}
		p.note.Add(os.Getpid())
	}
	return p
}

// started takes in the agent's process.
func (p *presence) started(pid int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.job.Claim.Add(pid)
	p.writeClaim()
	if p.note != nil {
		p.note.Add(pid)
		p.writeNote()
	}
}

// learn takes in the ID of the launch's first session, unless that is known already.
func (p *presence) learn(id string) {
	p.mu.Lock()
	isKnown := p.job.Claim.ID != ""
	p.mu.Unlock()
	if !isKnown {
		p.switchTo(id)
	}
}

// switchTo takes in the ID of the session that the agent is proven to have now.
func (p *presence) switchTo(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	j := p.job
	if j.Claim.ID == "" {
		j.Claim.ID = id
		p.writeClaim()
		j.update(func(r *records.Record) { r.HostSessionID = records.Word(id) })
	}
	if j.Claim.ID != id && j.Recipe != nil {
		j.Recipe = new(*j.Recipe)
		j.Recipe.Flags = recipe.WithoutConsent(j.Recipe.Flags)
	}
	p.faults = append(p.faults, j.bindIfNew(id))
	if p.note != nil && p.note.ID != id {
		p.note.ID = id
		p.note.Path = ""
		p.writeNote()
	}
}

// end removes the note, unless the session is to be restored.
func (p *presence) end(isToBeRestored bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.note == nil:
	case isToBeRestored:
		p.writeNote() // Its time is that from which the session is offered.
	default:
		restore.NotesOf(p.job.env).Remove(p.note.Launch)
	}
	if err := cmp.Or(p.faults...); err != nil {
		p.job.warn(err)
	}
}

func (p *presence) writeClaim() {
	if p.job.Claim.ID != "" {
		_ = p.job.Claims.Write(p.job.Claim) // It is only one of several proofs, and of no use once the agent has ended.
	}
}

func (p *presence) writeNote() {
	_ = restore.NotesOf(p.job.env).Write(*p.note) // Once the user has ended the session, nothing has been lost.
}

// bindIfNew stores the job's recipe for a session, unless that has one from a launch of its own.
func (j *Job) bindIfNew(id string) error {
	if j.Root == nil || id == "" {
		return nil
	}
	key := session.Key{Agent: j.Record.Agent, Root: j.Root.Dir, ID: id}
	if recipe.StoreOf(j.env).Find(key).Path != "" {
		return nil
	}
	return bind(j.env, j.Recipe, key)
}

// bind stores a recipe, unless it is nil. Its error is one to pass on, since it never costs the launch.
func bind(env environ.Env, r *recipe.Recipe, key session.Key) error {
	if r == nil {
		return nil
	}
	if err := recipe.StoreOf(env).Bind(*r, key); err != nil {
		return exit.Errorf(exit.OK, "this launch's setup is not recorded, so a resume will not have it: %v", err)
	}
	return nil
}
