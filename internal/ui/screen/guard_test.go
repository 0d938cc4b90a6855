package screen

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
)

const ms = time.Millisecond

var opened = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// markers lets a test write the start and the end of a paste as < and >.
var markers = strings.NewReplacer("<", ansi.BracketedPasteStart, ">", ansi.BracketedPasteEnd)

// newKeyboard returns a keyboard on which nothing follows a read closely.
func newKeyboard(kind recipient) keyboard {
	k := keyboard{reader: &reader{moreComes: func(time.Duration) bool { return false }}, guard: new(Guard)}
	k.guard.handTo(kind)
	return k
}

// received returns what a program gets of some reads, which are parted by "|" and come a second apart.
func received(k keyboard, reads string) string {
	var got []byte
	now := opened
	for read := range strings.SplitSeq(markers.Replace(reads), "|") {
		now = now.Add(time.Second)
		got = append(got, k.filter([]byte(read), now)...)
	}
	return string(got)
}

func TestTextIsMarkedAsAPaste(t *testing.T) {
	for reads, want := range map[string]string{
		"u|\r|jj|\x1b[B\r":      "u\rjj\x1b[B\r",
		"kkkk|jjjl/":            "kkkkjjjl/",
		"kill":                  "<kill>",
		"ll\r":                  "<ll\r>",
		"ls\n":                  "<ls\n>",
		"pu":                    "<pu>",
		"prove":                 "<prove>",
		"uname\r\x1b[A":         "<uname\r>\x1b[A",
		"\x1b[?2027;0$yuname\r": "\x1b[?2027;0$y<uname\r>",
		"ux\x1b[Aux":            "<ux>\x1b[A<ux>",
		"<one|two\r|u>|ux":      "<onetwo\ru><ux>",
		"<one|\tu>":             "<one\tu>",
	} {
		if got := received(newKeyboard(launcher), reads); got != markers.Replace(want) {
			t.Errorf("%q: got %q", reads, got)
		}
	}
}

