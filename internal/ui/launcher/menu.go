package launcher

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/ui/screen"
)

// menu takes the generator's place: a list to choose from, a question, or both.
type menu struct {
	title string
	// text returns what is shown below the title.
	text func() string
	// items are made anew for each look, so that they follow the query and what OMP has answered.
	items func(query string) []item
	keys  map[string]func(focused item)
	hints []string
	close func()

	// prompt stands before the query. A menu without one takes no typing.
	prompt string
	query  screen.Line
	focus  int
}

// item is one choice in a menu.
type item struct {
	option
	current bool
	// enter says what Enter does on this item.
	enter string
	// launches says that the item starts the session, which the bottom line then names.
	launches bool
	do       func()
}

// fixedItems returns the items function of a menu whose items never change.
func fixedItems(items []item) func(query string) []item {
	return func(string) []item { return items }
}

// matching returns the items that have every word of a query.
func matching(items []item, query string) []item {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(items, func(it item) bool {
		text := strings.ToLower(it.label + " " + it.detail)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

// look returns the items and the focused one, which does nothing if there is none. It keeps the focus among the items.
func (u *menu) look() (items []item, focused item) {
	if u.items != nil {
		items = u.items(u.query.Text)
	}
	u.focus = max(min(u.focus, len(items)-1), 0)
	if len(items) == 0 {
		return nil, item{do: func() {}}
	}
	return items, items[u.focus]
}

func (u *menu) hasQuery() bool { return u.prompt != "" }

func (u *menu) press(key tea.KeyPressMsg) {
	const page = 10
	_, focused := u.look()
	name := key.String()
	lettersAreKeys := !u.hasQuery()
	switch {
	case name == "enter":
		focused.do()
	case name == "esc", lettersAreKeys && u.items != nil && name == "q":
		u.close()
	case name == "up", name == "ctrl+p", lettersAreKeys && name == "k":
		u.focus--
	case name == "down", name == "ctrl+n", lettersAreKeys && name == "j":
		u.focus++
	case name == "pgup":
		u.focus -= page
	case name == "pgdown":
		u.focus += page
	case u.keys[name] != nil:
		u.keys[name](focused)
	case u.hasQuery():
		u.setQuery(u.query.Press(key))
	}
}

// insert adds pasted text to the query, if the menu has one.
func (u *menu) insert(text string) {
	if u.hasQuery() {
		u.setQuery(u.query.Insert(text))
	}
}

// setQuery puts the focus on the first match, unless only the cursor has moved.
func (u *menu) setQuery(query screen.Line) {
	if query.Text != u.query.Text {
		u.focus = 0
	}
	u.query = query
}
