AM_CPPFLAGS = -I$(top_srcdir) \
	-DSBINDIR='"$(sbindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	-DSYSCONFDIR='"$(sysconfdir)"' -DLOCALSTATEDIR='"$(localstatedir)"' \
	-DRUNSTATEDIR='"$(runstatedir)"' \
	$(BSD_CFLAGS) $(CAP_CFLAGS) $(CARES_CFLAGS) $(IDN_CFLAGS) \
	$(JANSSON_CFLAGS) $(PHRASE_CFLAGS) $(SECCOMP_CFLAGS) $(SODIUM_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS) $(HARDEN_CFLAGS)
ARFLAGS = cr
AM_LDFLAGS = $(HARDEN_LDFLAGS) -Wl,-Map=$@.map

bin_PROGRAMS = bridle
sbin_PROGRAMS = bridled bridlectl
pkglibexec_PROGRAMS = bridle-policy bridle-hub bridle-monitor bridle-front \
	bridle-driver bridle-parse bridle-dns bridle-browser bridle-explain

# A program takes from the archive only the files that it calls, so the trusted
# ones link no parser.  "make trusted-size" counts from the linker's maps.
noinst_LIBRARIES = libbridle.a
libbridle_a_SOURCES = \
	common/args.def common/auditfmt.h common/buf.c common/buf.h \
	common/call.c common/call.h common/chan.c common/chan.h \
	common/command.h common/facts.h common/filter.c common/filter.h \
	common/includes.h common/jsonx.c common/jsonx.h common/log.c \
	common/log.h common/loop.c common/loop.h common/paths.c common/paths.h \
	common/proto.h common/spec.c common/spec.h common/text.c common/text.h \
	common/tool.c common/tool.h common/tools.def common/args-extra.def \
	common/emulation.def common/tools-extra.def guards/robots.c \
	guards/robots.h \
	guards/addr.c guards/addr.h guards/dest.c guards/dest.h guards/host.c \
	guards/host.h guards/input.c guards/input.h guards/key.c guards/key.h \
	guards/redact.c guards/redact.h guards/url.c guards/url.h \
	guards/verdict.c guards/verdict.h \
	$(SCRIPT_PARSER) common/shortest.c common/shortest.h \
	policy/egress.c policy/egress.h policy/file.c policy/file.h \
	policy/keyword.c policy/lexicon.c policy/lexicon.h policy/pattern.c \
	policy/pattern.h policy/phrase.c policy/phrase.h policy/policy.c \
	policy/policy.h policy/personal.c policy/personal.h policy/suspect.c \
	policy/suspect.h policy/zone.c policy/zone.h \
	monitor/hub/audit.c monitor/hub/audit.h monitor/session/scan.c \
	monitor/session/scan.h \
	cdp/csv.c cdp/csv.h client/term.c client/term.h unpriv/dns/hosts.c \
	unpriv/dns/hosts.h unpriv/jail.c unpriv/jail.h
nodist_libbridle_a_SOURCES = lexicon_text.c gate_script.c page_script.c \
	interpreter_script.c script_list.c

BASE = libbridle.a $(BSD_LIBS)
JAILED = $(BASE) $(SECCOMP_LIBS) $(CAP_LIBS)
# For the programs that name no libraries of their own, which are the tests.
LDADD = $(JAILED) $(CMOCKA_LIBS) $(IDN_LIBS) $(JANSSON_LIBS) $(PHRASE_LIBS) \
	$(SODIUM_LIBS)

bridle_monitor_SOURCES = \
	monitor/session/act.c monitor/session/action.c \
	monitor/session/browser.c monitor/session/child.c \
	monitor/session/command.c monitor/session/disclose.c \
	monitor/session/files.c monitor/session/gate.c \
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
	monitor/session/verify.c
bridle_monitor_LDADD = $(BASE) $(SECCOMP_LIBS) $(SODIUM_LIBS) $(PHRASE_LIBS)

bridle_driver_SOURCES = cdp/aim.c cdp/browse.c cdp/download.c cdp/driver.c \
	cdp/driver.h cdp/emulate.c cdp/frame.c cdp/interact.c cdp/journal.c \
	cdp/link.c cdp/observe.c cdp/pager.c cdp/picture.c cdp/probe.c \
	cdp/evaluate.c cdp/settle.c cdp/snapshot.c cdp/tab.c
bridle_driver_LDADD = $(JAILED) $(JANSSON_LIBS) $(SODIUM_LIBS)

bridle_parse_SOURCES = unpriv/parse/crawl.c unpriv/parse/parse.c \
	unpriv/parse/parse.h unpriv/parse/permissions.c
bridle_parse_LDADD = $(JAILED) $(IDN_LIBS) $(JANSSON_LIBS) $(SODIUM_LIBS)

