package sqlite

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"ompkit/internal/sys/files"
	"ompkit/internal/testkit"
	"ompkit/internal/testkit/owner"
)

const schema = `PRAGMA journal_mode = WAL; CREATE TABLE note (value); CREATE TABLE secret (value);
	CREATE VIEW leak AS SELECT value FROM secret; INSERT INTO note VALUES (1); INSERT INTO secret VALUES (1);`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newDatabase(t *testing.T) Database {
	d := Database{Path: filepath.Join(t.TempDir(), "a ?#%41 b.db"), Tables: []string{"note", "leak"}}
	must(t, owner.Run(d.Path, schema))
	return d
}

func number(t *testing.T, d Database, query string) (int, error) {
	return Read(t.Context(), d, func(c Connection) (n int, err error) {
		rows, err := c.Query(query)
		if err != nil {
			return 0, err
		}
		defer rows.Close()
		for rows.Next() {
			err = rows.Scan(&n)
		}
		return n, errors.Join(err, rows.Err())
	})
}

// ownerVariable has this test's own binary open a database, as another process must for its locks to count.
const ownerVariable = "SQLITE_TEST_OWNS"

// TestMain lets the binary be an owner, which runs each line on its stdin and then answers with an empty one.
// The line "exit" closes the database and opens it again.
func TestMain(m *testing.M) {
	path := os.Getenv(ownerVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	db, err := owner.Open(path)
	for lines := bufio.NewScanner(os.Stdin); err == nil && lines.Scan(); {
		if lines.Text() == "exit" {
			db.Close()
			db, err = owner.Open(path)
		} else {
			_, err = db.Exec(lines.Text())
		}
		fmt.Println(cmp.Or(err, errors.New("")))
	}
}

// startOwner returns the functions that give an owner a line, and that kill it.
func startOwner(t *testing.T, d Database) (tell func(line string) error, kill func()) {
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), ownerVariable+"="+d.Path)
	stdin, err := child.StdinPipe()
	must(t, err)
	stdout, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	kill = sync.OnceFunc(func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	t.Cleanup(kill)
	answers := bufio.NewReader(stdout)
	return func(line string) error {
		fmt.Fprintln(stdin, line)
		if answer, err := answers.ReadString('\n'); answer != "\n" {
			return fmt.Errorf("%s: %s %w", line, answer, err)
		}
		return nil
	}, kill
}

func TestAReadingIsCurrentAndChangesNoFile(t *testing.T) {
	const insert = "INSERT INTO note VALUES (2)"
	const journal = "PRAGMA journal_mode = DELETE"
	for name, trial := range map[string]struct {
		lines   []string
		crashes bool
		// lost is the ending of a file that is then removed.
		lost, fault string
	}{
		"running":                   {lines: []string{insert}},
		"in a transaction":          {lines: []string{insert, "BEGIN IMMEDIATE", insert}},
		"exited":                    {lines: []string{insert, "exit"}},
		"crashed":                   {lines: []string{insert}, crashes: true},
		"crashed in a transaction":  {lines: []string{insert, "BEGIN", insert}, crashes: true},
		"crashed with an empty log": {lines: []string{insert, "PRAGMA wal_checkpoint(TRUNCATE)"}, crashes: true},
		"without a log":             {lines: []string{journal, insert, "BEGIN", insert}},
		"without its index":         {lines: []string{insert}, crashes: true, lost: "-shm", fault: "is missing"},
		"locked":                    {lines: []string{journal, "BEGIN EXCLUSIVE"}, fault: "locked"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDatabase(t)
			tell, kill := startOwner(t, d)
			for _, line := range trial.lines {
				must(t, tell(line))
			}
			if trial.crashes {
				kill()
			}
			if trial.lost != "" {
				must(t, os.Remove(d.Path+trial.lost))
			}
			before, err := testkit.Fingerprints(filepath.Dir(d.Path))
			must(t, err)
			sum, err := number(t, d, "SELECT sum(value) FROM note")
			if trial.fault == "" && (err != nil || sum != 3) || !strings.Contains(fmt.Sprint(err), trial.fault) {
				t.Errorf("got %d and %v", sum, err)
			}
			after, err := testkit.Fingerprints(filepath.Dir(d.Path))
			must(t, err)
			if !maps.Equal(before, after) {
				t.Errorf("before: %v\nafter: %v", before, after)
			}
		})
	}
}

func TestAReadingIsNeverStaleOrTornWhileItsOwnerStartsAndExits(t *testing.T) {
	d := newDatabase(t)
	tell, _ := startOwner(t, d)
	const commits = 150
	var committed atomic.Int64
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; err == nil && i < commits; i++ {
			err = tell("INSERT INTO note VALUES (zeroblob(9000)), (zeroblob(9000))")
			committed.Add(2)
			err = errors.Join(err, tell([]string{"exit", "PRAGMA wal_checkpoint", "SELECT 1"}[i%3]))
		}
		done <- err
	}()
	for len(done) == 0 {
		atLeast := int(committed.Load())
		count, err := number(t, d, "SELECT count(*) - 1 FROM note")
		if err != nil || count < atLeast || count%2 != 0 {
			t.Errorf("got %d and %v after %d rows", count, err, atLeast)
			break
		}
	}
	must(t, <-done)

	// With no lock left behind, the owner can clear its log away.
	must(t, tell("SELECT * FROM note; PRAGMA wal_checkpoint(TRUNCATE)"))
	must(t, tell("exit"))
	if files.Exists(d.Log()) {
		t.Error("the log is still there")
	}
}

func TestAQueryReachesOnlyItsTables(t *testing.T) {
	d := newDatabase(t)
	for _, query := range []string{
		"SELECT value FROM secret",
		"SELECT count(*) FROM Secret",
		"SELECT value FROM leak",
		"SELECT 1 FROM note WHERE value IN secret",
		"SELECT 1 FROM note NATURAL JOIN secret",
		"SELECT 1 FROM note JOIN secret USING (value)",
		"WITH note AS (SELECT * FROM main.secret) SELECT * FROM note",
		"SELECT length(data) FROM sqlite_dbpage",
		"SELECT 1; ATTACH '" + d.Path + ".copy' AS other",
		"VACUUM INTO '" + d.Path + ".copy'",
		"PRAGMA wal_checkpoint",
		"WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT 1 FROM n) SELECT i FROM n",
		"DELETE FROM note",
	} {
		if _, err := number(t, d, query); err == nil || files.Exists(d.Path+".copy") {
			t.Errorf("%s was run", query)
		}
	}
}

func TestAQueryThatWouldTakeYearsEndsWithItsContext(t *testing.T) {
	d := newDatabase(t)
	must(t, owner.Run(d.Path, "INSERT INTO note VALUES (2)"))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Read(ctx, d, func(c Connection) (bool, error) {
		go cancel()
		rows, err := c.Query("SELECT count(*) FROM note" + strings.Repeat(", note", 60))
		if err != nil {
			return false, err
		}
		defer rows.Close()
		return rows.Next(), rows.Err()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
