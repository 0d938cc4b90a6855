package document

import (
	"strings"
	"testing"

	"ompkit/internal/session/event"
)

func TestAReplyRendersAsItWasMeant(t *testing.T) {
	for said, want := range map[string]string{
		"# a\n## b\n### c":            "<h3>a</h3><h3>b</h3><h4>c</h4>",
		"_a_ **`<c>`** ~~d~~\ne_f":    "<p><em>a</em> <strong><code>&lt;c&gt;</code></strong> <del>d</del><br>e_f</p>",
		"2. a\n   - b\n3. c":          `<ol start="2"><li>a<ul><li>b</li></ul></li><li>c</li></ol>`,
		"- [x] a":                     `<ul><li><input checked="" disabled="" type="checkbox"> a</li></ul>`,
		"> ~~~go\n> a":                `<blockquote><pre><code class="language-go">a</code></pre></blockquote>`,
		"[a](https://e.test/b)":       `<p><a href="https://e.test/b">a</a></p>`,
		"![a](https://e.test/b)":      `<p>image: <a href="https://e.test/b">a</a></p>`,
		"(https://e.test/a_(b)).":     `<p>(<a href="https://e.test/a_(b)">https://e.test/a_(b)</a>).</p>`,
		"[a](/h/app/a.go) [b](/h/b)":  "<p>a (<code>a.go</code>) b (<code>~/b</code>)</p>",
		"`@a/b` and Vec<T> cost $5 &": "<p><code>@a/b</code> and Vec&lt;T&gt; cost $5 &amp;</p>",
		"a|b\n-|-\n`c|d`|e|f": "<table><thead><tr><th>a</th><th>b</th></tr></thead>" +
			"<tbody><tr><td><code>c|d</code></td><td>e|f</td></tr></tbody></table>",
	} {
		reply := event.Event{Agent: "omp", Kind: event.Assistant, Type: event.Message, Text: said}
		rendered, _ := read(t, write(Document{Dir: "/h/app", Home: "/h"}, nil, reply))
		if got := strings.ReplaceAll(rendered, "\n", ""); got != "<h2>omp</h2>"+want {
			t.Errorf("%q became %s", said, got)
		}
	}
}

func TestAMessageTooLongToParseIsFenced(t *testing.T) {
	said := strings.Repeat("```\n<b>a</b>\n", 30_000)
	rendered, _ := read(t, write(Document{}, nil, event.Event{Kind: event.User, Type: event.Message, Text: said}))
	if textOf(rendered) != "User\n"+said+"\n" {
		t.Errorf("it became %.100q", rendered)
	}
}

func TestASubagentsResultDoesNotAnswerItsParentsCall(t *testing.T) {
	tool := func(kind, session, text string) event.Event {
		e := event.Event{Agent: "omp", Session: session, Kind: event.Tool, Type: kind, CallID: "1", Text: text}
		if session == "child" {
			e.By = "Scout"
		}
		return e
	}
	rendered, _ := read(t, write(Document{}, nil,
		tool(event.Call, "parent", "outer"),
		tool(event.Call, "child", "inner"),
		tool(event.Result, "child", "one"),
		tool(event.Result, "parent", "two"),
		tool(event.Call, "parent", "unanswered"),
	))
	const want = "omp tool outer omp ↳ sub-agent Scout (child) tool inner one omp tool outer result two tool unanswered"
	if got := strings.Join(strings.Fields(textOf(rendered)), " "); got != want {
		t.Errorf("got %q", got)
	}
}
