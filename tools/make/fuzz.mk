# The targets of tests/fuzz: linked with libFuzzer for `make fuzz`, and without it for `make test`.
FUZZ_TARGETS := decoder scenario protocol
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 60
FUZZ_BUILD := BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link'
# A large allocation fails, as it would on a small machine, and what follows is tested too.
FUZZ_ASAN := allocator_may_return_null=1:max_allocation_size_mb=256:quarantine_size_mb=32

.PHONY: fuzz

test-programs: $(FUZZ_TARGETS:%=$(BUILD)/replay/%)

$(BUILD)/replay/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/replay.o $(BUILD)/libmkbinlog.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/fuzzers/decoder: $(BUILD)/obj/docs/fuzzing/mutator.o
$(BUILD)/fuzzers/scenario $(BUILD)/fuzzers/protocol: $(BUILD)/obj/tests/fuzz/words.o

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/libmkbinlog.a
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(BUILD)/libmkbinlog.a $(LIBS)

fuzz: ## fuzz our own parsers, each for FUZZ_SECONDS (60); FUZZ='decoder scenario protocol' picks
	@tools/packages.sh install build test clang libclang-rt-dev
	@$(MAKE) $(FUZZ_BUILD) $(FUZZ:%=$(BUILD)/fuzz/fuzzers/%)
	for target in $(FUZZ); do \
		$(PYTHON) -B tools/fuzz_seeds.py $$target $(BUILD)/fuzz/corpus/$$target && \
		ASAN_OPTIONS=$(FUZZ_ASAN) $(BUILD)/fuzz/fuzzers/$$target $(BUILD)/fuzz/corpus/$$target \
			-max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=60 \
			-artifact_prefix=$(BUILD)/fuzz/$$target- || exit; \
	done
