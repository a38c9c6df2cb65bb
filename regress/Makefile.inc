# The doubles and the fuzzers.  None is installed.
noinst_PROGRAMS = regress/doubles/double
regress_doubles_double_LDADD = $(BASE)

# Needs clang.  FUZZERS="scan dispatch" picks some of regress/fuzz.
FUZZ_SECONDS = 600
FUZZ = $(MAKE) -s -C fuzz -f $(abs_srcdir)/regress/fuzz/GNUmakefile \
	top=$(abs_srcdir) FLAGS='$(DEFS) $(BSD_CFLAGS)' LIBS='$(FUZZ_LIBS)' \
	SOURCES='$(libbridle_a_SOURCES) $(nodist_libbridle_a_SOURCES) \
	$(bridle_monitor_SOURCES)'
FUZZ_LIBS = $(BSD_LIBS) $(IDN_LIBS) $(JANSSON_LIBS) $(PHRASE_LIBS) \
	$(SODIUM_LIBS) $(WEBSOCKETS_LIBS)

fuzz: $(nodist_libbridle_a_SOURCES)
	@$(MKDIR_P) fuzz
	@+$(FUZZ) RUN=-max_total_time=$(FUZZ_SECONDS)

# The same inputs each time, so no corpus is kept.
fuzz-check: $(nodist_libbridle_a_SOURCES)
	@$(MKDIR_P) fuzz && rm -rf fuzz/check
	@+$(FUZZ) CORPUS=check RUN='-seed=1 -runs=1000'

# The long versions of regress/e2e/test_faults.py.
soak: all
	cd $(srcdir)/regress/e2e && SOAK=1 BRIDLE_BUILD=$(abs_builddir) \
	    /usr/bin/python3 -B -m pytest -q -rP -p no:cacheprovider \
	    test_faults.py

# Shows that the doubles' tests fail without their defences.
mutants:
	/usr/bin/python3 -B $(srcdir)/regress/doubles/mutate.py

EXTRA_DIST += regress/doubles/mutate.py regress/fuzz

clean-local:
	rm -rf fuzz

.PHONY: fuzz fuzz-check mutants soak
