# Builds the plugin outside Yoke's tree, against an installed Yoke. YOKE_PLUGIN_PATH then names this folder.
CFLAGS ?= -O2 -Wall -Wextra

opencl.so: $(wildcard *.c *.h *.cl)
	$(CC) $(CFLAGS) -shared -fPIC -fvisibility=hidden -o $@ $(filter %.c,$^) $$(pkg-config --cflags --libs yoke-plugin) -ldl
	chmod go-w $@
