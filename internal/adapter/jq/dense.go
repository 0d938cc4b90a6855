package jq

import (
	"bytes"
	"fmt"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"ompkit/internal/session/event"
	"ompkit/internal/sys/jsonl"
)

// A record is dense if it has so many small values that, decoded in the usual way, it would take over denseCost.
// It may take budgetPerByte times its size, or leastBudget if that is more.
const (
	denseCost     = 8 << 20
	leastBudget   = 68 << 20
	budgetPerByte = 6
)

var errTooDense = fmt.Errorf("has more values than fit the limit of %d MiB, or of %d times its size",
	leastBudget>>20, budgetPerByte)

// unbuilt is a part of a record's JSON, and the string that stands in for it.
type unbuilt struct{ standIn, text string }

// reading reports whether a program may look into the value at a key, given as JSON.
type reading func(key, value string) bool

func readsAll(_, _ string) bool { return true }

// mayRead is false for a key that the program never names. No built-in one reads a long list without any text either.
func (p *Program) mayRead(key, value string) bool {
	isMute := p.spec.Builtin && !strings.Contains(value, `"`)
	return !isMute && strings.Contains(p.spec.Program().Text, key)
}

// denseDecoder saves memory in two ways. It builds equal small values once, which is safe as jq changes none in place.
// And it does not build a dense value that the program does not read, but at most passes on whole.
type denseDecoder struct {
	mayRead reading
	// offset is the record's, and keeps its stand-ins apart from those of another.
	offset  int64
	budget  int
	shared  map[string]any
	unbuilt []unbuilt
}

// decodeDense decodes a record that is known to be valid.
func decodeDense(from jsonl.Record, mayRead reading) (any, []unbuilt, error) {
	d := denseDecoder{
		mayRead: mayRead, offset: from.Offset, shared: map[string]any{},
		budget: max(leastBudget, budgetPerByte*len(from.Bytes)),
	}
	value, err := d.value(gjson.Parse(stringOf(from.Bytes)), 0)
	return value, d.unbuilt, err
}

func (d *denseDecoder) value(part gjson.Result, depth int) (any, error) {
	// gjson scans a value again at each level, so only the outer ones are taken apart.
	const deepest, smallest = 16, 64 << 10
	switch {
	case depth == deepest || len(part.Raw) < smallest || part.Type != gjson.JSON:
		return d.whole(part.Raw)
	case part.IsArray():
		return d.array(part, depth)
	}
	return d.object(part, depth)
}

func (d *denseDecoder) array(part gjson.Result, depth int) (any, error) {
	const elementCost = 16
	length := int(part.Get("#").Int())
	if !d.spend(length * elementCost) {
		return nil, errTooDense
	}
	elements := make([]any, 0, length)
	for _, element := range part.ForEach {
		value, err := d.value(element, depth+1)
		if err != nil {
			return nil, err
		}
		elements = append(elements, value)
	}
	return elements, nil
}

func (d *denseDecoder) object(part gjson.Result, depth int) (any, error) {
	members := map[string]any{}
	for key, member := range part.ForEach {
		if !d.spend(2 * valueCost) {
			return nil, errTooDense
		}
		// Map replaces each invalid byte, as the usual decoder does.
		name := strings.Map(func(r rune) rune { return r }, key.Str)
		dense, _ := isDense(bytesOf(member.Raw)) // The whole record has been checked.
		if dense && !d.mayRead(name, member.Raw) {
			members[name] = d.leaveOut(member.Raw)
			continue
		}
		value, err := d.value(member, depth+1)
		if err != nil {
			return nil, err
		}
		members[name] = value
	}
	return members, nil
}

// whole decodes a value in the usual way, unless an equal one has been.
func (d *denseDecoder) whole(text string) (any, error) {
	const longestShared, mostShared = 64, 1 << 12
	value, isKnown := d.shared[text]
	if isKnown {
		return value, nil
	}
	cost := valueCost
	if text[0] == '{' || text[0] == '[' {
		cost, _ = costOf(bytesOf(text))
	}
	if !d.spend(cost) {
		return nil, errTooDense
	}
	value, err := decodeValue(bytesOf(text))
	if len(text) <= longestShared && len(d.shared) < mostShared {
		d.shared[text] = value
	}
	return value, err
}

func (d *denseDecoder) spend(cost int) (isAffordable bool) {
	d.budget -= cost
	return d.budget >= 0
}

func (d *denseDecoder) leaveOut(text string) (standIn string) {
	standIn = fmt.Sprintf("unbuilt-by-ompkit-%d-%d.", d.offset, len(d.unbuilt))
	d.unbuilt = append(d.unbuilt, unbuilt{standIn: standIn, text: text})
	return standIn
}

// isDense returns an error for a text that is too deep, or that it finds to be malformed.
func isDense(text []byte) (bool, error) {
	if !mayBeDeepOrDense(text) {
		return false, nil
	}
	cost, err := costOf(text)
	return cost > denseCost, err
}

// bytesOf makes no copy, so its result must only be read.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// stringOf makes no copy, so the bytes must not change.
func stringOf(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// putBack replaces the stand-ins that the program has passed on to an event.
func putBack(e *event.Event, parts []unbuilt) {
	for _, part := range parts {
		if !strings.Contains(e.Text, part.standIn) && !bytes.Contains(e.Input, []byte(part.standIn)) {
			continue
		}
		text := strings.ToValidUTF8(part.text, "\uFFFD")
		// Valid JSON has this only as white space, and an event has to stay on one line.
		text = strings.ReplaceAll(text, "\r", " ")
		quoted := `"` + part.standIn + `"`
		if e.Input != nil {
			e.Input = bytes.ReplaceAll(e.Input, []byte(quoted), bytesOf(text))
		}
		if e.TextIsInput {
			e.Text = summarise(e.Input)
		} else {
			e.Text = strings.NewReplacer(quoted, text, part.standIn, text).Replace(e.Text)
		}
	}
}
