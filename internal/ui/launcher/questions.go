package launcher

import (
	"strings"

	"ompkit/internal/launch"
	"ompkit/internal/sys/child"
	"ompkit/internal/sys/printable"
)

// setRetry has an item repeat the attempt, with a change to the request.
func (m *model) setRetry(it *item, enter string, change func(*launch.Request)) {
	it.launches = true
	it.enter = enter
	it.do = func() {
		r := m.attempt.request
		change(&r)
		m.try(r, m.attempt.back)
	}
}

// ask shows the question that a stop raises. The focus is on cancelling, where a second Enter does no harm.
func (m *model) ask(stop *launch.Stop) {
	switch stop.Reason {
	case launch.NoDirectory:
		m.askDirectory(stop)
	case launch.Running:
		m.askRunning(stop)
	case launch.Continued:
		m.askContinued(stop)
	case launch.OnlyInJob:
		m.offer("the session is a background job", stop, m.attach("attach to it", stop.WayIn)...)
	case launch.Unserved, launch.Unverified:
		m.askAboutModel(stop)
	case launch.ModelInDoubt:
		m.offer("which model?", stop, m.goOnWith(stop.Router, "picks one for each turn"), m.goOnWith(stop.Model, ""))
	case launch.NewProfile:
		create := m.goAhead("create it", "", "in a new profile", func(r *launch.Request) { r.NewProfile = true })
		m.offer("the profile does not exist", stop, create)
	case launch.SharedHome:
		use := m.goAhead("use it", "and do not ask again", "in that home", func(r *launch.Request) {
			r.SharedHome = true
		})
		m.offer("whose home is it?", stop, use)
	case launch.ProjectBroker:
		m.askProjectBroker(stop)
	case launch.Bypass, launch.LostFlags, launch.VaultChanged, launch.BadRecipe:
		m.askAboutRecipe(stop)
	}
}

// offer shows a stop with its choices, behind the one that cancels.
func (m *model) offer(title string, stop *launch.Stop, choices ...item) {
	cancel := item{option: option{label: "cancel"}, enter: "cancel", do: m.abandon}
	m.menu = &menu{
		title: "Stopped: " + title,
		text:  stop.Error,
		items: fixedItems(append([]item{cancel}, choices...)),
		close: m.abandon,
	}
}

// goAhead returns the choice that tries again, with a change to the request.
func (m *model) goAhead(label, detail, enter string, change func(*launch.Request)) item {
	it := item{option: option{label: label, detail: detail}}
	m.setRetry(&it, enter, change)
	return it
}

// goOnWith returns the choice that tries again with a model.
func (m *model) goOnWith(name, detail string) item {
	return m.goAhead(name, detail, "with "+name, func(r *launch.Request) { r.Choice.Model = name })
}

// attach returns the choice that joins a session where it is running. There is none if no way is known, or if its
// program is not installed.
func (m *model) attach(label string, way *child.Command) []item {
	if way == nil {
		return nil
	}
	if _, err := m.planner.System.Find(way.Argv[0]); err != nil {
		return nil
	}
	join := func() { m.finish(Launched{Checked: launch.Joining(*way)}) }
	return []item{{option: option{label: label, detail: printable.Shell(way.Argv...)}, enter: label, do: join}}
}

func (m *model) askRunning(stop *launch.Stop) {
	follow := item{
		option: option{label: "follow it", detail: "read-only"},
		enter:  "follow it",
		do:     func() { m.next = toPane },
	}
	choices := append([]item{follow}, m.attach("attach to it", stop.WayIn)...)
	force := m.goAhead("go ahead", "as a second agent", "although it is running", func(r *launch.Request) {
		r.Running = true
	})
	m.offer("the session is running", stop, append(choices, force)...)
}

func (m *model) askContinued(stop *launch.Stop) {
	choices := m.attach("attach to its successor", stop.WayIn)
	if stop.WayIn == nil && stop.Next.Path != "" {
		ref := stop.Next.Ref()
		successor := m.goAhead("resume its successor", ref, "resume "+ref, func(r *launch.Request) {
			r.Resume = stop.Next
		})
		// The item is not marked as launching, since the bottom line would then name the old session.
		successor.launches = false
		choices = append(choices, successor)
	}
	old := m.goAhead("go ahead", "with the old one", "although it was continued", func(r *launch.Request) {
		r.Continued = true
	})
	m.offer("the conversation has moved", stop, append(choices, old)...)
}

