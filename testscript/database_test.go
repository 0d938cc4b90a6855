package testscript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ompkit/internal/testkit/owner"
)

// database stands in for opencode's writes to the file $DB.
//
//	database samples [FILE]         make the file, by default in opencode's home, and set $DB
//	database open|close             keep the file open from now on, as a running opencode does, or exit cleanly
//	database sql STATEMENTS
//	database say SESSION TEXT...    log a prompt for each text
//	database part SESSION JSON      log the new value of a part
//	database event SESSION TYPE JSON
//
// In statements and JSON, {now} is the time in milliseconds.
func cmdDatabase(ts *testscript.TestScript, neg bool, args []string) {
	usage(ts, !neg && len(args) > 0, "database verb args...")
	s := stateOf(ts)
	var statements string
	switch verb, args := args[0], args[1:]; verb {
	case "samples":
		usual := filepath.Join(ts.Getenv("HOME"), ".local/share/opencode/opencode.db")
		ts.Setenv("DB", ts.MkAbs(cmp.Or(strings.Join(args, ""), usual)))
		statements = ts.ReadFile(filepath.Join(ts.Getenv("TESTDATA"), "opencode.sql"))
	case "open":
		db, err := owner.Open(ts.Getenv("DB"))
		ts.Check(err)
		ts.Defer(func() { db.Close() })
		s.database = db
		statements = "SELECT count(*) FROM session"
	case "close":
		ts.Check(s.database.Close())
		s.database = nil
		return
	case "sql":
		statements = strings.Join(args, " ")
	case "say":
		for _, text := range args[1:] {
			statements += owner.OpencodePrompt(args[0], text)
		}
	case "part":
		statements = owner.OpencodePart(args[0], args[1])
	case "event":
		statements = owner.OpencodeEvent(args[0], args[1], args[2])
	default:
		ts.Fatalf("unknown verb %q", verb)
	}
	statements = strings.ReplaceAll(statements, "{now}", fmt.Sprint(time.Now().UnixMilli()))
	if s.database == nil {
		ts.Check(owner.Run(ts.Getenv("DB"), statements))
		return
	}
	_, err := s.database.Exec(statements)
	ts.Check(err)
}
