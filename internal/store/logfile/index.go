package logfile

import (
	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// ReadTitles returns the titles in an index file, by session ID.
func ReadTitles(index *adapter.TitleIndex, path string) (map[string]string, error) {
	file, info, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var records jsonl.Reader
	records.Reset(file, info.Size())
	titles := map[string]string{}
	for record := range records.Forward(info.Size()) {
		if jsonl.Valid(record.Bytes) {
			titles[gjson.GetBytes(record.Bytes, index.ID).Str] = gjson.GetBytes(record.Bytes, index.Title).Str
		}
	}
	return titles, records.Err()
}
