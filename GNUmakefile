# Lets "make conformance" and the like work here after "./bootstrap build".
ifneq ($(wildcard Makefile),)
include Makefile
else
.DEFAULT_GOAL = all
GNUmakefile: ;
%::
	@test -f build/Makefile || ./bootstrap build
	@$(MAKE) --no-print-directory -C build $@
endif
