package render

import (
	"testing"

	"pgregory.net/rapid"

	"ompkit/internal/session"
	"ompkit/internal/sys/printable"
	"ompkit/internal/sys/repo"
	"ompkit/internal/testkit/awkward"
	"ompkit/internal/testkit/seeded"
)

func TestAPlaceNamesItsRepository(t *testing.T) {
	for _, c := range []struct{ want, dir, worktree, repo string }{
		{"shop", "/me/src/shop", "/me/src/shop", "/me/src/shop"},
		{"shop/sub", "/me/src/shop/sub", "/me/src/shop", "/me/src/shop"},
		{"shop-fix/sub", "/me/src/shop-fix/sub", "/me/src/shop-fix", "/me/src/shop"},
		{"shop@fix/sub", "/me/shop/.worktrees/fix/sub", "/me/shop/.worktrees/fix", "/me/shop"},
		{"shop@a1b2", "/me/.trees/a1b2/shop", "/me/.trees/a1b2/shop", "/me/src/shop"},
		{"shop@main", "/me/main", "/me/main", "/me/shop.git"},
		{"shop@main", "/me/shop/main", "/me/shop/main", "/me/shop/.bare"},
		{".dotfiles@fix", "/me/fix", "/me/fix", "/me/.dotfiles"},
		{"~", "/me", "/me", "/me"},
		{"~/notes", "/me/notes", "/me", "/me"},
		{"/tmp/try", "/tmp/try", "", ""},
		{"", "", "", ""},
	} {
		row := session.Row{
			Session: &session.Session{},
			Place:   &repo.Place{Path: c.dir, State: repo.Present, Worktree: c.worktree, Repo: c.repo},
		}
		if got := (View{Home: "/me"}).place(row); got != c.want {
			t.Errorf("%s is called %q, want %q", c.dir, got, c.want)
		}
	}
}

func TestACutPathKeepsBothEnds(t *testing.T) {
	for path, want := range map[string]string{
		"shop/internal/ui/cart":      "shop/…/ui/cart",
		"~/a/long/way/down/to/it":    "~/…/down/to/it",
		"/var/lib/some/thing":        "/var/…/thing",
		"a-very-long-repository/sub": "a-very-lo…/sub",
		"a-very-long-repository":     "a-very-long-r…",
	} {
		if got := cutPath(path, 14); got != want {
			t.Errorf("%s is cut to %q, want %q", path, got, want)
		}
	}
}

func TestACutPathFits(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		var path string
		for _, name := range rapid.SliceOfN(awkward.Text, 1, 5).Draw(t, "names") {
			path += "/" + printable.Text(name)
		}
		width := rapid.IntRange(1, 40).Draw(t, "width")
		if got := cutPath(path, width); printable.Width(got) > width {
			t.Fatalf("%q is wider than %d", got, width)
		}
	})
}
