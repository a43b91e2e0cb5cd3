_machine() {
	local -a found
	found=(${(f)"$(machine complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
	if (( ! $#found )); then
		compset -P 1 '*='
		_files
	else
		compadd -- ${found:#*=}
		compadd -S '' -Q -- ${(M)found:#*=}
	fi
}
compdef _machine machine
