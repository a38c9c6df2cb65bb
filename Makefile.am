AM_CPPFLAGS = -I$(top_srcdir) \
	-DSBINDIR='"$(sbindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	-DSYSCONFDIR='"$(sysconfdir)"' -DLOCALSTATEDIR='"$(localstatedir)"' \
	-DRUNSTATEDIR='"$(runstatedir)"' -DPKGDATADIR='"$(pkgdatadir)"' \
	$(BSD_CFLAGS) $(CAP_CFLAGS) $(CARES_CFLAGS) $(IDN_CFLAGS) \
	$(JANSSON_CFLAGS) $(PHRASE_CFLAGS) $(SECCOMP_CFLAGS) $(SODIUM_CFLAGS) \
	$(WEBSOCKETS_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS) $(HARDEN_CFLAGS)
ARFLAGS = cr
AM_LDFLAGS = $(HARDEN_LDFLAGS) -Wl,-Map=$@.map

bin_PROGRAMS = bridle
sbin_PROGRAMS = bridled bridlectl
pkglibexec_PROGRAMS = bridle-browser bridle-console bridle-dns bridle-driver \
	bridle-explain bridle-front bridle-http bridle-hub bridle-monitor \
	bridle-parse bridle-policy bridle-selftest

# What programs share, or the tests link.  A program takes from the archive only
# the files that it calls, so the trusted ones link no parser.
noinst_LIBRARIES = libbridle.a
libbridle_a_SOURCES = cdp/csv.c cdp/csv.h client/term.c client/term.h \
	common/args-extra.def common/args.def common/auditfmt.h common/buf.c \
	common/buf.h common/call.c common/call.h common/chan.c common/chan.h \
	common/command.h common/emulation.def common/facts.h common/filter.c \
	common/filter.h common/includes.h common/jsonx.c common/jsonx.h \
	common/junit.c common/junit.h common/log.c common/log.h common/looks.h \
	common/loop.c common/loop.h common/pass.c common/pass.h common/paths.c \
	common/paths.h common/plain.c common/plain.h common/plain_words.c \
	common/plain_write.c common/proto.h common/shortest.c \
	common/shortest.h common/spec.c common/spec.h common/text.c \
	common/text.h common/tool.c common/tool.h common/tools-extra.def \
	common/tools.def guards/addr.c guards/addr.h guards/dest.c \
	guards/dest.h guards/host.c guards/host.h guards/input.c \
	guards/input.h guards/key.c guards/key.h guards/redact.c \
	guards/redact.h guards/request.c guards/request.h guards/robots.c \
	guards/robots.h guards/script/check.c \
	guards/script/expr.c guards/script/function.c guards/script/lex.c \
	guards/script/list.c guards/script/nodes.def guards/script/parser.c \
	guards/script/parser.h guards/script/primary.c guards/script/program.c \
	guards/script/script.h guards/script/stmt.c guards/script/tree.c \
	guards/script/tree.h guards/url.c guards/url.h guards/verdict.c \
	guards/verdict.h monitor/hub/audit.c monitor/hub/audit.h \
	monitor/session/scan.c monitor/session/scan.h policy/egress.c \
	policy/egress.h policy/file.c policy/file.h policy/keyword.c \
	policy/lexicon.c policy/lexicon.h policy/listen.c policy/listen.h \
	policy/pattern.c policy/pattern.h policy/personal.c policy/personal.h \
	policy/phrase.c policy/phrase.h policy/policy.c policy/policy.h \
	policy/suspect.c policy/suspect.h policy/zone.c policy/zone.h \
	unpriv/base64.c unpriv/base64.h unpriv/dns/hosts.c unpriv/dns/hosts.h \
	unpriv/jail.c unpriv/jail.h unpriv/mcp.h
nodist_libbridle_a_SOURCES = gate_script.c interpreter_script.c lexicon_text.c \
	page_script.c script_list.c

BASE = libbridle.a $(BSD_LIBS)
JAILED = $(BASE) $(SECCOMP_LIBS) $(CAP_LIBS)

# The trusted programs.
bridled_SOURCES = monitor/daemon/bridled.c monitor/daemon/cgroup.c \
	monitor/daemon/daemon.h monitor/daemon/place.c \
	monitor/daemon/privilege.c monitor/daemon/spawn.c monitor/daemon/wire.c
bridled_LDADD = $(BASE) $(CAP_LIBS)

bridle_policy_SOURCES = policy/loader.c
bridle_policy_LDADD = $(BASE) $(PHRASE_LIBS)

bridle_hub_SOURCES = monitor/hub/account.c monitor/hub/control.c \
	monitor/hub/disk.c monitor/hub/disk.h monitor/hub/hub.c \
	monitor/hub/hub.h monitor/hub/order.c monitor/hub/pace.c \
	monitor/hub/pending.c monitor/hub/picture.c monitor/hub/prune.c \
	monitor/hub/seal.c monitor/hub/server.c monitor/hub/sessions.c \
	monitor/hub/store.c
