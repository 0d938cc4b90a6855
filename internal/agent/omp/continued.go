package omp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/files"
	"ompkit/internal/sys/process"
)

// Continues reports whether arguments in which FindReference finds nothing leave it to OMP to choose a session.
func Continues(args arguments.Args) bool {
	return args.Has(ContinueFlags...) && !args.Has(ResumeFlags...) &&
		!args.Has("--no-session") && !opensNoSession(args)
}

// Picks reports whether arguments in which FindReference finds nothing open OMP's own list of sessions.
func Picks(args arguments.Args) bool { return args.Has(ResumeFlags...) && !opensNoSession(args) }

// PickedFrom returns the directory whose sessions that list would offer if this process became OMP.
func PickedFrom(env environ.Env, args arguments.Args) string {
	_, env = Narrow(withDotenvSelectors(env), args)
	return env.Canonical(cmp.Or(explicitSessionDir(env, args), allBuckets(activeLayout(env))))
}

func allBuckets(l layout) string {
	return filepath.Join(cmp.Or(l.xdgData(), l.settingsDir()), "sessions")
}

// ContinuedFile returns the file that a bare --continue will open if this process becomes OMP, or "" if it will
// start a session. As OMP does, it takes the one last used on this terminal in this directory, or else the newest.
func ContinuedFile(env environ.Env, args arguments.Args) string {
	_, env = Narrow(withDotenvSelectors(env), args)
	l := activeLayout(env)
	cwd := workingDir(env, args)
	dir := filepath.Join(allBuckets(l), bucket(cwd, env))
	within := "/"
	if named := explicitSessionDir(env, args); named != "" {
		dir = env.Canonical(named)
		within = dir
	}

	for _, crumbs := range slices.Backward(breadcrumbDirs(env, l.account())) {
		text, _ := files.ReadText(filepath.Join(crumbs, terminalID(env)), maxBreadcrumb)
		file, _ := parseBreadcrumb(text)
		lines := strings.Split(text, "\n")
		switch {
		case file == "" || !files.Within(within, files.Canonical(file)):
			continue
		case !files.Exists(file) && slices.Contains(lines, "fresh"):
			return ""
		case files.Exists(file) && files.Canonical(lines[0]) == cwd:
			return file
		}
	}
	return newestSession(dir)
}

// withDotenvSelectors returns the environment with the variables that choose a root filled in from .env files.
func withDotenvSelectors(env environ.Env) environ.Env {
	paths := []string{
		filepath.Join(env.Dir, ".env.local"),
		filepath.Join(env.Dir, ".env"),
		filepath.Join(env.Home, ".env"),
	}
	selectors := []string{profileVar, oldProfileVar, configDirVar, agentDirVar, sessionDirVar, dataHomeVar}
	for _, path := range paths {
		text, _ := files.ReadText(path, maxSettings)
		values, _ := godotenv.Unmarshal(text)
		for _, variable := range selectors {
			value := cmp.Or(values[strings.Replace(variable, "PI_", "OMP_", 1)], values[variable])
			if value != "" && env.Get(variable) == "" {
				env = env.With(variable, value)
			}
		}
	}
	return env
}

// workingDir returns where OMP will work. Started in the home directory, it moves to a temporary one.
func workingDir(env environ.Env, args arguments.Args) string {
	if dir, _ := args.Last("--cwd"); dir != "" {
		return env.Canonical(dir)
	}
	if env.Dir != files.Canonical(env.Home) || args.Has("--allow-home") {
		return env.Dir
	}
	if own := filepath.Join(env.Home, "tmp"); files.Exists(own) {
		return files.Canonical(own)
	}
	return files.Canonical("/tmp")
}

// terminalVariables are those by which OMP tells terminals apart, in the order in which it tries them.
var terminalVariables = []struct{ prefix, variable string }{
	{"zellij", "ZELLIJ_PANE_ID"},
	{"tmux", "TMUX_PANE"},
	{"cmux", "CMUX_SURFACE_ID"},
	{"kitty", "KITTY_WINDOW_ID"},
	{"wezterm", "WEZTERM_PANE"},
	{"apple", "TERM_SESSION_ID"},
	{"wt", "WT_SESSION"},
}

// terminalID returns the name of this process's breadcrumb, or "".
// Without a terminal on stdin, OMP goes by its variables.
func terminalID(env environ.Env) string {
	if terminal := process.TerminalOf(os.Getpid()); terminal != "" {
		return breadcrumbName(terminal)
	}
	if name := env.Get("ZELLIJ_SESSION_NAME"); name != "" && env.Get("ZELLIJ_PANE_ID") != "" {
		return "zellij-" + strings.NewReplacer("/", "-", `\`, "-").Replace(name) + "-" + env.Get("ZELLIJ_PANE_ID")
	}
	for _, kind := range terminalVariables {
		if id := env.Get(kind.variable); id != "" {
			return kind.prefix + "-" + id
		}
	}
	return ""
}

func newestSession(dir string) (newest string) {
	var modified time.Time
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".jsonl" {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(modified) {
			newest = path
			modified = info.ModTime()
		}
	}
	return newest
}
