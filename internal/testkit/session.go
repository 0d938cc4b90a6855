package testkit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// Canary is in every prompt, reply, tool output and remote URL of a made-up session.
const Canary = "CANARY"

// Session is a made-up session, in the shape that its agent writes.
type Session struct {
	Agent, ID, Cwd, Title string
	Start                 time.Time

	Turns    int // each is a prompt, a tool's output and a reply, a second apart
	Padding  int // bytes added to each tool output
	Preamble int // bytes added ahead of the first cwd

	Model string // that an OMP session records
	// A Codex file can be a rewind's, and can continue the first bytes of another.
	Rollout, Base string
	BaseLength    int
	// UserEvent puts a "user_message" event after a Codex header, where a listing looks for the first prompt.
	UserEvent bool
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)

// Path returns where the agent would keep the session below its home.
func (s Session) Path(home string) string {
	bucket, started := notAlphanumeric.ReplaceAllString(s.Cwd, "-"), s.Start.UTC().Format("2006-01-02T15-04-05")
	bucket = bucket[:min(len(bucket), 200)]
	switch s.Agent {
	case "claude":
		return filepath.Join(home, "projects", bucket, s.ID+".jsonl")
	case "codex":
		name := strings.TrimSuffix("rollout-"+started+"-"+s.ID+"_"+s.Rollout, "_")
		return filepath.Join(home, "sessions", s.Start.UTC().Format("2006/01/02"), name+".jsonl")
	}
	return filepath.Join(home, "sessions", bucket, started+"-000Z_"+s.ID+".jsonl")
}

// Write writes the session to path, and for Codex its title to the index in home.
func (s Session) Write(path, home string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if s.Agent == "codex" && s.Title != "" {
		line := fmt.Sprintf(`{"id":%s,"thread_name":%s,"updated_at":%s}`+"\n", quote(s.ID), quote(s.Title), s.at(0))
		if err := Append(filepath.Join(home, "session_index.jsonl"), []byte(line)); err != nil {
			return err
		}
	}
	return os.WriteFile(path, s.Bytes(), 0o666)
}

// Bytes returns the session's file.
func (s Session) Bytes() []byte {
	var file bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&file, format+"\n", args...) }
	id, cwd := quote(s.ID), quote(s.Cwd)
	var message func(role, text string, second int)

	switch s.Agent {
	case "claude":
		line(`{"type":"mode","mode":"normal","sessionId":%s}`, id)
		line(`{"type":"queue-operation","operation":"enqueue","timestamp":%s,"sessionId":%s,"content":"%s"}`, s.at(0), id, filler(s.Preamble))
		message = func(role, text string, second int) {
			line(`{"parentUuid":null,"isSidechain":false,"type":"%s","message":{"role":"%[1]s","content":"%s"},"timestamp":%s,"cwd":%s,"sessionId":%s}`,
				role, text, s.at(second), cwd, id)
		}
	case "codex":
		base := ""
		if s.Base != "" {
			base = fmt.Sprintf(`"history_base":{"thread_id":%s,"end_byte_offset":%d},`, quote(s.Base), s.BaseLength)
		}
		line(`{"timestamp":%s,"type":"session_meta","payload":{"session_id":%s,"id":%[2]s,"timestamp":%[1]s,"cwd":%[3]s,"source":"cli",`+base+
			`"base_instructions":{"text":"%s"},"git":{"repository_url":"https://user:%s@example.com/app.git"}}}`, s.at(0), id, cwd, filler(s.Preamble), Canary)
		if s.UserEvent {
			file.Write(s.Prompt(Canary + " prompt"))
		}
		message = func(role, text string, second int) {
			line(`{"timestamp":%s,"type":"response_item","payload":{"type":"message","role":"%s","content":[{"type":"input_text","text":"%s"}]}}`, s.at(second), role, text)
		}
	default:
		slot := fmt.Sprintf(`{"type":"title","v":1,"title":%s,"source":"auto","updatedAt":%s,"pad":"`, quote(s.Title), s.at(0))
		line(`%-253s"}`, slot)
		line(`{"type":"session","version":3,"id":%s,"timestamp":%s,"note":"%s","cwd":%s}`, id, s.at(0), filler(s.Preamble), cwd)
		if s.Model != "" {
			line(`{"type":"model_change","id":"first","timestamp":%s,"model":%s}`, s.at(0), quote(s.Model))
		}
		message = func(role, text string, second int) {
			line(`{"type":"message","id":"%08x","timestamp":%s,"message":{"role":"%s","content":[{"type":"text","text":"%s"}]}}`, second, s.at(second), role, text)
		}
	}

	output := filler(s.Padding)
	for turn := range s.Turns {
		message("user", Canary+" prompt", 3*turn+1)
		message("user", output, 3*turn+2)
		message("assistant", Canary+" reply", 3*turn+3)
	}
	if s.Agent == "claude" {
		line(`{"type":"last-prompt","lastPrompt":"%s prompt","sessionId":%s}`, Canary, id)
		if s.Title != "" {
			line(`{"type":"ai-title","aiTitle":%s,"sessionId":%s}`, quote(s.Title), id)
		}
	}
	return file.Bytes()
}

// Prompt returns a record, with its newline, in which the user says something.
// Its own ID is made from the text, so that a rewritten file can keep it.
func (s Session) Prompt(text string) []byte {
	switch s.Agent {
	case "claude":
		return fmt.Appendf(nil, `{"type":"user","message":{"content":%s},"timestamp":%s,"cwd":%s,"sessionId":%s}`+"\n", quote(text), s.at(0), quote(s.Cwd), quote(s.ID))
	case "codex":
		return fmt.Appendf(nil, `{"timestamp":%s,"type":"event_msg","payload":{"type":"user_message","message":%s}}`+"\n", s.at(0), quote(text))
	}
	return fmt.Appendf(nil, `{"type":"message","id":"%08x","timestamp":%s,"message":{"role":"user","content":%s}}`+"\n", crc32.ChecksumIEEE([]byte(text)), s.at(0), quote(text))
}

// Append adds data to a file, creating it if need be.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if _, err := file.Write(data); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

func (s Session) at(second int) string {
	return quote(s.Start.Add(time.Duration(second) * time.Second).UTC().Format("2006-01-02T15:04:05.000Z"))
}

// filler is about size bytes of a JSON string, with the escapes that code and prose bring.
func filler(size int) string {
	const text = `if err := run(\"tests\"); err != nil { return err } // the title of a custom relocated type\n`
	return Canary + " " + strings.Repeat(text, size/len(text))
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}
