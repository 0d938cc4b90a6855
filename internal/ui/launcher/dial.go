package launcher

import "slices"

// dial is one setting as it is now, and what it can be turned to.
type dial struct {
	name  string
	value string
	// options always include the value, by the time that model.dials returns the dial.
	options []option
	// set turns the dial to a value. It is nil if the dial cannot be turned.
	set func(string)
	// takesAnyValue says that a value which is not among the options can be typed.
	takesAnyValue bool
	note          string
}

// option is a value, and the words in which the screen shows it.
type option struct{ value, label, detail string }

// optionsFor returns options that are labelled with their own values.
func optionsFor(values ...string) []option {
	var options []option
	for _, value := range values {
		options = append(options, option{value: value, label: value})
	}
	return options
}

// index returns the position of the dial's value among its options, or -1.
func (d dial) index() int {
	return slices.IndexFunc(d.options, func(o option) bool { return o.value == d.value })
}

// turn moves the dial one option on (1) or back (-1), and wraps around at either end.
func (d dial) turn(by int) {
	count := len(d.options)
	if d.set == nil || count <= 1 {
		return
	}
	next := (d.index() + by + count) % count
	d.set(d.options[next].value)
}

// overriddenBy returns the dial fixed on what the user's own arguments say, if they say anything.
func (d dial) overriddenBy(forwarded string) dial {
	if forwarded == "" {
		return d
	}
	return dial{name: d.name, value: forwarded, note: "from your arguments"}
}

// indexOfDial returns the position of the dial with a name. The first dial stands in for one that the agent lacks.
func indexOfDial(all []dial, name string) int {
	return max(slices.IndexFunc(all, func(d dial) bool { return d.name == name }), 0)
}
