PLAIN := $(patsubst bench/plain/%.c,$(BUILD)/bench/plain-%,$(wildcard bench/plain/*.c))

$(BUILD)/obj/bench/plain/%.o: OWN_FLAGS := -O3 -march=native -fno-math-errno -fno-trapping-math -ffp-contract=fast \
    -fopenmp -fPIE -Wno-shadow

$(BUILD)/bench/plain-%: $(BUILD)/obj/bench/plain/%.o $(LIBRARY)
	$(LINK) $(WITH_YOKE) -fopenmp -lm

$(BUILD)/bench/yoke-launch: $(BUILD)/obj/bench/yoke_launch.o $(LIBRARY)
	$(LINK) $(WITH_YOKE)

# StarPU brings OpenCL and more with it, so `bench` and `lint` go without it where it is missing.
STARPU ?= starpu-1.3
export STARPU
HAS_STARPU := $(shell $(PKG_CONFIG) --exists $(STARPU) 2>/dev/null && echo yes)
UNANALYSED := $(if $(HAS_STARPU),,bench/starpu_task.c)

$(BUILD)/obj/bench/starpu_task.o $(if $(HAS_STARPU),$(BUILD)/tidy/bench/ok): \
    OWN_FLAGS = $$($(PKG_CONFIG) --cflags $(STARPU) | sed 's/\(^\| \)-I/ -isystem /g')

$(BUILD)/bench/starpu-task: $(BUILD)/obj/bench/starpu_task.o
	$(LINK) $$($(PKG_CONFIG) --libs $(STARPU))

# StarPU is asked for again, since `setup` may just have installed it.
bench: all $(PLAIN) $(BUILD)/bench/yoke-launch ## time Yoke beside its peers and plain loops (BENCH='--help' for choices)
	@! $(PKG_CONFIG) --exists $(STARPU) || $(MAKE) --silent $(BUILD)/bench/starpu-task
	@$(PYTHON) bench/run.py --build $(BUILD) $(BENCH)

CUDA_ARCH ?= native
PLAIN_CUDA := $(patsubst bench/gpu/%.cu,$(BUILD)/bench/cuda-%,$(wildcard bench/gpu/*.cu))
ARCH_STAMP := $(BUILD)/obj/bench/gpu/$(CUDA_ARCH).arch

.PHONY: bench-gpu bench-gpu-programs

# So that another CUDA_ARCH compiles again.
$(ARCH_STAMP):
	@test -x $(CUDA_HOME)/bin/nvcc || { echo 'There is no $(CUDA_HOME)/bin/nvcc. Set CUDA_HOME to a CUDA toolkit.' >&2; exit 1; }
	@mkdir -p $(@D); rm -f $(@D)/*.arch $(@D)/*.cu.o; touch $@

$(BUILD)/obj/%.cu.o: %.cu $(ARCH_STAMP) bench/rules.mk
	@echo '  compile $<'
	@$(CUDA_HOME)/bin/nvcc -std=c++17 -O3 -arch=$(CUDA_ARCH) -ftz=true -I. \
	    $(addprefix -Xcompiler=,-Wall -Wextra $(WERROR)) -MMD -MP -c -o $@ $<

$(BUILD)/bench/cuda-%: $(BUILD)/obj/bench/gpu/%.cu.o
	$(LINK) $(if $(filter $(LIBRARY),$^),$(WITH_YOKE)) -L$(CUDA_HOME)/lib64 -L$(CUDA_HOME)/lib \
	    -lcudart_static -lstdc++ -lm -ldl -lrt -pthread

$(BUILD)/bench/plain-airfoil $(BUILD)/bench/cuda-airfoil: $(call objects,bench/mesh.c bench/mesh_file.c) $(LIBRARY)
$(BUILD)/bench/plain-euler $(BUILD)/bench/plain-sphere: $(call objects,bench/mesh_file.c bench/mesh_order.c)

bench-gpu-programs: all $(PLAIN_CUDA) $(BUILD)/bench/yoke-launch

bench-gpu: bench-gpu-programs ## time Yoke on a GPU beside plain CUDA (BENCH='--help' for choices)
	@$(PYTHON) bench/run_gpu.py --build $(BUILD) $(BENCH)
