package picker

import (
	"regexp"
	"strings"

	fzf "github.com/junegunn/fzf/src"

	"ompkit/internal/conversation/search"
	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
)

// filter returns the function that says whether the query is found in the metadata of the row at an index of the scope.
func (p *Picker) filter() func(index int) bool {
	if strings.TrimSpace(p.Query.Text) == "" {
		return func(int) bool { return true }
	}
	l := &p.list
	for len(l.texts) < len(l.scope) {
		l.texts = append(l.texts, p.filterText(l.scope[len(l.texts)]))
	}
	found := matching(p.Query.Text, l.texts[:len(l.scope)])
	return func(index int) bool { return found[l.texts[index]] }
}

// filterText returns all that a query can find a row by. That is more than the row shows, and never any conversation.
func (p *Picker) filterText(row session.Row) string {
	line := p.Render.Line(row)
	return printable.Text(strings.Join([]string{
		line.ID.Text, line.Machine.Text, line.Agent.Text, line.Note.Text, line.Title.Text, line.Place.Text,
		line.Branch.Text, row.Ref(), row.Agent + ":" + row.ID, line.Directory.Text,
	}, " "))
}

// matching returns the texts that fzf finds for a query in its syntax.
func matching(query string, texts []string) map[string]bool {
	// The user's defaults for fzf are left out. The search is exact, as a fuzzy one finds any word in a long enough ID.
	options, err := fzf.ParseOptions(false, []string{"--exact", "--no-sort", "--filter=" + query})
	if err != nil {
		return nil // These options are valid whatever the query is.
	}
	options.Input = make(chan string, len(texts))
	for _, text := range texts {
		options.Input <- text
	}
	close(options.Input)
	found := map[string]bool{}
	options.Printer = func(text string) { found[text] = true }
	_, _ = fzf.Run(options) // With its input given, fzf fails only by finding nothing.
	return found
}

// filterMarks returns what matches the words that a query looks for, so that they can be marked, or nil.
func filterMarks(query string) *regexp.Regexp {
	var words []string
	for term := range strings.FieldsSeq(query) {
		if term != "|" && !strings.HasPrefix(term, "!") {
			words = append(words, strings.Trim(term, "'^$"))
		}
	}
	if found := search.NewWords(strings.Join(words, " ")); found != nil {
		return found.Regexp()
	}
	return nil
}
