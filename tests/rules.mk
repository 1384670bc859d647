TESTS    ?= $(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c))
MACHINE  ?=
FIXTURES := $(addprefix $(BUILD)/fixtures/,no_entry.so no_slots.so wrong_version.so older.so from_cpp)
TEST_DEFINES = -DSOURCE_FOLDER='"$(CURDIR)"' -DBUILD_FOLDER='"$(abspath $(BUILD))"' -DPYTHON='"$(PYTHON)"'

# The tests whose results depend on generated code.
LOOP_TESTS := mapped_loops grid_loops globals kernels

.PHONY: test-needs test-loops portability

test-needs: needs
	@tools/setup check test

$(call objects,tests/*.c tests/*/*.c): | test-needs
$(BUILD)/obj/tests/%.o: OWN_FLAGS = $(TEST_DEFINES) $$(pkg-config --cflags cmocka)

$(BUILD)/tests/%: $(BUILD)/obj/tests/test_%.o $(call objects,tests/support/*.c) $(CORE) $(LIBRARY) | $(PLUGINS)
	$(LINK) $(WITH_YOKE) $$(pkg-config --libs cmocka jansson $(LIBRARIES)) -ldl -lm -pthread

$(BUILD)/fixtures/older.so: $(BUILD)/obj/tests/fixtures/older_plugin.o
	$(LINK) -shared -ldl

$(BUILD)/fixtures/%.so: tests/fixtures/broken_plugin.c api/yoke_plugin.h | test-needs
	@mkdir -p $(@D); $(CC) $(LANGUAGE) -Iapi -DFAULT_$* -fPIC -shared -o $@ $<

$(BUILD)/fixtures/from_cpp: tests/fixtures/from_cpp.cpp $(LIBRARY) | test-needs
	@mkdir -p $(@D); $(CXX) -std=c++11 -Wall -Wextra -pedantic $(WERROR) $(SANITIZERS) -Iapi -Iplugins/kit -o $@ $< $(WITH_YOKE)

RUN_TESTS = @YOKE_CACHE_DIR="$(abspath $(BUILD))/cache" YOKE_TEST_MACHINE="$(abspath $(MACHINE))" \
    GOMP_SPINCOUNT=2000 tests/run $(filter $(BUILD)/tests/%,$^)

test: all $(FIXTURES) $(TESTS:%=$(BUILD)/tests/%) ## run the tests (TESTS='cache steps' for some)
	$(RUN_TESTS)

test-loops: $(LOOP_TESTS:%=$(BUILD)/tests/%)
	$(RUN_TESTS)

sanitize: test-needs ## run the tests under AddressSanitizer and UBSan
	@$(MAKE) test BUILD=$(BUILD)/sanitized SANITIZE=address,undefined MACHINE=tests/machines/sanitized.cfg

portability: test-needs ## on x86-64, test kernels from clang, without AVX, and on emulated Arm
	@tools/setup check portability
	@$(MAKE) test-loops MACHINE=tests/machines/clang.cfg
	@$(MAKE) test-loops MACHINE=tests/machines/baseline.cfg
