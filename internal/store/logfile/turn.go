package logfile

import (
	"slices"

	"ompkit/internal/store"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// Turn reads a file back from its end, as far as the start of the last round of calls.
func (s *Store) Turn(unit store.Unit) (store.Turn, error) {
	if s.Spec.State.Records == nil {
		return store.Turn{}, nil
	}
	source, info, err := files.Open(unit.Entry)
	if err != nil {
		return store.Turn{}, err
	}
	defer source.Close()
	reader := readers.Get().(*Reader)
	defer readers.Put(reader)
	if _, err := reader.load(&s.Spec.Files, source, info.Size(), unit.Entry); err != nil {
		return store.Turn{}, err
	}

	records := &reader.records
	fromEnd := func(yield func(jsonl.Record) bool) {
		for line := range records.Backward(Far) {
			for _, record := range slices.Backward(jsonl.Records(line)) {
				if !yield(record) {
					return
				}
			}
		}
	}
	turn := store.LastTurn(&s.Spec.State, fromEnd, records.Valid)
	return turn, records.Err()
}
