# ompkit for bash. A backslash keeps a command from being read as an alias.

function omp { \command omp-resolve --exec -- "$@"; }

# Readline leaves the terminal in its own modes, and expects to find it so again.
function __ompkit_history {
	\local modes
	modes=$(\command stty -g)
	\command stty icanon echo icrnl
	\command code history
	\command stty "$modes"
	[[ $(\bind -v) != *'enable-bracketed-paste on'* ]] || \printf '\e[?2004h'
}

# In vi's insert mode the default key would be Esc and then j, so only one that you name is bound there.
if [[ $- == *i* && -n ${OMPKIT_KEY-default} && ( -o emacs || -o vi ) ]]; then
	\bind -m emacs -x "\"${OMPKIT_KEY-\\ej}\": __ompkit_history"
	if [[ -n ${OMPKIT_KEY-} ]]; then
		\bind -m vi-insert -x "\"$OMPKIT_KEY\": __ompkit_history"
	fi
fi
