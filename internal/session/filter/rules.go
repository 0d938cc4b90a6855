package filter

import (
	"time"

	"ompkit/internal/session"
)

func running() *Rule {
	return &Rule{
		Flag: "--running", words: "running",
		keeps: func(row session.Row) bool { return row.Running == session.Yes },
		Why: func(row session.Row) string {
			if row.Running == session.No {
				return "it is not running"
			}
			return "nothing proves that it is running"
		},
	}
}

func here() *Rule {
	return &Rule{
		Flag: "--here", words: "here",
		keeps: func(row session.Row) bool { return row.Relation != session.Elsewhere },
		Why: func(row session.Row) string {
			if row.Cwd == "" {
				return "it has recorded no directory"
			}
			return "its directory is " + row.Dir()
		},
	}
}

func onBranch(name string) *Rule {
	return &Rule{
		Flag: "--branch", value: name, words: "on branch " + name,
		keeps: func(row session.Row) bool { return row.Branch == name },
		Why: func(row session.Row) string {
			if row.Branch == "" {
				return "it has recorded no branch"
			}
			return "its branch is " + row.Branch
		},
	}
}

func since(moment Moment, now time.Time) *Rule {
	start, _ := moment.span(now)
	return &Rule{
		Flag: "--since", value: moment.text, words: "since " + moment.words(),
		keeps: func(row session.Row) bool { return !row.Updated.Before(start) },
		Why:   lastUpdate,
	}
}

func until(moment Moment, now time.Time) *Rule {
	_, end := moment.span(now)
	return &Rule{
		Flag: "--until", value: moment.text, words: "until " + moment.words(),
		keeps: func(row session.Row) bool { return row.Updated.Before(end) },
		Why:   lastUpdate,
	}
}

func lastUpdate(row session.Row) string {
	return "it was last updated on " + row.Updated.Local().Format("2006-01-02 at 15:04:05")
}

// interactive keeps a session that may be either, since most agents do not record who started one.
func interactive() *Rule {
	return &Rule{
		Flag: "--interactive", words: "except scripted runs",
		keeps: func(row session.Row) bool { return row.Headless != session.Yes },
		Why:   func(session.Row) string { return "a script or an SDK started it" },
	}
}
