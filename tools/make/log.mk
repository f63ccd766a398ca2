# The planner passes small structs that it has only just stored field by field. Loading two fields
# at once then stalls the processor, which costs far more than the instruction that it saves.
$(BUILD)/obj/src/log/%.o: COMPILE += -fno-tree-slp-vectorize
