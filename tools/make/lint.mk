C_FILES := $(shell find $(wildcard src include tests tools docs) -name '*.[ch]')
LINT_VENV := $(BUILD)/lint-venv
TIDY_STAMPS := $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

.PHONY: lint lint-packages lint-format lint-tidy lint-python lint-includes format

lint: lint-format lint-tidy lint-python lint-includes ## install the linters and run them

lint-packages:
	@tools/packages.sh install build test lint

$(LINT_VENV)/installed: tools/lint-requirements.txt | lint-packages
	$(PYTHON) -m venv --system-site-packages $(LINT_VENV)
	$(LINT_VENV)/bin/pip install --quiet --requirement $<
	@touch $@

lint-format: lint-packages
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(C_FILES)) | lint-packages $(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(SOURCE_FLAGS) $(WARNINGS) -Werror 2>/dev/null
	@touch $@

lint-python: $(LINT_VENV)/installed
	$(LINT_VENV)/bin/ruff check --no-cache .
	$(LINT_VENV)/bin/ruff format --no-cache --check .
	$(LINT_VENV)/bin/mypy --cache-dir $(BUILD)/mypy tools

lint-includes:
	@$(PYTHON) tools/check_includes.py

format: $(LINT_VENV)/installed ## lay out all C and Python as the linters want it
	@clang-format -i $(C_FILES)
	$(LINT_VENV)/bin/ruff format --no-cache .
