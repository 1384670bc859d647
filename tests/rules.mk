TESTS    ?= $(filter-out double $(EXCEPT),$(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c)))
MACHINE  ?=
TEST_CACHE ?= $(BUILD)/cache
MPIRUN   ?= mpirun --allow-run-as-root --oversubscribe --bind-to none --quiet \
    --mca pml ob1 --mca btl self,vader --mca odls_base_sigkill_timeout 0
export MPIRUN
FIXTURES := $(addprefix $(BUILD)/fixtures/,no_entry.so no_slots.so wrong_version.so older.so failing.so gauged.so chaos.so host from_cpp)
TEST_DEFINES = -DSOURCE_FOLDER='"$(CURDIR)"' -DBUILD_FOLDER='"$(abspath $(BUILD))"' -DPYTHON='"$(PYTHON)"' \
    -DMPIRUN='"$(MPIRUN)"'

# The tests that run under the launcher, each as NAME:RANKS. Some need it.
RANK_TESTS := programs:3 grid_loops:4 mapped_loops:3 globals:3 halos:4 parts:3 cluster:3 trace:3 tiles:2 reproducible:3 endurance:2
ONLY_ON_RANKS := %/halos %/cluster

SANITIZED := BUILD=$(BUILD)/sanitized SANITIZE=address,undefined,float-cast-overflow CFLAGS='-O1 -g1'

# The tests whose results depend on generated code.
LOOP_TESTS := mapped_loops grid_loops globals kernels reassociate

.PHONY: test-needs test-loops gpu-tests test-double test-gpu portability

test-needs: needs
	@tools/setup check test

$(call objects,tests/*.c tests/*/*.c): | test-needs
$(BUILD)/obj/tests/%.o: OWN_FLAGS = $(TEST_DEFINES) $$($(PKG_CONFIG) --cflags cmocka)
# Optimising these takes longer than it saves.
$(BUILD)/obj/tests/test_%.o: override CFLAGS += -O0

SUPPORT   := $(call objects,tests/support/*.c) $(CORE) $(LIBRARY)
LINK_TEST  = $(LINK) $(WITH_YOKE) $$($(PKG_CONFIG) --libs cmocka) $(WITH_OTHERS)

# A folder's own rules may use all of the above, and add to FIXTURES and RANK_TESTS.
include $(wildcard tests/*/rules.mk)

$(BUILD)/tests/%: $(BUILD)/obj/tests/test_%.o $(SUPPORT) | $(PLUGINS)
	$(LINK_TEST)

