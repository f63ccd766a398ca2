# The targets of tests/fuzz: linked with libFuzzer for `make fuzz`, and without it for `make test`.
FUZZ_TARGETS := decoder scenario protocol
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 60
FUZZ_BUILD := BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link'
FUZZERS := $(BUILD)/fuzz/fuzzers
# A large allocation fails, as it would on a small machine, and what follows is tested too.
FUZZ_ASAN := ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256:quarantine_size_mb=32

.PHONY: fuzz fuzzers fuzz-recipes mutator-gain corpus-coverage

test-programs: $(FUZZ_TARGETS:%=$(BUILD)/replay/%)

$(BUILD)/replay/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/replay.o $(BUILD)/libmkbinlog.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/fuzzers/blind-decoder: $(BUILD)/obj/tests/fuzz/decoder.o
$(BUILD)/fuzzers/decoder: $(BUILD)/obj/tests/fuzz/decoder.o $(BUILD)/obj/docs/fuzzing/mutator.o
$(BUILD)/fuzzers/scenario: $(BUILD)/obj/tests/fuzz/scenario.o $(BUILD)/obj/tests/fuzz/words.o
$(BUILD)/fuzzers/protocol: $(BUILD)/obj/tests/fuzz/protocol.o $(BUILD)/obj/tests/fuzz/words.o

$(addprefix $(BUILD)/fuzzers/,blind-decoder $(FUZZ_TARGETS)): $(BUILD)/libmkbinlog.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $< $(LIBS)

fuzzers:
	@tools/packages.sh install build test clang libclang-rt-dev
	@$(MAKE) $(FUZZ_BUILD) $(addprefix $(FUZZERS)/,blind-decoder $(FUZZ_TARGETS))

fuzz: fuzzers ## fuzz our own parsers, each for FUZZ_SECONDS (60); FUZZ='decoder scenario protocol' picks
	for target in $(FUZZ); do \
		$(PYTHON) -B tools/fuzz_seeds.py $$target $(BUILD)/fuzz/corpus/$$target && \
		$(FUZZ_ASAN) $(FUZZERS)/$$target $(BUILD)/fuzz/corpus/$$target -max_total_time=$(FUZZ_SECONDS) \
			-max_len=4096 -timeout=60 -artifact_prefix=$(BUILD)/fuzz/$$target- || exit; \
	done

mutator-gain: all fuzzers ## the decoder's coverage after FUZZ_SECONDS, with and without the mutator
	@$(FUZZ_ASAN) tools/mutator_gain.sh $(BUILD)/mkbinlog $(FUZZERS) $(FUZZ_SECONDS)

corpus-coverage: all $(abspath $(BUILD))/interop/python/ready ## two consumers' coverage by a corpus, and by the folder LOGS
	@command -v go >/dev/null || tools/packages.sh install golang
	$(BUILD)/mkbinlog corpus -o $(BUILD)/corpus --quiet
	$(BUILD)/interop/python/bin/python -B tools/corpus_coverage.py $(BUILD)/corpus $(LOGS)

fuzz-recipes: all library ## run the recipes of docs/fuzzing.md for C, AFL++, Go and Rust
	@tools/packages.sh install test clang libclang-rt-dev afl++
	@command -v go >/dev/null || tools/packages.sh install golang
	@command -v cargo >/dev/null || tools/packages.sh install cargo
	$(PYTEST) -n 0 tests/interop/fuzz_recipes.py
