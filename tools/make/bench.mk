.PHONY: bench test-threads

bench: ## speed and memory as ratios to a real server and dd; BENCH='small oltp' picks rows
	@tools/packages.sh install build test real zstd time
	@$(MAKE) all
	@$(PYTHON) -B tools/bench.py $(BUILD)/mkbinlog $(BENCH)

test-threads: ## workloads and parallel library calls under ThreadSanitizer
	@tools/packages.sh install build test
	@$(MAKE) all $(BUILD)/tsan/unit/test_independent_calls BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g1'
	MKBINLOG_BUILD=$(abspath $(BUILD)/tsan) $(PYTHON) -B -m pytest tests/test_workload.py -k threads
	$(BUILD)/tsan/unit/test_independent_calls
