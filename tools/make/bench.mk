.PHONY: bench test-threads

bench: ## speed and memory as ratios to a real server and dd; BENCH='small oltp' picks rows
	@tools/packages.sh install build test real zstd time
	@$(MAKE) all
	@$(PYTHON) -B tools/bench.py $(BUILD)/mkbinlog $(BENCH)

test-threads: ## that the thread count changes no byte, under ThreadSanitizer
	@tools/packages.sh install build test
	@$(MAKE) all BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g1'
	MKBINLOG_BUILD=$(abspath $(BUILD)/tsan) $(PYTHON) -B -m pytest tests/test_workload.py -k threads