func TestWhatAListReceives(t *testing.T) {
	for name, test := range map[string]struct{ reads, want string }{
		"pressed":                {"abc|\r", "abc\r"},
		"after a move":           {"\x1b[B\r", "\x1b[B\r"},
		"behind a query":         {"abc\r", "abc"},
		"repeated":               {"\r\r", ""},
		"twice after a query":    {"a|\r\r", "a"},
		"behind a scope change":  {"\x12\r", "\x12"},
		"pasted lines":           {"a\r\nb\n", "ab"},
		"alone in a paste":       {"<a|\r|\x12|>", "<a>"},
		"split start of a paste": {"\x1b[20|0~|\r", "<"},
		"split end of a paste":   {"<\x1b[2|01~|\r", "<>\r"},
		"paste split at its Esc": {"<a\x1b|[201~|\r", "<a>\r"},
		"broken sequence pasted": {"<\x1b]a>|\r", "<\x1b]a>\r"},
		"inside a sequence":      {"\x1b]a\r", ""},
		"late replies":           {"\x1b[?2027;0$y\x1b[?62;22c\x1b[?1ua", "a"},
		"split reply":            {"\x1b[?2027;0$|ya", "a"},
		"split letter":           {"\xe9\x95|\xb7", "長"},
		"Enter as a sequence":    {"a\x1b[13u", "a"},
		"Esc alone":              {"\x1b", "\x1b"},
	} {
		k := newKeyboard(list)
		k.guard.Shown(opened)
		if got := received(k, test.reads); got != markers.Replace(test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestKeysBehindATabGoToTheList(t *testing.T) {
	k := newKeyboard(launcher)
	if got := received(k, "\tbeta\x14\r"); got != "\t" {
		t.Errorf("the launcher got %q", got)
	}
	first := k.guard.handTo(list)
	second := k.guard.handTo(list)
	if string(first.bytes()) != "beta" || len(second) > 0 {
		t.Errorf("the first list got %q, and the second %q", first.bytes(), second.bytes())
	}
}

func TestAListDropsAnEnterThatIsEarlyOrHeld(t *testing.T) {
	k := newKeyboard(list)
	// The rule for a held Enter is left out, so that the reaction time has to do all the work.
	passes := func(at time.Duration) bool {
		return len(k.guard.filter(k.reader.decode([]byte("\r")), opened.Add(at))) > 0
	}
	if passes(-500 * ms) {
		t.Error("it got through before there was a list")
	}
	k.guard.Shown(opened)
	for at := 100 * ms; at < time.Second; at += 30 * ms {
		if passes(at) {
			t.Fatalf("it got through while held, at %v", at)
		}
	}
	if !passes(1300 * ms) {
		t.Error("it was dropped after the key had been let go")
	}
}

func TestVerdictsForAModel(t *testing.T) {
	var guard Guard
	require := func(at time.Duration, press Press, want Verdict) {
		t.Helper()
		if got := guard.Judge(press, opened.Add(at)); got != want {
			t.Errorf("%+v at %v: got verdict %d, want %d", press, at, got, want)
		}
	}
	guard.Shown(opened)
	require(50*ms, Press{Letter: true}, Meant)
	require(100*ms, Press{Launches: true}, TooSoon)
	require(200*ms, Press{Launches: true}, TooSoon)
	require(400*ms, Press{Launches: true}, Meant)

	guard.BeginWord(opened.Add(time.Second))
	require(1900*ms, Press{Letter: true}, PartOfWord)
	require(2800*ms, Press{Launches: true}, PartOfWord)
	require(2900*ms, Press{}, Meant)
	require(3000*ms, Press{Launches: true}, Meant)
}

type timedRead struct {
	at    time.Duration
	bytes string
}

// entersThrough returns the times of the reads whose Enter reaches a program.
func entersThrough(reads []timedRead) (through []time.Duration) {
	k := newKeyboard(viewer)
	for i, read := range reads {
		k.reader.moreComes = func(within time.Duration) bool {
			return i+1 < len(reads) && reads[i+1].at-read.at < within
		}
		kept := k.filter([]byte(read.bytes), opened.Add(read.at))
		if slices.Contains(kept, '\r') {
			through = append(through, read.at)
		}
	}
	return through
}

func TestAHeldEnterCountsOnce(t *testing.T) {
	for _, delay := range []time.Duration{250 * ms, 500 * ms, 660 * ms, 2000 * ms} {
		for _, gap := range []time.Duration{15 * ms, 33 * ms, 90 * ms} {
			reads := []timedRead{{0, "j"}, {300 * ms, "\r"}, {320 * ms, "\x1b[?2027;0$y"}}
			for repeat := range time.Duration(20) {
				reads = append(reads, timedRead{300*ms + delay + repeat*gap, "\r"})
			}
			reads = append(reads, timedRead{10 * time.Second, "\r"})
			if got := entersThrough(reads); !slices.Equal(got, []time.Duration{300 * ms, 10 * time.Second}) {
				t.Errorf("repeating after %v and every %v, the Enters at %v got through", delay, gap, got)
			}
		}
	}
}

func TestRepeatsThatArriveTogetherAreDropped(t *testing.T) {
	if got := entersThrough([]timedRead{{time.Second, "\r\r\r"}, {2 * time.Second, "\r\r"}}); got != nil {
		t.Errorf("the Enters at %v got through", got)
	}
}

// tapEnter returns the verdict on an Enter that arrives at a given time. The clock runs on while the keyboard waits
// to see whether the key is held, so the model asks for the verdict that much later.
func tapEnter(t *testing.T, k keyboard, at time.Duration) Verdict {
	t.Helper()
	clock := opened.Add(at)
	k.reader.moreComes = func(within time.Duration) bool {
		clock = clock.Add(within)
		return false
	}
	if got := k.filter([]byte("\r"), clock); string(got) != "\r" {
		t.Fatalf("of the Enter at %v, the model got %q", at, got)
	}
	return k.guard.Judge(Press{Launches: true}, clock)
}

func TestASecondTapIsJudgedByWhenItArrived(t *testing.T) {
	for gap, want := range map[time.Duration]Verdict{
		120 * ms: TooSoon,
		135 * ms: TooSoon,
		149 * ms: TooSoon,
		150 * ms: Meant,
	} {
		k := newKeyboard(launcher)
		k.filter([]byte("j"), opened.Add(-time.Second)) // After another key, the first tap does not have to wait.
		if got := tapEnter(t, k, 0); got != Meant {
			t.Fatalf("the first tap got verdict %d", got)
		}
		k.guard.Shown(opened)
		if got := tapEnter(t, k, gap); got != want {
			t.Errorf("a second tap after %v got verdict %d, want %d", gap, got, want)
		}
	}
}

func TestAnEnterFromBeforeAScreenDoesNotShortenItsFirstMoment(t *testing.T) {
	k := newKeyboard(launcher)
	k.guard.Shown(opened.Add(100 * ms)) // The screen changes while the first Enter is waiting.
	for _, at := range []time.Duration{0, 200 * ms} {
		if got := tapEnter(t, k, at); got != TooSoon {
			t.Errorf("the Enter at %v got verdict %d", at, got)
		}
	}
}

func TestAnEnterIsRefusedJustAfterItsRowWasReplaced(t *testing.T) {
	guard := new(Guard)
	guard.Replaced(opened)
	if got := guard.Judge(Press{Launches: true}, opened.Add(500*ms)); got != RowReplaced {
		t.Errorf("an Enter within the time that it takes to notice got the verdict %d", got)
	}
	if got := guard.Judge(Press{}, opened.Add(500*ms)); got != Meant {
		t.Errorf("a harmless key got the verdict %d", got)
	}
	if got := guard.Judge(Press{Launches: true}, opened.Add(time.Second)); got != Meant {
		t.Errorf("a later Enter got the verdict %d", got)
	}
}
