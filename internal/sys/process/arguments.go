package process

import (
	"os"
	"strings"
	"unsafe"
)

// Arguments returns copies of this process's arguments, which HideArgument leaves as they are.
func Arguments() []string {
	copies := make([]string, len(os.Args)-1)
	for i, argument := range os.Args[1:] {
		copies[i] = strings.Clone(argument)
	}
	return copies
}

// HideArgument blanks a flag's value in what ps shows of this process. On Linux and
// macOS, the strings in os.Args are the very memory from which the kernel gives that.
func HideArgument(flag string) {
	for i, argument := range os.Args {
		if value, joined := strings.CutPrefix(argument, flag+"="); joined {
			blank(value)
		} else if argument == flag && i+1 < len(os.Args) {
			blank(os.Args[i+1])
		}
	}
}

func blank(text string) {
	memory := unsafe.Slice(unsafe.StringData(text), len(text))
	for i := range memory {
		memory[i] = ' '
	}
}
