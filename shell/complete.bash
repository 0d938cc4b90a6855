# Completions for ompkit, which asks the programs themselves.

function _ompkit {
	\local words typed kept kind value detail
	# COMP_WORDS is split at each : and =, which references and flags have. The dot keeps an empty last word.
	# shellcheck disable=SC2162 # a backslash does quote here
	IFS=$' \t\n' \read -a words <<<"${COMP_LINE:0:COMP_POINT}."
	typed=${words[${#words[@]} - 1]%.}
	kept=${typed%"$2"}
	COMPREPLY=()
	{
		\read -r kind
		while IFS=$'\t' \read -r value detail; do
			\printf -v value %q "${value#"$kept"}"
			# On a second Tab, the candidates are only shown.
			[[ ${COMP_TYPE-} != 63 || -z $detail ]] || value+="  $detail"
			COMPREPLY+=("$value")
		done
	} < <(\command "${1/#\~/$HOME}" __complete "${words[@]:1:${#words[@]}-2}" "$typed" 2>/dev/null)
	# The bash that macOS has is too old for these.
	\compopt -o nosort 2>/dev/null
	[[ $kind != files ]] || \compopt -o default 2>/dev/null
	\return 0
}

\complete -F _ompkit code omp-sessions omp-resolve omp-tail
