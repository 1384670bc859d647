# A release's frozen copies stay as they are.
SOURCES := $(filter-out tests/releases/%,$(shell find api bench cli core examples plugins scheduler tests \
    -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh'))
# Kernels get their constants from a case file, so they can't be analysed alone.
ANALYSED := $(filter-out %kernels.c $(UNANALYSED),$(filter %.c,$(SOURCES)))
LINTERS  := $(BUILD)/linters/bin

.PHONY: format lint lint-needs

# clang-tidy is slow to start, so it takes all that has changed in a folder at once.
tidy_stamps = $(foreach file,$(1),$(BUILD)/tidy/$(dir $(file))ok)
$(foreach file,$(ANALYSED),$(eval $(call tidy_stamps,$(file)): $(file)))

$(BUILD)/tidy/%/ok: $(filter %.h,$(SOURCES)) .clang-tidy | lint-needs
	@echo '  tidy    $*'; mkdir -p $(@D)
	@clang-tidy --quiet $(filter %.c,$(if $(filter-out %.c,$?),$^,$?)) -- \
	    $(LANGUAGE) $(INCLUDES) $(TEST_DEFINES) $(OWN_FLAGS) -fopenmp >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

format: lint-needs ## format the sources
	@clang-format -i $(SOURCES)
	$(LINTERS)/ruff format --quiet .

lint: $(call tidy_stamps,$(ANALYSED)) ## check format, includes, clang-tidy, ruff and mypy
	@clang-format --dry-run --Werror $(SOURCES)
	@$(PYTHON) tools/layers.py
	$(LINTERS)/ruff format --quiet --check . && $(LINTERS)/ruff check --quiet .
	$(LINTERS)/mypy

lint-needs: needs
	@tools/setup check lint
