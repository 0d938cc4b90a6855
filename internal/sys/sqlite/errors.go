package sqlite

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var (
	errLocked  = errors.New("another program keeps the database locked")
	errChanged = errors.New("the database kept changing while it was read")
	errEndless = fmt.Errorf("a query took longer than the limit of %v", maxDuration)
)

// codeOf returns SQLite's primary code for an error, or 0 if it is not SQLite's.
func codeOf(err error) int {
	if failure, isSQLites := errors.AsType[*driver.Error](err); isSQLites {
		return failure.Code() & 0xff
	}
	return 0
}

// mayPass reports whether an error can come from the owner's being in the middle of a start, a commit or an exit.
func mayPass(err error) bool {
	passing := []int{codes.SQLITE_BUSY, codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY, codes.SQLITE_PROTOCOL}
	return errors.Is(err, errLocked) || errors.Is(err, errChanged) || slices.Contains(passing, codeOf(err))
}

// aboutQuery matches the messages that name only a part of the query or of the schema.
const aboutQuery = `no such (table|column|function): [\w.]+|near "[^"]*": syntax error|malformed JSON`

// explain names the cause of an error, which may be nil.
func explain(err error) error {
	switch codeOf(err) {
	case 0:
		return err
	case codes.SQLITE_BUSY, codes.SQLITE_PROTOCOL:
		return errLocked
	case codes.SQLITE_NOTADB:
		return errors.New("not a SQLite database")
	case codes.SQLITE_CORRUPT:
		return errors.New("the database is damaged: torn or cut short")
	case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY:
		return errors.New("the database's -wal, -shm or -journal file is missing, unreadable " +
			"or left over from a crash; its own program mends that when it next starts")
	}
	detail := regexp.MustCompile(aboutQuery).FindString(err.Error())
	switch {
	case codeOf(err) == codes.SQLITE_AUTH || strings.Contains(err.Error(), "not authorized"):
		return errors.New("a query would do more than read the tables in its adapter's database.tables")
	case strings.HasPrefix(detail, "no such table"), strings.HasPrefix(detail, "no such column"):
		return fmt.Errorf("the database has a schema that its adapter does not know (%s)", detail)
	}
	return fmt.Errorf("a query has failed (%s)", cmp.Or(detail, driver.ErrorCodeString[codeOf(err)]))
}
