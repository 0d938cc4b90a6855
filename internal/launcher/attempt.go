package launcher

import (
	"context"
	"errors"
	"strings"

	"ompkit/internal/agent/omp"
	"ompkit/internal/launch"
	"ompkit/internal/preflight"
	"ompkit/internal/render"
)

// attempt is a launch that the user has asked for, while it is checked or has a question.
// It has a request of its own, since a row resumed from the history is not the pending target.
type attempt struct {
	request preflight.Request
	back    place // where cancelling leads
	cancel  context.CancelFunc
}

// try checks a request in the background, and then launches it or asks.
func (m *model) try(r preflight.Request, back place) {
	ctx, cancel := context.WithCancel(m.jobs.ctx)
	a := &attempt{request: r, back: back, cancel: cancel}
	m.attempt, m.menu = a, &menu{title: "Checking…", close: m.abandon}
	if r.Provider() == omp.Name {
		m.menu.title = "Checking that the vault serves the model…"
	}
	m.jobs.start(func() func() {
		defer cancel()
		launched, err := m.Preflight.Prepare(ctx, r)
		return func() {
			switch stop, stopped := errors.AsType[*preflight.Stop](err); {
			case m.attempt != a:
			case stopped:
				m.ask(stop)
			case err != nil && back != toShell:
				m.showFailure(err)
			default:
				m.next, m.launched, m.failure = toShell, launched, err
			}
		}
	})
}

func (m *model) abandon() {
	m.attempt.cancel()
	if m.next = m.attempt.back; m.next == toShell {
		m.quit()
	}
	m.attempt, m.menu = nil, nil
}

// showFailure keeps the launcher open, and with it the target and what was chosen for it.
func (m *model) showFailure(err error) {
	items := []item{
		{option: option{label: "go back"}, enter: "go back", do: m.abandon},
		{option: option{label: "leave", detail: "and print this"}, enter: "leave", do: func() { m.next, m.failure = toShell, err }},
	}
	m.menu = &menu{title: "Not started", text: func() string { return explain(err) }, close: m.abandon, items: func(string) []item { return items }}
}

// retry makes an item try again, with a change to the request.
func (m *model) retry(it *item, enter string, change func(*preflight.Request)) {
	it.launches, it.enter = true, enter
	it.do = func() {
		r := m.attempt.request
		change(&r)
		m.try(r, m.attempt.back)
	}
}

// ask puts a stop's question. The focus is on cancelling, where a second Enter does no harm.
func (m *model) ask(stop *preflight.Stop) {
	switch stop.Reason {
	case preflight.NoDirectory:
		m.askDirectory(stop)
	case preflight.Running:
		m.askRunning(stop)
	case preflight.Unserved, preflight.Unverified:
		m.askAboutModel(stop)
	}
}

func (m *model) askRunning(stop *preflight.Stop) {
	items := []item{
		{option: option{label: "cancel"}, enter: "cancel", do: m.abandon},
		{option: option{label: "follow it", detail: "read-only"}, enter: "follow it", do: func() { m.next = toPane }},
	}
	if way := stop.WayIn; way != nil {
		join := func() { m.next, m.launched = toShell, preflight.Launch{Command: *way, Joins: true} }
		items = append(items, item{option: option{label: "attach to it", detail: render.Shell(way.Argv...)}, enter: "attach to it", do: join})
	}
	force := item{option: option{label: "go ahead", detail: "as a second agent"}}
	m.retry(&force, "although it is running", func(r *preflight.Request) { r.Force = true })
	items = append(items, force)
	m.menu = &menu{title: "Stopped: the session is running", text: stop.Error, close: m.abandon, items: func(string) []item { return items }}
}

func (m *model) askAboutModel(stop *preflight.Stop) {
	back := func() { m.ask(stop) }
	items := []item{
		{option: option{label: "cancel"}, enter: "cancel", do: m.abandon},
		{option: option{label: "another vault", detail: "v"}, enter: "list the vaults", do: func() { m.askVault(stop, back) }},
		{option: option{label: "another model", detail: "m"}, enter: "list the models", do: func() { m.askModel(back) }},
	}
	title := "Stopped: the model is not available"
	if stop.Reason == preflight.Unverified {
		title = "Stopped: the model could not be checked"
		items = append(items, item{option: option{label: "check again"}}, item{option: option{label: "go ahead unchecked", detail: "OMP may use another model"}})
		m.retry(&items[3], "", func(*preflight.Request) {})
		m.retry(&items[4], "unchecked", func(r *preflight.Request) { r.Unchecked = true })
	}
	m.menu = &menu{
		title: title, text: stop.Error, close: m.abandon, items: func(string) []item { return items },
		keys: map[string]func(item){"v": func(item) { items[1].do() }, "m": func(item) { items[2].do() }},
	}
}

func (m *model) askVault(stop *preflight.Stop, back func()) {
	for _, vault := range m.Preflight.Kit.Config.VaultNames() {
		m.checkVault(m.attempt.request, vault)
	}
	asked := m.attempt.request
	m.menu = m.vaultMenu(asked, func(it *item) {
		if known := m.answersFor(inVault(asked, it.value)).models; !known.asking && known.err == nil && stop.Model != "" {
			if it.detail = "serves it"; !stop.ServedBy(known.value) {
				it.detail = "cannot serve it"
			}
		}
		m.retry(it, "in the vault "+it.label, func(r *preflight.Request) { *r = inVault(*r, it.value) })
	})
	m.menu.close = back
}

func (m *model) askModel(back func()) {
	asked := m.attempt.request
	known := &m.answersFor(asked).models
	if !known.asked || known.err != nil {
		refresh(m.jobs, known, asked, m.Preflight.Models)
	}
	m.menu = &menu{title: "Choose another model", prompt: "search", close: back}
	m.menu.text = func() string { return "vault " + asked.Vault() + ": " + status(*known) }
	m.menu.items = func(query string) []item {
		return choices(modelOptions(known.value), query, true, func(it *item) {
			m.retry(it, "with "+it.label, func(r *preflight.Request) {
				r.Args, r.Choice.Model = omp.WithoutModel(r.Args), it.value
				choice := r.Dials.Choice(omp.Name)
				choice.Model = it.value
				r.Dials = r.Dials.WithChoice(omp.Name, choice)
			})
		})
	}
}

// askDirectory has no default, so that a second Enter launches nothing.
func (m *model) askDirectory(stop *preflight.Stop) {
	u := &menu{title: "Where should it run?", prompt: "directory (. for here)", close: m.abandon}
	m.menu = u
	u.text = func() string {
		if _, err := launch.Substitute(m.Preflight.Kit.Env, strings.TrimSpace(u.query)); err != nil && u.query != "" {
			return stop.Error() + "\n" + err.Error()
		}
		return stop.Error()
	}
	u.items = func(query string) []item {
		dir, err := launch.Substitute(m.Preflight.Kit.Env, strings.TrimSpace(query))
		if err != nil || strings.TrimSpace(query) == "" {
			return nil
		}
		it := item{option: option{label: m.tilde(dir)}}
		m.retry(&it, "in "+it.label, func(r *preflight.Request) { r.In = dir })
		return []item{it}
	}
}
