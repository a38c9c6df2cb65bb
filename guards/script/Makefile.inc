## Scripts: the parser, the interpreter and the allow-list that both obey.
SCRIPT_PARSER = guards/script/check.c guards/script/expr.c \
	guards/script/function.c guards/script/lex.c guards/script/list.c \
	guards/script/nodes.def guards/script/parser.c guards/script/parser.h \
	guards/script/primary.c guards/script/program.c guards/script/script.h \
	guards/script/stmt.c guards/script/tree.c guards/script/tree.h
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
SCRIPT_DIST = $(SCRIPT_JS) guards/script/allow.txt \
	guards/script/reference.awk

interpreter_script.c: $(SCRIPT_JS) contrib/embed.sh
	$(EMBED) -w script interpreter_script $(SCRIPT_JS) >$(abs_builddir)/$@
script_list.c: guards/script/allow.txt contrib/embed.sh
	$(EMBED) script_list guards/script/allow.txt >$(abs_builddir)/$@

script-scripts:
	@echo $(SCRIPT_JS)

script-reference:
	cd $(srcdir) && $(AWK) -f guards/script/reference.awk \
	    guards/script/allow.txt docs/scripts.md >$(abs_builddir)/scripts.md
	mv scripts.md $(srcdir)/docs/scripts.md

.PHONY: script-reference script-scripts
