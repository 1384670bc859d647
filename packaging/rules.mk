# Installing and packaging. docs/install.md describes the results.
PREFIX  ?= $(or $(prefix),/usr/local)
DESTDIR ?=
VERSION := $(shell sed -n 's/^.define YOKE_VERSION "\(.*\)"/\1/p' api/yoke_types.h)

PUBLIC_HEADERS := $(filter-out %/yoke_stream.h,$(wildcard api/yoke*.h plugins/kit/yoke*.h))

# `yoke new` looks in ../share/yoke/examples, so the build folder has that too. The patterns leave
# out what running or building an example leaves beside it.
EXAMPLE_KINDS  := *.c *.h *.cfg *.expect *.su2 *.msh *.geo *.md picture.png Makefile CMakeLists.txt
EXAMPLE_FILES  := examples/README.md $(wildcard $(addprefix examples/*/,$(EXAMPLE_KINDS)))
EXAMPLE_COPIES := $(BUILD)/share/yoke/examples

# With these, programs and plugins build against the build folder as against an installed tree.
PKG_CONFIG_FILES := $(addprefix $(BUILD)/lib/pkgconfig/,yoke.pc yoke-plugin.pc)

NEEDS_deb := deb opencl-headers

.PHONY: install uninstall dist deb

all: $(EXAMPLE_COPIES)/README.md $(BUILD)/include/yoke.h $(PKG_CONFIG_FILES) $(KIT)

$(BUILD)/include/yoke.h: $(PUBLIC_HEADERS) api plugins/kit
	@rm -rf $(@D); $(MAKE_FOLDER); cp $(PUBLIC_HEADERS) $(@D)

$(BUILD)/lib/pkgconfig/%.pc: packaging/%.pc.in api/yoke_types.h
	@$(MAKE_FOLDER); sed 's/@VERSION@/$(VERSION)/' $< >$@

# A folder is newer when a file has left it.
$(EXAMPLE_COPIES)/README.md: $(EXAMPLE_FILES) examples $(wildcard examples/*/)
	@rm -rf $(@D); $(MAKE_FOLDER); tar -cf - $(EXAMPLE_FILES) | tar -xmf - --no-same-owner -C $(dir $(@D))

# Paths go by the environment, where spaces and quotes do no harm.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)
PACKAGING := VERSION=$(VERSION) SONAME=$(SONAME) packaging

install: all ## install under PREFIX (/usr/local), within DESTDIR if that is given
	@$(PACKAGING)/install

uninstall: ## remove what was installed under PREFIX
	@packaging/install --remove

dist: ## pack the sources as a tarball
	@$(PACKAGING)/dist

deb: all ## build a Debian package
	@tools/setup check deb
	@$(PACKAGING)/deb
