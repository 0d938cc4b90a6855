// Package sqlite reads a database that another program owns. It creates and changes no file, whether that program
// is running, has exited or has crashed, and it holds only SQLite's shared lock, for as long as one reading takes.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	driver "modernc.org/sqlite"

	"ompkit/internal/sys/files"
)

const (
	// patience is how long a reading waits for a lock, or for the files to come to rest.
	patience = time.Second
	// maxDuration ends a reading that would seem never to end.
	maxDuration = 20 * time.Second
)

// Database is a file, and those of its tables that may be read.
type Database struct {
	// Path is canonical, since SQLite keeps its other files beside the real one.
	Path   string
	Tables []string
}

// Log returns the file to which the database's changes are written first.
func (d Database) Log() string { return d.Path + "-wal" }

// Connection runs the queries of one reading.
type Connection struct {
	ctx  context.Context
	conn *sql.Conn
}

// Query starts a query.
func (c Connection) Query(query string, args ...any) (*sql.Rows, error) {
	if err := refuseUnchecked(query); err != nil {
		return nil, err
	}
	return c.conn.QueryContext(c.ctx, query, args...)
}

// Prepare compiles a query that is to be run many times.
func (c Connection) Prepare(query string) (*sql.Stmt, error) {
	if err := refuseUnchecked(query); err != nil {
		return nil, err
	}
	return c.conn.PrepareContext(c.ctx, query)
}

// refuseUnchecked returns an error for the two kinds of join whose columns SQLite reads without asking the authorizer.
func refuseUnchecked(query string) error {
	words := strings.FieldsFunc(strings.ToUpper(query), func(r rune) bool { return r < 'A' || r > 'Z' })
	if slices.Contains(words, "NATURAL") || slices.Contains(words, "USING") {
		return errors.New("a query may not have the word NATURAL or USING; join with ON")
	}
	return nil
}

// Context returns the context that ends the reading.
func (c Connection) Context() context.Context { return c.ctx }

// oneAtATime is needed because a process loses all its locks on a file when it closes any descriptor of that.
var oneAtATime sync.Mutex

// Read returns what a function reads from a database. It calls that again if the database has changed under it,
// so the function must have no other effect. No error quotes what is stored.
func Read[T any](ctx context.Context, d Database, read func(Connection) (T, error)) (T, error) {
	began := time.Now()
	for attempts := 1; ; attempts++ {
		var result T
		err := d.attempt(ctx, func(c Connection) (err error) {
			result, err = read(c)
			return err
		})
		const minAttempts = 3
		if err == nil || !mayPass(err) || time.Since(began) > patience && attempts >= minAttempts {
			return result, explain(err)
		}
		select {
		case <-ctx.Done():
			return result, context.Cause(ctx)
		case <-time.After(time.Duration(attempts) * time.Millisecond):
		}
	}
}

func (d Database) attempt(ctx context.Context, read func(Connection) error) error {
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, maxDuration, errEndless)
	defer cancel()

	file, _, err := files.Open(d.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := lockShared(file); err != nil {
		return err
	}
	way := d.chooseWay()
	err = d.connect(ctx, way, read)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case way.unchanged != nil && way.unchanged.Changed():
		return errChanged
	}
	return err
}

func (d Database) connect(ctx context.Context, way way, read func(Connection) error) error {
	leaveOwnersAlone()
	address := url.URL{Scheme: "file", Path: d.Path, RawQuery: way.parameters}
	pool, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer pool.Close()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// A large sort would otherwise put conversation in a temporary file.
	if _, err := conn.ExecContext(ctx, "PRAGMA temp_store = MEMORY"); err != nil {
		return err
	}
	err = conn.Raw(func(raw any) error { return raw.(driver.AuthorizerRegisterer).RegisterAuthorizer(d.authorize) })
	if err != nil {
		return err
	}
	return read(Connection{ctx: ctx, conn: conn})
}

// authorize lets a statement do nothing but select from the database's Tables.
// It refuses recursion, since the driver can interrupt a query only ahead of its first row and between two rows.
func (d Database) authorize(action driver.AuthorizerActionCode, table, _, _, _ string) driver.AuthorizerReturnCode {
	table = strings.ToLower(table)
	mayRead := slices.Contains(d.Tables, table) || table == "json_each" || table == "json_tree"
	isHarmless := action == driver.AuthSelect || action == driver.AuthFunction
	if isHarmless || action == driver.AuthRead && mayRead {
		return driver.AuthorizerOK
	}
	return driver.AuthorizerDeny
}
