#compdef polder
# Completion of polder(1) for zsh.
_polder() {
	local line
	local -a typed candidates
	typed=("${(@Q)words[1,CURRENT-1]}" "${(Q)PREFIX}")
	typed=("${(@)typed/#\~\//$HOME/}")
	for line in "${(@f)$("$typed[1]" complete -- "${(@)typed[2,-1]}" 2>/dev/null)}"; do
		case $line in
		'') ;;
		:files) _files; return ;;
		:dirs) _files -/; return ;;
		*) candidates+=("${${line//:/\\:}/$'\t'/:}") ;;
		esac
	done
	_describe polder candidates
}

if [[ $funcstack[1] == _polder ]]; then
	_polder "$@"
else
	compdef _polder polder
fi
