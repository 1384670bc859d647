# Plugins that leave slots out. They have a folder of their own, since one test discovers them.
TABLE_FIXTURES := $(patsubst %,$(BUILD)/fixtures/table/%.so,bare choosy late spare)
TOY            := $(BUILD)/fixtures/table/toy.so
FIXTURES       += $(TABLE_FIXTURES) $(TOY)

$(TABLE_FIXTURES): $(BUILD)/fixtures/table/%.so: $(BUILD)/obj/tests/table/%_plugin.o
	$(LINK) -shared -ldl

$(TOY): $(BUILD)/obj/examples/plugin/toy.o $(KIT)
	$(LINK) -shared -ldl -lm

$(BUILD)/tests/defaults $(BUILD)/tests/refusals: | $(TABLE_FIXTURES) $(TOY)

$(BUILD)/tests/defaults: private LDFLAGS += -rdynamic