bridle_hub_LDADD = $(bridle_monitor_LDADD)

bridle_monitor_SOURCES = monitor/session/act.c monitor/session/action.c \
	monitor/session/browser.c monitor/session/child.c \
	monitor/session/command.c monitor/session/disclose.c \
	monitor/session/fault.c monitor/session/files.c monitor/session/gate.c \
	monitor/session/gesture.c monitor/session/grant.c \
	monitor/session/input.c monitor/session/login.c \
	monitor/session/monitor.c monitor/session/monitor.h \
	monitor/session/pace.c monitor/session/permit.c \
	monitor/session/picture.c monitor/session/record.c \
	monitor/session/relay.c monitor/session/request.c \
	monitor/session/resolve.c monitor/session/robots.c \
	monitor/session/script.c monitor/session/secret.c \
	monitor/session/serve.c monitor/session/state.c \
	monitor/session/target.c monitor/session/tunnel.c \
	monitor/session/verify.c monitor/session/world.c
bridle_monitor_LDADD = $(BASE) $(SECCOMP_LIBS) $(SODIUM_LIBS) $(PHRASE_LIBS)

# The jailed children, and Chromium's launcher.
bridle_front_SOURCES = unpriv/front/args.c unpriv/front/ask.c \
	unpriv/front/campaign.c unpriv/front/cast.c unpriv/front/chaos.c \
	unpriv/front/compare.c unpriv/front/dialect.c unpriv/front/extra.c \
	unpriv/front/extra.h unpriv/front/front.c unpriv/front/front.h \
	unpriv/front/generate.c unpriv/front/journey.c unpriv/front/mcp.c \
	unpriv/front/perform.c unpriv/front/persona.c unpriv/front/remote.c \
	unpriv/front/repair.c unpriv/front/replay.c unpriv/front/reply.c \
	unpriv/front/schema.c unpriv/front/shelf.c unpriv/front/steps.c \
	unpriv/front/suite.c unpriv/front/tests.c unpriv/front/verify.c
bridle_front_LDADD = $(JAILED) $(JANSSON_LIBS)

bridle_driver_SOURCES = cdp/aim.c cdp/browse.c cdp/chaos.c cdp/controls.c \
	cdp/download.c cdp/driver.c cdp/driver.h cdp/emulate.c cdp/evaluate.c \
	cdp/extra.h cdp/frame.c cdp/interact.c cdp/journal.c cdp/journey.c \
	cdp/link.c cdp/observe.c cdp/pager.c cdp/patience.c cdp/picture.c \
	cdp/probe.c cdp/settle.c cdp/snapshot.c cdp/tab.c cdp/witness.c
bridle_driver_LDADD = $(JAILED) $(JANSSON_LIBS)

bridle_parse_SOURCES = unpriv/parse/crawl.c unpriv/parse/parse.c \
	unpriv/parse/parse.h unpriv/parse/permissions.c
bridle_parse_LDADD = $(JAILED) $(IDN_LIBS) $(JANSSON_LIBS) $(SODIUM_LIBS)

bridle_dns_SOURCES = unpriv/dns/dns.c
bridle_dns_LDADD = $(JAILED) $(CARES_LIBS)

WEB = unpriv/http/body.c unpriv/http/reply.c unpriv/http/web.c unpriv/http/web.h
bridle_http_SOURCES = $(WEB) unpriv/http/http.c unpriv/http/http.h \
	unpriv/http/link.c
bridle_http_LDADD = $(JAILED) $(JANSSON_LIBS) $(SODIUM_LIBS) $(WEBSOCKETS_LIBS)

bridle_console_SOURCES = $(WEB) unpriv/console/console.c \
	unpriv/console/console.h unpriv/console/live.c
nodist_bridle_console_SOURCES = console_files.c
bridle_console_LDADD = $(bridle_http_LDADD)

bridle_browser_SOURCES = unpriv/browser/inside.c unpriv/browser/launch.h \
	unpriv/browser/outside.c
bridle_browser_LDADD = $(BASE)

# What agents and operators run.
bridle_SOURCES = client/bridle.c client/client.h client/connect.c \
	client/extra.c client/help.c client/open.c client/patch.c \
	client/report.c client/saved.c client/show.c client/stdio.c \
	client/suite.c client/transfer.c client/verb.c
bridle_LDADD = $(BASE) $(JANSSON_LIBS) $(SODIUM_LIBS)

bridlectl_SOURCES = client/bridlectl-ask.c client/bridlectl-html.c \
	client/bridlectl-order.c client/bridlectl-service.c \
	client/bridlectl-token.c client/bridlectl.c client/bridlectl.h \
	client/trail.c
bridlectl_LDADD = $(bridle_LDADD)

