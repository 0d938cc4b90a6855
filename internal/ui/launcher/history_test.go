package launcher

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ompkit/internal/launch"
	"ompkit/internal/session"
	"ompkit/internal/ui/picker"
	"ompkit/internal/ui/screen"
)

var historyKeys = func() (all []tea.KeyPressMsg) {
	for _, code := range []rune{
		tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyDown, tea.KeyDown, tea.KeyUp, tea.KeyPgDown,
		tea.KeyBackspace, tea.KeyTab, tea.KeyEscape,
	} {
		all = append(all, tea.KeyPressMsg{Code: code})
	}
	for _, letter := range "fyeerxsvolu" {
		all = append(all, tea.KeyPressMsg{Code: letter, Mod: tea.ModCtrl})
	}
	for _, letter := range "c 長" {
		all = append(all, tea.KeyPressMsg{Code: letter, Text: string(letter)})
	}
	return all
}()

// browsing is one visit to the history.
type browsing struct {
	*visit
	picker *picker.Picker
	jobs   *screen.Jobs
	// replacedAt is when the focus last went to another session by itself.
	replacedAt    time.Time
	width, height int
	// content is the screen after the last step.
	content string
}

// browse does things in the history until one of them closes it, and returns what was asked for.
func (v *visit) browse() (picker.Action, launch.Target) {
	b := browsing{visit: v, picker: &v.history.picker, width: 110, height: 20}
	b.jobs = &screen.Jobs{Context: context.Background(), Wake: func() {}}
	defer b.jobs.Wait()
	v.labelHistory()
	listing, _ := v.samples.List()
	b.picker.SetListing(listing)
	b.picker.Begin(b.jobs, v.guard, v.now)
	b.picker.Update(tea.WindowSizeMsg{Width: b.width, Height: b.height})
	b.picker.Init()
	b.requireFit()

	const patience = 30
	for range patience {
		b.step()
		action, row := b.picker.Outcome()
		switch action {
		case picker.Stay:
			b.requireFit()
		case picker.Choose, picker.Customize:
			return action, v.samples.Target(row.Session)
		case picker.Join, picker.Read, picker.Collapse, picker.Back, picker.Cancel:
			return action, launch.Target{}
		}
	}
	return picker.Collapse, launch.Target{}
}

// step does one thing, and checks that only an Enter on a row that the user has seen chooses it.
func (b *browsing) step() {
	t := b.t
	pauses := []time.Duration{2 * time.Second, 2 * time.Second, 300 * time.Millisecond}
	b.clock = b.clock.Add(rapid.SampledFrom(pauses).Draw(t, "pause"))
	_, before := b.picker.Outcome()
	shown := ansi.Strip(b.content)
	var key string
	kind := rapid.IntRange(0, 9).Draw(t, "kind")
	switch kind {
	case 0:
		b.width = rapid.IntRange(0, 220).Draw(t, "width")
		b.height = rapid.IntRange(0, 60).Draw(t, "height")
		b.picker.Update(tea.WindowSizeMsg{Width: b.width, Height: b.height})
	case 1:
		b.picker.Update(tea.MouseClickMsg{Button: tea.MouseLeft, Y: rapid.IntRange(0, 12).Draw(t, "line")})
		b.picker.Update(tea.PasteMsg{Content: "\r\x05\x13\x16"})
	case 2, 3:
		b.refresh()
	case 4:
		b.picker.Update(tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl})
		b.picker.Update(tea.PasteMsg{Content: rapid.SampledFrom([]string{"", "cart", "twice"}).Draw(t, "query")})
	default:
		press := rapid.SampledFrom(historyKeys).Draw(t, "key")
		key = press.String()
		b.picker.Update(press)
	}

	action, row := b.picker.Outcome()
	tooSoon := b.clock.Sub(b.replacedAt) < 500*time.Millisecond
	if key == "enter" && tooSoon && action == picker.Stay {
		b.seen["enter refused"]++
	}
	if action != picker.Choose {
		return
	}
	hasRoomForRow := b.width >= 20 && b.height >= 2
	wasMarked := !hasRoomForRow || strings.Contains(shown, "▌ "+row.ShortID)
	if key != "enter" || tooSoon || row.Session != before.Session || !wasMarked {
		t.Fatalf("%q chose %s from:\n%s", key, row.ShortID, shown)
	}
}

// refresh has the jobs' results and another listing come, and checks that the focus and the query stay.
func (b *browsing) refresh() {
	b.jobs.Wait()
	_, before := b.picker.Outcome()
	query := b.picker.Query
	listing, _ := b.samples.List()
	isDropped := func(session.Row) bool { return rapid.IntRange(0, 3).Draw(b.t, "kept") == 0 }
	listing.Rows = slices.DeleteFunc(slices.Clone(listing.Rows), isDropped)
	b.jobs.Post(func() { b.picker.Refresh(listing) })
	b.picker.Update(screen.Wake{})
	b.noteFocus(before)
	// A hit's lines are looked for only once the hit is shown.
	for range 2 {
		_, focused := b.picker.Outcome()
		b.jobs.Wait()
		b.picker.Update(screen.Wake{})
		b.noteFocus(focused)
	}

	_, after := b.picker.Outcome()
	hadFocus := func(row session.Row) bool { return row.Session == before.Session }
	isStillListed := slices.ContainsFunc(listing.Rows, hadFocus)
	if b.picker.Query != query || (isStillListed && after.Session != before.Session) {
		b.t.Fatalf("a refresh changed the query, or moved the focus from %s", before.ShortID)
	}
}

func (b *browsing) noteFocus(before session.Row) {
	if _, after := b.picker.Outcome(); before.Session != nil && after.Session != before.Session {
		b.replacedAt = b.clock
	}
}

// requireFit checks that the screen fills the terminal exactly, and has conversation only if that was asked for.
func (b *browsing) requireFit() {
	b.content = b.picker.View().Content
	content := b.content
	lines := strings.Split(content, "\n")
	tooWide := slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > b.width })
	strayEscape := strings.Contains(content, "\x1b[2J") || (!b.Colour && strings.Contains(content, "\x1b"))
	if len(lines) != max(b.height, 1) || tooWide || strayEscape {
		b.t.Fatalf("at %dx%d:\n%s", b.width, b.height, content)
	}
	plain := ansi.Strip(content)
	showsPeek := strings.Contains(plain, "All of them pass") || strings.Contains(plain, "Why does the orders")
	showsMatch := strings.Contains(plain, "  result  ")
	if (showsPeek && !b.picker.Peek && b.picker.Searched() == nil) || (showsMatch && b.picker.Searched() == nil) {
		b.t.Fatalf("conversation was shown unasked:\n%s", content)
	}
	if showsPeek {
		b.seen["peek"]++
	}
	if showsMatch {
		b.seen["search"]++
	}
}
