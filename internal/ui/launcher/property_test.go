package launcher

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ompkit/internal/launch"
	"ompkit/internal/machine/demo"
	"ompkit/internal/session"
	"ompkit/internal/sys/arguments"
	"ompkit/internal/testkit/seeded"
	"ompkit/internal/ui/picker"
	"ompkit/internal/ui/render"
	"ompkit/internal/ui/screen"
)

var keys = func() (all []tea.KeyPressMsg) {
	for _, code := range []rune{
		tea.KeyEnter, tea.KeyEnter, tea.KeyTab, tea.KeyTab, tea.KeyTab, tea.KeyUp, tea.KeyUp, tea.KeyDown, tea.KeyDown,
		tea.KeyLeft, tea.KeyRight, tea.KeyRight, tea.KeyEscape, tea.KeyBackspace, tea.KeyPgDown,
	} {
		all = append(all, tea.KeyPressMsg{Code: code})
	}
	for _, letter := range "xprv?/ cmju長" {
		all = append(all, tea.KeyPressMsg{Code: letter, Text: string(letter)})
	}
	return all
}()

// visit is a launcher on the demo's sessions, with no terminal.
type visit struct {
	*model
	t       *rapid.T
	samples *demo.Demo

	clock time.Time
	// seen counts what has happened in the history, over all visits.
	seen map[string]int
	// changedAt is when one screen last gave way to another.
	changedAt time.Time

	// asked is the screen on which the launch was asked for, or "history".
	asked string
	// row is the session that was last chosen in the history.
	row *session.Session
}

func TestOnlyTheRightKeysChangeTheTargetOrLaunch(t *testing.T) {
	samples, err := demo.New(time.Now(), 0)
	if err != nil {
		t.Fatal(err)
	}
	samples.Rows[0].Title = strings.Repeat("長い題名\x1b[2J ", 40)
	outcomes := map[string]int{}
	seeded.Check(t, func(t *rapid.T) {
		v := &visit{t: t, samples: samples, seen: outcomes}
		forwarded := rapid.SampledFrom([]arguments.Line{nil, nil, {{"--model", "openai/gpt-5"}}})
		v.model = Launcher{
			Machine: samples,
			View:    render.View{Home: demo.Home, Now: samples.Now},
			Colour:  rapid.Bool().Draw(t, "colour"),
			Request: launch.Request{Args: forwarded.Draw(t, "args")},
		}.newModel(context.Background(), new(screen.Guard), func() {})
		v.request.Dials.Agent = "omp"
		defer v.jobs.Wait()
		v.now = func() time.Time { return v.clock }
		v.Init()
		v.Update(tea.WindowSizeMsg{Width: 200, Height: 50})

		for range 150 {
			v.step()
			if v.next == toShell && v.failure == nil {
				outcomes[v.launched.Argv[0]]++
				v.requireAsShown()
			}
			if v.next == toShell {
				v.comeBack()
			}
			v.requireFit()
		}
	})
	for _, outcome := range []string{"omp", "claude", "codex", "ompu", "peek", "search", "enter refused"} {
		if outcomes[outcome] == 0 {
			t.Errorf("no visit led to %s", outcome)
		}
	}
}

// comeBack reopens the generator after a visit has ended, so that one run can try many launches.
func (v *visit) comeBack() {
	v.next = toGenerator
	v.failure = nil
	v.attempt = nil
	v.menu = nil
	v.asked = ""
}

// step does one thing, and checks that it changed the target or began a launch only if it may.
func (v *visit) step() {
	t := v.t
	target := v.request.Resume
	attempt := v.attempt
	menu := v.menu
	before := v.wideScreen()
	pauses := []time.Duration{2 * time.Second, 2 * time.Second, 50 * time.Millisecond}
	v.clock = v.clock.Add(rapid.SampledFrom(pauses).Draw(t, "pause"))
	inMenu := menu != nil
	typing := v.guard.IsTyping(v.clock)
	unseen := v.clock.Sub(v.changedAt) < screen.ReactionTime

	var key string
	kind := rapid.IntRange(0, 9).Draw(t, "kind")
	switch {
	case v.next == toHistory:
		action, row := v.browse()
		v.leaveHistory(action, row)
		v.Init()
		v.changedAt = v.clock
		switch {
		case action == picker.Choose:
			v.asked = "history"
			v.row = row.Session
			attempt = v.attempt
		case action == picker.Customize && v.request.Resume.Session == row.Session:
			target = v.request.Resume
		}
	case kind == 9:
		width := rapid.IntRange(0, 220).Draw(t, "width")
		height := rapid.IntRange(0, 60).Draw(t, "height")
		v.Update(tea.WindowSizeMsg{Width: width, Height: height})
	case kind == 8:
		v.Update(tea.MouseClickMsg{Button: tea.MouseLeft, Y: rapid.IntRange(0, 60).Draw(t, "line")})
		v.Update(tea.PasteMsg{Content: rapid.SampledFrom([]string{"u\r", "x", "\x05\n"}).Draw(t, "paste")})
	case kind >= 6:
		v.jobs.Wait()
		v.Update(screen.Wake{})
	default:
		press := rapid.SampledFrom(keys).Draw(t, "key")
		key = press.String()
		v.Update(press)
	}

	if v.menu != menu {
		v.changedAt = v.clock
	}
	if key == "x" && !inMenu && !typing {
		target = nil
	}
	if v.request.Resume != target {
		t.Fatalf("%q changed the target", key)
	}
	launched := v.next == toShell && v.failure == nil
	switch {
	case !unseen && (key == "enter" && v.attempt != nil && v.attempt != attempt || key == "u" && !inMenu):
		v.asked = before
	case v.attempt != nil && v.attempt != attempt, launched && attempt == nil:
		t.Fatalf("%q began a launch", key)
	}
}

