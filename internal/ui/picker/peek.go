package picker

import (
	"context"
	"maps"
	"slices"

	"ompkit/internal/conversation/peek"
	"ompkit/internal/session"
)

// peeks is what has been read of the conversations on the screen. It is dropped as they leave the screen.
type peeks struct {
	// focused is the peek of the session focusedOf, or nil while that has not been read.
	focused   *peek.Peek
	focusedOf version
	// fault is why the focused session could not be read.
	fault error
	// focusedJob and promptsJob are set while that reading is under way.
	focusedJob, promptsJob context.CancelFunc

	// prompts has by its address the first prompt of each untitled session on the screen that has been read.
	prompts map[string]string
}

// forgetJobs is for a new visit, before which all jobs have been cancelled.
func (k *peeks) forgetJobs() {
	if k.focusedJob != nil {
		k.focusedOf = version{}
	}
	k.focusedJob = nil
	k.promptsJob = nil
}

func (k *peeks) clear() {
	for _, cancel := range []context.CancelFunc{k.focusedJob, k.promptsJob} {
		if cancel != nil {
			cancel()
		}
	}
	*k = peeks{}
}

// peekAt starts the next reading that the screen lacks. The focused session goes ahead of the other rows.
func (p *Picker) peekAt(visible []*session.Row) {
	focused := p.list.focused()
	if !p.Peek || focused == nil {
		p.peeks.clear()
		return
	}
	if p.peeks.focusedOf != versionOf(focused.Session) {
		p.peekAtFocused(focused.Session)
	}
	isOffScreen := func(path, _ string) bool {
		return !slices.ContainsFunc(visible, func(row *session.Row) bool { return row.Address() == path })
	}
	maps.DeleteFunc(p.peeks.prompts, isOffScreen)
	lacksPrompt := func(row *session.Row) bool {
		_, isRead := p.peeks.prompts[row.Address()]
		return row.Title == "" && !isRead
	}
	next := slices.IndexFunc(visible, lacksPrompt)
	if next >= 0 && p.peeks.focusedJob == nil && p.peeks.promptsJob == nil {
		p.readPrompt(visible[next].Session)
	}
}

func (p *Picker) peekAtFocused(s *session.Session) {
	k := &p.peeks
	if k.focusedJob != nil {
		k.focusedJob()
	}
	// What was read of a session that has only grown stays until the newer reading is there.
	if k.focusedOf.path != s.Address() {
		k.focused = nil
		k.fault = nil
	}
	k.focusedOf = versionOf(s)
	ctx, cancel := context.WithCancel(p.jobs.Context)
	k.focusedJob = cancel
	reader := p.list.listing.Reader
	p.jobs.Start(func() func() {
		found, err := peek.Of(ctx, reader, s)
		return func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			k.focusedJob = nil
			k.focused = &found
			k.fault = err
			k.notePrompt(s, found.FirstPrompt)
		}
	})
}

func (p *Picker) readPrompt(s *session.Session) {
	k := &p.peeks
	ctx, cancel := context.WithCancel(p.jobs.Context)
	k.promptsJob = cancel
	reader := p.list.listing.Reader
	p.jobs.Start(func() func() {
		prompt, _ := peek.FirstPrompt(ctx, reader, s) // The inspection says what is wrong, once the row has the focus.
		return func() {
			if ctx.Err() != nil {
				return
			}
			cancel()
			k.promptsJob = nil
			k.notePrompt(s, prompt)
		}
	})
}

func (k *peeks) notePrompt(s *session.Session, prompt string) {
	if k.prompts == nil {
		k.prompts = map[string]string{}
	}
	k.prompts[s.Address()] = prompt
}
