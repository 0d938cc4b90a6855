package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ompkit/internal/board"
	"ompkit/internal/launch/recipe"
	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
)

// Fact is one labelled thing that is known about a session. Its value may not be safe to print.
type Fact struct{ Label, Value string }

// Facts returns all that is known about a session, the most useful first. It has no line for what is not known.
func (v View) Facts(row session.Row) []Fact {
	v = v.on(row.Session)
	facts := []Fact{
		{"title", Title(row.Session).Text},
		{"machine", row.Machine()},
		{"agent", agentWithState(row)},
		{"state", v.state(row)},
		{"id", row.ID},
		{"directory", v.directoryWithState(row)},
		{"branch", row.Branch},
		{"updated", v.when(row.Updated)},
	}
	if row.Far != nil {
		facts = append(facts, Fact{"launched", row.Far.Launched})
	} else if v.Recipe != nil && row.Parent == "" {
		facts = append(facts, Fact{"launched", Launched(v.Recipe(row.Session))})
	}
	facts = append(facts, v.expiryFacts(row.Expiry)...)
	facts = append(facts, Fact{"created", v.when(row.Created)}, Fact{"run by", starters[row.Headless]})
	for _, f := range session.Fields {
		if f.Label != "" {
			facts = append(facts, Fact{f.Label, f.Text(&row)})
		}
	}
	facts = append(facts, Fact{"repo", printable.Tilde(row.Place.Repo, v.Home)})
	if row.Place.Worktree != row.Place.Repo {
		facts = append(facts, Fact{"worktree", printable.Tilde(row.Place.Worktree, v.Home)})
	}
	facts = append(facts,
		Fact{"root", printable.Tilde(row.Root().Dir, v.Home)},
		Fact{"file", printable.Tilde(row.File(), v.Home)},
	)
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Value == "" })
}

var starters = map[session.Answer]string{session.Yes: "a script or an SDK", session.No: "a person"}

// Launched says what a session was launched with, which need not be what it has by now.
func Launched(found recipe.Found) string {
	switch {
	case found.Fault != "":
		return "setup unknown, since its recipe cannot be used: " + found.Fault
	case found.Recipe == nil:
		return "setup unknown"
	}
	return "with " + found.String()
}

// state says what an open session is doing and where, or is "".
func (v View) state(row session.Row) string {
	open := board.On(v.Open, row.Session)
	if open == nil {
		return ""
	}
	state := string(open.State)
	if open.Reason != "" {
		state += " (" + open.Reason + ")"
	}
	return state + ", " + open.Whereabouts()
}

func (v View) when(t time.Time) string { return t.In(v.Now.Location()).Format("2006-01-02 15:04") }

func (v View) directoryWithState(row session.Row) string {
	dir := printable.Tilde(row.Dir(), v.Home)
	switch {
	case dir == "":
		return "not recorded"
	case row.Place.State == repo.Missing:
		return dir + " (gone)"
	}
	return dir
}

// expiryFacts say when the agent may delete a session and what keeps it, or why that cannot be told.
func (v View) expiryFacts(expiry session.Expiry) []Fact {
	kept := expiry.Retention
	if kept == nil {
		return nil
	}
	file := printable.Tilde(kept.File, v.Home)
	switch {
	case kept.Fault != "":
		return []Fact{{"expires", fmt.Sprintf("unknown, because of %s: %s", file, kept.Fault)}}
	case expiry.Expires.IsZero():
		return nil
	}
	left := "at the next clean-up"
	if span := v.timeLeft(expiry.Expires); span != "" {
		left = "in " + span
	}
	expires := Fact{"expires", fmt.Sprintf("%s (%s)", v.when(expiry.Expires), left)}
	const year = 365
	if kept.Days > year { // Whoever has chosen such a period knows the setting.
		return []Fact{expires}
	}
	advice := fmt.Sprintf("set %s above %d%s in %s", kept.Setting, kept.Days, kept.Unit, file)
	return []Fact{expires, {"to keep", advice}}
}

func agentWithState(row session.Row) string {
	label := row.AgentLabel()
	if row.Archived {
		label += " (archived)"
	}
	if row.Empty {
		label += " (no conversation)"
	}
	if row.Running == session.Yes {
		label += " (running)"
	}
	return label
}

// Inspect returns a session's metadata, one labelled line for each fact.
func (v View) Inspect(row session.Row) string {
	const labelWidth = len("directory  ")
	const maxValue = 1024
	var lines strings.Builder
	for _, fact := range v.Facts(row) {
		value := printable.Text(fact.Value)
		if len(value) > maxValue {
			value = strings.ToValidUTF8(value[:maxValue], "") + printable.Ellipsis
		}
		lines.WriteString(fact.Label + strings.Repeat(" ", labelWidth-len(fact.Label)) + value + "\n")
	}
	return lines.String()
}
