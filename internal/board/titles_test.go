package board

import (
	"testing"
	"time"

	"github.com/BurntSushi/toml"

	"ompkit/internal/adapter"
	"ompkit/internal/agent"
	"ompkit/internal/session/status"
)

func TestByTitle(t *testing.T) {
	var titles adapter.Titles
	_, err := toml.Decode("working = '^busy'\napproval = '^asks'", &titles)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		recorded status.State
		age      time.Duration
		title    string
		want     status.State
	}{
		{status.Working, time.Hour, "busy shop", status.Working},
		{status.Working, 0, "shop", status.Working},
		{status.Working, 10 * time.Second, "shop", status.Unknown},
		{status.Working, 10 * time.Second, "", status.Working},
		{status.Working, time.Hour, "", status.Unknown},
		{status.Calling, time.Hour, "asks shop", status.Waiting},
		{status.Calling, time.Hour, "", status.Calling},
		{status.Idle, time.Hour, "asks shop", status.Idle},
	} {
		seen := agent.Seen{
			Recorded: status.Status{State: c.recorded, Since: time.Now().Add(-c.age)},
			Title:    func() string { return c.title },
		}
		got := byTitle(&titles, seen).State
		if got != c.want {
			t.Errorf("%s for %v under the title %q is %s, want %s", c.recorded, c.age, c.title, got, c.want)
		}
	}
}
