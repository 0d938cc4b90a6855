package launch

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
)

// CheckedVariable has a fingerprint of the arguments of a resume that code has checked and claimed. It is set for a
// program from [commands], which may lead through the shim, and the shim would otherwise be stopped by that very claim.
// The agent's own tools may inherit it, and so it must not excuse any other command line for that session.
const CheckedVariable = "OMPKIT_CHECKED"

func fingerprint(args []string) string {
	return fmt.Sprintf("%d-%.8x", len(args), sha256.Sum256([]byte(strings.Join(args, "\x00"))))
}

// HasChecked reports whether a value of CheckedVariable is for some arguments.
// A program may have added others around them.
func HasChecked(value string, args []string) bool {
	count, _, _ := strings.Cut(value, "-")
	length, err := strconv.Atoi(count)
	if err != nil || length < 1 {
		return false
	}
	for start := 0; length <= len(args)-start; start++ {
		if fingerprint(args[start:start+length]) == value {
			return true
		}
	}
	return false
}
