# libFuzzer on the parsers. tests/test_fuzz.c runs the same targets on their seeds, with any compiler.

FUZZ_TARGETS ?= su2 gmsh arguments slices settings
FUZZ_SECONDS ?= 600
NEEDS_fuzz   := test fuzz
FUZZ_OBJECTS := $(call objects,tests/fuzz/*.c)
.PHONY: fuzz

$(BUILD)/tests/fuzz: $(call objects,tests/test_fuzz.c tests/support/*.c) $(FUZZ_OBJECTS) $(CORE) $(LIBRARY)
	$(LINK_TEST)

$(BUILD)/fuzzers/%: $(FUZZ_OBJECTS) $(call objects,api/*.c) $(CORE)
	$(LINK) -fsanitize=fuzzer -Wl,--defsym,LLVMFuzzerTestOneInput=fuzz_$* $(WITH_OTHERS)

fuzz: ## fuzz each parser for FUZZ_SECONDS of CPU time (FUZZ_TARGETS='su2 gmsh' for some)
	@$(MAKE) $(FUZZ_TARGETS:%=$(BUILD)/fuzz/fuzzers/%) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g1' \
	    SANITIZE=fuzzer-no-link,address,undefined
	@tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)
