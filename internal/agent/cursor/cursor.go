// Package cursor adds to Cursor's adapter the making of a chat ahead of a launch, which is how its ID is known.
package cursor

import (
	"context"
	"regexp"
	"strings"
	"time"

	"ompkit/internal/agent"
	"ompkit/internal/sys/child"
)

// Name is the name of Cursor's adapter.
const Name = "cursor"

// Agent is Cursor's CLI.
type Agent struct{ agent.Plain }

// Title is "Cursor".
func (Agent) Title() string { return "Cursor" }

// Programs adds the name under which newer versions are installed.
func (a Agent) Programs() []string { return []string{a.Spec.Command, "agent"} }

// Command opens the chat that has been made, if there is one.
// Without --workspace, the chat's transcript would be split in two.
func (a Agent) Command(request agent.Request) (agent.Invocation, error) {
	if request.Session != nil { // A user's adapter can list the chats, and then says how to resume one.
		return a.Plain.Command(request)
	}
	own := []string{"--workspace", request.Dir}
	if request.ID != "" {
		own = append([]string{"--resume", request.ID}, own...)
	}
	call, err := a.Start(request, own)
	call.NewID = request.ID
	return call, err
}

var chatID = regexp.MustCompile(`^[[:xdigit:]]+-[[:xdigit:]-]+$`)

// MakeChat ignores a failure, since the launch will say what is wrong.
func (Agent) MakeChat(ctx context.Context, program, dir string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	output, _ := child.Ask(ctx, child.Command{Argv: []string{program, "create-chat"}, Dir: dir})
	return chatID.FindString(strings.TrimSpace(string(output)))
}

// PickChatArgs returns the arguments that list the chats of the current directory.
func (Agent) PickChatArgs() []string { return []string{"ls"} }
