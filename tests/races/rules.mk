NEEDS_races := test
.PHONY: races races-needs

$(BUILD)/lib/yoke/cpu.so: $(if $(findstring thread,$(SANITIZE)),$(call objects,tests/races/openmp.c))

$(BUILD)/fixtures/unphased.so: $(call objects,tests/races/unphased_plugin.c)
	$(LINK) -shared -ldl

races-needs: $(YOKE) $(BUILD)/bin/airfoil-mesh $(BUILD)/fixtures/unphased.so

races: test-needs ## run the threaded paths under ThreadSanitizer
	@$(MAKE) races-needs BUILD=$(BUILD)/threaded SANITIZE=thread CFLAGS='-O0 -g1' HAS_CUDA= HAS_HIP=
	@BUILD=$(BUILD)/threaded tests/races/run
