# A backend with a memory of its own, in one short file.

PKG_CONFIG ?= pkg-config
CFLAGS     ?= -O2 -g -Wall -Wextra
YOKE_FLAGS  = $(or $(shell $(PKG_CONFIG) --cflags --libs yoke-plugin), \
    $(error Install Yoke, and put its lib/pkgconfig in PKG_CONFIG_PATH))

# Yoke loads no plugin that others could replace, and a umask of 002 would let your group do that.
toy.so: toy.c
	$(CC) -std=c11 -shared -fPIC -fvisibility=hidden $(CFLAGS) $(LDFLAGS) -o $@ toy.c \
	    $(YOKE_FLAGS)
	chmod go-w $@
	test -k . || chmod -c go-w .
	@echo 'Next: yoke conform ./toy.so'

.PHONY: clean
clean:
	rm -f toy.so
