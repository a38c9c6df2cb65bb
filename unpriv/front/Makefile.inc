# What an agent talks to.
bridle_front_SOURCES = unpriv/front/args.c unpriv/front/ask.c \
	unpriv/front/dialect.c \
	unpriv/front/front.c unpriv/front/front.h unpriv/front/mcp.c \
	unpriv/front/remote.c unpriv/front/reply.c unpriv/front/schema.c \
	unpriv/front/steps.c
bridle_front_LDADD = $(JAILED) $(JANSSON_LIBS)

bridle_SOURCES = client/bridle.c client/client.h client/connect.c \
	client/help.c client/saved.c client/show.c client/stdio.c client/transfer.c \
	client/verb.c
bridle_LDADD = $(BASE) $(JANSSON_LIBS) $(SODIUM_LIBS)

# Tests, personas, journeys, campaigns and chaos, in each program.
libbridle_a_SOURCES += common/junit.c common/junit.h common/looks.h \
	common/plain.c common/plain.h common/plain_words.c common/plain_write.c
bridle_front_SOURCES += unpriv/front/campaign.c unpriv/front/cast.c \
	unpriv/front/chaos.c unpriv/front/compare.c unpriv/front/extra.c \
	unpriv/front/extra.h unpriv/front/generate.c unpriv/front/journey.c \
	unpriv/front/perform.c unpriv/front/persona.c unpriv/front/repair.c \
	unpriv/front/replay.c unpriv/front/shelf.c unpriv/front/suite.c \
	unpriv/front/tests.c unpriv/front/verify.c
bridle_SOURCES += client/extra.c client/open.c client/patch.c client/report.c \
	client/suite.c
bridle_driver_SOURCES += cdp/chaos.c cdp/controls.c cdp/extra.h cdp/journey.c \
	cdp/patience.c cdp/witness.c
bridle_monitor_SOURCES += monitor/session/fault.c
PAGE_JS += cdp/page/controls.js cdp/page/suggest.js
TESTS += regress/unit/test_plain
