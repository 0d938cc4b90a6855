package board

import (
	"testing"
	"time"

	"ompkit/internal/session"
	"ompkit/internal/session/status"
	"ompkit/internal/sys/process"
)

func TestASessionIsToldOfAgainWhenOneOfItsTwoProcessesLetsGo(t *testing.T) {
	row := session.Row{Session: &session.Session{Agent: "pi", ID: "aaaa", Path: "/aaaa.jsonl"}}
	agent := Entry{Row: row, Status: status.Status{State: status.Idle}, Process: process.Info{PID: 2}}
	launcher := Entry{Row: row, Status: status.Status{State: status.Unknown}, Process: process.Info{PID: 1}}

	changed := Changes([]Entry{agent, launcher}, []Entry{agent}, time.Now())
	if len(changed) != 1 || changed[0].State != status.Idle {
		t.Errorf("the changes are %+v", changed)
	}
	if changed := Changes([]Entry{agent}, []Entry{agent}, time.Now()); changed != nil {
		t.Errorf("with nothing new, the changes are %+v", changed)
	}
}

func TestALookLeavesOutTheLauncherOfAnAgentThatItSees(t *testing.T) {
	row := session.Row{Session: &session.Session{Agent: "pi", ID: "aaaa", Path: "/aaaa.jsonl"}}
	agent := Entry{Row: row, Status: status.Status{State: status.Idle}, Process: process.Info{PID: 2, Parent: 1}}
	launcher := Entry{Row: row, Status: status.Status{State: status.Unknown}, Process: process.Info{PID: 1}}
	l := &look{entries: []Entry{launcher, agent}}
	if !l.hasPassedItOn(launcher) || l.hasPassedItOn(agent) {
		t.Error("it is not the launcher alone that has passed the session on")
	}
}
