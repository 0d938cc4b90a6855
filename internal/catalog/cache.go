package catalog

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"
	"unique"

	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/store"
	"ompkit/internal/sys/files"
)

// cacheVersion must change with the layout of record, and with any Go code
// that changes what a file's metadata is.
const cacheVersion = 10

const (
	maxCacheSize = 1 << 30
	// recordsPerBatch keeps gob's buffers small, since it holds each value whole.
	recordsPerBatch = 500
)

// record is what is known about a file, and the state in which it was read.
type record struct {
	Agent string
	Entry string
	Stamp store.Stamp
	// Settled says that a later change is sure to alter the stamp.
	Settled bool
	store.Metadata
	// Cleared is the title in the agent's index or database, once that is known to be no prompt.
	Cleared string
}

// recordKey includes the agent because two agents may reach one file, and read it differently.
type recordKey struct{ agent, entry string }

// cache holds the records of the last run. Every failure to read or write it
// is ignored: it is then as if there were none.
//
// The file is a fingerprint, the records in gob, a few hundred to a value, and a CRC-32 of both.
type cache struct {
	path        string
	fingerprint []byte
	records     map[recordKey]*record
	// size is how many records were loaded.
	size int
	// outdated says that the file has to be written anew. grown counts the sessions that have only gone on.
	outdated atomic.Bool
	grown    atomic.Int64
}

func newCache(dir string, trust roots.Trust, agents agent.Registry) *cache {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", trust.Untrusted())
	for _, a := range agents {
		fmt.Fprintf(hash, "%s %d ", a.Name(), a.Adapter().Digest)
	}
	return &cache{
		path:        filepath.Join(dir, "sessions"),
		fingerprint: hash.Sum(fmt.Appendf(nil, "ompkit cache %d\n", cacheVersion)),
	}
}

// recall returns a file's record, reading the file only if it has changed.
func (c *cache) recall(f *file, trust *roots.Trust) (*record, error) {
	known := c.records[recordKey{f.root.Agent, f.Entry}]
	if f.Listed != nil {
		return recordOfListed(f, known), nil
	}
	// The stamp is taken first, so that a write during the read shows next time.
	now := time.Now()
	stamp, err := f.store.Stamp(f.Unit)
	if err != nil {
		return &record{}, err
	}
	if known != nil && known.Settled && known.Stamp == stamp {
		known.Entry = f.Entry // One copy of the text is enough.
		return known, nil
	}
	current := &record{Agent: f.root.Agent, Entry: f.Entry, Stamp: stamp, Settled: stamp.Settled(now)}
	var searched store.Searched
	if known != nil {
		searched = known.Searched
	}
	current.Metadata, err = f.store.Read(f.Unit, stamp, searched, trust)
	if err != nil {
		return current, err
	}
	hasOnlyGrown := known != nil && known.ID == current.ID && known.Title == current.Title && known.Cwd == current.Cwd
	if hasOnlyGrown {
		c.grown.Add(1)
	} else {
		c.outdated.Store(true)
	}
	return current, nil
}

// recordOfListed leaves out the title, which is yet to be cleared. An earlier record may be nil.
func recordOfListed(f *file, earlier *record) *record {
	listed := &record{Agent: f.root.Agent, Entry: f.Entry, Stamp: f.Listed.Stamp, Metadata: f.Listed.Metadata}
	listed.Title = ""
	if earlier != nil {
		listed.Cleared = earlier.Cleared
	}
	return listed
}

// keepOnly has the cache hold, in memory alone, exactly what is known of some files.
func (c *cache) keepOnly(all []*file) {
	c.records = make(map[recordKey]*record, len(all))
	for _, f := range all {
		if f.err == nil {
			c.records[recordKey{f.root.Agent, f.Entry}] = f.known
		}
	}
}

// load reads the records of the last run, if there are any that can be used.
func (c *cache) load() {
	// A save that is under way loses its file too, which costs the next run only time.
	files.RemoveLeftovers(c.path, 0)
	file, info, err := files.Open(c.path)
	if err != nil {
		return
	}
	defer file.Close()
	batches, ok := c.decode(file, info.Size())
	if !ok {
		// A cache that is of no use must be replaced, as it may hold titles that are now untrusted.
		c.outdated.Store(true)
		return
	}
	c.records = make(map[recordKey]*record, len(batches)*recordsPerBatch)
	for _, batch := range batches {
		for i := range batch {
			c.records[recordKey{batch[i].Agent, batch[i].Entry}] = &batch[i]
		}
	}
	c.size = len(c.records)
}

// decode returns the records in a cache file, and reports whether the file is whole and has this run's fingerprint.
func (c *cache) decode(file io.ReaderAt, size int64) (batches [][]record, ok bool) {
	bodySize := size - crc32.Size
	if bodySize < 0 || size > maxCacheSize || !hasItsSum(file, bodySize) {
		return nil, false
	}
	body := bufio.NewReader(io.NewSectionReader(file, 0, bodySize))
	fingerprint := make([]byte, len(c.fingerprint))
	_, err := io.ReadFull(body, fingerprint)
	if err != nil || !bytes.Equal(fingerprint, c.fingerprint) {
		return nil, false
	}
	decoder := gob.NewDecoder(body)
	for {
		var batch []record
		if err := decoder.Decode(&batch); err != nil {
			return batches, errors.Is(err, io.EOF)
		}
		for i := range batch { // Many sessions have the same agent and directory, of which one copy is enough.
			batch[i].Agent = unique.Make(batch[i].Agent).Value()
			batch[i].Cwd = unique.Make(batch[i].Cwd).Value()
		}
		batches = append(batches, batch)
	}
}

// hasItsSum reports whether the first so many bytes of a file are followed by their CRC-32.
func hasItsSum(file io.ReaderAt, bodySize int64) bool {
	sum := crc32.NewIEEE()
	_, bodyErr := io.Copy(sum, io.NewSectionReader(file, 0, bodySize))
	stored := make([]byte, crc32.Size)
	_, sumErr := file.ReadAt(stored, bodySize)
	return bodyErr == nil && sumErr == nil && bytes.Equal(stored, sum.Sum(nil))
}

// save keeps exactly the given files, so that a deleted session's title goes too.
// A few sessions that have gone on cost less to read again next time than the whole cache does to write.
func (c *cache) save(all []*file) {
	const recordsPerReread = 500
	kept := slices.DeleteFunc(slices.Clone(all), func(f *file) bool { return f.err != nil })
	if !c.outdated.Load() && len(kept) == c.size && c.grown.Load() <= int64(c.size/recordsPerReread) {
		return
	}
	if os.MkdirAll(filepath.Dir(c.path), 0o700) == nil {
		_ = files.ReplaceWith(c.path, func(file io.Writer) error { return c.encode(file, kept) })
	}
}

func (c *cache) encode(file io.Writer, all []*file) error {
	sum := crc32.NewIEEE()
	body := io.MultiWriter(file, sum)
	if _, err := body.Write(c.fingerprint); err != nil {
		return err
	}
	encoder := gob.NewEncoder(body)
	for batch := range slices.Chunk(all, recordsPerBatch) {
		records := make([]*record, len(batch))
		for i, f := range batch {
			records[i] = f.known
			if f.Listed != nil { // All else is listed anew each time.
				records[i] = &record{Agent: f.known.Agent, Entry: f.known.Entry, Cleared: f.known.Cleared}
			}
		}
		if err := encoder.Encode(records); err != nil {
			return err
		}
	}
	_, err := file.Write(sum.Sum(nil))
	return err
}
