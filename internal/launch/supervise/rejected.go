package supervise

import (
	"ompkit/internal/launch/recipe"
	"ompkit/internal/session"
	"ompkit/internal/sys/environ"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/files"
)

// Before is how a session stood before a resume. If the agent rejects the launch, as it does for a flag with a
// mistyped value, the recipe must not keep that flag for every later resume.
type Before struct {
	Recipe recipe.Backup
	File   files.Stamps
}

func before(env environ.Env, key session.Key) *Before {
	return &Before{Recipe: recipe.StoreOf(env).BackUp(key), File: files.StampsOf([]string{key.Path})}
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
