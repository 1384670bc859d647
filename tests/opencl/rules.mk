OPENCL_TESTS := $(patsubst tests/opencl/test_%.c,$(BUILD)/tests/opencl-%,$(wildcard tests/opencl/test_*.c))

$(OPENCL_TESTS): $(BUILD)/tests/opencl-%: $(BUILD)/obj/tests/opencl/test_%.o $(BUILD)/obj/tests/opencl/support.o $(SUPPORT) | $(PLUGINS)
	$(LINK_TEST)

$(BUILD)/fixtures/disguise.so: $(BUILD)/obj/tests/opencl/disguise.o
	$(LINK) -shared

.PHONY: opencl-needs test-opencl test-opencl-full

opencl-needs:
	@tools/setup check opencl

$(call objects,tests/opencl/*.c): | opencl-needs

test-opencl: all $(OPENCL_TESTS) $(BUILD)/fixtures/disguise.so ## test the opencl plugin on PoCL
	@tests/opencl/run pocl

test-opencl-full: gpu-tests ## run the tests of loops, and the examples, on the best OpenCL device
	@tests/opencl/run full
