package omp

import (
	"cmp"

	"github.com/tidwall/gjson"

	"ompkit/internal/config"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// RecordedModel reads no more of an entry than its place and its model.
func (Agent) RecordedModel(path string) (string, error) {
	file, info, err := files.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var records jsonl.Reader
	records.Reset(file, info.Size())

	// Entries form a tree, and only those on the way to the last one count.
	byID := map[string]branch{}
	var last branch
	for record := range records.Forward(info.Size()) {
		get := func(path string) string { return gjson.GetBytes(record.Bytes, path).Str }
		kind := get("type")
		if kind == "title" || kind == "session" || !jsonl.Valid(record.Bytes) {
			continue
		}
		// An entry of version 1 has no parent, and follows the one before it.
		if parent := gjson.GetBytes(record.Bytes, "parentId"); parent.Exists() {
			last = byID[parent.Str]
		}
		switch {
		case kind == "model_change":
			last.change(cmp.Or(get("role"), config.DefaultRole), get("model"))
		case kind == "message" && last.chosen == "" && get("message.role") == "assistant":
			if provider := get("message.provider"); provider != "" {
				last.replied = provider + "/" + get("message.model")
			}
		}
		byID[get("id")] = last
	}
	return cmp.Or(last.current, last.chosen, last.replied), records.Err()
}

// branch is what the entries up to one say about models.
type branch struct {
	// current is the model of the newest change, if that was for another role than the default one.
	current string
	// chosen is the model of the default role.
	chosen string
	// replied is the model that replied last, which stands in where no change is recorded.
	replied string
}

func (b *branch) change(role, model string) {
	b.current = ""
	switch role {
	case config.DefaultRole:
		b.chosen = cmp.Or(model, b.chosen)
	case "fallback": // A fallback lasts for only one turn.
	default:
		b.current = model
	}
}
