package adapter

import "cmp"

// Search is an adapter's promise that each word of an event's text is spelled out in its record, other than in a key or
// a type of the outer two levels, and that no ASCII letter or digit is written there as an escape.
type Search struct {
	// OwnTexts are the exceptions, which the program adds by itself. Each maps to a text that its record must have.
	OwnTexts map[string]string `toml:"own_texts"`
}

func (s *Search) check() (found *fault) {
	if s == nil {
		return nil
	}
	for _, sign := range s.OwnTexts {
		found = cmp.Or(found, require(len(sign) >= 2, "search.own_texts", "needs two characters or more for each text"))
	}
	return found
}