bridle_explain_SOURCES = policy/explain.c
bridle_explain_LDADD = $(BASE) $(IDN_LIBS) $(PHRASE_LIBS)

bridle_dns_SOURCES = unpriv/dns/dns.c
bridle_dns_LDADD = $(JAILED) $(CARES_LIBS)

bridle_browser_SOURCES = unpriv/browser/inside.c unpriv/browser/launch.h \
	unpriv/browser/outside.c
bridle_browser_LDADD = $(BASE)

# Text that is built into the monitor.  The order of the scripts matters.
LEXICONS = policy/lexicon/en.txt policy/lexicon/de.txt policy/lexicon/fr.txt \
	policy/lexicon/es.txt policy/lexicon/pt.txt policy/lexicon/it.txt \
	policy/lexicon/nl.txt policy/lexicon/pl.txt policy/lexicon/ru.txt \
	policy/lexicon/tr.txt policy/lexicon/ja.txt policy/lexicon/zh.txt \
	policy/lexicon/ko.txt policy/lexicon/ar.txt
SHARED_JS = cdp/page/dom.js cdp/page/role.js cdp/page/name.js \
	cdp/page/captcha.js cdp/page/facts.js
GATE_JS = $(SHARED_JS) cdp/page/set.js cdp/page/secret.js \
	cdp/page/storage.js cdp/page/gate.js
PAGE_JS = $(SHARED_JS) cdp/page/refs.js cdp/page/sight.js cdp/page/snapshot.js \
	cdp/page/find.js cdp/page/aim.js cdp/page/watch.js cdp/page/extract.js \
	cdp/page/article.js cdp/page/wcag.js cdp/page/cover.js \
	cdp/page/page.js cdp/page/lend.js
EMBED = $(AM_V_GEN)cd $(srcdir) && $(SHELL) contrib/embed.sh

lexicon_text.c: $(LEXICONS) contrib/embed.sh
	$(EMBED) lexicon_text $(LEXICONS) >$(abs_builddir)/$@
gate_script.c: $(GATE_JS) contrib/embed.sh
	$(EMBED) -w gate gate_script $(GATE_JS) >$(abs_builddir)/$@
page_script.c: $(PAGE_JS) contrib/embed.sh
	$(EMBED) -w page page_script $(PAGE_JS) >$(abs_builddir)/$@

include $(srcdir)/guards/script/Makefile.inc

.DELETE_ON_ERROR:

CLEANFILES = $(nodist_libbridle_a_SOURCES) compile_flags.txt *.map regress/*.map regress/*/*.map
EXTRA_DIST = $(LEXICONS) $(GATE_JS) $(PAGE_JS) $(SCRIPT_DIST) INSTALL LICENSE README.md \
	bootstrap contrib docs regress/unit/unit.h

# "make check" runs the unit tests; regress/run runs all there are.
TESTS = regress/unit/test_addr regress/unit/test_chan regress/unit/test_filter \
	regress/unit/test_heuristics \
	regress/unit/test_lexicon regress/unit/test_robots regress/unit/test_scan \
	regress/unit/test_script regress/unit/test_shortest \
	regress/unit/test_url
CONFORMANCE = regress/conformance/captions regress/conformance/robots \
	 regress/conformance/urls
check_PROGRAMS = $(TESTS) $(CONFORMANCE)

conformance: $(CONFORMANCE)
	@test -n "$(DATA)" || { echo "usage: make $@ DATA=DIRECTORY"; exit 2; }
	@data=`cd "$(DATA)" 2>/dev/null || cd "$(srcdir)/$(DATA)" && pwd` && \
	regress/conformance/urls "$$data/urltestdata.json" && \
	regress/conformance/robots "$$data/robots.jsonl" && \
	regress/conformance/captions "$$data/captions.jsonl"

trusted-size: bridled bridle-hub bridle-monitor
	@$(SHELL) $(srcdir)/contrib/trusted-size.sh $(srcdir)

bench: all
	@mkdir -p bench && cp $(srcdir)/regress/bench/package.json bench
	@cd bench && npm install -s --ignore-scripts --no-audit --no-fund
	@BRIDLE_BUILD=$(abs_builddir) PYTHONPATH=$(abs_srcdir)/regress/e2e \
	    /usr/bin/python3 -B $(srcdir)/regress/bench/bench.py $(BENCH)

# For regress/run.
units: $(TESTS)
compile_flags.txt: Makefile
	@printf '%s\n' $(DEFS) -I. $(AM_CPPFLAGS) >$@
gate-scripts:
	@echo $(GATE_JS)
page-scripts:
	@echo $(PAGE_JS)

include $(srcdir)/contrib/Makefile.inc
include $(srcdir)/monitor/Makefile.inc
include $(srcdir)/regress/Makefile.inc
include $(srcdir)/unpriv/front/Makefile.inc

.PHONY: bench conformance gate-scripts page-scripts trusted-size units
