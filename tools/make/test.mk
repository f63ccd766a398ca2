# Unit tests are C programs on cmocka; pytest runs them along with the tests of the command.
UNIT_PROGRAMS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
PYTEST = MKBINLOG_BUILD=$(abspath $(BUILD)) $(PYTHON) -B -m pytest -n $(shell nproc) $(PYTEST_FLAGS)

.PHONY: test test-programs test-sanitized test-real

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/libmkbinlog.a
	@mkdir -p $(@D)
	@$(LINK) $(UNIT_LDFLAGS) -o $@ $(filter %.o,$^) $(BUILD)/libmkbinlog.a $(LIBS) -lcmocka

test-programs: $(BUILD)/mkbinlog $(BUILD)/libmkbinlog.so $(UNIT_PROGRAMS)

test: ## install what the tests need and run them; needs no database server
	@tools/packages.sh install build test
	@$(MAKE) test-programs
	$(PYTEST) tests $(addprefix --ignore=tests/,real interop package)

test-sanitized: ## the same tests under ASan and UBSan
	@$(MAKE) test BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g1'

test-real: ## the tests that start real servers and clients, which it installs
	@tools/packages.sh install build test real
	@$(MAKE) all
	$(PYTEST) tests/real
