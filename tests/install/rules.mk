NEEDS_test-install := test deb

$(BUILD)/tests/manual: $(call objects,cli/options.c cli/duration.c)
