$(BUILD)/bench/schedules: $(call objects,bench/schedules/main.c bench/schedules/scenario.c) $(LIBRARY)
	$(LINK) $(WITH_YOKE) -ldl -lm

$(BUILD)/bench/by_table.so: $(call objects,bench/schedules/by_table.c)
	$(LINK) -shared

.PHONY: bench-schedules
bench-schedules: all $(BUILD)/bench/schedules $(BUILD)/bench/by_table.so ## judge the policies in modelled time (BENCH='--help' for choices)
	@$(PYTHON) bench/run_schedules.py --build $(BUILD) $(BENCH)