// wideScreen is the screen with room for all that it has to say.
func (v *visit) wideScreen() string {
	width, height := v.width, v.height
	defer func() { v.width, v.height = width, height }()
	v.width, v.height = 600, 60
	return ansi.Strip(v.model.View().Content)
}

// requireAsShown compares what was launched with the screen on which the user asked for it.
func (v *visit) requireAsShown() {
	argv := v.launched.Argv
	bottom := v.asked[strings.LastIndexByte(v.asked, '\n')+1:]
	valueOf := func(flag string) string {
		if i := slices.Index(argv, flag); i >= 0 {
			return argv[i+1]
		}
		return ""
	}
	var resumed *session.Session
	for _, row := range v.samples.Rows {
		if strings.Contains(strings.Join(argv, " "), row.ID) {
			resumed = row.Session
		}
	}
	_, shownModel, _ := strings.Cut(bottom, " with ")
	inGenerator := strings.Contains(v.asked, "history (tab)")

	ok := false
	switch {
	case argv[0] == "ompu":
		ok = strings.Contains(v.asked, "u: sandbox") && resumed == nil && v.launched.Secrets == nil
	case v.asked == "history" && (v.launched.Parent != "") != v.history.picker.Fork:
	case v.asked == "history":
		ok = resumed == v.row && (valueOf("--model") == "" || v.request.Args != nil)
	case resumed != nil:
		verb := map[bool]string{false: "Resume", true: "Fork"}[v.launched.Parent != ""]
		ok = strings.HasPrefix(bottom, " enter: "+verb+" ") && strings.Contains(bottom, " · "+resumed.ShortID)
	default:
		ok = strings.HasPrefix(bottom, " enter: Launch new "+argv[0]+" ")
	}
	if argv[0] != "ompu" && (inGenerator || shownModel != "") {
		ok = ok && valueOf("--model") == shownModel
	}
	if argv[0] == "omp" && inGenerator {
		usesWorkVault := strings.Contains(v.launched.String(), "vault.example.com")
		vaultAsShown := v.isOn("vault", "work") == usesWorkVault
		thinking := valueOf("--thinking")
		thinkingAsShown := thinking == "" || strings.Contains(v.asked, "‹"+thinking+"›")
		ok = ok && vaultAsShown && thinkingAsShown
	}
	if resumed == nil && inGenerator && argv[0] != "ompu" {
		ok = ok && v.isOn("account", "work") == strings.Contains(v.launched.Account.Dir, "-work")
	}
	if resumed != nil && v.request.Resume != nil && inGenerator && v.launched.Dir != v.planner.Env.Dir {
		ok = ok && strings.Contains(v.asked, "in   "+v.tilde(v.launched.Dir))
	}
	if !ok {
		v.t.Fatalf("it launched %s\nfrom:\n%s", v.launched.Command, v.asked)
	}
}

// isOn reports whether a dial was on a value on the screen on which the launch was asked for.
func (v *visit) isOn(dial, value string) bool {
	return regexp.MustCompile(`(?m)^ . ` + dial + ` [^‹\n]*‹` + value + `›`).MatchString(v.asked)
}

// requireFit checks that the screen fills the terminal exactly, and names the session that is at stake.
func (v *visit) requireFit() {
	if v.next != toGenerator || v.height == 0 {
		return
	}
	content := v.model.View().Content
	lines := strings.Split(content, "\n")
	tooWide := slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > v.width })
	strayEscape := strings.Contains(content, "\x1b[2J") || (!v.Colour && strings.Contains(content, "\x1b"))
	if len(lines) != v.height || tooWide || strayEscape {
		v.t.Fatalf("at %dx%d:\n%s", v.width, v.height, content)
	}
	atStake := v.request.Resume
	if v.attempt != nil {
		atStake = v.attempt.request.Resume
	}
	if v.width >= 20 && v.height >= 6 && atStake != nil && !strings.Contains(content, atStake.ShortID) {
		v.t.Fatalf("at %dx%d, the ID is not there:\n%s", v.width, v.height, content)
	}
}
