// Package owner stands in for an agent that writes to its SQLite database.
package owner

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // The import registers the driver.
)

// Open returns one connection to a database, which it makes if need be.
func Open(path string) (*sql.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(20000)&_pragma=synchronous(off)"}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// Run runs some statements, as an agent that starts and then exits.
func Run(path, statements string, args ...any) error {
	db, err := Open(path)
	if err != nil {
		return err
	}
	_, err = db.Exec(statements, args...)
	return errors.Join(err, db.Close())
}

// OpencodeEvent returns the statement with which opencode logs an event of a session.
func OpencodeEvent(session, kind, data string) string {
	const statement = `INSERT INTO event SELECT 'evt_%s', '%s', coalesce(max(seq) + 1, 0), '%s', '%s'
		FROM event WHERE aggregate_id = '%[2]s';`
	return fmt.Sprintf(statement, rand.Text(), session, kind, strings.ReplaceAll(data, "'", "''"))
}

// OpencodePart is OpencodeEvent for the new value of a part, given as JSON.
func OpencodePart(session, part string) string {
	data := fmt.Sprintf(`{"part":%s,"time":%d}`, part, time.Now().UnixMilli())
	return OpencodeEvent(session, "message.part.updated.1", data)
}

// OpencodePrompt is OpencodePart for a prompt.
func OpencodePrompt(session, text string) string {
	return OpencodePart(session, fmt.Sprintf(`{"id":"prt_%s","type":"text","text":%q}`, rand.Text(), text))
}
