FIXTURES   += $(BUILD)/fixtures/miscomputing.so
RANK_TESTS += check:3 comparison:2

$(BUILD)/fixtures/miscomputing.so: $(BUILD)/obj/tests/check/miscomputing_plugin.o
	$(LINK) -shared -ldl

gpu-tests: $(BUILD)/tests/comparison $(BUILD)/fixtures/miscomputing.so

.PHONY: check-examples
check-examples: all ## run every example to its end with --check, which takes minutes
	@mkdir -p $(BUILD)/checked
	cd $(BUILD)/checked && for case in "$(CURDIR)"/examples/*/case.cfg; do ../bin/yoke run "$$case" --check || exit 1; done
