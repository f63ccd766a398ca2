# A scenario is in the catalog if a comment in it says what a consumer must do.
CATALOG_FOLDERS := scenarios scenarios/catalog scenarios/rare
CATALOG := $(shell grep -l '^. A consumer must ' $(sort $(wildcard $(CATALOG_FOLDERS:=/*.yaml))))
GENERATED += $(BUILD)/generated/catalog_entries.def

$(BUILD)/generated/catalog_entries.def: tools/embed_catalog.awk $(CATALOG) $(CATALOG_FOLDERS:=/.)
	@mkdir -p $(@D)
	@LC_ALL=C awk -f $< $(foreach name,$(sort $(notdir $(CATALOG))),$(filter %/$(name),$(CATALOG))) > $@

$(BUILD)/obj/src/catalog/entries.o: $(BUILD)/generated/catalog_entries.def
