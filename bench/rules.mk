PLAIN := $(patsubst bench/plain/%.c,$(BUILD)/bench/plain-%,$(wildcard bench/plain/*.c))

$(BUILD)/obj/bench/plain/%.o: OWN_FLAGS := -O3 -march=native -fno-math-errno -ffp-contract=fast -fPIE -Wno-shadow

$(BUILD)/bench/plain-%: $(BUILD)/obj/bench/plain/%.o $(LIBRARY)
	$(LINK) $(WITH_YOKE) -lm

bench: all $(PLAIN) ## time Yoke beside plain serial loops (BENCH='--help' for choices)
	@$(PYTHON) bench/run.py --build $(BUILD) $(BENCH)
