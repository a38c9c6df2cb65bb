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
