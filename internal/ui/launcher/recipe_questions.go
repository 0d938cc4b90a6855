package launcher

import (
	"slices"
	"strings"

	"ompkit/internal/launch"
)

// askAboutRecipe offers the ways past a recipe that cannot simply be followed.
func (m *model) askAboutRecipe(stop *launch.Stop) {
	names := strings.Join(stop.Flags, " and ")
	without := m.goAhead("go without it", "and drop it from the recipe", "without "+names, func(r *launch.Request) {
		r.Without = slices.Concat(r.Without, stop.Flags)
	})
	current := m.goAhead("use the current setup", "for this run", "with the current setup", func(r *launch.Request) {
		r.AsCurrent = true
	})
	switch stop.Reason { //nolint:exhaustive // The other reasons are not about a recipe.
	case launch.Bypass:
		once := m.goAhead("allow it", "for this run", "with "+names, func(r *launch.Request) { r.Bypass = true })
		always := m.goAhead("always allow it", "for this session", "with "+names, func(r *launch.Request) {
			r.RememberBypass = true
		})
		m.offer("it was launched with a bypass", stop, without, once, always)
	case launch.LostFlags:
		m.offer("a flag cannot be given again", stop, without, current)
	case launch.VaultChanged:
		list := func() { m.askVault(stop) }
		vaults := item{option: option{label: "choose a vault"}, enter: "list the vaults", do: list}
		m.offer("its vault has changed", stop, vaults, current)
	default:
		m.offer("its setup is not known", stop, current)
	}
}
