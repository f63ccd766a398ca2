# What tests/interop/test_recipes.py needs, besides the consumers, to run the recipes of docs/catalog.md.
RECIPES := $(abspath $(BUILD))/interop/recipes

$(RECIPES)/junit:
	@command -v mvn >/dev/null || tools/packages.sh install maven default-jdk-headless
	mvn --quiet --batch-mode dependency:copy -DoutputDirectory=$@ \
		-Dartifact=org.junit.platform:junit-platform-console-standalone:1.13.4

$(RECIPES)/actionlint:
	micromamba create --quiet --yes --prefix $@ --override-channels --channel conda-forge actionlint

interop: $(RECIPES)/junit $(RECIPES)/actionlint
