package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
)

// manPages maps each document in docs/ that has a man page to that page's name and section.
var manPages = map[string]string{
	"code":          "code.1",
	"omp-sessions":  "omp-sessions.1",
	"omp-resolve":   "omp-resolve.1",
	"omp-tail":      "omp-tail.1",
	"launches":      "code-session.1",
	"board":         "code-ps.1",
	"recipes":       "code-recipes.7",
	"machines":      "ompkit-machines.7",
	"configuration": "ompkit-config.5",
	"commands":      "ompkit.7",
	"howto":         "ompkit-howto.7",
	"concepts":      "ompkit-concepts.7",
	"agents":        "ompkit-agents.7",
	"pipelines":     "ompkit-pipelines.7",
	"adapters":      "ompkit-adapters.5",
}

var (
	link  = regexp.MustCompile(`\[([^]]+)\]\((?:(\w[\w-]*)\.md)?[^)]*\)`)
	table = regexp.MustCompile(`(?m)(^\|.*\n)+`)
)

// roff turns a document into a man page. Its heading is "NAME: SUMMARY", or only the summary.
func roff(name, section, markdown string) string {
	heading, body, _ := strings.Cut(markdown, "\n")
	summary := strings.TrimPrefix(strings.TrimPrefix(heading, "# "), name+": ")
	body = link.ReplaceAllStringFunc(body, reference)
	body = table.ReplaceAllStringFunc(body, definitions)
	const page = "# %s %s \"\" ompkit\n\n## NAME\n\n%s - %s\n\n## DESCRIPTION\n%s"
	return string(md2man.Render(fmt.Appendf(nil, page, strings.ToUpper(name), section, name, summary, body)))
}

// reference turns a link into its text, and names the man page of the document that it leads to, if there is one.
func reference(markdownLink string) string {
	match := link.FindStringSubmatch(markdownLink)
	text, document := match[1], match[2]
	page, section, found := strings.Cut(manPages[document], ".")
	switch {
	case !found:
		return text
	case page == text:
		return fmt.Sprintf("**%s**(%s)", page, section)
	default:
		return fmt.Sprintf("%s (see **%s**(%s))", text, page, section)
	}
}

// definitions turns a table into a list, since man cannot fit one to the terminal.
func definitions(markdownTable string) string {
	var rows [][]string
	for line := range strings.Lines(markdownTable) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line[1:], "|\n"), "|"))
	}
	headings := rows[0]
	var list strings.Builder
	for _, row := range rows[2:] {
		var cells []string
		for i, cell := range row[1:] {
			cell = strings.TrimSpace(cell)
			if cell == "" {
				continue
			}
			if len(row) > 2 {
				cell = "*" + strings.TrimSpace(headings[i+1]) + ":* " + cell
			}
			cells = append(cells, cell)
		}
		fmt.Fprintf(&list, "%s\n: %s\n\n", strings.TrimSpace(row[0]), strings.Join(cells, ". "))
	}
	return list.String()
}
