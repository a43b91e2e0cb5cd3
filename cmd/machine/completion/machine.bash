_machine() {
	local word
	COMPREPLY=()
	# After key= comes a value, for which a file's name is the best guess.
	[[ ${COMP_WORDS[COMP_CWORD]} == = || ${COMP_WORDS[COMP_CWORD - 1]} == = ]] && return
	while IFS= read -r word; do
		COMPREPLY+=("$word")
		[[ $word == *= ]] && compopt -o nospace 2>/dev/null
	done < <(machine complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _machine machine
