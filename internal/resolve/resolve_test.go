package resolve

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/catalog"
	"ompkit/internal/roots"
	"ompkit/internal/session"
	"ompkit/internal/sys/exit"
	"ompkit/internal/testkit/seeded"
)

// collidingID draws IDs from so few pieces that they often begin and end alike.
var collidingID = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.SampledFrom([]string{"aaaa", "AAAb", "-", "b"})
	return strings.Join(rapid.SliceOfN(piece, 1, 7).Draw(t, "pieces"), "")
})

func resolverOf(ids []string) *Resolver {
	root := &roots.Root{Agent: "omp", Dir: "/root"}
	all := &catalog.Catalog{Set: &roots.Set{Roots: []*roots.Root{root}}}
	for _, id := range ids {
		s := &session.Session{Agent: "omp", ID: id, Path: "/root/" + id, Roots: all.Set.Roots}
		all.Sessions = append(all.Sessions, s)
	}
	session.Abbreviate(all.Sessions)
	noSubagents := &Resolver{Catalog: &catalog.Catalog{Set: all.Set}}
	suggest := func(*session.Session, []string) string { return "" }
	return &Resolver{Catalog: all, Suggest: suggest, subagents: noSubagents}
}

// meant is the rule for references, written out with no regard for speed.
func meant(ids []string, ref string) (matches []string) {
	ref = strings.ToLower(ref)
	for _, id := range ids {
		folded := strings.ToLower(id)
		switch {
		case folded == ref:
			return []string{id}
		case len(ref) >= 4 && (strings.HasPrefix(folded, ref) || strings.HasSuffix(folded, ref)):
			matches = append(matches, id)
		}
	}
	return matches
}

func TestAReferenceIsTheOneSessionThatItMeansOrAnError(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(collidingID, 1, 30, strings.ToLower).Draw(t, "ids")
		resolver := resolverOf(ids)
		for _, ref := range rapid.SliceOfN(collidingID, 30, 30).Draw(t, "refs") {
			got, err := resolver.Resolve(Reference{ID: ref})
			want := meant(ids, ref)
			switch {
			case len(want) == 1 && (err != nil || got.ID != want[0]),
				len(want) == 0 && (err == nil || exit.From(err).Status == exit.Ambiguous),
				len(want) > 1 && (err == nil || len(exit.From(err).Hints) != 2*len(want)):
				t.Fatalf("%s gave %v, %v; it means %v", ref, got, err, want)
			}
		}
	})
}

func TestAShortIDIsTheShortestSuffixThatResolves(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(collidingID, 1, 30, strings.ToLower).Draw(t, "ids")
		for _, s := range resolverOf(ids).Catalog.Sessions {
			want := s.ID
			for start := 1; start <= len(s.ID)-8; start++ {
				if s.ID[start] != '-' && slices.Equal(meant(ids, s.ID[start:]), []string{s.ID}) {
					want = s.ID[start:]
				}
			}
			if s.ShortID != want {
				t.Fatalf("%s is abbreviated to %s, want %s", s.ID, s.ShortID, want)
			}
		}
	})
}
