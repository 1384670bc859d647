RANK_TESTS += resuming:3

$(BUILD)/tests/stops: $(call objects,cli/duration.c)

.PHONY: test-kills

test-kills: all $(BUILD)/tests/kills ## kill a run at 100 random moments, and go on after each
	@YOKE_TEST_KILLS=100 YOKE_CACHE_DIR="$(abspath $(TEST_CACHE))" $(BUILD)/tests/kills
