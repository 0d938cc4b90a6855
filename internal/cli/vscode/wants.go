package vscode

import (
	"regexp"
	"slices"
	"strings"

	"ompkit/internal/sys/arguments"
	"ompkit/internal/sys/files"
)

// These lists follow VS Code's src/vs/platform/environment/node/argv.ts,
// without the flags that only its developers use.
var (
	subcommands = strings.Fields(`agent agent-host chat serve-web tunnel`)

	// ownFlags mean nothing to code or to any agent.
	ownFlags = strings.Fields(`--add --add-mcp --agents-user-data-dir --category --diff --disable-chromium-sandbox
		--disable-crash-reporter --disable-extension --disable-extensions --disable-gpu --disable-gpu-sandbox
		--disable-lcd-text --disable-telemetry --disable-updates --disable-workspace-trust --do-not-sync
		--enable-features --enable-proposed-api --extensionDevelopmentPath --extensionTestsPath --extensions-dir
		--file-uri --folder-uri --force-device-scale-factor --force-renderer-accessibility --goto
		--ignore-certificate-errors --inspect-brk-extensions --inspect-extensions --install-extension
		--list-extensions --locale --locate-extension --locate-shell-integration-path --log --merge --new-window
		--no-proxy-server --no-sandbox --open-url --ozone-platform --password-store --pre-release --prof-startup
		--profile-temp --proxy-bypass-list --proxy-pac-url --proxy-server --remove --reuse-window --show-versions
		--skip-add-to-recently-opened --skip-release-notes --skip-welcome --status --sync --telemetry --transient
		--uninstall-extension --update-extensions --user-data-dir --wait`)

	// Claude or Codex has these too, so they count only on their own or ahead of a file.
	shortFlags = strings.Fields(`-a -d -g -m -n -s -v -w`)

	// These say nothing about whom a command line is for, so a file that follows them decides.
	sharedFlags = strings.Fields(`--force --help -h --profile -r --verbose --version`)
)

// HasFlag reports whether VS Code has a flag that code or an agent has too.
func HasFlag(flag string) bool { return slices.Contains(sharedFlags, flag) }

// Wants reports whether a command line that has nothing of code's own is VS Code's.
func Wants(args arguments.Args) bool {
	onlyItsFlags := true // It holds for the arguments so far.
	for i, arg := range args {
		switch {
		case arg.IsWord() && onlyItsFlags && (isFile(arg.Value) || slices.Contains(subcommands, arg.Value)):
			return true
		case arg.Flag == "-r": // We both have it, so only what stands before it can tell.
			return false
		case slices.Contains(ownFlags, arg.Flag):
			return true
		case arg.Flag == "--remote" && !strings.Contains(arg.Value, "://"): // Codex's flag of that name takes a URL.
			return true
		case arg.Flag == "--agents" && arg.Bare(): // Claude's flag of that name takes a value.
			return true
		case slices.Contains(shortFlags, arg.Flag) && !args.Has("-r") && endsOrOpensFile(args[i:]):
			return true
		}
		onlyItsFlags = onlyItsFlags && HasFlag(arg.Flag)
	}
	return false
}

// endsOrOpensFile reports whether the first of some arguments, a short flag, has no value that an agent would take.
func endsOrOpensFile(args arguments.Args) bool {
	next := args.Words()[1:]
	switch {
	case len(next) == 0 || HasFlag(next[0]) || slices.Contains(shortFlags, next[0]):
		return true
	case args[0].Flag == "-m": // A model's name can look like a path, and the files to merge have to exist.
		return files.Exists(next[0])
	}
	return isFile(next[0])
}

var (
	// likeFile matches one word that has a directory or an extension. A number such as 1.2 has neither.
	likeFile = regexp.MustCompile(`^\S*(/\S*|\.\d*[A-Za-z]\w*)$`)
	// slashCommand matches what calls one of an agent's commands or skills, such as /review.
	slashCommand = regexp.MustCompile(`^/[\w:-]+$`)
	// place matches a line, and perhaps a column, behind a file's name.
	place = regexp.MustCompile(`(:\d+){1,2}$`)
)

// isFile also accepts stdin, a place in a file, and a file that is yet to be made.
func isFile(word string) bool {
	path := place.ReplaceAllString(word, "")
	if word == "-" || files.Exists(word) || files.Exists(path) {
		return true
	}
	return likeFile.MatchString(path) && !slashCommand.MatchString(word) && strings.IndexAny(word, "@$-") != 0
}