func (m *model) askProjectBroker(stop *launch.Stop) {
	vaults := item{option: option{label: "another vault"}, enter: "list the vaults", do: func() { m.askVault(stop) }}
	allow := m.goAhead("allow it", "until its .env files change", "on the project's broker", func(r *launch.Request) {
		r.ProjectBroker = true
	})
	m.offer("the project chooses a broker", stop, vaults, allow)
}

func (m *model) askAboutModel(stop *launch.Stop) {
	listVaults := func() { m.askVault(stop) }
	listModels := func() { m.askModel(stop) }
	title := "the model is not available"
	choices := []item{
		{option: option{label: "another vault", detail: "v"}, enter: "list the vaults", do: listVaults},
		{option: option{label: "another model", detail: "m"}, enter: "list the models", do: listModels},
	}
	if stop.Reason == launch.Unverified {
		title = "the model could not be checked"
		again := m.goAhead("check again", "", "", func(*launch.Request) {})
		risk := m.tunerTitle() + " may use another model"
		unchecked := m.goAhead("go ahead unchecked", risk, "unchecked", func(r *launch.Request) { r.Unchecked = true })
		choices = append(choices, again, unchecked)
	}
	m.offer(title, stop, choices...)
	m.menu.keys = map[string]func(item){
		"v": func(item) { listVaults() },
		"m": func(item) { listModels() },
	}
}

// askVault checks all the vaults, and offers to try again in one of them. Closing it returns to the stop's question.
func (m *model) askVault(stop *launch.Stop) {
	asked := m.attempt.request
	for _, vault := range m.planner.Config.VaultNames() {
		m.checkVault(asked, vault)
	}
	m.menu = m.vaultMenu(asked, func(it *item) {
		known := m.answersFor(asked.InVault(it.value)).models
		if !known.asking && known.err == nil && stop.Model != "" {
			it.detail = "serves it"
			if m.planner.Tuner(asked).Misses(known.value, stop.Model, stop.Recorded) {
				it.detail = "cannot serve it"
			}
		}
		m.setRetry(it, "in the vault "+it.label, func(r *launch.Request) { *r = r.InVault(it.value) })
	})
	m.menu.close = func() { m.ask(stop) }
}

// askModel offers to try again with another model. Closing it returns to the stop's question.
func (m *model) askModel(stop *launch.Stop) {
	asked := m.attempt.request
	known := &m.answersFor(asked).models
	if !known.asked || known.err != nil {
		refresh(m.jobs, known, asked, m.planner.Models)
	}
	m.menu = &menu{title: "Choose another model", prompt: "search", close: func() { m.ask(stop) }}
	m.menu.text = func() string { return "vault " + asked.Vault() + ": " + listingStatus(*known) }
	m.menu.items = func(query string) []item {
		return searchOptions(modelOptions(known.value), query, true, func(it *item) {
			m.setRetry(it, "with "+it.label, func(r *launch.Request) {
				*r = m.planner.WithModel(*r, it.value)
			})
		})
	}
}

// askDirectory has no default, so that a second Enter launches nothing.
func (m *model) askDirectory(stop *launch.Stop) {
	u := &menu{title: "Where should it run?", prompt: "directory (. for here)", close: m.abandon}
	m.menu = u
	u.text = func() string {
		_, err := launch.ExistingDir(m.planner.Env, strings.TrimSpace(u.query.Text))
		if err != nil && u.query.Text != "" {
			return stop.Error() + "\n" + err.Error()
		}
		return stop.Error()
	}
	u.items = func(query string) []item {
		dir, err := launch.ExistingDir(m.planner.Env, strings.TrimSpace(query))
		if err != nil || strings.TrimSpace(query) == "" {
			return nil
		}
		it := item{option: option{label: m.tilde(dir)}}
		m.setRetry(&it, "in "+it.label, func(r *launch.Request) { r.In = dir })
		return []item{it}
	}
}
