package pane

import (
	"regexp"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/ui/screen"
)

// prompt is a search that is being typed, with what Esc has to put back.
type prompt struct {
	query screen.Line

	window window
	opened int
	finder *finder
}

func (m *model) openPrompt() tea.Cmd {
	m.prompt = &prompt{window: m.view.window(), opened: m.view.opened, finder: m.finder}
	m.finder = nil
	m.whenLoaded = nil
	return m.loadTheRest()
}

func (m *model) pressInPrompt(key tea.KeyPressMsg) {
	switch key.String() {
	case "enter", "ctrl+j":
		m.prompt = nil
	case "esc":
		m.putWindowBack()
		m.finder = m.prompt.finder
		m.prompt = nil
		if m.finder != nil {
			clear(m.finder.placements)
		}
	default:
		m.setQuery(m.prompt.query.Press(key))
	}
}

// paste adds text to the query, if one is being typed. Its lines are joined by spaces.
func (m *model) paste(text string) {
	if m.prompt != nil {
		spaced := strings.NewReplacer("\r", " ", "\n", " ", "\t", " ").Replace(strings.Trim(text, "\r\n"))
		m.setQuery(m.prompt.query.Insert(spaced))
	}
}

// setQuery searches anew if the text has changed, always from where the window was before the search.
func (m *model) setQuery(query screen.Line) {
	changed := query.Text != m.prompt.query.Text
	m.prompt.query = query
	if !changed {
		return
	}
	m.putWindowBack()
	m.finder = nil
	if strings.TrimSpace(query.Text) != "" {
		m.finder = newFinder(&m.view, expression(query.Text))
		m.finder.move(1)
	}
}

func (m *model) putWindowBack() {
	m.view.open(m.prompt.opened)
	m.view.moveTo(m.prompt.window)
}

var spaces = regexp.MustCompile(` +`)

// expression matches a text as it is, in either letter case unless it has a capital. A space matches the end of a line
// too, since the screen does not tell that from wrapping.
func expression(text string) *regexp.Regexp {
	source := spaces.ReplaceAllLiteralString(regexp.QuoteMeta(strings.ToValidUTF8(text, "")), `\s+`)
	if !strings.ContainsFunc(text, unicode.IsUpper) {
		source = "(?i)" + source
	}
	return regexp.MustCompile(source)
}
