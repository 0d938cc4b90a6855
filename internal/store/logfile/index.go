package logfile

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"ompkit/internal/roots"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// Titles reads the adapter's title index, and leaves out what its patterns take for a prompt.
func (s *Store) Titles(root *roots.Root, trust *roots.Trust) (map[string]string, *store.Skip) {
	entry := s.indexOf(root)
	if entry == "" {
		return nil, nil
	}
	titles, err := s.readTitles(entry, trust)
	if err != nil && !files.Missing(err) {
		return titles, &store.Skip{Root: root, Path: entry, Reason: files.Cause(err)}
	}
	return titles, nil
}

// indexOf returns where a root's title index would be, or "" if it has none.
func (s *Store) indexOf(root *roots.Root) string {
	if s.Spec.TitleIndex == nil || root.Home == "" {
		return ""
	}
	return filepath.Join(root.Home, s.Spec.TitleIndex.File)
}

func (s *Store) readTitles(entry string, trust *roots.Trust) (map[string]string, error) {
	path, err := trust.Admit(entry)
	if err != nil {
		return nil, err
	}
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
			id := gjson.GetBytes(record.Bytes, s.Spec.TitleIndex.ID).Str
			title := gjson.GetBytes(record.Bytes, s.Spec.TitleIndex.Title).Str
			titles[id] = withoutPrompt(&s.Spec.Metadata, title)
		}
	}
	return titles, records.Err()
}
