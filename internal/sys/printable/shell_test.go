package printable

import (
	"os/exec"
	"strings"
	"testing"

	"ompkit/internal/testkit/awkward"
)

func TestAShellReadsBackWhatWasQuoted(t *testing.T) {
	for _, shell := range []string{"sh", "dash", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip("it is not installed")
			}
			var words []string
			for seed := range 300 {
				word := awkward.Text.Example(seed)
				if shell == "bash" || shell == "zsh" || !strings.HasSuffix(word, "\n") {
					words = append(words, word)
				}
			}
			line := Shell(words...)
			if !awkward.IsInert(line) {
				t.Errorf("%q can act on a terminal", line)
			}
			cmd := exec.Command(shell, "-c", `printf '%s\0' `+line)
			cmd.Env = []string{"HOME=" + t.TempDir(), "LANG=C.UTF-8"}
			output, err := cmd.Output()
			got := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
			if err != nil || len(got) != len(words) {
				t.Fatalf("it read %d of %d words: %v", len(got), len(words), err)
			}
			for i, word := range words {
				if got[i] != word {
					t.Errorf("%s was read as %q, and not %q", Shell(word), got[i], word)
				}
			}
		})
	}
}
