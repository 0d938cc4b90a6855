#compdef code omp-sessions omp-resolve omp-tail
# Completions for ompkit, which asks the programs themselves.

function _ompkit {
	\local line
	\local -a lines described
	lines=("${(@f)$(\command ${~${(Q)words[1]}} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
	if [[ $lines[1] == files ]]; then
		\compset -P '--*='
		\_files
		\return
	fi
	for line in "${(@)lines[2,-1]}"; do
		line=${line//\\/\\\\}
		described+=("${${line%%$'\t'*}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
	done
	\_describe -V ompkit described
}

# It waits for the first prompt, since compinit may come later in .zshrc.
function __ompkit_register {
	\emulate -L zsh
	\add-zsh-hook -d precmd __ompkit_register
	(( ! $+functions[compdef] )) || \compdef _ompkit code omp-sessions omp-resolve omp-tail
}

if [[ ${funcstack[@]-} == _ompkit* ]]; then # this file was found in fpath
	\_ompkit "$@"
else
	\autoload -Uz add-zsh-hook
	\add-zsh-hook precmd __ompkit_register
fi
