package tail

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"ompkit/internal/adapter"
	"ompkit/internal/conversation"
	"ompkit/internal/sys/files"
)

// follower is a tail that waits for more, and keeps up with where the session's file goes.
type follower struct {
	*Tail
	watcher *watcher
	lookout *lookout // nil if the agent keeps a session in one file
	adrift  bool     // the file has moved to where no survey finds it
	names   uint64   // that it had when it was last in its place
}

func (t *Tail) follow(ctx context.Context, emit func(conversation.Batch) error) error {
	f := follower{Tail: t, watcher: newWatcher(t.options, t.source.ID)}
	defer f.watcher.close()
	if t.source.Generation != nil {
		f.lookout = &lookout{source: &t.source, dirs: stamps{}, tried: stamps{}}
	}
	for occasion, news := relocated, true; ; {
		// Watch, look, then read: what happens after one step wakes the next round.
		f.watcher.watchFile(f.history.current(), f.adrift)
		rivals := f.lookout.rivals(f.history.current(), occasion, f.watcher)
		displaced, err := f.displaced()
		if err != nil {
			return err
		}
		looked, err := t.catchUp(ctx, emit)
		// Over NFS, a file that another machine has replaced can no longer be read.
		if err != nil && (!errors.Is(err, syscall.ESTALE) || !displaced) {
			return err
		}
		news = news || looked

		moved, err := f.succeed(rivals)
		if err == nil && !moved && displaced {
			moved, err = true, f.relocate()
		}
		switch {
		case err != nil:
			return err
		case moved:
			occasion = relocated
			continue
		case news:
			if err := emit(t.caughtUp()); err != nil {
				return err
			}
		}
		if occasion, err = f.watcher.wait(ctx); err != nil {
			return err
		}
		news = false
	}
}

// displaced reports whether something has happened to the current file's name.
func (f *follower) displaced() (bool, error) {
	current := f.history.current()
	if current.isAt(current.entry) {
		f.adrift, f.names = false, current.names()
		return false, nil
	}
	// Only Linux says where it has gone.
	if _, err := f.source.Admit(current.descriptor()); err != nil && !files.Missing(err) {
		return true, changed(current.entry, "it has moved to a place that is "+files.Cause(err))
	}
	return !f.adrift || files.Exists(current.entry) || f.unlinked(), nil
}

// unlinked reports whether the current file has lost a name, which a move does not do. A backup may have another.
func (f *follower) unlinked() bool { return f.history.current().names() < max(f.names, 1) }

// relocate finds where the session has gone, once its old file has been read to the end.
func (f *follower) relocate() error {
	current, changes := f.history.current(), &f.source.Adapter.Tail
	// A file that is compressed and then restored between two looks seems to have been replaced too.
	declared := changes.RewritesKeep != "" || changes.Compresses
	replaced := files.Exists(current.entry) && !current.isAt(current.entry)
	if replaced && declared {
		return f.switchTo(current.entry)
	}
	switch entries := f.source.namesakes(current.entry); {
	case slices.ContainsFunc(entries, current.isAt):
		current.entry = entries[slices.IndexFunc(entries, current.isAt)]
	case replaced:
		return changed(current.entry, errReplaced.Error()).Hint(startOverHint)
	case len(entries) == 1 && declared:
		return f.switchTo(entries[0])
	case f.unlinked():
		return changed(current.entry, "it was deleted")
	default:
		f.adrift = true
	}
	return nil
}

// succeed goes on in the first of the files that proves to have taken over from the current one.
func (f *follower) succeed(rivals []string) (moved bool, err error) {
	for _, entry := range rivals {
		restored := adapter.IsPlainFormOf(entry, f.history.current().entry)
		switch err := f.switchTo(entry); {
		case err == nil:
			return true, nil
		case restored, errors.Is(err, errForeign), !files.Exists(entry):
			// It is still being written, or was never this session's.
		default:
			return false, err
		}
	}
	return false, nil
}

func (f *follower) switchTo(entry string) error {
	h, err := f.openHistory(entry, f.source.ID)
	if err != nil {
		return err
	}
	r := f.reading
	if !r.started { // so there is nothing to carry over
		f.history.close()
		f.history = h
		f.begin(len(h)-1, nil)
		f.reading.notice = r.notice
		return nil
	}
	f.adrift = false
	return f.join(h, r.at)
}
