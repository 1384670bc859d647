NEEDS_test-install := test test-install deb

$(BUILD)/tests/manual: $(call objects,cli/options.c cli/duration.c)

.PHONY: test-install

test-install: all | test-needs ## install from the tarball, the package and a clone, and use each (FULL=1 builds each afresh)
	@tools/setup check test-install deb
	@VERSION=$(VERSION) MAKE='$(MAKE)' tests/install/run $(if $(FULL),--full)
