package launch

import (
	"slices"
	"strings"

	"ompkit/internal/launch/recipe"
	"ompkit/internal/sys/exit"
	"ompkit/internal/sys/printable"
)

// checkRecipe stops at a recipe that cannot be read, since it may have had restrictions.
func checkRecipe(r Request) error {
	from := r.origin()
	switch {
	case from == nil || r.AsCurrent || from.Agent != r.Agent():
		return nil
	case from.Recipe.Fault != "":
		const message = "the recipe of %s cannot be used: %s: %s"
		cause := exit.Errorf(exit.Failure, message, from.Ref(), from.Recipe.Path, from.Recipe.Fault)
		cause = withCurrent(cause).Hint("remove that file to forget how the session was launched")
		return &Stop{Reason: BadRecipe, cause: cause}
	case r.AsRecorded && r.Recipe() == nil:
		cause := exit.Errorf(exit.Failure, "%s has no recipe, so how it was launched is unknown", from.Ref())
		return &Stop{Reason: BadRecipe, cause: withCurrent(cause)}
	}
	return nil
}

// checkReplay stops at the recorded flags that cannot come back, and then at those that may not do so unasked.
func checkReplay(r Request, replay recipe.Replay) error {
	switch {
	case replay.Unknown != nil || replay.Lost != nil:
		return lostFlags(r, replay)
	case replay.Bypasses != nil && !r.Bypass && !r.RememberBypass:
		const message = "%s was launched with %s, which comes back only if you allow it"
		cause := exit.Errorf(exit.Failure, message, r.origin().Ref(), listed(replay.Bypasses)).
			Hint("--allow-bypass allows it for this run, and --remember-bypass from now on")
		return stopAtFlags(Bypass, cause, replay.Bypasses)
	}
	return nil
}

func lostFlags(r Request, replay recipe.Replay) *Stop {
	var reasons []string
	for _, flag := range replay.Lost {
		if flag.Withheld {
			reasons = append(reasons, strings.TrimSpace(flag.Flag+" "+flag.Key)+", whose value was not stored")
		} else {
			reasons = append(reasons, flag.String()+", which is no longer there")
		}
	}
	for _, flag := range replay.Unknown {
		reasons = append(reasons, flag.String()+", which its adapter does not allow in a recipe")
	}
	all := strings.Join(reasons, ", and with ")
	cause := exit.Errorf(exit.Failure, "%s was launched with %s", r.origin().Ref(), all).
		Hint("give the flag again among the agent's arguments")
	return stopAtFlags(LostFlags, cause, slices.Concat(replay.Lost, replay.Unknown))
}

func stopAtFlags(reason StopReason, cause *exit.Error, flags []recipe.Flag) *Stop {
	stop := &Stop{Reason: reason}
	var without []string
	for _, flag := range flags {
		if !slices.Contains(stop.Flags, flag.Name()) {
			stop.Flags = append(stop.Flags, flag.Name())
			without = append(without, "--without", flag.Name())
		}
	}
	stop.cause = withCurrent(cause.Hint("%s drops it from the recipe", printable.Shell(without...)))
	return stop
}

func vaultChanged(r Request, how string) *Stop {
	const message = "%s was launched in the vault %q, which %s"
	cause := exit.Errorf(exit.Failure, message, r.Resume.Ref(), r.Vault(), how).
		Hint("--vault NAME chooses one, even that one, and the recipe then has it")
	return &Stop{Reason: VaultChanged, cause: withCurrent(cause)}
}

func withCurrent(cause *exit.Error) *exit.Error {
	return cause.Hint("--as current takes the current setup for this run, and leaves the recipe alone")
}

func listed(flags []recipe.Flag) string {
	words := make([]string, len(flags))
	for i, flag := range flags {
		words[i] = flag.String()
	}
	return strings.Join(words, " and ")
}
