package local

import (
	"slices"

	"ompkit/internal/launch/restore"
)

// ToRestore returns the sessions that were cut off, as far as the selectors keep them.
func (m *Machine) ToRestore() *restore.Survey {
	from := restore.Sources{Agents: m.Agents, Catalog: m.Catalog(), Open: m.WholeBoard().Look()}
	survey := restore.NotesOf(m.Env).Look(from)
	survey.Offers = slices.DeleteFunc(survey.Offers, func(offer *restore.Offer) bool {
		selector, _ := m.objection(offer.Session)
		return selector != "" || !m.Catalog().Wants(offer.Session)
	})
	return survey
}
