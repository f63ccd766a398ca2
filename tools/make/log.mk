# The planner passes small structs that it has only just stored field by field. Loading two fields
# at once then stalls the processor, which costs far more than the instruction that it saves.
$(BUILD)/obj/src/log/%.o: COMPILE += -fno-tree-slp-vectorize

# Without this, x86 compilers turn a prefetch for writing into one for reading.
$(BUILD)/obj/src/log/output.o $(BUILD)/obj/src/base/arena.o: COMPILE += $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mprfchw)
