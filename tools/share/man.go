package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cpuguy83/go-md2man/v2/md2man"
)

// manPages are the names, with their sections, of the documents in docs/ that have one.
var manPages = map[string]string{
	"code": "code.1", "omp-sessions": "omp-sessions.1", "omp-resolve": "omp-resolve.1", "omp-tail": "omp-tail.1",
	"launches": "code-session.1", "configuration": "ompkit-config.5", "commands": "ompkit.7",
}

var (
	link  = regexp.MustCompile(`\[([^]]+)\]\((?:(\w[\w-]*)\.md)?[^)]*\)`)
	table = regexp.MustCompile(`(?m)(^\|.*\n)+`)
)

// roff turns a document into a man page. Its heading is "NAME: SUMMARY", or only the summary.
func roff(name, section, markdown string) string {
	heading, body, _ := strings.Cut(markdown, "\n")
	summary := strings.TrimPrefix(strings.TrimPrefix(heading, "# "), name+": ")
	body = table.ReplaceAllStringFunc(link.ReplaceAllStringFunc(body, reference), definitions)
	const page = "# %s %s \"\" ompkit\n\n## NAME\n\n%s - %s\n\n## DESCRIPTION\n%s"
	return string(md2man.Render(fmt.Appendf(nil, page, strings.ToUpper(name), section, name, summary, body)))
}

func reference(markdownLink string) string {
	match := link.FindStringSubmatch(markdownLink)
	switch page, section, found := strings.Cut(manPages[match[2]], "."); {
	case !found:
		return match[1]
	case page == match[1]:
		return fmt.Sprintf("**%s**(%s)", page, section)
	default:
		return fmt.Sprintf("%s (see **%s**(%s))", match[1], page, section)
	}
}

// definitions turns a table into a list, since man cannot fit one to the terminal.
func definitions(markdownTable string) string {
	var rows [][]string
	for line := range strings.Lines(markdownTable) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line[1:], "|\n"), "|"))
	}
	var list strings.Builder
	for _, row := range rows[2:] {
		var cells []string
		for i, cell := range row[1:] {
			if cell = strings.TrimSpace(cell); cell != "" && len(row) > 2 {
				cells = append(cells, "*"+strings.TrimSpace(rows[0][i+1])+":* "+cell)
			} else if cell != "" {
				cells = append(cells, cell)
			}
		}
		fmt.Fprintf(&list, "%s\n: %s\n\n", strings.TrimSpace(row[0]), strings.Join(cells, ". "))
	}
	return list.String()
}
