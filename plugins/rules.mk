# The cuda, hip and opencl plugins are built where their headers are. None links to a vendor's library.
CUDA_HOME ?= $(or $(patsubst %/bin/nvcc,%,$(shell command -v nvcc)),/usr/local/cuda)
ROCM_PATH ?= /opt/rocm
# Such as -I/opt/opencl/include, where CL/cl.h is not the system's.
OPENCL_FLAGS ?=

system_folder = $(addprefix -isystem ,$(wildcard $(filter-out /usr/include,$(1)/include)))
has_headers   = $(shell $(CC) $(1) $(addprefix -include ,$(2)) -E -x c /dev/null >/dev/null 2>&1 && echo yes)
run_path      = $(foreach folder,$(wildcard $(1)/lib64 $(1)/lib),-Wl,--enable-new-dtags,-rpath,$(folder))

CUDA_FLAGS   := $(call system_folder,$(CUDA_HOME))
HIP_FLAGS    := $(call system_folder,$(ROCM_PATH)) -D__HIP_PLATFORM_AMD__
NVIDIA_FLAGS := $(call system_folder,$(ROCM_PATH)) $(CUDA_FLAGS) -D__HIP_PLATFORM_NVIDIA__ -fms-extensions
HAS_CUDA     := $(call has_headers,$(CUDA_FLAGS),cuda.h nvrtc.h nvtx3/nvToolsExt.h)
HAS_HIP      := $(call has_headers,$(HIP_FLAGS),hip/hiprtc.h)
HAS_OPENCL   := $(call has_headers,$(OPENCL_FLAGS),CL/cl.h)

PLUGINS := $(patsubst %,$(BUILD)/lib/yoke/%.so,cpu sim $(if $(HAS_CUDA),cuda) $(if $(HAS_HIP),hip) $(if $(HAS_OPENCL),opencl))

$(BUILD)/obj/plugins/cpu/%.o: OWN_FLAGS := -fopenmp
$(BUILD)/obj/plugins/cpu/emit.o $(BUILD)/obj/plugins/cpu/exact.o: $(wildcard plugins/cpu/prelude*.h)
$(BUILD)/obj/plugins/cpu/watched.o: plugins/cpu/hooks.h plugins/cpu/prelude_watch.h
# These read a kernel's values as bytes, as words and as numbers.
$(addprefix $(BUILD)/obj/plugins/cpu/,visit.o watcher.o): OWN_FLAGS += -fno-strict-aliasing
$(call objects,plugins/kit/*.c): $(wildcard plugins/kit/*_text.h)
$(BUILD)/lib/yoke/cpu.so: $(call objects,plugins/cpu/*.c) $(KIT)
	$(LINK) -shared -fopenmp $$($(PKG_CONFIG) --libs libxxhash) -ldl -lm

$(BUILD)/lib/yoke/sim.so: $(call objects,plugins/sim/*.c)
	$(LINK) -shared -ldl -lm

# As a plugin from outside would be, it sees only the headers that are installed.
$(BUILD)/obj/plugins/opencl/%.o: INCLUDES := -Iapi -Iplugins/kit $(OPENCL_FLAGS)
$(patsubst %.cl,$(BUILD)/obj/%.o,$(wildcard plugins/opencl/*.cl)): $(BUILD)/obj/%.o: %.cl
$(BUILD)/lib/yoke/opencl.so: $(call objects,plugins/opencl/*.c) $(KIT)
	$(LINK) -shared -ldl

# $(call gpu_plugin,NAME,BINDING,FILE,FLAGS,LIBRARIES): plugins/gpu, compiled against a binding.
define gpu_plugin
$(BUILD)/obj/$(1)/%.o: OWN_FLAGS := -Iplugins/$(2) $(4)
$(BUILD)/obj/$(1)/%.o: %.c Makefile plugins/rules.mk | needs
	$$(COMPILE)
$(BUILD)/obj/$(1)/plugins/gpu/emit.o: $(wildcard plugins/gpu/device/*) plugins/gpu/view.h
$(3): $(patsubst %.c,$(BUILD)/obj/$(1)/%.o,$(wildcard plugins/gpu/*.c plugins/$(2)/*.c)) $(KIT)
	$$(LINK) -shared -ldl $(5)
endef

# Outside the plugin folder, or a card would be found twice.
HIP_NVIDIA := $(BUILD)/lib/hip-nvidia/hip.so

$(eval $(call gpu_plugin,cuda,cuda,$(BUILD)/lib/yoke/cuda.so,$(CUDA_FLAGS),$$(call run_path,$(CUDA_HOME))))
$(eval $(call gpu_plugin,hip,hip,$(BUILD)/lib/yoke/hip.so,$(HIP_FLAGS),$$(call run_path,$(ROCM_PATH))))
$(eval $(call gpu_plugin,hip-nvidia,hip,$(HIP_NVIDIA),$(NVIDIA_FLAGS),$$(call run_path,$(CUDA_HOME)) \
    $(addprefix -L$(CUDA_HOME)/,lib64 lib lib64/stubs) -lcudart -lnvrtc -lcuda))

.PHONY: hip-nvidia
hip-nvidia: $(HIP_NVIDIA) ## build the hip plugin for NVIDIA cards

$(BUILD)/tidy/plugins/gpu/%: OWN_FLAGS := -Iplugins/cuda $(CUDA_FLAGS)
$(BUILD)/tidy/plugins/cuda/%: OWN_FLAGS := -Iplugins/cuda $(CUDA_FLAGS)
$(BUILD)/tidy/plugins/hip/%: OWN_FLAGS := -Iplugins/hip $(HIP_FLAGS)
