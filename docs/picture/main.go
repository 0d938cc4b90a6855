// Command picture draws the README's picture from code --demo. Run it from the top of the repository:
//
//	go run ./docs/picture >docs/launcher.svg
package main

import (
	"fmt"
	"html"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"ompkit/internal/testkit"
)

const (
	columns, rows         = 132, 20
	cellWidth, cellHeight = 8, 18
	padding               = 12
	width                 = columns*cellWidth + 2*padding
	height                = rows*cellHeight + 2*padding
)

// steps lead to the generator, and from there to the history with its peek on.
var steps = []struct{ keys, shows string }{{"", "resets in"}, {"\t\x16", "last reply"}}

// palette has the terminal's eight basic colours. The last is also that of plain text.
var palette = [...]string{"#45475a", "#f38ba8", "#a6e3a1", "#f9e2af", "#89b4fa", "#f5c2e7", "#94e2d5", "#cdd6f4"}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "picture")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	output, err := exec.Command("go", "build", "-o", dir, "./cmd/code").CombinedOutput()
	if err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	cmd := exec.Command(filepath.Join(dir, "code"), "--demo", "--preset", "deep")
	cmd.Env = []string{"HOME=" + dir, "TERM=xterm-256color", "TZ=UTC"}
	terminal, err := testkit.StartTerminal(cmd, columns, rows, "")
	if err != nil {
		return err
	}
	defer terminal.Close()

	var screens strings.Builder
	for i, step := range steps {
		if err := terminal.Send(step.keys); err != nil {
			return err
		}
		settled := func() bool {
			return strings.Contains(terminal.Screen(), step.shows) && terminal.Quiet() > 200*time.Millisecond
		}
		if !testkit.Await(10*time.Second, settled) {
			return fmt.Errorf("the demo never showed %q", step.shows)
		}
		fmt.Fprintf(&screens, "<g transform=\"translate(0 %d)\">\n%s</g>\n", i*(height+padding), draw(terminal))
	}
	_, err = fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" xml:space="preserve" `+
		`font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13.3">`+"\n%s</svg>\n",
		width, 2*height+padding, &screens)
	return err
}

// draw places each run of one style by its column, so that no font can shift the others.
func draw(terminal *testkit.Terminal) string {
	var svg strings.Builder
	fmt.Fprintf(&svg, "<rect width=\"%d\" height=\"%d\" rx=\"8\" fill=\"#1e1e2e\"/>\n", width, height)
	for y := range rows {
		for x := 0; x < columns; {
			text, end := styledRun(terminal, x, y)
			if shown := strings.TrimSpace(text); shown != "" {
				indent := len(text) - len(strings.TrimLeft(text, " "))
				fmt.Fprintf(&svg, "<text x=\"%d\" y=\"%d\" textLength=\"%d\" %s>%s</text>\n",
					padding+(x+indent)*cellWidth, padding+(y+1)*cellHeight-5, ansi.StringWidth(shown)*cellWidth,
					attributes(terminal.Cell(x, y).Style), html.EscapeString(shown))
			}
			x = end
		}
	}
	return svg.String()
}

// styledRun returns the text from a cell up to a change of style or a gap of two spaces, and the column after it.
func styledRun(terminal *testkit.Terminal, x, y int) (text string, end int) {
	style := attributes(terminal.Cell(x, y).Style)
	for end = x; end < columns; end++ {
		cell := terminal.Cell(end, y)
		if attributes(cell.Style) != style || strings.HasSuffix(text, "  ") {
			break
		}
		text += cell.Content
	}
	return text, end
}

func attributes(style uv.Style) string {
	fill := palette[len(palette)-1]
	if basic, ok := style.Fg.(ansi.BasicColor); ok {
		fill = palette[int(basic)%len(palette)]
	}
	if _, isGrey := style.Fg.(ansi.IndexedColor); isGrey {
		fill = "#7f849c"
	}
	if style.Attrs&uv.AttrBold != 0 {
		return fmt.Sprintf(`fill=%q font-weight="bold"`, fill)
	}
	return fmt.Sprintf("fill=%q", fill)
}
