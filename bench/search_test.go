package bench

import (
	"testing"

	"ompkit/internal/testkit"
)

// BenchmarkSearch looks through the 10,000 sessions for a word that nine of them have,
// and for one that nine have said and all have in their format.
func BenchmarkSearch(b *testing.B) {
	const word = "narwhal"
	const hits = 9
	bin := testkit.Build(b)
	c := generate(b, mixed)
	for i := range hits {
		check(b, testkit.Append(c.paths[1000*i], c.sessions[1000*i].Prompt("a message about the "+word)))
	}
	search := func(script string) *job {
		argv := []string{"sh", "-c", `PATH="$0:$PATH"; ` + script, bin}
		requireLines(b, c, argv, hits)
		return c.job(argv...)
	}
	rg := func(flags string) *job {
		return c.job(append([]string{"rg", flags, word}, c.agentDirs()...)...)
	}
	exact := rg("-l")
	anyCase := rg("-li")
	direct := search("omp-tail -l --grep " + word)
	folded := search("omp-tail -li --grep " + word)
	piped := search("omp-sessions | omp-tail -l --grep " + word)
	common := search("omp-tail -l --grep message")
	measure(b, rounds, exact, direct, piped, common, anyCase, folded)

	b.ReportMetric(exact.millis(), "rg-ms")
	report(b, "search/rg", direct.millis()/exact.millis(), 1.5)
	report(b, "piped/rg", piped.millis()/exact.millis(), 2)
	report(b, "format-word/rg", common.millis()/exact.millis(), 6)
	report(b, "ignoring-case/rg", folded.millis()/anyCase.millis(), 2.5)
}
