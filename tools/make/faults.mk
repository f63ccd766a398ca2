# What, besides the allocator, tests/unit/faults.c can make fail.
WRAPPED := open openat read pread write pwrite close rename renameat mkdir mkdirat \
	mkb_arena_alloc mkb_arena_text mkb_arena_copy mkb_buf_grow

$(BUILD)/unit/test_faults: $(BUILD)/obj/tests/unit/faults.o $(BUILD)/obj/tests/unit/fault_jobs.o
$(BUILD)/unit/test_faults: UNIT_LDFLAGS := $(WRAPPED:%=-Wl,--wrap=%)
