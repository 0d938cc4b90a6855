package adapter

import (
	"io"
	"io/fs"
	"sync"

	"github.com/cespare/xxhash/v2"

	"ompkit/adapters"
)

//go:generate go test . -run TestTheParsedAdaptersAreCurrent -update

// Builtin returns the embedded adapters, sorted by name.
//
// To parse them all would take longer than all the rest of a program's start. So each is taken
// from builtin_parsed.go, unless its document has changed since that file was generated.
func Builtin() (all []*Adapter, _ error) {
	names, err := fs.Glob(adapters.Builtin, "*.md")
	if err != nil {
		return nil, err
	}
	parsed := parsedBuiltins()
	buffer := make([]byte, 16<<10)
	for _, name := range names {
		adapter := parsed[name]
		if adapter != nil && adapter.Digest == digestOfBuiltin(name, buffer) {
			adapter.takeBlocks(sync.OnceValue(func() fences { return findFences(readBuiltin(name)) }))
		} else if adapter, err = Parse(name, string(readBuiltin(name))); err != nil {
			return nil, err
		}
		adapter.Builtin = true
		all = append(all, adapter)
	}
	return all, nil
}

func readBuiltin(name string) []byte {
	markdown, _ := adapters.Builtin.ReadFile(name) // An embedded file that has been listed can be read.
	return markdown
}

// digestOfBuiltin reads into a buffer, which spares each start a copy of all the documents.
func digestOfBuiltin(name string, buffer []byte) uint64 {
	file, err := adapters.Builtin.Open(name)
	if err != nil {
		return 0
	}
	defer file.Close()
	digest := xxhash.New()
	_, _ = io.CopyBuffer(digest, file, buffer) // A failure gives another digest, and so has the document parsed.
	return digest.Sum64()
}
