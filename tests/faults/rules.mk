# The sweep: the command, in a program that makes its calls fail in turn.

SWEEP  := $(BUILD)/fixtures/sweep
FAULTY := $(PLUGINS:$(BUILD)/lib/yoke/%=$(BUILD)/fixtures/faulty/%)
FIXTURES += $(SWEEP) $(FAULTY)

# These run before the sanitizers have started. With tail calls, LeakSanitizer sees who allocates.
$(call objects,tests/faults/stand_ins.c tests/faults/trap.c): SANITIZERS := -foptimize-sibling-calls -U_FORTIFY_SOURCE

$(SWEEP): $(call objects,$(addprefix tests/faults/,sweep.c trap.c stand_ins.c outputs.c leaks.c host.c) \
    cli/*.c cli/*/*.c) $(CORE) $(LIBRARY) | $(PLUGINS)
	$(LINK) -rdynamic -Wl,--wrap=main $(WITH_YOKE) $(WITH_OTHERS)

$(FAULTY): $(call objects,tests/faults/faulty_plugin.c)
	$(LINK) -shared -ldl

NEEDS_faults := test gpu
.PHONY: faults sweeps

# Each is a fault, the ranks, and the sweep's options.
SWEEPS ?= memory,1 memory,1,-d3,-l memory,2,-d4,-r1 memory,3,-d3,-l plugin,1,-n8 plugin,1,-l \
    plugin,2,-n2,-r1 plugin,3,-l disk,1,-n8 disk,1,-l disk,2,-r1 disk,3,-l

sweeps: all $(SWEEP) $(FAULTY) $(DOUBLE_CUDA)
	@rm -f $(BUILD)/faults/*.log
	@echo $(SWEEPS) | tr ' ,' '\n ' | xargs -L 1 tests/faults/run
	@$(PYTHON) tests/faults/sites.py $(BUILD)

faults: test-needs ## fail each allocation, plugin call and write in turn, under the sanitizers
	@$(MAKE) sweeps $(SANITIZED)
