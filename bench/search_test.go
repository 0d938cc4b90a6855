package bench

import (
	"testing"

	"ompkit/internal/testkit"
)

// BenchmarkSearch looks through the 10,000 sessions for a word that nine of them have.
func BenchmarkSearch(b *testing.B) {
	const word, hits = "narwhal", 9
	bin, c := testkit.Build(b), generate(b, mixed)
	for i := range hits {
		check(b, testkit.Append(c.paths[1000*i], c.sessions[1000*i].Prompt("about the "+word)))
	}
	search := func(script string) *job {
		argv := []string{"sh", "-c", `PATH="$0:$PATH"; ` + script, bin}
		requireLines(b, c, argv, hits)
		return &job{corpus: c, argv: argv}
	}
	rg := func(flags string) *job {
		return &job{corpus: c, argv: []string{"rg", flags, word, c.home + "/.omp", c.home + "/.claude", c.home + "/.codex"}}
	}
	exact, anyCase := rg("-l"), rg("-li")
	direct, folded, piped := search("omp-tail -l --grep "+word), search("omp-tail -li --grep "+word), search("omp-sessions | omp-tail -l --grep "+word)
	measure(b, rounds, exact, direct, piped, anyCase, folded)

	b.ReportMetric(exact.millis(), "rg-ms")
	report(b, "search/rg", direct.millis()/exact.millis(), 3.5)
	report(b, "piped/rg", piped.millis()/exact.millis(), 5)
	report(b, "ignoring-case/rg", folded.millis()/anyCase.millis(), 2.5)
}
