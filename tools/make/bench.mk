.PHONY: bench test-threads

BENCH_HELPERS := $(addprefix $(BUILD)/bench/,rivals $(basename $(notdir $(wildcard tools/bench/*.c))))

bench: ## speed and memory beside real servers and other libraries; BENCH='small serving' picks rows
	@tools/packages.sh install build test real zstd time
	@$(MAKE) all $(BENCH_HELPERS)
	@PYTHONPATH=tools $(PYTHON) -B -m bench $(BUILD) $(BENCH)

$(BUILD)/bench/%: tools/bench/%.c $(BUILD)/libmkbinlog.a
	@mkdir -p $(@D)
	@$(COMPILE) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(PROGRAM_LIBS_$(LIBRARIES:static=bundled))

$(BUILD)/bench/rivals: $(wildcard tools/bench/rivals/*)
	@command -v go >/dev/null || tools/packages.sh install golang
	go build -C tools/bench/rivals -buildvcs=false -o $(abspath $@) .

test-threads: ## workloads, scripts and parallel library calls under ThreadSanitizer
	@tools/packages.sh install build test
	@$(MAKE) all $(addprefix $(BUILD)/tsan/unit/test_,independent_calls write) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g1'
	MKBINLOG_BUILD=$(abspath $(BUILD)/tsan) $(PYTHON) -B -m pytest tests/test_workload.py tests/test_expect.py tests/test_script_ahead.py -k "threads or ahead"
	$(BUILD)/tsan/unit/test_independent_calls
	$(BUILD)/tsan/unit/test_write
