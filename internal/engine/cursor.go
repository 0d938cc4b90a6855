package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"ompkit/internal/sys/child"
)

// Cursor keeps its chats in SQLite, so it has no adapter, and all that is known of it is here.

// CursorProgram returns the name under which Cursor's CLI is installed, or else its older one.
func CursorProgram() string {
	const older, newer = "cursor-agent", "agent"
	for _, name := range []string{older, newer} {
		if _, err := child.Find(name); err == nil {
			return name
		}
	}
	return older
}

// CursorCommand returns the command that runs Cursor in a directory, in a chat if one is given.
// Resumed without --workspace, a chat's transcript is split in two.
func CursorCommand(dir, chat string, args []string) child.Command {
	argv := []string{CursorProgram()}
	if chat != "" {
		argv = append(argv, "--resume", chat)
	}
	return child.Command{Argv: slices.Concat(argv, []string{"--workspace", dir}, args), Dir: dir}
}

var chatID = regexp.MustCompile(`^[[:xdigit:]]+-[[:xdigit:]-]+$`)

// NewCursorChat returns the ID of an empty chat, or "" if Cursor does not give one.
func NewCursorChat(ctx context.Context, dir string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	output, _ := child.Ask(ctx, child.Command{Argv: []string{CursorProgram(), "create-chat"}, Dir: dir}) // the launch will say what is wrong
	return chatID.FindString(strings.TrimSpace(string(output)))
}