$(BUILD)/tests/programs: $(call objects,tests/programs/*.c) | $(BUILD)/fixtures/chaos.so

$(BUILD)/tests/reproducible: | $(BUILD)/fixtures/chaos.so $(BUILD)/fixtures/older.so

$(BUILD)/tests/tiles $(BUILD)/tests/tile_order: $(call objects,tests/chains/*.c)

$(BUILD)/tests/bandwidth: private LDFLAGS += -rdynamic

$(BUILD)/tests/gpu-%: $(BUILD)/obj/tests/gpu/test_%.o $(SUPPORT) | $(PLUGINS)
	$(LINK_TEST)

$(addprefix $(BUILD)/fixtures/,older.so failing.so gauged.so): $(BUILD)/fixtures/%.so: $(BUILD)/obj/tests/fixtures/%_plugin.o
	$(LINK) -shared -ldl

$(BUILD)/fixtures/chaos.so: $(BUILD)/obj/tests/fixtures/chaos_policy.o
	$(LINK) -shared

$(BUILD)/fixtures/host: $(BUILD)/obj/tests/fixtures/host.o $(LIBRARY)
	$(LINK) $(WITH_YOKE) $$($(PKG_CONFIG) --libs $(MPI))

$(BUILD)/fixtures/%.so: tests/fixtures/broken_plugin.c api/yoke_plugin.h | test-needs
	@$(MAKE_OWN); $(CC) $(LANGUAGE) -Iapi -DFAULT_$* -fPIC -shared -o $@ $<

$(BUILD)/fixtures/from_cpp: tests/fixtures/from_cpp.cpp $(LIBRARY) | test-needs
	@$(MAKE_FOLDER); $(CXX) -std=c++11 -Wall -Wextra -pedantic $(WERROR) $(SANITIZERS) -Iapi -Iplugins/kit -o $@ $< $(WITH_YOKE)

# Any GPU is hidden, so that a case without a machine file runs the same everywhere. Those on ranks
# take longest, so they are given first.
RUN_TESTS = @CUDA_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1 OCL_ICD_VENDORS=pocl.icd \
    YOKE_CACHE_DIR="$(abspath $(TEST_CACHE))" YOKE_TEST_MACHINE="$(abspath $(MACHINE))" \
    GOMP_SPINCOUNT=2000 tests/run $(1) $(filter-out $(ONLY_ON_RANKS),$(filter $(BUILD)/tests/%,$^))

test: all $(FIXTURES) $(TESTS:%=$(BUILD)/tests/%) ## run the tests (TESTS='cache steps' for some, EXCEPT= for all but some)
	$(call RUN_TESTS,$(addprefix $(BUILD)/tests/,$(filter $(addsuffix :%,$(TESTS)),$(filter-out $(EXCEPT),$(RANK_TESTS)))))

test-loops: $(addprefix $(BUILD)/tests/,$(filter-out $(EXCEPT),$(LOOP_TESTS) reproducible))
	$(RUN_TESTS)

GPU_TESTS := $(LOOP_TESTS) reproducible steps programs split copies coherence halos $(patsubst tests/gpu/test_%.c,gpu-%,$(wildcard tests/gpu/test_*.c))

gpu-tests: all $(GPU_TESTS:%=$(BUILD)/tests/%)

# A new make, so that it finds the headers that `setup` has just installed.
test-double: test-needs ## test the GPU plugins with no GPU: real compilers, and a test double
	@$(MAKE) gpu-tests $(BUILD)/tests/double
	@tests/gpu/run double $(GPU)

test-gpu: gpu-tests $(if $(and $(HAS_CUDA),$(HAS_HIP)),$(HIP_NVIDIA)) ## run those tests on real GPUs (GPU=cuda for one plugin)
	@tests/gpu/run real $(GPU)

$(LIBRARY): $(if $(findstring address,$(SANITIZE)),$(call objects,tests/fixtures/mpi_leaks.c))

sanitize: test-needs ## run the tests under AddressSanitizer and UBSan
	@YOKE_TEST_SEEDS=$${YOKE_TEST_SEEDS:-2} $(MAKE) test $(SANITIZED) TEST_CACHE=$(TEST_CACHE) \
	    MACHINE=tests/machines/sanitized.cfg RANK_TESTS='$(filter-out $(addsuffix :%,$(LOOP_TESTS) reproducible endurance),$(RANK_TESTS))'

ARM_ROOT := $(abspath $(BUILD))/arm64-root
ARM_LIBS := $(ARM_ROOT)/usr/lib/aarch64-linux-gnu:$(ARM_ROOT)/lib/aarch64-linux-gnu

portability: test-needs ## on x86-64, test kernels from clang, without AVX, and on emulated Arm
	@tools/setup check portability
	@$(MAKE) test-loops MACHINE=tests/machines/clang.cfg
	@$(MAKE) test-loops MACHINE=tests/machines/baseline.cfg
	@$(MAKE) test-loops MACHINE=tests/machines/arm.cfg BUILD=$(BUILD)/arm64 HDF5=hdf5-serial MPI=ompi-c \
	    SCOTCH_CFLAGS='-isystem $(ARM_ROOT)/usr/include/scotch' \
	    CC=aarch64-linux-gnu-gcc CFLAGS='-O2 -idirafter $(ARM_ROOT)/usr/include' LDFLAGS='--sysroot=$(ARM_ROOT) -Wl,-rpath-link,$(ARM_LIBS)' \
	    PKG_CONFIG='env PKG_CONFIG_SYSROOT_DIR=$(ARM_ROOT) PKG_CONFIG_LIBDIR=$(ARM_ROOT)/usr/lib/aarch64-linux-gnu/pkgconfig pkg-config' \
	    EMULATOR='qemu-aarch64 -L $(ARM_ROOT)'
