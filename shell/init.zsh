# ompkit for zsh. A backslash keeps a command from being read as an alias.

function omp { \command omp-resolve --exec -- "$@"; }

# It is run as a command line, so that the agent is a job like any other. What was typed comes back afterwards.
function __ompkit_history {
	\emulate -L zsh
	if [[ $CONTEXT == start ]]; then
		\zle .push-line
		BUFFER=' \command code history'
		\zle .accept-line
	fi
}

# In vi's insert mode the default key would be Esc and then j, so only one that you name is bound there.
if [[ -o zle && -n ${OMPKIT_KEY-default} ]]; then
	\zle -N ompkit-history __ompkit_history
	\bindkey -M emacs "${OMPKIT_KEY-^[j}" ompkit-history
	if [[ -n ${OMPKIT_KEY-} ]]; then
		\bindkey -M viins "$OMPKIT_KEY" ompkit-history
	fi
fi
