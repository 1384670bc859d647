# Programs against the C API: heat in a plate, and a ring of beads over MPI ranks.
CFLAGS ?= -O2 -Wall
MPICC  ?= mpicc
YOKE   := $(shell pkg-config --cflags --libs yoke)
$(if $(YOKE),,$(error Install Yoke, and put its lib/pkgconfig in PKG_CONFIG_PATH))

heat: heat.c
	$(CC) $(CFLAGS) $(LDFLAGS) $< $(YOKE) -o $@
	@echo 'Next: ./heat, or make ring && mpirun -n 2 ./ring'

# With the MPI that Yoke was built with.
ring: ring.c
	$(MPICC) $(CFLAGS) $(LDFLAGS) $< $(YOKE) -lm -o $@
