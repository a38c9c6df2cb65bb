#!/bin/sh
# Tries the last commit as a git clone, a tarball and a .deb under systemd, all
# inside a Debian 12 tree: check.sh TREE [clone|tarball|deb|service]...
# It needs root, debootstrap and systemd-container, and makes TREE if it is not
# there.  Nothing is installed outside it.  A stage needs those before it.
set -eu

if [ $# -eq 0 ] || [ "$(id -u)" -ne 0 ]; then
	echo "usage, as root: $0 TREE [clone|tarball|deb|service]..." >&2
	exit 2
fi
tree=$(realpath "$1") top=$(cd "$(dirname "$0")/../.." && pwd)
shift
[ $# -gt 0 ] || set -- clone tarball deb service

container() {
	systemd-nspawn -q --register=no --keep-unit --link-journal=no -D "$tree" \
	    --bind-ro "$top/regress/package:/check" "$@"
}

if [ ! -e "$tree" ]; then
	debootstrap --variant=minbase bookworm "$tree"
	touch "$tree/.bridle-check"
elif [ ! -e "$tree/.bridle-check" ]; then
	echo "$0: $tree was not made by this script" >&2
	exit 2
fi

for stage; do
	echo "== $stage"
	rm -f "$tree/root/passed"
	case $stage in
	clone)
		rm -rf "$tree/root/bridle"
		git clone -q "$top" "$tree/root/bridle"
		;;
	service)
		# The stage runs as a unit of the tree's systemd, and powers off.
		container --private-network --console=read-only --boot -- \
		    'systemd.run="/check/stage.sh boot"' \
		    systemd.run_success_action=poweroff \
		    systemd.run_failure_action=poweroff \
		    systemd.wants=multi-user.target >"$tree/root/console.log"
		cat "$tree/root/service.log"
		;;
	esac
	[ "$stage" = service ] || container --pipe /check/stage.sh "$stage"
	[ -e "$tree/root/passed" ]
done
echo "passed: $*"
