// Package checklist is the screen on which the user ticks the sessions to restore.
package checklist

import (
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

// Mark is what is to become of a row.
type Mark int

// A row has one of these marks.
const (
	Ticked Mark = iota
	Unticked
	Forgotten
)

// Checklist is some sessions, which are all ticked at first.
type Checklist struct {
	Rows   []session.Row
	Render render.View
	Colour bool
	// Pretend is a label such as "dry run". It is set if Enter will only print what it would launch.
	Pretend string

	marks         []Mark
	at, top       int
	width, height int
	guard         *screen.Guard
	isDone        bool
	isAccepted    bool
}

// Show returns the mark of each row. To leave without Enter is an error.
func (c *Checklist) Show(terminal *os.File) ([]Mark, error) {
	on, err := screen.Open(terminal)
	if err != nil {
		return nil, err
	}
	defer on.Close()
	c.marks = make([]Mark, len(c.Rows))
	c.guard = on.Guard()
	c.width, c.height = on.Size()
	if err := on.Run(c); err != nil {
		return nil, err
	}
	if !c.isAccepted {
		return nil, exit.Quietly(exit.Cancelled)
	}
	return c.marks, nil
}

// Init tells the guard that there is a list to look at.
func (c *Checklist) Init() tea.Cmd {
	c.guard.Shown(time.Now())
	return nil
}

// Update takes in one message.
func (c *Checklist) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.width = msg.Width
		c.height = msg.Height
	case tea.KeyPressMsg:
		c.press(msg)
	}
	if c.isDone {
		return c, tea.Quit
	}
	c.top = screen.ScrolledTop(c.top, c.at, len(c.Rows), c.rowCount())
	return c, nil
}

// press obeys a key, if the guard finds that it was meant.
func (c *Checklist) press(key tea.KeyPressMsg) {
	press := screen.Press{Launches: key.String() == "enter", Letter: key.Text != ""}
	if c.isDone || c.guard.Judge(press, time.Now()) != screen.Meant {
		return
	}
	hasMeaning := c.obey(key.String())
	if press.Letter && !hasMeaning {
		c.guard.BeginWord(time.Now())
	}
}

// obey does what a key says, and reports whether it has a meaning.
func (c *Checklist) obey(key string) bool {
	switch key {
	case "up", "k", "ctrl+p":
		c.at = max(c.at-1, 0)
	case "down", "j", "ctrl+n":
		c.at = min(c.at+1, len(c.Rows)-1)
	case "space":
		c.toggle(Ticked)
	case "x":
		c.toggle(Forgotten)
	case "a":
		c.toggleAll()
	case "enter":
		c.isAccepted = true
		c.isDone = true
	case "q", "esc", "ctrl+c":
		c.isDone = true
	default:
		return false
	}
	return true
}

func (c *Checklist) toggle(mark Mark) {
	if c.marks[c.at] == mark {
		mark = Unticked
	}
	c.marks[c.at] = mark
}

// toggleAll ticks all the rows that are not to be forgotten, or else none.
func (c *Checklist) toggleAll() {
	wanted := Unticked
	if c.count(Unticked) > 0 {
		wanted = Ticked
	}
	for i, mark := range c.marks {
		if mark != Forgotten {
			c.marks[i] = wanted
		}
	}
}

func (c *Checklist) count(wanted Mark) (count int) {
	for _, mark := range c.marks {
		if mark == wanted {
			count++
		}
	}
	return count
}
