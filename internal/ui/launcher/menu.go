package launcher

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

// menu takes the generator's place: a list to choose from, a question, or both.
type menu struct {
	title string
	text  func() string // below the title
	// items are made anew for each look, so that they follow the query and what OMP has answered.
	items func(query string) []item
	keys  map[string]func(focused item)
	hints []string
	close func()

	prompt string // of the query; "" if nothing can be typed
	query  string
	focus  int
}

type item struct {
	option
	current bool
	enter   string // what that key does here
	// launches says that it starts the session, which the bottom line then names.
	launches bool
	do       func()
}

// matching returns the items that have every word of a query.
func matching(items []item, query string) []item {
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(items, func(it item) bool {
		text := strings.ToLower(it.label + " " + it.detail)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

// look returns the items and the focused one, which does nothing if there is none.
func (u *menu) look() (items []item, focused item) {
	if u.items != nil {
		items = u.items(u.query)
	}
	if u.focus = max(min(u.focus, len(items)-1), 0); len(items) == 0 {
		return nil, item{do: func() {}}
	}
	return items, items[u.focus]
}

func (u *menu) press(key tea.KeyPressMsg) {
	const page = 10
	_, focused := u.look()
	switch name := key.String(); {
	case name == "enter":
		focused.do()
	case name == "esc", u.prompt == "" && u.items != nil && name == "q":
		u.close()
	case name == "up", name == "ctrl+p", u.prompt == "" && name == "k":
		u.focus--
	case name == "down", name == "ctrl+n", u.prompt == "" && name == "j":
		u.focus++
	case name == "pgup":
		u.focus -= page
	case name == "pgdown":
		u.focus += page
	case u.keys[name] != nil:
		u.keys[name](focused)
	case name == "backspace" && u.query != "":
		letters := []rune(u.query)
		u.query, u.focus = string(letters[:len(letters)-1]), 0
	case name == "ctrl+u":
		u.query, u.focus = "", 0
	default:
		u.insert(key.Text)
	}
}

// insert adds to the query, if a menu with one is open.
func (u *menu) insert(text string) {
	const maxQuery = 1024
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
	if u != nil && u.prompt != "" && text != "" && len(u.query+text) <= maxQuery {
		u.query, u.focus = u.query+text, 0
	}
}
