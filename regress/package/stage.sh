#!/bin/sh
# One stage of check.sh, inside its tree.
set -eu

[ -e /.bridle-check ] || { echo "$0: only check.sh runs this" >&2; exit 2; }
export DEBIAN_FRONTEND=noninteractive HOME=/root
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
shop=/root/bridle/contrib/shop

need() {
	apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

exits() {
	expected=$1 status=0
	shift
	"$@" || status=$?
	[ $status -eq "$expected" ]
}

soon() {
	for _ in $(seq 100); do
		! "$@" || return 0
		sleep 0.2
	done
	return 1
}

clone() {
	/root/bridle/bootstrap demo
}

tarball() {
	need libcmocka-dev
	make -s -C /root/bridle/build distcheck
}

# Built from the tarball, which shows that the tarball is whole.
deb() {
	rm -rf /root/deb
	mkdir /root/deb
	make -s -C /root/bridle/build dist
	tar -C /root/deb -xf /root/bridle/build/bridle-*.tar.gz
	cd /root/deb/bridle-*/
	need build-essential lintian systemd systemd-sysv dbus procps
	apt-get build-dep -qq -y --no-install-recommends ./ >/dev/null
	unshare -n dpkg-buildpackage -us -uc
	lintian --allow-root --fail-on error,warning ../bridle_*.changes
}

agent() {
	runuser -u agent -- bridle "$@"
}

waiting() {
	bridlectl pending | grep 'Delete Account'
}

# A renderer has the unit's filters and Chromium's, and more PID namespaces.
sandboxed() {
	main=/proc/$(systemctl show -P MainPID bridled)/status
	page=/proc/$(pgrep -o -u _bridle-jail -f -- --type=renderer)/status
	grep -E '^(Uid|NSpid|CapPrm|NoNewPrivs|Seccomp_filters)' "$main" "$page"
	grep -q '^CapPrm:.0*e0$' "$main"
	awk '/^NSpid/ { depth[FILENAME] = NF } /^Seccomp_filters/ { n[FILENAME] = $2 }
	    END { a = ARGV[1]; b = ARGV[2]
	    exit !(n[b] > n[a] && depth[b] > depth[a] + 1) }' "$main" "$page"
	pgrep -u _bridle -x bridle-monitor
}

main_job() {
	exits 1 agent navigate http://localhost:3000/account
	echo 'Allow localhost:3000' >>/etc/bridle/bridled.conf
	systemctl reload bridled
	agent navigate http://localhost:3000/account
	sandboxed
	agent click Export
	agent read-download | grep rowCount
	agent session save shop
	agent click 'Delete Account' --force &
	click=$!
	soon waiting
	id=$(bridlectl --json pending | grep -o '"id": *"\?[0-9a-z-]*' |
	    grep -o '[0-9a-z-]*$')
	exits 1 runuser -u agent -- bridlectl approve "$id"
	exits 1 grep /account/delete /root/shop.log
	bridlectl approve "$id"
	wait $click
	[ "$(grep -c /account/delete /root/shop.log)" -eq 1 ]
	exits 1 runuser -u agent -- cat /etc/bridle/bridled.conf
	exits 2 runuser -u agent -- ls /var/lib/bridle/audit
}

unit() {
	systemd-analyze verify --man=no bridled.service bridled.socket
	systemd-analyze security bridled.service | tail -n 1
	# On a host this would stop bubblewrap; under nspawn it goes unnoticed.
	exits 1 grep ' /proc/' "/proc/$(systemctl show -P MainPID bridled)/mounts"
	# A fault in the policy fails a reload, and then a start.
	echo 'Alow localhost' >>/etc/bridle/bridled.conf
	exits 1 systemctl reload bridled
	agent snapshot
	exits 1 systemctl restart bridled
	sed -i '$d' /etc/bridle/bridled.conf
	# An agent's connection starts the service.
	systemctl stop bridled
	agent session load shop
	systemctl stop bridled
	[ "$(systemctl show -P Result bridled)" = success ]
	exits 1 pgrep -u _bridle,_bridle-jail
	systemctl start bridled
	bridlectl audit verify
}

http() {
	echo 'Listen 127.0.0.1:80' >>/etc/bridle/bridled.conf
	systemctl restart bridled
	bridlectl token add check >/root/token
	python3 /check/http_client.py "$(grep -o 'bridle_[^ ]*' /root/token)" \
	    "$(bridlectl console)"
	journalctl -t bridled | grep -m 1 '"tool":"navigate"'
}

boot() {
	exec >/root/service.log 2>&1
	set -x
	trap 'journalctl -b -u bridled -p info --no-pager | cut -c -200 | tail -n 20' EXIT
	soon systemctl is-active multi-user.target
	dpkg --purge bridle
	rm -rf /var/lib/bridle
	id agent || useradd -m agent
	python3 $shop/serve.py 3000 >/root/shop.log &
	cd /
	dpkg -i /root/deb/bridle_*.deb
	bridlectl status
	bridlectl selftest
	runuser -u agent -- bridlectl selftest
	main_job
	unit
	http
	dpkg -i /root/deb/bridle_*.deb
	agent navigate http://localhost:3000/
	dpkg --purge bridle
	[ "$(ls /var/lib/bridle)" = audit ]
	grep -q 'Delete Account' /var/lib/bridle/audit/*.json
	[ ! -e /etc/bridle ]
	[ ! -e /run/bridle ]
	exits 1 pgrep -u _bridle,_bridle-jail
}

case $1 in
clone) clone ;;
tarball) tarball ;;
deb) deb ;;
boot) boot ;;
*) echo "$0: there is no stage $1" >&2; exit 2 ;;
esac
touch /root/passed
