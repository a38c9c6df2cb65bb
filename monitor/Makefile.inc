# The service: bridled, the hub, and what the operator runs.
bridled_SOURCES = monitor/daemon/bridled.c monitor/daemon/cgroup.c \
	monitor/daemon/daemon.h \
	monitor/daemon/place.c monitor/daemon/privilege.c monitor/daemon/spawn.c
bridled_LDADD = $(BASE) $(CAP_LIBS)

bridle_policy_SOURCES = policy/listen.c policy/listen.h policy/loader.c
bridle_policy_LDADD = $(BASE) $(PHRASE_LIBS)

bridle_hub_SOURCES = monitor/hub/control.c monitor/hub/disk.c \
	monitor/hub/disk.h monitor/hub/hub.c monitor/hub/hub.h \
	monitor/hub/order.c monitor/hub/pace.c monitor/hub/pending.c \
	monitor/hub/picture.c monitor/hub/seal.c monitor/hub/sessions.c \
	monitor/hub/account.c monitor/hub/prune.c monitor/hub/server.c \
	monitor/hub/store.c
bridle_hub_LDADD = $(bridle_monitor_LDADD)

bridlectl_SOURCES = client/bridlectl.c client/bridlectl.h \
	client/bridlectl-ask.c client/bridlectl-order.c \
	client/bridlectl-service.c client/bridlectl-token.c \
	client/bridlectl-html.c client/trail.c common/pass.c common/pass.h \
	policy/listen.c
bridlectl_LDADD = $(bridle_LDADD)

# The two children that serve HTTP.
pkglibexec_PROGRAMS += bridle-http bridle-console
AM_CPPFLAGS += $(WEBSOCKETS_CFLAGS)
WEB = unpriv/http/body.c unpriv/http/web.c unpriv/http/web.h \
	unpriv/http/reply.c

bridle_http_SOURCES = $(WEB) unpriv/http/http.c unpriv/http/http.h \
	unpriv/http/link.c
bridle_http_LDADD = $(JAILED) $(JANSSON_LIBS) $(SODIUM_LIBS) $(WEBSOCKETS_LIBS)

bridle_console_SOURCES = $(WEB) common/pass.c unpriv/console/console.c \
	unpriv/console/console.h unpriv/console/live.c
nodist_bridle_console_SOURCES = console_files.c
bridle_console_LDADD = $(bridle_http_LDADD)

CONSOLE_FILES = unpriv/console/console.html unpriv/console/console.css \
	unpriv/console/console.js
console_files.c: $(CONSOLE_FILES) contrib/embed.sh
	$(AM_V_GEN)for kind in html css js; do \
	    $(SHELL) $(srcdir)/contrib/embed.sh console_$$kind \
	    $(srcdir)/unpriv/console/console.$$kind || exit; done >$@
CLEANFILES += console_files.c
EXTRA_DIST += $(CONSOLE_FILES)

# For regress/run.
console-scripts:
	@echo unpriv/console/console.js
.PHONY: console-scripts
