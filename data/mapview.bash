# bash completion for mapview. The options and commands come from the program itself.

# Each option, then the name of its argument if it has one.
_mapview_options() {
	LC_ALL=C "$1" --help 2>/dev/null |
		sed -En 's/^ +((-.), )?(--[a-z-]+)(=([^ ]+))?(  .*| [A-Z].*)?$/\3 \5\n\2 \5/p'
}

# Each command, alone and followed by each word that it takes.
_mapview_commands() {
	local name words word
	"$1" --demo --json -c help 2>/dev/null |
		sed -E 's/.*"command":"([^"]*)".*"words":\[([^]]*)\].*/\1 \2/; y/",/  /' |
		while read -r name words; do
			echo "$name"
			for word in $words; do
				echo "$name $word"
			done
		done
}

# Offers those lines of its input that start with $1.
_mapview_offer() {
	local line
	while IFS= read -r line; do
		[[ $line != "$1"* ]] || COMPREPLY+=("$line")
	done
}

_mapview() {
	local program=${1/#\~/$HOME} word=$2 option=$3 i
	COMPREPLY=()

	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == -- ]] || continue
		if declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		elif ((i + 1 == COMP_CWORD)); then
			_mapview_offer "$word" < <(compgen -c -- "$word")
		else
			compopt -o default
		fi
		return
	done

	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
	case $(_mapview_options "$program" | awk -v option="$option" '$1 == option { print $2 }') in
	COMMAND)
		if [[ $word == *' '* ]]; then
			compopt -o filenames # has the space quoted
			_mapview_offer "${word//\\/}" < <(_mapview_commands "$program")
		else
			_mapview_offer "$word" < <(_mapview_commands "$program" | grep -v ' ')
		fi
		;;
	NAME) _mapview_offer "$word" < <(_mapview_commands "$program" | sed -n 's/^rules //p') ;;
	PID*) _mapview_offer "$word" < <(cd /proc && compgen -G '[0-9]*') ;;
	DIR) compopt -o dirnames ;;
	FILE) compopt -o default ;;
	'')
		if [[ $word == -* ]]; then
			_mapview_offer "$word" < <(_mapview_options "$program" | grep -o '^--[^ ]*')
		else
			compopt -o default
		fi
		;;
	esac
}

complete -F _mapview mapview
