package board

import (
	"context"
	"iter"
	"slices"
	"time"

	"ompkit/internal/session/status"
	"ompkit/internal/sys/process"
)

// Watch yields the open sessions at once, and again whenever one has changed or grown, until the context ends.
func (b *Board) Watch(ctx context.Context) iter.Seq[[]Entry] {
	return func(yield func([]Entry) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		w := newWaker(ctx, b.Agents)
		for isFirst := true; isFirst || w.await(); isFirst = false {
			l := w.follow(b.look)
			entries := carryOver(b.shown, l)
			if (isFirst || !slices.EqualFunc(b.shown, entries, isUnchanged)) && !yield(entries) {
				return
			}
			b.shown = entries
		}
	}
}

func isUnchanged(a, b Entry) bool { return a.SaysSameAs(&b) && a.Revision == b.Revision }

// carryOver returns a look's entries in order, with what only the look before can tell.
func carryOver(before []Entry, l *look) []Entry {
	entries := slices.Clone(l.entries)
	for i := range entries {
		e := &entries[i]
		earlier := Same(before, e.Identity())
		if earlier == nil {
			continue
		}
		// The records date only the last step of a turn, and so each would seem to begin the work anew.
		hasLasted := e.State == status.Working || e.Since.IsZero() || isNear(earlier.Since, e.Since)
		switch {
		case earlier.State == e.State && hasLasted:
			e.Since = earlier.Since
		case e.Since.IsZero():
			e.Since = time.Now()
		}
	}
	// A process whose evidence is being rewritten stays as it was.
	for _, earlier := range before {
		isTorn := func(p process.Info) bool { return p.PID == earlier.Process.PID && p.Start == earlier.Process.Start }
		if slices.ContainsFunc(l.torn, isTorn) {
			standsIn := func(e Entry) bool {
				return isTorn(e.Process) || e.IsOn(earlier.Session) && e.State == status.Unknown
			}
			entries = append(slices.DeleteFunc(entries, standsIn), earlier)
		}
	}
	SortByNeed(entries)
	return entries
}

// isNear reports whether two times are the same but for the error in working out when a process started.
func isNear(a, b time.Time) bool { return a.Sub(b).Abs() < 20*time.Millisecond }
