# Real consumers of `serve`, each installed by its own package manager under $(BUILD)/interop.
CONSUMERS := $(abspath $(BUILD))/interop

.PHONY: interop interop-quick

$(CONSUMERS)/python/ready: tests/interop/python/requirements.txt
	@tools/packages.sh install python3-venv
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	@touch $@

$(CONSUMERS)/node/ready: $(wildcard tests/interop/node/*)
	@command -v npm >/dev/null || tools/packages.sh install npm
	@mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && npm install --silent --no-audit --no-fund
	@touch $@

$(CONSUMERS)/go/ready: $(wildcard tests/interop/go/*)
	@command -v go >/dev/null || tools/packages.sh install golang
	go build -C tests/interop/go -buildvcs=false -o $(@D)/consume .
	@touch $@

$(CONSUMERS)/rust/ready: tests/interop/rust/Cargo.toml tests/interop/rust/src/main.rs
	@command -v cargo >/dev/null || tools/packages.sh install cargo
	@mkdir -p $(@D) && cp -R tests/interop/rust/. $(@D)
	cd $(@D) && MAKEFLAGS= cargo build --quiet
	@touch $@

$(CONSUMERS)/java/ready: $(wildcard tests/interop/java/*)
	@command -v mvn >/dev/null || tools/packages.sh install maven default-jdk-headless
	@mkdir -p $(@D) && cp $^ $(@D)
	cd $(@D) && mvn --quiet --batch-mode dependency:copy-dependencies -DoutputDirectory=lib && javac -cp 'lib/*' *.java
	@touch $@

interop: all $(foreach name,python node go rust java,$(CONSUMERS)/$(name)/ready) ## real replicas and consumers against `serve`
	@tools/packages.sh install test real
	$(PYTEST) tests/interop

interop-quick: all $(CONSUMERS)/python/ready $(CONSUMERS)/node/ready
	@tools/packages.sh install test real
	$(PYTEST) tests/interop -k 'python or zongji or mysqlbinlog or (replica and 8.4.2)'
