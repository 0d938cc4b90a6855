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
	byID, last := map[string]branch{}, branch{}
	for record := range records.Forward(info.Size()) {
		get := func(path string) string { return gjson.GetBytes(record.Bytes, path).Str }
		kind := get("type")
		if kind == "title" || kind == "session" || !jsonl.Valid(record.Bytes) {
			continue
		}
		if parent := gjson.GetBytes(record.Bytes, "parentId"); parent.Exists() { // which it did not in version 1
			last = byID[parent.Str]
		}
		switch {
		case kind == "model_change":
			last.change(cmp.Or(get("role"), config.DefaultRole), get("model"))
		case kind == "message" && last.chosen == "" && get("message.role") == "assistant" && get("message.provider") != "":
			last.replied = get("message.provider") + "/" + get("message.model")
		}
		byID[get("id")] = last
	}
	return cmp.Or(last.current, last.chosen, last.replied), records.Err()
}

// branch is what the entries up to one say about models.
type branch struct {
	current string // the newest change, if that was to another role's model
	chosen  string // the default role's
	replied string // the last to reply, which stands in where no change is recorded
}

func (b *branch) change(role, model string) {
	switch b.current = ""; role {
	case config.DefaultRole:
		b.chosen = cmp.Or(model, b.chosen)
	case "fallback": // only ever for one turn
	default:
		b.current = model
	}
}
