package tomldoc

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

type table = map[string]any

// checkSpellings returns an error if two keys differ only in letter case and would be decoded into one value.
// The decoder takes either for a struct's field, and which of them wins changes from run to run.
func checkSpellings(meta *toml.MetaData, parsed toml.Primitive, into reflect.Type) error {
	if !hasTwoSpellings(meta.Keys()) {
		return nil
	}
	var document table
	if err := meta.PrimitiveDecode(parsed, &document); err != nil {
		return err
	}
	return checkTables([]table{document}, into)
}

// hasTwoSpellings reports whether any name is spelled in two ways, wherever that is. Few documents have one.
func hasTwoSpellings(keys []toml.Key) bool {
	spellings := map[string]string{}
	for _, key := range keys {
		for _, name := range key {
			folded := strings.ToLower(name)
			if other, isSeen := spellings[folded]; isSeen && other != name {
				return true
			}
			spellings[folded] = name
		}
	}
	return false
}

// entry is one key of a table, with its value.
type entry struct {
	name  string
	value any
}

// checkTables checks the tables that are all decoded into one value. Two spellings of a
// table's name do no harm by themselves, since the decoder merges their keys.
func checkTables(tables []table, into reflect.Type) error {
	for into.Kind() == reflect.Pointer || into.Kind() == reflect.Slice {
		into = into.Elem()
	}
	groups := map[string][]entry{}
	for _, t := range tables {
		for _, name := range slices.Sorted(maps.Keys(t)) {
			target := name
			if into.Kind() == reflect.Struct {
				target = strings.ToLower(name)
			}
			groups[target] = append(groups[target], entry{name, t[name]})
		}
	}
	for _, target := range slices.Sorted(maps.Keys(groups)) {
		if err := checkGroup(groups[target], into); err != nil {
			return err
		}
	}
	return nil
}

// checkGroup checks the entries that set one field of a struct, or one key of a map.
func checkGroup(group []entry, parent reflect.Type) error {
	var tables []table
	for _, e := range group {
		if t, isTable := e.value.(table); isTable {
			tables = append(tables, t)
		}
	}
	merged := parent.Kind() == reflect.Struct && len(tables) == len(group)
	if len(group) > 1 && !merged {
		return fmt.Errorf("%q and %q set the same thing, since letter case does not count; spell them alike",
			group[0].name, group[1].name)
	}

	into := typeOfKey(parent, group[0].name)
	if into == nil {
		return nil
	}
	if tables != nil {
		return checkTables(tables, into)
	}
	for _, element := range tablesInArray(group[0].value) {
		if err := checkTables([]table{element}, into); err != nil {
			return err
		}
	}
	return nil
}

// typeOfKey returns the type into which a key is decoded, or nil if the parent has no keys.
func typeOfKey(parent reflect.Type, name string) reflect.Type {
	if parent.Kind() == reflect.Map {
		return parent.Elem()
	}
	if parent.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(parent) {
		tag := field.Tag.Get("toml")
		if strings.EqualFold(tag, name) || (tag == "" && strings.EqualFold(field.Name, name)) {
			return field.Type
		}
	}
	return nil
}

func tablesInArray(value any) (tables []table) {
	switch array := value.(type) {
	case []table:
		return array
	case []any:
		for _, element := range array {
			if t, isTable := element.(table); isTable {
				tables = append(tables, t)
			}
		}
	}
	return tables
}
