package tail

import (
	"context"
	"errors"
	"slices"
	"syscall"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/files"
)

// follower is a tail that waits for more, and keeps up with where the session's file goes.
type follower struct {
	*Tail
	watcher *watcher
	// successors is nil if the agent keeps a session in one file.
	successors *successorFinder
	// nameUnknown says that the file has moved to where no survey finds it. Only its descriptor leads to it.
	nameUnknown bool
	// links is how many names the file had when it was last in its place.
	links uint64
}

// follow delivers the history and then whatever is added to it. It returns only with an error.
func (t *Tail) follow(ctx context.Context, emit emitFunc) error {
	f := follower{Tail: t, watcher: newWatcher(t.options, t.source.ID)}
	defer f.watcher.close()
	if t.source.Generation != nil {
		f.successors = &successorFinder{source: &t.source, dirs: stamps{}, tried: stamps{}}
	}
	reason := fileSwitched
	owesCaughtUp := true
	for {
		// Each round watches, then looks at the names, then reads. In that order,
		// whatever happens after one of the steps wakes the next round.
		f.watcher.watchFile(f.history.current(), f.nameUnknown)
		candidates := f.successors.candidates(f.history.current(), reason, f.watcher)
		candidates = append(candidates, f.conversions()...)
		displaced, err := f.displaced()
		if err != nil {
			return err
		}
		looked, err := t.catchUp(ctx, emit)
		// Over NFS, a file that another machine has replaced can no longer be read.
		replacedRemotely := displaced && errors.Is(err, syscall.ESTALE)
		if err != nil && !replacedRemotely {
			return err
		}
		if looked {
			owesCaughtUp = true
		}

		switched, err := f.switchToSuccessor(candidates)
		if err != nil {
			return err
		}
		if displaced && !switched {
			if err := f.relocate(); err != nil {
				return err
			}
		}
		if switched || displaced {
			reason = fileSwitched
			owesCaughtUp = true // The caller learns from that where the session is now.
			continue
		}

		if owesCaughtUp {
			if err := emit(t.caughtUp()); err != nil {
				return err
			}
			owesCaughtUp = false
		}
		reason, err = f.watcher.wait(ctx)
		if err != nil {
			return err
		}
	}
}

// conversions returns the file that the current one will become if it is a document, and watches for that.
func (f *follower) conversions() []string {
	current := f.history.current()
	if current.lines == nil {
		f.watcher.watchFor("")
		return nil
	}
	converted := adapter.LinesFormOf(current.entry)
	f.watcher.watchFor(converted)
	return []string{converted}
}

// displaced reports whether the current file has been moved, replaced or deleted in a way
// that relocate has yet to deal with. It is an error if the file is now in an untrusted place.
func (f *follower) displaced() (bool, error) {
	current := f.history.current()
	if current.isAt(current.entry) {
		f.nameUnknown = false
		f.links = current.links()
		return false, nil
	}
	// Only on Linux does the descriptor's path say where the file has gone.
	if _, err := f.source.Admit(current.descriptor()); err != nil && !files.Missing(err) {
		return true, changed(current.entry, "it has moved to a place that is "+files.Cause(err))
	}
	return !f.nameUnknown || files.Exists(current.entry) || f.unlinked(), nil
}

// unlinked reports whether the current file has lost a name, which a move does not cause.
// The count need not reach zero, since a backup may hold another link to the file.
func (f *follower) unlinked() bool { return f.history.current().links() < max(f.links, 1) }

// relocate finds where the session has gone, once its old file has been read to the end.
func (f *follower) relocate() error {
	current := f.history.current()
	changes := &f.source.Adapter.Tail
	// A file that is compressed and then restored between two looks seems to have been replaced too.
	agentReplaces := changes.RewritesKeep != "" || changes.Compresses || changes.Rewinds
	replaced := files.Exists(current.entry) && !current.isAt(current.entry)
	if replaced && agentReplaces {
		return f.switchTo(current.entry)
	}
	entries := f.source.sameName(current.entry)
	movedTo := slices.IndexFunc(entries, current.isAt)
	switch {
	case movedTo >= 0:
		current.entry = entries[movedTo]
	case replaced:
		return changed(current.entry, errReplaced.Error()).Hint(startOverHint)
	case len(entries) == 1 && agentReplaces:
		return f.switchTo(entries[0])
	case f.unlinked():
		return changed(current.entry, "it was deleted")
	default:
		f.nameUnknown = true
	}
	return nil
}

// switchToSuccessor goes on in the first of the candidates that proves to have taken over from the current file.
func (f *follower) switchToSuccessor(candidates []string) (switched bool, err error) {
	for _, entry := range candidates {
		restored := adapter.IsPlainFormOf(entry, f.history.current().entry)
		err := f.switchTo(entry)
		switch {
		case err == nil:
			return true, nil
		case restored, errors.Is(err, errForeign), !files.Exists(entry):
			// The candidate is still being written, or was never this session's.
		default:
			return false, err
		}
	}
	return false, nil
}

// switchTo goes on in the history that ends in another file, from the place that has been reached.
func (f *follower) switchTo(entry string) error {
	h, err := f.openHistory(entry, f.source.FileID)
	if err != nil {
		return err
	}
	old := f.progress
	if !old.started { // No record has been read, so there is no place to carry over.
		f.history.close()
		f.history = h
		f.begin(len(h)-1, nil)
		f.progress.notice = old.notice
		return nil
	}
	f.nameUnknown = false
	return f.join(h, old.at)
}
