PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/^.define MKB_VERSION "\(.*\)"/\1/p' include/mkbinlog/core.h)
SONAME := libmkbinlog.so.$(firstword $(subst ., ,$(VERSION)))
SHARE := $(DESTDIR)$(PREFIX)/share
COMPLETION_bash := bash-completion/completions/mkbinlog
COMPLETION_zsh := zsh/site-functions/_mkbinlog
COMPLETION_fish := fish/vendor_completions.d/mkbinlog.fish
SHELLS := bash zsh fish

.PHONY: library install uninstall dist deb static test-package

library: $(BUILD)/libmkbinlog.a $(BUILD)/libmkbinlog.so ## libmkbinlog, static and shared

$(BUILD)/libmkbinlog.so: $(LIB_OBJECTS)
	@echo "link $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -o $(BUILD)/$(SONAME) $^ $(LIBS)
	@ln -sf $(SONAME) $@

# What is installed outlives upgrades of glibc, whose iconv modules only its own version can load.
$(BUILD)/mkbinlog-installed: $(BUILD)/mkbinlog
	@$(call link_program,$@,$(LIBRARIES:static=bundled))

install: $(BUILD)/mkbinlog-installed library ## install under PREFIX (/usr/local), staged in DESTDIR
	install -D $(BUILD)/mkbinlog-installed "$(DESTDIR)$(PREFIX)/bin/mkbinlog"
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libmkbinlog.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libmkbinlog.so"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" include/mkbinlog.h
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include/mkbinlog" include/mkbinlog/*.h
	install -D -m 644 -t "$(SHARE)/doc/mkbinlog" README.md CHANGELOG.md
	cp -R docs scenarios "$(SHARE)/doc/mkbinlog"
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|; s|@REQUIRES@|$(PKG_CONFIG_NAMES)|' \
		tools/package/mkbinlog.pc.in | install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/mkbinlog.pc"
	$(BUILD)/mkbinlog manual | install -D -m 644 /dev/stdin "$(SHARE)/man/man1/mkbinlog.1"
	$(foreach kind,$(SHELLS),$(BUILD)/mkbinlog completion $(kind) | \
		install -D -m 644 /dev/stdin "$(SHARE)/$(COMPLETION_$(kind))" &&) true

uninstall: ## remove what install wrote
	rm -f "$(DESTDIR)$(PREFIX)/bin/mkbinlog" "$(DESTDIR)$(PREFIX)/include/mkbinlog.h" \
		$(foreach name,libmkbinlog.a libmkbinlog.so $(SONAME) pkgconfig/mkbinlog.pc,"$(DESTDIR)$(LIBDIR)/$(name)") \
		"$(SHARE)/man/man1/mkbinlog.1" $(foreach kind,$(SHELLS),"$(SHARE)/$(COMPLETION_$(kind))")
	rm -rf "$(DESTDIR)$(PREFIX)/include/mkbinlog" "$(SHARE)/doc/mkbinlog"

dist: ## a source archive of the last commit
	@mkdir -p $(BUILD)
	git archive --prefix=mkbinlog-$(VERSION)/ -o $(BUILD)/mkbinlog-$(VERSION).tar.gz HEAD

deb: all library ## a Debian package
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/root PREFIX=/usr
	@$(call link_program,$(BUILD)/deb/root/usr/bin/mkbinlog,shared)
	tools/package/deb.sh $(BUILD) $(VERSION)

static: $(BUILD)/mkbinlog-static ## one file that runs on any Linux of this architecture

$(BUILD)/mkbinlog-static: $(CLI_OBJECTS) $(BUILD)/libmkbinlog.a
	@echo "link $@"
	@$(call link_program,$@,static)
	@strip $@

test-package: all library ## install and package, and try each result outside the checkout
	@tools/packages.sh install test clang dpkg-dev git groff-base zsh fish
	$(PYTEST) -n 0 tests/package
