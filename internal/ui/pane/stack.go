package pane

import (
	tea "charm.land/bubbletea/v2"

	"ompkit/internal/conversation/family"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
)

// stack is the session that the pane was opened on, and each sub-agent that the user has
// gone into from there. The last is on the screen, and the others are still followed behind it.
type stack struct {
	pane   Pane
	models []*model
	size   tea.WindowSizeMsg
	status exit.Status
}

// found is the answer to a search for the sub-agent of a call. The sub-agent is nil if it has no transcript.
type found struct {
	from     *model
	subagent *session.Session
}

func (s *stack) top() *model { return s.models[len(s.models)-1] }

// push puts a session on the screen. The caller must start its feed.
func (s *stack) push(shown *session.Session) *model {
	layout := s.pane.Layout
	layout.Dir = shown.Cwd
	layout.SubagentName = family.Names(func() []*session.Session { return s.pane.Subagents(shown) })
	m := &model{session: shown, events: s.pane.Events, view: view{layout: layout, following: true}}
	s.models = append(s.models, m)
	return m
}

func (s *stack) Init() tea.Cmd { return s.top().start() }

func (s *stack) View() tea.View { return s.top().draw() }

func (s *stack) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.size = msg
		for _, m := range s.models {
			m.resize(msg.Width, msg.Height)
		}
	case tea.KeyPressMsg:
		return s, s.press(msg.String())
	case found:
		return s, s.open(msg)
	case update:
		for _, m := range s.models {
			if msg.from == m.feed {
				m.receive(msg)
				return s, m.feed.await
			}
		}
	}
	return s, nil
}

func (s *stack) press(key string) tea.Cmd {
	s.top().notice = ""
	switch key {
	case "ctrl+c":
		s.status = exit.Cancelled
		return tea.Quit
	case "ctrl+t":
		return tea.Quit
	case "esc", "q":
		if len(s.models) == 1 {
			return tea.Quit
		}
		s.top().feed.stop()
		s.models = s.models[:len(s.models)-1]
		return nil
	case "enter":
		return s.find()
	}
	return s.top().press(key)
}

// find looks in the background for the sub-agent of the marked call, if one is on the screen.
func (s *stack) find() tea.Cmd {
	m := s.top()
	marked := m.view.markedCall()
	if marked < 0 {
		return nil
	}
	call := m.view.events[marked]
	return func() tea.Msg { return found{from: m, subagent: family.Started(&call, s.pane.Subagents(m.session))} }
}

func (s *stack) open(answer found) tea.Cmd {
	switch {
	case answer.from != s.top():
		return nil // The user has gone elsewhere in the meantime.
	case answer.subagent == nil:
		s.top().notice = "that sub-agent has no transcript"
		return nil
	}
	m := s.push(answer.subagent)
	m.resize(s.size.Width, s.size.Height)
	return m.start()
}
