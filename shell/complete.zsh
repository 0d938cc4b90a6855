#compdef code omp-sessions omp-resolve omp-tail
# Completions for ompkit, which asks the programs themselves.

function _ompkit {
	\local line
	\local -i i width=0
	\local -a lines values details shown layout expl
	lines=("${(@f)$(\command ${~${(Q)words[1]}} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
	if [[ $lines[1] == files ]]; then
		\compset -P '--*='
		\_files
		\return
	fi
	# _describe would sort the words, and put those with the same detail on one line.
	for line in "${(@)lines[2,-1]}"; do
		values+=("${line%%$'\t'*}")
		details+=("${line#*$'\t'}")
		(( $#values[-1] <= width )) || width=$#values[-1]
	done
	if [[ -n ${(j::)details} ]]; then
		for ((i = 1; i <= $#values; i++)); do
			line="${(r:width:)values[i]}  -- $details[i]"
			shown+=("${(mr:COLUMNS-1:)line}")
		done
		layout=(-l -d shown)
	fi
	\_wanted -V values expl ompkit \compadd "${layout[@]}" -a values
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
