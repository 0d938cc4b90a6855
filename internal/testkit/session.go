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

	Turns    int // Turns counts rounds of a prompt, a tool's output and a reply, which are a second apart.
	Padding  int // Padding is how many bytes are added to each tool's output.
	Preamble int // Preamble is how many bytes are added to the records ahead of the first message.

	// Model is the one that an OMP session records.
	Model string

	// Rollout is the second ID in the name of a Codex file that a rewind made.
	Rollout string
	// Base is the ID of the Codex file whose first BaseLength bytes this one continues.
	Base       string
	BaseLength int
	// UserEvent puts a "user_message" event after a Codex header, where a listing looks for the first prompt.
	UserEvent bool
}

var notAlphanumeric = regexp.MustCompile(`[^A-Za-z0-9]`)

// Path returns where the agent would keep the session below its home.
func (s Session) Path(home string) string {
	bucket := notAlphanumeric.ReplaceAllString(s.Cwd, "-")
	bucket = bucket[:min(len(bucket), 200)]
	started := s.Start.UTC().Format("2006-01-02T15-04-05")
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
		line := fmt.Sprintf(`{"id":%s,"thread_name":%s,"updated_at":%s}`+"\n",
			quote(s.ID), quote(s.Title), s.timestamp(0))
		if err := Append(filepath.Join(home, "session_index.jsonl"), []byte(line)); err != nil {
			return err
		}
	}
	return os.WriteFile(path, s.Bytes(), 0o666)
}

// Bytes returns the session's file.
func (s Session) Bytes() []byte {
	var file bytes.Buffer
	switch s.Agent {
	case "claude":
		s.writeClaude(&file)
	case "codex":
		s.writeCodex(&file)
	default:
		s.writeOMP(&file)
	}
	return file.Bytes()
}

func (s Session) writeClaude(file *bytes.Buffer) {
	id := quote(s.ID)
	writeLine(file, `{"type":"mode","mode":"normal","sessionId":%s}`, id)
	writeLine(file, `{"type":"queue-operation","operation":"enqueue","timestamp":%s,"sessionId":%s,"content":"%s"}`,
		s.timestamp(0), id, filler(s.Preamble))
	s.eachMessage(func(role, text string, second int) {
		writeLine(file, `{"parentUuid":null,"isSidechain":false,"type":"%s","message":{"role":"%[1]s","content":"%s"},`+
			`"timestamp":%s,"cwd":%s,"sessionId":%s}`, role, text, s.timestamp(second), quote(s.Cwd), id)
	})
	writeLine(file, `{"type":"last-prompt","lastPrompt":"%s prompt","sessionId":%s}`, Canary, id)
	if s.Title != "" {
		writeLine(file, `{"type":"ai-title","aiTitle":%s,"sessionId":%s}`, quote(s.Title), id)
	}
}

func (s Session) writeCodex(file *bytes.Buffer) {
	base := ""
	if s.Base != "" {
		base = fmt.Sprintf(`"history_base":{"thread_id":%s,"end_byte_offset":%d},`, quote(s.Base), s.BaseLength)
	}
	writeLine(file, `{"timestamp":%s,"type":"session_meta","payload":{"session_id":%s,"id":%[2]s,"timestamp":%[1]s,`+
		`"cwd":%[3]s,"source":"cli",%s"base_instructions":{"text":"%s"},`+
		`"git":{"repository_url":"https://user:%s@example.com/app.git"}}}`,
		s.timestamp(0), quote(s.ID), quote(s.Cwd), base, filler(s.Preamble), Canary)
	if s.UserEvent {
		file.Write(s.Prompt(Canary + " prompt"))
	}
	s.eachMessage(func(role, text string, second int) {
		writeLine(file, `{"timestamp":%s,"type":"response_item","payload":{"type":"message","role":"%s",`+
			`"content":[{"type":"input_text","text":"%s"}]}}`, s.timestamp(second), role, text)
	})
}

func (s Session) writeOMP(file *bytes.Buffer) {
	// OMP pads its first line to 256 bytes, so that it can change the title in place.
	title := fmt.Sprintf(`{"type":"title","v":1,"title":%s,"source":"auto","updatedAt":%s,"pad":"`,
		quote(s.Title), s.timestamp(0))
	writeLine(file, `%-253s"}`, title)
	writeLine(file, `{"type":"session","version":3,"id":%s,"timestamp":%s,"note":"%s","cwd":%s}`,
		quote(s.ID), s.timestamp(0), filler(s.Preamble), quote(s.Cwd))
	if s.Model != "" {
		writeLine(file, `{"type":"model_change","id":"first","timestamp":%s,"model":%s}`,
			s.timestamp(0), quote(s.Model))
	}
	s.eachMessage(func(role, text string, second int) {
		writeLine(file, `{"type":"message","id":"%08x","timestamp":%s,"message":{"role":"%s",`+
			`"content":[{"type":"text","text":"%s"}]}}`, second, s.timestamp(second), role, text)
	})
}

// eachMessage calls write for the messages of every turn. Their text is already escaped for JSON.
func (s Session) eachMessage(write func(role, text string, second int)) {
	toolOutput := filler(s.Padding)
	for turn := range s.Turns {
		write("user", Canary+" prompt", 3*turn+1)
		write("user", toolOutput, 3*turn+2)
		write("assistant", Canary+" reply", 3*turn+3)
	}
}

func writeLine(file *bytes.Buffer, format string, args ...any) {
	fmt.Fprintf(file, format+"\n", args...)
}

// Prompt returns a record, with its newline, in which the user says something.
// Its own ID is made from the text, so that a rewritten file can keep it.
func (s Session) Prompt(text string) []byte {
	var record bytes.Buffer
	switch s.Agent {
	case "claude":
		writeLine(&record, `{"type":"user","message":{"content":%s},"timestamp":%s,"cwd":%s,"sessionId":%s}`,
			quote(text), s.timestamp(0), quote(s.Cwd), quote(s.ID))
	case "codex":
		writeLine(&record, `{"timestamp":%s,"type":"event_msg","payload":{"type":"user_message","message":%s}}`,
			s.timestamp(0), quote(text))
	default:
		writeLine(&record, `{"type":"message","id":"%08x","timestamp":%s,"message":{"role":"user","content":%s}}`,
			crc32.ChecksumIEEE([]byte(text)), s.timestamp(0), quote(text))
	}
	return record.Bytes()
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

// timestamp returns, as a JSON string, the time that many seconds after the session's start.
func (s Session) timestamp(second int) string {
	return quote(s.Start.Add(time.Duration(second) * time.Second).UTC().Format("2006-01-02T15:04:05.000Z"))
}

// filler returns about size bytes of a JSON string, with the escapes that code and prose bring.
func filler(size int) string {
	const text = `if err := run(\"tests\"); err != nil { return err } // the title of a custom relocated type\n`
	return Canary + " " + strings.Repeat(text, size/len(text))
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string always encodes.
	return string(quoted)
}
