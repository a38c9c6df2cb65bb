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
	guards/script/reference.awk regress/fuzz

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

# Needs clang.  What it learns is kept in fuzz/script/ for the next run.
FUZZ_SECONDS = 600
fuzz-script: script_list.c
	$(MKDIR_P) fuzz/script
	$(AWK) -v RS= '{ f = "fuzz/script/seed" NR; print >f; close(f) }' \
	    $(srcdir)/regress/e2e/scripts/reading.txt
	cd $(srcdir) && clang -g -O1 -fsanitize=fuzzer,address,undefined \
	    -fno-sanitize-recover=all $(DEFS) -I. -I$(abs_builddir) \
	    $(BSD_CFLAGS) -o $(abs_builddir)/fuzz/fuzz-script \
	    regress/fuzz/script.c guards/script/*.c guards/verdict.c \
	    common/buf.c common/log.c common/text.c \
	    $(abs_builddir)/script_list.c $(BSD_LIBS)
	fuzz/fuzz-script -max_total_time=$(FUZZ_SECONDS) -max_len=16500 \
	    -len_control=0 -timeout=10 -artifact_prefix=fuzz/ \
	    -dict=$(srcdir)/regress/fuzz/script.dict fuzz/script

.PHONY: fuzz-script script-reference script-scripts
