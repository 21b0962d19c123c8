PYTHON ?= python3
ENVIRONMENT ?= .venv
BIN := $(ENVIRONMENT)/bin
LANGUAGES ?= $(notdir $(wildcard stream_norm/packs/*))

.PHONY: demo packs test test-uncompiled test-kafka faults faults-short memory lint kafka
.PHONY: faults-short-exactly-once faults-ingest test-spark

demo: $(ENVIRONMENT)/.installed-demo
	$(BIN)/stream-norm demo

test: $(ENVIRONMENT)/.installed-dev
	$(BIN)/pytest

# The core's tests on a copy of the source that has no compiled module.
test-uncompiled: $(ENVIRONMENT)/.installed-dev
	rm -rf build/uncompiled && mkdir -p build/uncompiled
	tar -c --exclude="*.so" pyproject.toml conf stream_norm lexicon_builder tests | tar -xC build/uncompiled
	cd build/uncompiled && $(abspath $(BIN))/python -m pytest tests/core tests/text tests/overrides

# The Spark example, in local mode. It needs Java 17.
test-spark: $(ENVIRONMENT)/.installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile "pyspark~=4.3"
	$(BIN)/pytest tests/examples/spark.py

# Builds the shipped packs from the corpora in DATA. docs/packs.md lists the dictionaries to install.
packs: $(ENVIRONMENT)/.installed-dev $(BIN)/build_binary
	$(if $(DATA),,$(error name the folder that holds the corpora: make packs DATA=FOLDER))
	set -e; for lang in $(LANGUAGES); do PATH="$(abspath $(BIN)):$$PATH" lexicon-builder build \
		conf/recipes/$$lang.toml --data "$(DATA)" --out stream_norm/packs/$$lang; done

# KenLM's converter to its compact format, which the wheel lacks.
$(BIN)/build_binary: | $(BIN)/pip
	$(BIN)/pip download --quiet --no-deps --no-binary kenlm --dest build kenlm==0.3.0
	tar -xf build/kenlm-0.3.0.tar.gz -C build
	cd build/kenlm-0.3.0 && bash compile_query_only.sh
	cp build/kenlm-0.3.0/bin/build_binary $@

# The broker tests on Apache Kafka. They mostly wait. This and `kafka` need a JDK 17 and Maven.
test-kafka: $(ENVIRONMENT)/.installed-dev
	$(BIN)/pytest tests/service --broker=kafka --numprocesses=3

# A million posts under faults. DATA is a folder that holds raw/<lang>/*.txt.gz, a post a line.
faults: $(ENVIRONMENT)/.installed-dev
	$(if $(DATA),,$(error name the folder that holds the posts: make faults DATA=FOLDER))
	$(BIN)/python -m tests.faults.run --data "$(DATA)" --posts 1000000 --rounds 3 \
		--outage 60 --slow-posts 50 $(FAULT_OPTIONS)

# For example: make faults-short FAULT_OPTIONS="--delivery exactly_once --without fencing"
faults-short: $(ENVIRONMENT)/.installed-dev
	$(BIN)/python -m tests.faults.run $(FAULT_OPTIONS)

faults-short-exactly-once: $(ENVIRONMENT)/.installed-dev
	$(BIN)/python -m tests.faults.run --delivery exactly_once $(FAULT_OPTIONS)

# A local live stream through `ingest bluesky`. For example: FAULT_OPTIONS="--protocol second"
faults-ingest: $(ENVIRONMENT)/.installed-dev
	$(BIN)/python -m tests.faults.ingest $(FAULT_OPTIONS)

memory: $(ENVIRONMENT)/.installed-dev
	$(BIN)/python -m tests.faults.memory

lint: $(ENVIRONMENT)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For example: make kafka KAFKA_OPTIONS="--port 19092 --data /tmp/kafka"
kafka:
	@exec $(PYTHON) tests/local_kafka/launcher.py $(KAFKA_OPTIONS)

$(BIN)/pip:
	$(PYTHON) -m venv $(ENVIRONMENT)

# Installing compiles the hot modules, so it is done again when one of them changes.
$(ENVIRONMENT)/.installed-%: pyproject.toml $(shell find stream_norm -name "*.py") | $(BIN)/pip
	@echo "Installing stream-norm[$*] in $(ENVIRONMENT)"
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@
