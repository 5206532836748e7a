# Fills in the manual page. The files are: what the program says of itself (--help with one line
# for each option, then the JSON rows of the "help" command), and the template.

function roff(text) {
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	return "\\&" text
}

function add(part, text) {
	parts[part] = parts[part] (parts[part] == "" ? "" : "\n") text
}

function add_item(part, term, description) {
	add(part, ".TP\n\\fB" roff(term) "\\fR\n" roff(description) ".")
}

function json(key,    text) {
	match($0, "\"" key "\":\"([^\"\\\\]|\\\\.)*")
	text = substr($0, RSTART + length(key) + 4, RLENGTH - length(key) - 4)
	gsub(/\\/, "", text)
	return text
}

FNR < NR {
	sub(/@VERSION@/, version)
	sub(/@DOCDIR@/, docdir)
	print /^@[A-Za-z]+@$/ ? parts[substr($0, 2, length($0) - 2)] : $0
	next
}

/^[{]/ {
	add_item(json("kind"), json("command") " " json("arguments"), json("description"))
	next
}

sub(/^(Usage|  or): +mapview /, "") {
	add("SYNOPSIS", ".B mapview\n" roff($0) "\n.br")
	next
}

sub(/^ +-/, "-") {
	split($0, halves, /  +/)
	add_item("OPTIONS", halves[1], halves[2])
	next
}

sub(/^ /, "") {
	sub(/:$/, "")
	add("OPTIONS", ".SS " $0)
	next
}

/./ && !/^Mandatory or optional/ {
	add("DESCRIPTION", (parts["DESCRIPTION"] == "" ? "" : ".PP\n") roff($0))
}
