PAGES ?= README.md $(wildcard docs/*.md */README.md examples/*/README.md tests/*/README.md)
DOCS_PREFIX := $(abspath $(BUILD))/docs-prefix

NEEDS_test-docs := test
.PHONY: test-docs

# The pages say a plain `mpirun`, so what MPIRUN has as options is given as variables. GPUs are hidden.
AS_A_READER = PATH="$(DOCS_PREFIX)/bin:$$PATH" \
    PKG_CONFIG_PATH="$(DOCS_PREFIX)/lib/pkgconfig:$$PKG_CONFIG_PATH" CMAKE_PREFIX_PATH="$(DOCS_PREFIX)" \
    CUDA_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES=-1 GOMP_SPINCOUNT=2000 \
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
    env -u MAKEFLAGS -u MAKELEVEL $(PYTHON) -B

test-docs: all test-needs ## run the manual's examples, and check its links (PAGES=docs/api.md for some)
	@$(MAKE) install PREFIX="$(DOCS_PREFIX)" DESTDIR= >/dev/null
	@$(AS_A_READER) tests/docs/test_follow.py --quiet
	@$(AS_A_READER) tests/docs/follow.py $(PAGES)
