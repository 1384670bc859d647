# What each release's users have built, from that release's headers and kit. It runs on today's library.
RELEASES := $(patsubst tests/%/program.c,$(BUILD)/%,$(wildcard tests/releases/*/program.c))

# In the release's own folder, where the kit finds the files that it embeds.
BUILD_FROZEN = @echo '  build   $@'; $(MAKE_OWN); (cd tests/releases/$* && \
    $(CC) -std=c11 -D_GNU_SOURCE -I. -Iapi -Iplugins/kit -fPIC -fvisibility=hidden $(SANITIZERS) -o '$(abspath $@)'

.PHONY: freeze-release

$(BUILD)/tests/releases: | $(foreach file,plugin.so policy.so program,$(RELEASES:%=%/$(file)))

FROZEN := $(shell find tests/releases -name '*.[ch]')

$(BUILD)/releases/%/plugin.so: $(FROZEN) | test-needs
	$(BUILD_FROZEN) -shared examples/plugin/*.c plugins/kit/*.c -ldl -lm -pthread)

$(BUILD)/releases/%/policy.so: $(FROZEN) | test-needs
	$(BUILD_FROZEN) -shared examples/policy/*.c)

$(BUILD)/releases/%/program: $(FROZEN) $(LIBRARY) | test-needs
	$(BUILD_FROZEN) program.c -L'$(abspath $(BUILD))/lib' -lyoke -Wl,-rpath,'$$ORIGIN/../../lib')

freeze-release: ## keep this version's headers, kit, plugin and policy as a test for later ones
	@tests/releases/freeze $(basename $(VERSION))