bridle_explain_SOURCES = policy/explain.c
bridle_explain_LDADD = $(BASE) $(IDN_LIBS) $(JANSSON_LIBS) $(PHRASE_LIBS)

bridle_selftest_SOURCES = client/connect.c client/selftest/census.c \
	client/selftest/host.c client/selftest/instance.c \
	client/selftest/jails.c client/selftest/selftest.c \
	client/selftest/selftest.h client/selftest/site.c
bridle_selftest_LDADD = $(bridle_LDADD)

# Text that is built into the programs.  The order of the scripts matters.
LEXICONS = policy/lexicon/en.txt policy/lexicon/de.txt policy/lexicon/fr.txt \
	policy/lexicon/es.txt policy/lexicon/pt.txt policy/lexicon/it.txt \
	policy/lexicon/nl.txt policy/lexicon/pl.txt policy/lexicon/ru.txt \
	policy/lexicon/tr.txt policy/lexicon/ja.txt policy/lexicon/zh.txt \
	policy/lexicon/ko.txt policy/lexicon/ar.txt
SHARED_JS = cdp/page/dom.js cdp/page/role.js cdp/page/name.js \
	cdp/page/captcha.js cdp/page/facts.js
GATE_JS = $(SHARED_JS) cdp/page/set.js cdp/page/secret.js cdp/page/storage.js \
	cdp/page/gate.js
PAGE_JS = $(SHARED_JS) cdp/page/refs.js cdp/page/sight.js cdp/page/snapshot.js \
	cdp/page/find.js cdp/page/aim.js cdp/page/watch.js cdp/page/extract.js \
	cdp/page/article.js cdp/page/wcag.js cdp/page/cover.js \
	cdp/page/page.js cdp/page/lend.js cdp/page/controls.js \
	cdp/page/suggest.js
SCRIPT_JS = $(SHARED_JS) cdp/page/script/list.js cdp/page/script/run.js \
	cdp/page/script/value.js cdp/page/script/border.js \
	cdp/page/script/facade.js cdp/page/script/builtin.js \
	cdp/page/script/host.js cdp/page/script/global.js \
	cdp/page/script/mask.js cdp/page/script/read.js cdp/page/script/act.js \
	cdp/page/script/scope.js cdp/page/script/replay.js \
	cdp/page/script/pattern.js cdp/page/script/operator.js \
	cdp/page/script/function.js cdp/page/script/expression.js \
	cdp/page/script/loop.js cdp/page/script/statement.js \
	cdp/page/script/result.js cdp/page/script/entry.js
CONSOLE_FILES = unpriv/console/console.html unpriv/console/console.css \
	unpriv/console/console.js
EMBED = $(AM_V_GEN)cd $(srcdir) && $(SHELL) contrib/embed.sh

lexicon_text.c: $(LEXICONS) contrib/embed.sh
	$(EMBED) lexicon_text $(LEXICONS) >$(abs_builddir)/$@
gate_script.c: $(GATE_JS) contrib/embed.sh
	$(EMBED) -w gate gate_script $(GATE_JS) >$(abs_builddir)/$@
page_script.c: $(PAGE_JS) contrib/embed.sh
	$(EMBED) -w page page_script $(PAGE_JS) >$(abs_builddir)/$@
interpreter_script.c: $(SCRIPT_JS) contrib/embed.sh
	$(EMBED) -w script interpreter_script $(SCRIPT_JS) >$(abs_builddir)/$@
script_list.c: guards/script/allow.txt contrib/embed.sh
	$(EMBED) script_list guards/script/allow.txt >$(abs_builddir)/$@
console_files.c: $(CONSOLE_FILES) contrib/embed.sh
	$(AM_V_GEN)for kind in html css js; do \
	    $(SHELL) $(srcdir)/contrib/embed.sh console_$$kind \
	    $(srcdir)/unpriv/console/console.$$kind || exit; done >$@

# The tables at the end of docs/scripts.md.
script-reference:
	cd $(srcdir) && $(AWK) -f guards/script/reference.awk \
	    guards/script/allow.txt docs/scripts.md >$(abs_builddir)/scripts.md
	mv scripts.md $(srcdir)/docs/scripts.md

# It counts from the linker's maps.
trusted-size: bridled bridle-hub bridle-monitor bridle-policy
	@$(SHELL) $(srcdir)/contrib/trusted-size.sh $(srcdir)

CLEANFILES = $(nodist_libbridle_a_SOURCES) console_files.c *.map
EXTRA_DIST = $(CONSOLE_FILES) $(GATE_JS) $(LEXICONS) $(PAGE_JS) $(SCRIPT_JS) \
	INSTALL LICENSE README.md bootstrap contrib docs \
	guards/script/allow.txt guards/script/reference.awk

include $(srcdir)/contrib/Makefile.inc
include $(srcdir)/regress/Makefile.inc

.DELETE_ON_ERROR:
.PHONY: script-reference trusted-size
