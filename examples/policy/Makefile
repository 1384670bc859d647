# A scheduling policy: large loops go to an accelerator, and small ones stay on the CPU.
CFLAGS ?= -O2 -Wall
YOKE   := $(shell pkg-config --cflags --libs yoke-plugin)
$(if $(YOKE),,$(error Install Yoke, and put its lib/pkgconfig in PKG_CONFIG_PATH))

# Yoke loads nothing that others could replace, and a umask of 002 would let your group do that.
threshold.so: threshold.c
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -fPIC $< $(YOKE) -o $@
	chmod go-w $@
	test -k . || chmod go-w .
	@echo 'Next: yoke run CASE.cfg --set schedule.policy=threshold.so'
