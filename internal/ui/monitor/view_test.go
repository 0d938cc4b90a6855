package monitor

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"ompkit/internal/board"
	"ompkit/internal/machine/demo"
	"ompkit/internal/sys/printable"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

func TestEverySizeShowsTheFocusAndWhatEnterDoes(t *testing.T) {
	samples, err := demo.New(time.Now(), 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range [][2]int{{200, 50}, {120, 35}, {80, 24}, {60, 20}, {120, 12}, {40, 10}} {
		for _, count := range []int{0, 3, 50} {
			for _, peeks := range []bool{false, true} {
				t.Run(fmt.Sprint(size, count, peeks), func(t *testing.T) {
					m := open(t, samples, size[0], size[1])
					m.Peek = peeks
					m.take(waiting(samples, count))
					m.Update(tea.KeyPressMsg{Code: tea.KeyEnd})
					requireScreen(t, m, count)
				})
			}
		}
	}
}

func open(t *testing.T, samples *demo.Demo, width, height int) *Monitor {
	m := &Monitor{Machine: samples, Render: render.View{Home: demo.Home}, LeaveLabel: "quit"}
	jobs := &screen.Jobs{Context: t.Context(), Wake: func() {}}
	t.Cleanup(jobs.Wait)
	m.visit = visit{jobs: jobs, guard: new(screen.Guard), width: width, height: height}
	return m
}

// waiting returns sessions that wait, each in a pane of its own and with an awkward title.
func waiting(samples *demo.Demo, count int) (entries []board.Entry) {
	for i := range count {
		e := samples.OpenAt(0, samples.Now)[0]
		e.Title = fmt.Sprint("job ", i, strings.Repeat(" 長い題名\x1b[2J", 20))
		e.Process.PID = i + 1
		e.Pane.Label = fmt.Sprint("main:", i)
		entries = append(entries, e)
	}
	return entries
}

func requireScreen(t *testing.T, m *Monitor, count int) {
	t.Helper()
	shown := m.View().Content
	lines := strings.Split(shown, "\n")
	isTooWide := func(line string) bool { return printable.Width(line) > m.width }
	if len(lines) != m.height || slices.ContainsFunc(lines, isTooWide) || strings.Contains(shown, "\x1b") {
		t.Errorf("the screen does not fit, or has an escape:\n%s", shown)
	}
	wanted := `No session is open(?s:.*)q: quit`
	if count > 0 {
		const format = `%d waiting(?s:.*)▌ waiting .*claude .*job %d (?s:.*)enter: attach to main:%[2]d$`
		wanted = fmt.Sprintf(format, count, count-1)
	}
	if !regexp.MustCompile(wanted).MatchString(shown) {
		t.Errorf("no %s in:\n%s", wanted, shown)
	}
}

func TestEnterIsIgnoredJustAfterItsSessionHasClosed(t *testing.T) {
	samples, err := demo.New(time.Now(), 0)
	if err != nil {
		t.Fatal(err)
	}
	for closes, wanted := range map[bool]action{false: join, true: stay} {
		m := open(t, samples, 80, 24)
		m.entries = waiting(samples, 2)
		if closes {
			m.take(m.entries[1:])
		}
		m.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
		if m.action != wanted {
			t.Errorf("with the session closed: %t, the action is %d", closes, m.action)
		}
	}
}
