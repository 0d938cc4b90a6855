package bench

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"ompkit/internal/adapter"
	"ompkit/internal/testkit"
	"ompkit/internal/testkit/owner"
)

// These statements give each of 10,000 sessions the rows of one sample, and pad each reply until the file has 1 GB.
// Each session's rows are written together, so that the table of sessions is spread over the whole file.
const (
	keepOneSample = `
		CREATE TEMP TABLE sample AS SELECT * FROM session WHERE title = 'Given title';
		CREATE TEMP TABLE messages AS SELECT * FROM message WHERE session_id = (SELECT id FROM sample);
		CREATE TEMP TABLE parts AS SELECT * FROM part WHERE session_id = (SELECT id FROM sample);
		CREATE TEMP TABLE events AS SELECT * FROM event WHERE aggregate_id = (SELECT id FROM sample) AND seq < 20;
		DELETE FROM session; DELETE FROM message; DELETE FROM part; DELETE FROM event; PRAGMA journal_mode = OFF;`
	copySample = `
		UPDATE sample SET id = :id, title = :title, directory = :dir, time_created = :time, time_updated = :time;
		INSERT INTO session SELECT * FROM sample;
		INSERT INTO message SELECT :n || id, :id, time_created, time_updated, data FROM messages;
		INSERT INTO part SELECT :n || id, :n || message_id, :id, time_created, time_updated,
			iif(data LIKE '%finished%', replace(data, 'finished', printf('%.76000c', 'x')), data) FROM parts;
		INSERT INTO event SELECT :n || id, :id, seq, type, data FROM events;`
	databaseSessions = 10_000
)

// generateDatabase makes a home with opencode's database, and returns that file and the ID of its last session.
func generateDatabase(b *testing.B) (c *corpus, path, id string) {
	c = &corpus{home: b.TempDir()}
	dirs := c.makeProjects(b, databaseSessions/40)
	path = filepath.Join(c.home, ".local/share/opencode/opencode.db")
	samples, err := os.ReadFile("../testscript/testdata/opencode.sql")
	check(b, err)
	db, err := owner.Open(path)
	check(b, err)
	_, err = db.Exec(string(samples) + keepOneSample + "BEGIN")
	check(b, err)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range databaseSessions {
		start := randomTime(random).UnixMilli()
		id = fmt.Sprintf("ses_%012x%014x", start, random.Int64N(1<<56))
		_, err := db.Exec(copySample, sql.Named("id", id), sql.Named("n", fmt.Sprintf("%05d", i)),
			sql.Named("time", start),
			sql.Named("title", fmt.Sprint("Look into the failure of job ", i)), sql.Named("dir", dirs[i%len(dirs)]))
		check(b, err)
	}
	_, err = db.Exec("COMMIT; PRAGMA journal_mode = WAL")
	check(b, errors.Join(err, db.Close()))
	return c, path, id
}

// sameColumns gives the adapter's columns as a listing does: newest first, and with the times written out.
const sameColumns = `SELECT id, cwd, title, parent, archived, headless, branch,
	strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', created / 1e3, 'unixepoch') AS created,
	strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', updated / 1e3, 'unixepoch') AS updated
	FROM (%s) AS listed ORDER BY listed.updated DESC`

// BenchmarkDatabase lists 10,000 sessions in a database of 1 GB, and follows one, while opencode has it open.
func BenchmarkDatabase(b *testing.B) {
	bin := testkit.Build(b)
	c, path, id := generateDatabase(b)
	info, err := os.Stat(path)
	check(b, err)
	db, err := owner.Open(path)
	check(b, err)
	defer db.Close()
	say := func(text string) error {
		_, err := db.Exec(owner.OpencodePrompt(id, text))
		return err
	}

	b.Run("list", func(b *testing.B) {
		list := []string{filepath.Join(bin, "omp-sessions")}
		requireLines(b, c, list, databaseSessions)
		spec, err := adapter.Read("../adapters/opencode.md")
		check(b, err)
		baseline := c.job("sqlite3", "-json", path, fmt.Sprintf(sameColumns, spec.Database.Sessions))
		bare := c.job("sqlite3", "-json", path, spec.Database.Sessions)
		active := c.job(list...)
		active.before = func() error { return say("more") }
		cold := c.uncachedJob(list...)
		measure(b, rounds, baseline, bare, cold, active)
		b.ReportMetric(float64(info.Size())/1e6, "database-MB")
		b.ReportMetric(baseline.millis(), "sqlite3-ms")
		b.ReportMetric(cold.millis()/baseline.millis(), "uncached/sqlite3")
		b.ReportMetric(active.millis()/bare.millis(), "list/bare-query")
		report(b, "list/sqlite3", active.millis()/baseline.millis(), 2)
		report(b, "peak-MB", float64(max(active.peak, cold.peak))/1e6, 64)
	})
	b.Run("follow", func(b *testing.B) {
		p95, idle := timeFollower(b, c.job(filepath.Join(bin, "omp-tail"), "-n", "1", id), say)
		report(b, "p95-ms", p95, 100)
		report(b, "idle-%", idle, 0.1)
	})
}

// repeatLog gives the sample with the longest log 100 MB of that, in which each copy has IDs of its own.
const repeatLog = `
	CREATE TEMP TABLE longest AS SELECT * FROM event
		WHERE aggregate_id = (SELECT aggregate_id FROM event GROUP BY 1 ORDER BY count(*) DESC LIMIT 1);
	WITH RECURSIVE copy(n) AS (
		SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < (SELECT 100e6 / sum(length(data)) FROM longest))
	INSERT INTO event SELECT n || id, aggregate_id, seq + 10000 * n, type, replace(data, '"prt_', '"prt_' || n)
		FROM copy CROSS JOIN longest;`

// BenchmarkReplayDatabase reads a session of 100 MB from opencode's database.
func BenchmarkReplayDatabase(b *testing.B) {
	c := &corpus{home: b.TempDir()}
	c.makeProjects(b, 1)
	path := filepath.Join(c.home, ".local/share/opencode/opencode.db")
	samples, err := os.ReadFile("../testscript/testdata/opencode.sql")
	check(b, err)
	db, err := owner.Open(path)
	check(b, err)
	_, err = db.Exec(string(samples) + repeatLog)
	check(b, err)
	var id string
	check(b, db.QueryRow("SELECT aggregate_id FROM event ORDER BY seq DESC LIMIT 1").Scan(&id))
	check(b, db.Close())

	replay := c.job(filepath.Join(testkit.Build(b), "omp-tail"), "--no-follow", id)
	const fewest = 10_000
	if replay.events(b) < fewest {
		b.Fatal("events are missing")
	}
	query := "SELECT data FROM event WHERE aggregate_id = '" + id + "' ORDER BY seq"
	jq := c.job("sh", "-c", `sqlite3 "$0" "$1" | jq -c .`, path, query)
	measure(b, 1, replay, jq)
	b.ReportMetric(jq.millis(), "jq-ms")
	report(b, "replay/jq", replay.millis()/jq.millis(), replayLimit)
	report(b, "peak-MB", float64(replay.peak)/1e6, 64)
}
