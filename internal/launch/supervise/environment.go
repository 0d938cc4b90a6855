package supervise

import (
	"os"
	"slices"
	"strings"

	"ompkit/internal/launch/host"
)

// terminalVariables say which terminal a process is on. They are listed by name
// because a pattern would also take a user's own, such as TERMINUS_SITE or USE_TTY.
var terminalVariables = strings.Fields(`
	TERM TERMCAP TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID TERMINAL_EMULATOR
	COLORTERM COLUMNS LINES WINDOWID STY SSH_TTY GPG_TTY TMUX TMUX_PANE ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME
	CMUX_WORKSPACE_ID CMUX_SURFACE_ID KITTY_WINDOW_ID KITTY_PID KITTY_LISTEN_ON WEZTERM_PANE WEZTERM_UNIX_SOCKET
	ITERM_SESSION_ID ITERM_PROFILE GHOSTTY_RESOURCES_DIR VTE_VERSION`)

// adoptEnvironment replaces the environment of a host's window with the caller's, but keeps what describes the window.
func adoptEnvironment(callerEnv []string, window host.Host) {
	windowEnv := os.Environ()
	os.Clearenv()
	for _, entry := range callerEnv {
		name, value, _ := strings.Cut(entry, "=")
		if !slices.Contains(terminalVariables, name) {
			_ = os.Setenv(name, value) // It cannot fail for what was in an environment before.
		}
	}
	for _, entry := range windowEnv {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(terminalVariables, name) || window.NamesWindowWith(name) {
			_ = os.Setenv(name, value)
		}
	}
}
