# Completions for ompkit, which asks the programs themselves.

function _ompkit {
	\local line word words typed kept kind value detail
	# COMP_WORDS is split at each : and =, which references and flags have, and keeps its quotes.
	line=" ${COMP_LINE:0:COMP_POINT}" words=() COMPREPLY=()
	for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
		[[ $line != [[:space:]]* ]] || words+=('')
		line=${line#"${line%%[![:space:]]*}"}
		word=${line:0:${#word}} line=${line:${#word}}
		words[${#words[@]} - 1]+=${word//[\\\"\']/}
	done
	typed=${words[${#words[@]} - 1]}
	kept=${typed%"${2//[\\\"\']/}"} # which bash will not replace

	if [[ $3 == *[\<\>] ]]; then
		kind=files
	else
		{
			\read -r kind
			while IFS=$'\t' \read -r value detail; do
				value=${value#"$kept"}
				if [[ $word != [\"\']* ]]; then
					\printf -v value %q "$value"
				elif [[ $value == *[\\\"\'\$\`!]* ]]; then
					\continue
				fi
				# On a second Tab, the candidates are only shown.
				[[ ${COMP_TYPE-} != 63 || -z $detail ]] || value+="  $detail"
				COMPREPLY+=("$value")
			done
		} < <(\command "${1/#\~/$HOME}" __complete "${words[@]:1:${#words[@]}-2}" "$typed" 2>/dev/null)
	fi
	# The bash that macOS has is too old for these.
	\compopt -o nosort 2>/dev/null
	[[ $kind != files ]] || \compopt -o default 2>/dev/null
	\return 0
}

\complete -F _ompkit code omp-sessions omp-resolve omp-tail
