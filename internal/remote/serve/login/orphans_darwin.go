package login

// keepOrphans does nothing, since macOS gives every orphan to launchd. Background jobs still get the shell's hang-up.
func keepOrphans(bool) {}
