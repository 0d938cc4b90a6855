package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/event"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/printable"
	"ompkit/internal/wire"
)

// A change in an agent's format shows at the end of its latest sessions, so no more than that is read.
const (
	recentSessions = 5
	recentEvents   = 200
)

// shape is one kind of record that an agent's adapter has made nothing of.
type shape struct{ agent, name string }

// sighting says how often a shape was met, and the ID of the latest session that has it.
type sighting struct {
	times   int
	session string
}

func (r report) describeShapes() []string {
	rows := r.recentRows()
	if len(rows) == 0 {
		return []string{"there is no session to look in"}
	}
	seen, faults := r.findShapes(rows)
	scope := fmt.Sprintf("the last %d events of %s", recentEvents, printable.Count(len(rows), "recent session"))
	switch {
	case len(seen) > 0:
		advice := "a newer ompkit may know these, or your own copy of the adapter can"
		return slices.Concat(listShapes(seen, rows), []string{advice}, faults)
	case faults != nil:
		return faults
	}
	return []string{"none in " + scope}
}

// listShapes returns a line for each of the commonest shapes.
func listShapes(seen map[shape]sighting, rows []session.Row) (notes []string) {
	const most = 20
	commonestFirst := func(a, b shape) int {
		return cmp.Or(seen[b].times-seen[a].times, strings.Compare(a.agent, b.agent), strings.Compare(a.name, b.name))
	}
	shortIDs := map[string]string{}
	for _, row := range rows {
		shortIDs[row.ID] = row.ShortID
	}
	for i, s := range slices.SortedFunc(maps.Keys(seen), commonestFirst) {
		if i == most {
			return append(notes, fmt.Sprintf("and %d more", len(seen)-most))
		}
		times := printable.Count(seen[s].times, "time")
		notes = append(notes, fmt.Sprintf("%s: %s, %s, as in %s", s.agent, s.name, times, shortIDs[seen[s].session]))
	}
	return notes
}

// recentRows returns each agent's latest sessions among those that are selected, the newest first.
func (r report) recentRows() (rows []session.Row) {
	sessions := r.machine.Selected()
	slices.SortStableFunc(sessions, func(a, b *session.Session) int { return b.Updated.Compare(a.Updated) })
	taken := map[string]int{}
	for _, s := range sessions {
		if taken[s.Agent] < recentSessions {
			taken[s.Agent]++
			rows = append(rows, r.machine.Row(s))
		}
	}
	return rows
}

// findShapes has omp-tail read the sessions, because this program starts faster for not linking jq.
// The faults say which sessions could not be read.
func (r report) findShapes(rows []session.Row) (seen map[shape]sighting, faults []string) {
	tail, err := r.startTail()
	if err != nil {
		return nil, []string{"not checked, since omp-tail cannot be run from beside omp-sessions: " + files.Cause(err)}
	}
	go func() {
		defer tail.In.Close()
		in := bufio.NewWriter(tail.In)
		_ = cmp.Or(wire.JSONRows(in, rows), in.Flush()) // If omp-tail has ended early, its status says so.
	}()

	seen = map[shape]sighting{}
	events := json.NewDecoder(tail.Out)
	for {
		var e struct{ Provider, Session, Type, Text string }
		if events.Decode(&e) != nil {
			break
		}
		found := shape{agent: e.Provider}
		switch e.Type {
		case event.Unsupported:
			found.name = r.nameOf(e.Provider, e.Text)
		case event.Damaged:
			found.name = "a damaged record"
		default:
			continue
		}
		seen[found] = sighting{seen[found].times + 1, cmp.Or(seen[found].session, e.Session)}
	}

	status, messages := tail.End(time.Second)
	if status == exit.OK {
		return seen, nil
	}
	return seen, describeUnread(rows, messages)
}

// failedRow matches the start of a message of omp-tail's about one row, and captures the number of that row.
var failedRow = regexp.MustCompile(`(?m)^omp-tail: stdin:(\d+):`)

// describeUnread names the sessions at which omp-tail has failed. It repeats no message, since one may quote a file.
func describeUnread(rows []session.Row, messages string) (notes []string) {
	for _, match := range failedRow.FindAllStringSubmatch(messages, -1) {
		number, _ := strconv.Atoi(match[1])
		if number >= 1 && number <= len(rows) {
			row := rows[number-1]
			notes = append(notes, fmt.Sprintf("%s: %s cannot be read; omp-tail %[2]s says why", row.Agent, row.ShortID))
		}
	}
	if notes == nil {
		return []string{"not all was checked, since omp-tail has failed"}
	}
	return notes
}

func (r report) startTail() (*child.Piped, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	argv := []string{
		filepath.Join(filepath.Dir(files.Canonical(self)), "omp-tail"),
		"--no-follow", "--skip-damaged", "--format=json", "--last=" + strconv.Itoa(recentEvents),
	}
	return child.StartPiped(child.Command{Argv: append(argv, r.Given(r.RootFlags())...)})
}

// plainName matches a few words and then the name of a type, and captures the words.
var plainName = regexp.MustCompile(`^([a-z]+(?: [a-z]+){0,3}) [A-Za-z_$][A-Za-z_./-]{0,47}\d{0,2}$`)

// nameOf returns the text of an unsupported event, if that is the adapter's own words and the name of a type.
// Any other text is made from an unknown record, and so could be conversation.
func (r report) nameOf(agent, text string) string {
	const unnamed = "a shape with no plain name"
	match := plainName.FindStringSubmatch(text)
	known := r.machine.Agents.Named(agent)
	if match == nil || known == nil {
		return unnamed
	}
	program := known.Adapter().Program().Text
	words := `"` + match[1]
	if strings.Contains(program, words+`"`) || strings.Contains(program, words+` \(`) {
		return text
	}
	return unnamed
}
