#!/bin/sh
# Writes files as one C string: embed.sh [-w WORLD] NAME FILE...
#
# With -w they are in-page scripts.  They lose their indentation and comment
# lines, and become one scope that runs only if its world does not have it yet.
set -eu

world=
if [ "$1" = -w ]; then
	world=$2
	shift 2
fi
name=$1
shift

text() {
	if [ -z "$world" ]; then
		cat "$@"
		return
	fi
	echo "if (!globalThis[Symbol.for(\"bridle.$world\")]) (() => { \"use strict\";"
	sed -e 's/^[[:space:]]*//' -e '/^\/\*.*\*\/$/d' -e '/^\/\*[^/]*$/,/\*\/$/d' -e '/^$/d' "$@"
	echo '})();'
}

ls "$@" >/dev/null
echo "const char ${name}[] ="
text "$@" | LC_ALL=C sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/'
echo ';'
