BROKEN   := $(addprefix $(BUILD)/fixtures/conform/,broken.so exporting.so)
FIXTURES += $(BROKEN)

$(BROKEN): $(call objects,tests/conform/*.c) $(KIT)
	$(LINK) -shared -ldl -lm $$($(PKG_CONFIG) --libs libxxhash)

$(BUILD)/fixtures/conform/exporting.so: private LDFLAGS += -Wl,--defsym=stray=yoke_plugin_entry

$(BUILD)/tests/conform: $(call objects,tests/conform/faults.c)
$(BUILD)/tests/conform $(BUILD)/tests/conforming: | $(YOKE) $(BROKEN) $(BUILD)/fixtures/table/toy.so
