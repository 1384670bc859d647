FIXTURES += $(BUILD)/fixtures/miscomputing.so

$(BUILD)/fixtures/miscomputing.so: $(BUILD)/obj/tests/check/miscomputing_plugin.o
	$(LINK) -shared -ldl
RANK_TESTS += check:3
