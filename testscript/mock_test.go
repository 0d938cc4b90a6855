//go:build realagents

package testscript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// mockModel speaks just enough of the Anthropic Messages, OpenAI Responses, OpenAI Chat Completions and Gemini
// APIs. Its reply shows which conversation the agent sent and whose settings it
// used: "heard one+two via work", for the prompts say-one and say-two and the
// base URL /work. Before that, it makes the tool calls that words such as use-shell ask for.
type mockModel struct {
	url string
	// app is the directory of the files that the tool calls name.
	app string
	// log has a line for each turn: what was heard, the model, how hard it is to think, and the key.
	log journal
	// offers has a line for each turn too: what was heard, and the tools that the agent offered.
	offers   journal
	ledger   ledger
	director director
}

// journal is a log that a script reads piece by piece.
type journal struct {
	lockedBuffer
	// reported is how many bytes of it the script has been shown.
	reported int
}

// news returns what has been written since the last call.
func (j *journal) news() string {
	text := j.String()[j.reported:]
	j.reported += len(text)
	return text
}

type object = map[string]any

var prompt = regexp.MustCompile(`say-([a-z]+)`)

// modelRequest is what the mock reads of a request to any of the APIs.
type modelRequest struct {
	Model                     string
	Tools                     json.RawMessage
	Messages, Input, Contents json.RawMessage
	Stream                    bool
	// fromCodexSubagent is true if the input may open with a copy of the parent's.
	fromCodexSubagent bool
}

// conversation returns the messages as JSON text, without those that a sub-agent has inherited.
func (r modelRequest) conversation() string {
	text := string(r.Messages) + string(r.Input) + string(r.Contents)
	if task := strings.LastIndex(text, helperTask); task >= 0 && r.fromCodexSubagent {
		return text[task:]
	}
	return text
}

// toolNames returns the names of the tools on offer. In code mode, Codex sends those as part of the conversation.
func (r modelRequest) toolNames() []string {
	usual := gjson.GetBytes(r.Tools, "#.name").Array()
	inCodeMode := gjson.GetBytes(r.Input, `#(type=="additional_tools").tools.#.tools.#.name|@flatten`).Array()
	inChat := gjson.GetBytes(r.Tools, "#.function.name").Array()
	inGemini := gjson.GetBytes(r.Tools, "#.functionDeclarations.#.name|@flatten").Array()
	var names []string
	for _, tool := range slices.Concat(usual, inCodeMode, inChat, inGemini) {
		names = append(names, tool.Str)
	}
	return names
}

// heard returns the words of the say- prompts, each once, joined by "+".
func (r modelRequest) heard() string {
	var words []string
	for _, match := range prompt.FindAllStringSubmatch(r.conversation(), -1) {
		if !slices.Contains(words, match[1]) {
			words = append(words, match[1])
		}
	}
	return strings.Join(words, "+")
}

// answer is the mock's side of a turn: a call if that names a tool, and otherwise the text.
type answer struct {
	text string
	call call
	// serial tells the IDs in this answer from those in every other.
	serial int
	tokens tokens
	// midway is called once the first of the content is sent.
	midway func()
}

// Each API is known by its endpoint.
const (
	messagesAPI  = "v1/messages"
	responsesAPI = "v1/responses"
	chatAPI      = "v1/chat/completions"
	geminiAPI    = "v1beta/models"
)

var geminiEndpoint = regexp.MustCompile(`^v1beta/models/(.+):(g|streamG)enerateContent$`)

func (m *mockModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	label, endpoint, _ := strings.Cut(r.URL.Path[1:], "/")
	if strings.HasPrefix(endpoint, "v1/snapshot") { // OMP takes the mock for an auth broker.
		fmt.Fprintf(&m.log, "broker %s %s\n", label, r.Header.Get("Authorization"))
	}
	request := modelRequest{fromCodexSubagent: r.Header.Get("X-Openai-Subagent") != ""}
	err := json.Unmarshal(body, &request)
	if gemini := geminiEndpoint.FindStringSubmatch(endpoint); gemini != nil {
		endpoint = geminiAPI
		request.Model = gemini[1]
		request.Stream = gemini[2] == "streamG"
	}
	if err != nil || !slices.Contains([]string{messagesAPI, responsesAPI, chatAPI, geminiAPI}, endpoint) {
		http.NotFound(w, r)
		return
	}

	// A request that offers no tools is for a title or a summary.
	isTurn := len(request.toolNames()) > 0
	reply := answer{text: fmt.Sprintf("heard %s via %s.", request.heard(), label), midway: func() {}}
	reply.serial, reply.tokens = m.ledger.charge(request.heard(), isTurn)
	var now spell
	if isTurn {
		now = m.director.admit(r.Context())
		efforts := gjson.GetManyBytes(body, "output_config.effort", "reasoning.effort", "thinking.budget_tokens")
		effort := cmp.Or(efforts[0].String(), efforts[1].String(), efforts[2].String(), "-")
		key := cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key"), r.Header.Get("Authorization"))
		fmt.Fprintf(&m.log, "%s %s %s %s\n", request.heard(), request.Model, effort, key)
		fmt.Fprintf(&m.offers, "%s: %s\n", request.heard(), strings.Join(request.toolNames(), " "))
		reply.call = request.pendingCall(m.app)
	}

	isOpenAI := endpoint == responsesAPI
	switch now.manner {
	case rejects, limits:
		refuse(w, now.manner, isOpenAI)
		return
	case trails:
		reply.midway = func() {
			w.(http.Flusher).Flush()
			now.outlast(r.Context())
		}
	case proposes:
		reply.text = proposedPlan
	case answers, stalls: // A turn is still stalled only if the agent has hung up.
	}

	if !isTurn && !isOpenAI {
		reply.text = "Mock title"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	switch endpoint {
	case responsesAPI:
		streamOpenAI(w, reply)
	case chatAPI:
		answerChat(w, request, reply)
	case geminiAPI:
		answerGemini(w, request, reply)
	default:
		streamAnthropic(w, request.Model, reply)
	}
}
