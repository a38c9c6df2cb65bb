# The service: bridled, the hub, and what the operator runs.
bridled_SOURCES = monitor/daemon/bridled.c monitor/daemon/daemon.h \
	monitor/daemon/place.c monitor/daemon/privilege.c monitor/daemon/spawn.c
bridled_LDADD = $(BASE) $(CAP_LIBS)

bridle_policy_SOURCES = policy/loader.c
bridle_policy_LDADD = $(BASE) $(PHRASE_LIBS)

bridle_hub_SOURCES = monitor/hub/control.c monitor/hub/disk.c \
	monitor/hub/disk.h monitor/hub/hub.c monitor/hub/hub.h \
	monitor/hub/order.c monitor/hub/pace.c monitor/hub/pending.c \
	monitor/hub/picture.c monitor/hub/seal.c monitor/hub/sessions.c \
	monitor/hub/store.c
bridle_hub_LDADD = $(bridle_monitor_LDADD)

bridlectl_SOURCES = client/bridlectl.c client/bridlectl.h \
	client/bridlectl-ask.c client/bridlectl-order.c client/trail.c
bridlectl_LDADD = $(bridle_LDADD)
