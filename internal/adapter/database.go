package adapter

import (
	"cmp"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Database says that the agent keeps all its sessions in one SQLite file, and how to ask for them.
type Database struct {
	// File is relative to the home.
	File string
	// Tables are the only ones that a query may read.
	Tables []string
	// SecretTables hold credentials. Those of a built-in adapter are out of the reach of every adapter.
	SecretTables []string `toml:"secret_tables"`

	// Sessions gives a row for each session and sub-agent.
	Sessions string
	// OpensArchived says that an archived session need not be restored before it is resumed.
	OpensArchived bool `toml:"opens_archived"`
	// Records gives the position, the key and the JSON of each record of the session :id.
	Records string
	// Split gives one text about the session :id, which holds for a whole reading and which Records gets as :split.
	Split string
	// FirstPrompt gives the start of each text that may be the first prompt of the session :id,
	// which is only compared with its title.
	FirstPrompt string `toml:"first_prompt"`
	// AddedToTitle matches what the agent adds to a title that it copies, as for a fork.
	AddedToTitle Pattern `toml:"added_to_title"`
	// Unreadable gives a row if the database has sessions in a form that the other queries do not read.
	Unreadable string
}

// IDParameter stands for a session's ID in a query.
const IDParameter = ":id"

var tableName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

func (a *Adapter) checkDatabase() *fault {
	d := a.Database
	aboutFiles := Adapter{
		Files:      a.Files,
		Metadata:   a.Metadata,
		TitleIndex: a.TitleIndex,
		Subagents:  a.Subagents,
		Cleanup:    a.Cleanup,
		Tail:       a.Tail,
	}
	aboutFiles.Home.SessionDirEnv = a.Home.SessionDirEnv
	// SQLite's own tables show the pages of all the others.
	isOrdinary := func(table string) bool {
		return tableName.MatchString(table) && !strings.HasPrefix(table, "sqlite_") && table != "dbstat"
	}
	asksForOne := func(query string) bool { return query == "" || strings.Contains(query, IDParameter) }
	return cmp.Or(
		require(reflect.ValueOf(aboutFiles).IsZero(), "database",
			"does not go with files, metadata, title_index, subagents, cleanup, tail or home.session_dir_env"),
		require(filepath.IsLocal(d.File) && !HasWildcard(d.File), "database.file", "must name a file inside the home"),
		require(d.Tables != nil, "database.tables", "is missing"),
		every(d.Tables, isOrdinary, "database.tables", "is not the name of an ordinary table, in lower case"),
		every(d.SecretTables, isOrdinary, "database.secret_tables", "is not the name of a table, in lower case"),
		d.checkReach(d.SecretTables),
		require(d.Sessions != "", "database.sessions", "is missing"),
		require(asksForOne(d.Records), "database.records", "must name the session with :id"),
		require(asksForOne(d.Split), "database.split", "must name the session with :id"),
		require(asksForOne(d.FirstPrompt), "database.first_prompt", "must name the session with :id"),
		require(d.FirstPrompt != "" || !d.AddedToTitle.IsSet(), "database.added_to_title", "needs first_prompt"),
		require(d.Records != "" || strings.TrimSpace(a.Program().Text) == "" && a.State.Records == nil,
			"database.records", "is missing, and the jq program and [state] need it"),
	)
}

func (d *Database) checkReach(secret []string) *fault {
	isOpen := func(table string) bool { return !slices.Contains(secret, table) }
	return every(d.Tables, isOpen, "database.tables", "holds credentials")
}

// refuseSecretTables returns an error if an adapter would read a table that a built-in one knows to hold credentials.
func refuseSecretTables(own, builtin []*Adapter) error {
	for _, a := range own {
		for _, known := range builtin {
			if a.Database == nil || known.Database == nil {
				continue
			}
			if fault := a.Database.checkReach(known.Database.SecretTables); fault != nil {
				return a.Errorf(fault.key, fault.reason)
			}
		}
	}
	return nil
}
