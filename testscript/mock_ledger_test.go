//go:build realagents

package testscript

import (
	"regexp"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// tokens are the figures of one request, or a sum of them. The input is without the cache.
type tokens struct{ input, cacheRead, cacheWrite, output int64 }

func (t *tokens) add(other tokens) {
	t.input += other.input
	t.cacheRead += other.cacheRead
	t.cacheWrite += other.cacheWrite
	t.output += other.output
}

// ledger is the mock's own account of what it has served.
type ledger struct {
	mu      sync.Mutex
	entries []ledgerEntry
}

type ledgerEntry struct {
	heard  string
	isTurn bool
	tokens tokens
}

// charge enters a request, and returns its number and its figures. No two requests have the same figures, so that
// one that is counted twice cannot make up for one that is missed.
func (l *ledger) charge(heard string, isTurn bool) (int, tokens) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := int64(len(l.entries) + 1)
	used := tokens{input: 101 + 7*n*n, cacheRead: 3001 + 53*n*n, cacheWrite: 503 + 19*n*n, output: 23 + 3*n*n}
	l.entries = append(l.entries, ledgerEntry{heard: heard, isTurn: isTurn, tokens: used})
	return len(l.entries), used
}

// total adds up the requests whose heard words match, with the turns apart from the side requests.
func (l *ledger) total(heard *regexp.Regexp) (turns, side tokens) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, entry := range l.entries {
		if !heard.MatchString(entry.heard) {
			continue
		}
		if entry.isTurn {
			turns.add(entry.tokens)
		} else {
			side.add(entry.tokens)
		}
	}
	return turns, side
}

// served REGEXP compares the --stats on stdout with the totals of the turns whose heard words, such as one+two,
// match. Side requests, such as for a title, are left out, since the agents keep no record of them.
func cmdServed(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) == 1, "served regexp")
	turns, side := mockOf(ts).ledger.total(regexp.MustCompile(args[0]))
	if turns == (tokens{}) {
		ts.Fatalf("the mock served no such turn")
	}
	stats := gjson.Parse(ts.ReadFile("stdout"))
	counted := tokens{
		input:      stats.Get("input_tokens").Int(),
		cacheRead:  stats.Get("cache_read_tokens").Int(),
		cacheWrite: stats.Get("cache_write_tokens").Int(),
		output:     stats.Get("output_tokens").Int(),
	}
	ts.Logf("the mock served %+v, and %+v for side requests", turns, side)
	if counted != turns {
		ts.Fatalf("the stats have %+v", counted)
	}
}
