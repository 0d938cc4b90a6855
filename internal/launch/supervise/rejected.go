package supervise

import (
	"ompkit/internal/launch/recipe"
	"ompkit/internal/session"
	"ompkit/internal/store"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Before is how a session stood before a resume. If the agent rejects the launch, as it does for a flag with a
// mistyped value, the recipe must not keep that flag for every later resume.
type Before struct {
	Recipe recipe.Backup
	File   files.Stamps
}

func (j *Job) before(resumed *session.Session) *Before {
	written := []string{resumed.Path}
	if resumed.Container != "" {
		written = j.agent.Store().Places(store.Inside(resumed.Container, resumed.ID))
	}
	return &Before{Recipe: recipe.StoreOf(j.env).BackUp(j.Claim.Key), File: files.StampsOf(written)}
}

// takeBackRecipe gives a resumed session its earlier recipe again, unless the agent has written to the session.
func (j *Job) takeBackRecipe() {
	if j.Before == nil || j.Before.File.Changed() {
		return
	}
	changed, err := j.Before.Recipe.PutBack()
	switch {
	case err != nil:
		j.warn(exit.Errorf(exit.OK, "the session's recipe keeps the setup of this failed launch: %v", err))
	case changed && j.Before.Recipe.Text != "":
		j.warn(exit.Errorf(exit.OK, "the launch has failed, so the session's recipe stays as it was"))
	}
}
