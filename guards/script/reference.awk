# Writes the manual with the tables at its end made afresh from the allow-list:
#	awk -f reference.awk allow.txt scripts.md

function table(title, group,    i) {
	printf "\n### %s\n\n| Of | Names |\n|---|---|\n", title
	for (i = 1; i <= count[group]; i++)
		printf "| %s | %s |\n", owners[group, i], names[group, owners[group, i]]
}

function add(from,    i, name) {
	for (i = from; i <= NF; i++) {
		name = $i == "*" ? "every attribute" : "`" $i suffix "`"
		if ((group, owner) in names) {
			names[group, owner] = names[group, owner] " " name
		} else {
			owners[group, ++count[group]] = owner
			names[group, owner] = name
		}
	}
}

NR == FNR && /^[a-z]/ {
	split($1, head, ":")
	mode = head[1]
	owner = $2
	suffix = mode ~ /^(set|write|deny-write)$/ ? " =" : mode == "new" ? "()" : ""
	group = mode ~ /^(static|type|new)$/ ? "global" : mode ~ /^(read|set)$/ ? "read" : \
	    mode ~ /^(act|write)$/ ? "act" : mode ~ /^deny/ ? "deny" : mode
	if (group == "deny")
		owner = owner ", as `script:" head[2] "`"
	add(3)
}
NR == FNR && /^\t/ { add(1) }
NR == FNR { next }

{ print }

/^<!-- generated/ {
	table("Globals and static members", "global")
	table("Members of the script's own values", "pure")
	table("Reading the page: green", "read")
	table("Acts: red", "act")
	table("Black, with a refusal of their own", "deny")
	exit
}
