# shellcheck shell=bash
# Completion of polder(1) for bash.
_polder() {
	local line=${COMP_LINE:0:COMP_POINT} words candidate kept
	# COMP_WORDS is also split at colons, which would cut every origin in two.
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=("")
	words=("${words[@]//[\"\'\\]/}")
	words=("${words[@]/#\~\//$HOME/}")
	# Readline replaces only what follows the last colon or equals sign.
	kept=${words[-1]%"${2//\\/}"}

	COMPREPLY=()
	while IFS=$'\t' read -r candidate _; do
		case $candidate in
		:files) compopt -o default ;;
		:dirs) compopt -o dirnames ;;
		*)
			candidate=${candidate#"$kept"}
			[[ $line == *[\"\']"$2" ]] || candidate=${candidate//\*/\\*}
			COMPREPLY+=("$candidate")
			;;
		esac
	done < <("${words[0]}" complete -- "${words[@]:1}" 2>/dev/null)
}
complete -F _polder polder
