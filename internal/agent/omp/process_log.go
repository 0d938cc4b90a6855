package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/roots"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/jsonl"
)

// LastSessionOf goes by the log that each OMP process keeps, in which it names its session as it ends.
// That is the only proof of a short run without a terminal, which holds its file open for just a moment.
func (Agent) LastSessionOf(ended agent.EndedRun) string {
	isOwnExit := func(line []byte) bool {
		entry := gjson.ParseBytes(line)
		file := files.Canonical(entry.Get("sessionFile").Str)
		// A sub-agent's file is in a directory that is named after its parent's.
		isSubagent := files.Exists(adapter.OwnerOf(filepath.Dir(file)))
		// An earlier process may have had the same ID.
		isSince := !entry.Get("timestamp").Time().Before(ended.Started.Truncate(time.Millisecond))
		return isSince && files.Within(ended.Root.Dir, file) && !isSubagent
	}
	dir := logDir(ended.Env, ended.Account)
	logs, _ := os.ReadDir(dir)
	for _, log := range slices.Backward(logs) {
		if !strings.HasSuffix(log.Name(), "."+strconv.Itoa(ended.PID)+".log") {
			continue
		}
		line := jsonl.LastWith(filepath.Join(dir, log.Name()), `"message":"Session exit recorded"`, isOwnExit)
		if line != nil {
			return gjson.GetBytes(line, "sessionId").Str
		}
	}
	return ""
}

// logDir returns the directory of OMP's logs, which does not follow PI_CODING_AGENT_DIR.
func logDir(env environ.Env, account roots.Account) string {
	l := defaultLayout(env).withAgentDir(account.Env[agentDirVar]).withProfile(account.Profile)
	l.configDir = cmp.Or(account.Env[configDirVar], defaultConfigDir)
	dir := l.base()
	if l.hasNamedProfile() {
		dir = filepath.Dir(l.settingsDir())
	}
	return filepath.Join(cmp.Or(l.xdg(env.Get(stateHomeVar)), dir), "logs")
}
