# `make` builds build/mkbinlog; `make help` lists the other targets.
.DEFAULT_GOAL := all

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
MAKEFLAGS += --no-builtin-rules $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc) --no-print-directory)

PKG_CONFIG_NAMES := yaml-0.1 zlib libxxhash libzstd libdeflate libuv openssl
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
	-Wno-format-nonliteral -Wno-missing-field-initializers $(if $(WERROR),-Werror)
INSTRUMENT := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
SOURCE_FLAGS := -std=c17 -D_GNU_SOURCE -Iinclude -Isrc -I$(BUILD)/generated
# Fused multiply-add would round DOUBLE expressions differently from one machine to the next.
# Without whole cache lines, the speed of small transactions swings by a tenth with where the linker puts functions.
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(INSTRUMENT) -pthread -fPIC -fvisibility=hidden \
	-ffp-contract=off -falign-functions=64 -ffile-prefix-map=$(CURDIR)=. $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(INSTRUMENT) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBS := $(shell pkg-config --libs $(PKG_CONFIG_NAMES) 2>/dev/null) -lunistring -lm
# Loading and relocating libraries takes longer than building a small scenario, so the program carries them.
# LIBRARIES=bundled leaves out the C library, as valgrind and LD_PRELOAD need. LIBRARIES=shared is for packagers,
# for sanitizers, and for systems that have no static ones.
LIBRARIES ?= $(if $(findstring -fsanitize,$(LINK)),shared,static)
SYSTEM_LIBS := -lm -ldl -lrt -lpthread -pthread
STATIC_LIBS = $(filter-out $(SYSTEM_LIBS),$(shell pkg-config --static --libs \
	$(subst libuv,libuv-static,$(PKG_CONFIG_NAMES)))) -lunistring
PROGRAM_LIBS_static = -static $(STATIC_LIBS) $(SYSTEM_LIBS)
PROGRAM_LIBS_bundled = -no-pie -Wl,-Bstatic $(STATIC_LIBS) -Wl,-Bdynamic $(SYSTEM_LIBS)
PROGRAM_LIBS_shared = $(LIBS)
# $(call link_program,FILE,KIND OF LIBRARIES). A static glibc warns of look-ups of hosts, users and plug-ins that
# libuv and OpenSSL offer and the program never makes, so those warnings are left out.
link_program = said=$$($(LINK) -o "$1" $(CLI_OBJECTS) $(BUILD)/libmkbinlog.a $(PROGRAM_LIBS_$2) 2>&1); status=$$?; \
	printf '%s' "$$said" | sed '/: in function /{N;/in statically linked applications/d}' >&2; exit $$status

CLI_SOURCES := $(wildcard src/cli/*.c)
LIB_SOURCES := $(filter-out $(CLI_SOURCES),$(wildcard src/*/*.c))
CLI_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/obj/%.o)
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)

.PHONY: all quickstart clean help check-packages
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/mkbinlog ## the program

# A linker writes in small pieces, and Linux keeps the file in as small pages. A copy starts a tenth sooner.
$(BUILD)/mkbinlog: $(CLI_OBJECTS) $(BUILD)/libmkbinlog.a
	@echo "link $@"
	@$(call link_program,$@.linked,$(LIBRARIES))
	@install $@.linked $@ && rm $@.linked

$(BUILD)/libmkbinlog.a: $(LIB_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c | check-packages
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

check-packages:
	@CC="$(CC)" tools/packages.sh check

quickstart: ## install missing packages, build, then build an example and show it
	@tools/packages.sh install build
	@$(MAKE) all
	$(BUILD)/mkbinlog build scenarios/first.yaml -o $(BUILD)/first --verify
	$(BUILD)/mkbinlog dump $(BUILD)/first

clean: ## remove all that was built
	rm -rf $(BUILD)

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 16

include $(wildcard tools/make/*.mk)
-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
