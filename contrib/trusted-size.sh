#!/bin/sh
# Counts the lines of C that are linked into the trusted programs, without
# headers, comments and blank lines.  It reads the linker's maps, so it runs in
# the build directory: trusted-size.sh SOURCE_DIRECTORY
set -eu

objects() {
	for program; do
		sed -n 's/^LOAD \([^/].*\.o\)$/\1/p' "$program.map"
		sed -n 's/^libbridle\.a(\([^)]*\)).*/\1/p' "$program.map" |
		    while read -r member; do
			find common guards policy monitor -name "$member"
		done
	done | sort -u
}

count() {
	objects "$@" | while read -r object; do
		sed -e 's|/\*.*\*/||' -e '/^[[:space:]]*\/\*/,/\*\//d' \
		    "$source/${object%.o}.c"
	done | grep -c '[^[:space:]]'
}

source=$1
echo "$(count bridled) lines in bridled, which holds the capabilities"
echo "$(count bridled bridle-hub bridle-monitor) with the hub and the monitor"
echo "$(count bridled bridle-hub bridle-monitor bridle-policy) in all trusted" \
    "code, with the loader of the configuration"
