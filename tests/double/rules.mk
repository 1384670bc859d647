# The test double for the vendors' libraries. Each list is empty where its headers are missing.

double_macro = $(shell $(CC) $(1) -include $(2) -dM -E -x c /dev/null 2>/dev/null | sed -n 's/^.define $(3) //p')
DOUBLE_CUDA_MAJOR := $(shell echo $(call double_macro,$(CUDA_FLAGS),cuda.h,CUDA_VERSION) | sed 's/...$$//')
DOUBLE_HIP_MAJOR  := $(call double_macro,$(HIP_FLAGS),hip/hip_version.h,HIP_VERSION_MAJOR)

DOUBLE_CUDA := $(if $(DOUBLE_CUDA_MAJOR),$(addprefix $(BUILD)/double/,libcuda.so.1 libnvrtc.so.$(DOUBLE_CUDA_MAJOR)))
DOUBLE_HIP  := $(if $(DOUBLE_HIP_MAJOR),$(addprefix $(BUILD)/double/,libamdhip64.so.$(DOUBLE_HIP_MAJOR) \
    $(if $(filter-out 3 4 5,$(DOUBLE_HIP_MAJOR)),libhiprtc.so.$(DOUBLE_HIP_MAJOR))))

double_objects   = $(1:%=$(BUILD)/obj/tests/double/%.o)
DOUBLE_DRIVER   := $(call double_objects,report driver memory stream copy module graph atomics grid fiber)
DOUBLE_COMPILER := $(call double_objects,report compile)

$(call double_objects,compile): tests/double/device.hpp
# AddressSanitizer can't follow code from one stack to another.
$(call double_objects,grid fiber): SANITIZERS :=

DOUBLE_USERS := $(call double_objects,cuda nvrtc hip hiprtc) $(BUILD)/obj/tests/test_double.o \
    $(BUILD)/tidy/tests/double/ok $(BUILD)/tidy/tests/ok
$(DOUBLE_USERS): INCLUDES += $(CUDA_FLAGS) $(HIP_FLAGS) \
    $(DOUBLE_CUDA_MAJOR:%=-DDOUBLE_CUDA_MAJOR='"%"') $(DOUBLE_HIP_MAJOR:%=-DDOUBLE_HIP_MAJOR='"%"')

$(BUILD)/double/libcuda.so.1: $(call double_objects,cuda) $(DOUBLE_DRIVER)
$(BUILD)/double/libnvrtc.so.$(DOUBLE_CUDA_MAJOR): $(call double_objects,nvrtc) $(DOUBLE_COMPILER)
$(BUILD)/double/libamdhip64.so.$(DOUBLE_HIP_MAJOR): $(call double_objects,hip hiprtc) $(DOUBLE_DRIVER) $(DOUBLE_COMPILER)
$(BUILD)/double/libhiprtc.so.$(DOUBLE_HIP_MAJOR): $(call double_objects,hiprtc) $(DOUBLE_COMPILER)
# Like a real driver's, their state outlives dlclose.
$(DOUBLE_CUDA) $(DOUBLE_HIP):
	$(LINK) -shared -Wl,-soname,$(@F) -Wl,-z,nodelete -ldl -lm -pthread

$(BUILD)/tests/double: | $(DOUBLE_CUDA) $(DOUBLE_HIP)
