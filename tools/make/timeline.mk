# The assembler embeds these files, which the compiler's list of dependencies leaves out.
$(BUILD)/obj/src/timeline/svg.o: src/timeline/drawing.css
$(BUILD)/obj/src/timeline/page.o: $(addprefix src/timeline/page.,html css js)
