# `make help` lists the targets.

BUILD    ?= build
CFLAGS   ?= -O2 -g
SANITIZE ?=
WERROR   ?=
HDF5     ?= hdf5
MPI      ?= mpi-c
SCOTCH_CFLAGS ?= -isystem /usr/include/scotch
SCOTCH_LIBS   ?= -lptscotch -lscotch -lptscotcherr
PYTHON   ?= /usr/bin/python3
PKG_CONFIG ?= pkg-config
export BUILD PYTHON PKG_CONFIG HDF5 MPI SCOTCH_CFLAGS

MAKEFLAGS += --no-builtin-rules --no-print-directory $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all help setup after-setup needs test sanitize demo bench clean

# Goals that come with `setup` go to a new make, which sees the compilers and headers that it brought.
LATER_GOALS := $(if $(filter setup,$(MAKECMDGOALS)),$(filter-out setup,$(MAKECMDGOALS)))
ifneq ($(LATER_GOALS),)
.PHONY: $(MAKECMDGOALS)
$(sort $(MAKECMDGOALS)): after-setup
	@:
after-setup:
	@$(MAKE) setup SETUP_FOR='$(LATER_GOALS)'
	@$(MAKE) $(LATER_GOALS)
else

# What the libraries need is asked when a recipe runs, after `needs` has said what is missing.
LIBRARIES  := libconfig $(HDF5) $(MPI) libpng libxxhash jansson
INCLUDES    = -I. -Iapi -Iplugins/kit $(SCOTCH_CFLAGS) $$($(PKG_CONFIG) --cflags $(LIBRARIES) | sed 's/\(^\| \)-I/ -isystem /g')
LANGUAGE   := -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wshadow $(WERROR)
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
# Yoke loads no plugin that others could change. A folder's default ACL overrides the umask.
MAKE_FOLDER = umask go-w; mkdir -p $(@D)
MAKE_OWN    = $(MAKE_FOLDER); trap 'chmod -f go-w $@ $(@D) || true' EXIT
COMPILE     = @echo '  compile $<'; $(MAKE_FOLDER); \
    $(CC) $(LANGUAGE) $(INCLUDES) -fPIC -fvisibility=hidden $(CFLAGS) $(SANITIZERS) $(OWN_FLAGS) -MMD -MP -c -o $@ $<
# Only as needed, so that CC=mpicc does not link MPI into the plugins.
LINK        = @echo '  link    $@'; $(MAKE_OWN); $(CC) $(SANITIZERS) -Wl,--as-needed $(LDFLAGS) -o $@ $(filter %.o %.a,$^)
WITH_OTHERS = $(SCOTCH_LIBS) $$($(PKG_CONFIG) --libs $(LIBRARIES)) -ldl -lm -pthread
WITH_YOKE   = -L$(BUILD)/lib -lyoke -Wl,-rpath,'$$ORIGIN/../lib'

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

YOKE     := $(BUILD)/bin/yoke
LIBRARY  := $(BUILD)/lib/libyoke.so
SONAME   := libyoke.so.0
KIT      := $(BUILD)/lib/libyoke-kit.a
CORE     := $(BUILD)/obj/core.a
EXAMPLES := $(addprefix $(BUILD)/bin/,airfoil-mesh heat-api ring-api) $(BUILD)/lib/threshold.so

.DEFAULT_GOAL := all
include plugins/rules.mk

all: $(YOKE) $(LIBRARY) $(PLUGINS) $(EXAMPLES) ## build the command, the library and the plugins
	@echo 'Built $(YOKE) with these plugins: $(notdir $(PLUGINS:.so=)).'
	@$(if $(HAS_CUDA),,echo 'No cuda plugin: there is no cuda.h, nvrtc.h and NVTX in $(CUDA_HOME). CUDA_HOME names a toolkit.')
	@$(if $(HAS_HIP),,echo 'No hip plugin: there is no hip/hiprtc.h in $(ROCM_PATH) or the system. ROCM_PATH names a ROCm.')
	@$(if $(HAS_OPENCL),,echo 'No opencl plugin: there is no CL/cl.h. Debian has it in ocl-icd-opencl-dev.')

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.* ## /\1\t/p' $(MAKEFILE_LIST) | expand -t 18

# The groups of tools/setup that each target needs.
NEEDS_test        := test opencl
NEEDS_sanitize    := test opencl
NEEDS_test-double := test gpu
NEEDS_test-gpu    := test
NEEDS_lint        := lint gpu opencl
NEEDS_format      := lint
NEEDS_bench       := python bench
NEEDS_bench-gpu   := python
NEEDS_bench-schedules := python
NEEDS_portability := portability

setup: ## install what is missing (Debian or Ubuntu), or list it
	@tools/setup install build $(sort $(foreach goal,$(SETUP_FOR),$(NEEDS_$(goal))))

needs:
	@tools/setup check build

$(BUILD)/obj/%.o: %.c Makefile | needs
	$(COMPILE)

$(CORE): $(call objects,core/*/*.c scheduler/*.c)
$(KIT): $(call objects,plugins/kit/*.c)
$(CORE) $(KIT):
	@$(MAKE_FOLDER); rm -f $@; $(AR) rcs $@ $^

# Under AddressSanitizer the library also holds the tests' stand-ins for some MPI calls.
$(LIBRARY): $(call objects,api/*.c core/*/*.c scheduler/*.c) packaging/libyoke.map
	$(LINK) -shared -Wl,-soname,$(SONAME) $(WITH_OTHERS) \
	    $(if $(findstring address,$(SANITIZE)),,-Xlinker --version-script=packaging/libyoke.map)
	@ln -sf $(@F) $(@D)/$(SONAME)

$(YOKE): $(call objects,cli/*.c cli/*/*.c) $(LIBRARY) | $(PLUGINS)
	$(LINK) $(WITH_YOKE) $$($(PKG_CONFIG) --libs jansson libpng) -lm

$(BUILD)/bin/airfoil-mesh: $(call objects,examples/airfoil/mesh.c)
	$(LINK) -lm

$(BUILD)/bin/heat-api: $(call objects,examples/api/heat.c) $(LIBRARY) | $(PLUGINS)
	$(LINK) $(WITH_YOKE) -lm

$(BUILD)/bin/ring-api: $(call objects,examples/api/ring.c) $(LIBRARY) | $(PLUGINS)
	$(LINK) $(WITH_YOKE) $$($(PKG_CONFIG) --libs $(MPI)) -lm

$(BUILD)/lib/threshold.so: $(call objects,examples/policy/threshold.c)
	$(LINK) -shared

demo: all ## solve the flow past a wing section, and draw it
	@mkdir -p $(BUILD)/demo
	cd $(BUILD)/demo && ../bin/yoke run $$(realpath --relative-to=. "$(CURDIR)")/examples/euler/case.cfg --show
	@echo 'The flow is in $(BUILD)/demo/mach.png, and ParaView opens $(BUILD)/demo/euler.xdmf.'

include packaging/rules.mk
-include tests/rules.mk bench/rules.mk bench/schedules/rules.mk tools/lint.mk

clean: ## remove all that was built
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

endif
