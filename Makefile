PYTHON ?= python3
ENVIRONMENT ?= .venv
BIN := $(ENVIRONMENT)/bin

.PHONY: demo test test-kafka faults faults-short memory lint kafka

demo: $(ENVIRONMENT)/.installed-demo
	$(BIN)/stream-norm demo

test: $(ENVIRONMENT)/.installed-dev
	$(BIN)/pytest

# The broker tests on Apache Kafka. This and `kafka` need Java 17 and Maven.
test-kafka: $(ENVIRONMENT)/.installed-dev
	$(BIN)/pytest tests/service --broker=kafka

# A million posts under faults. DATA is a folder that holds raw/<lang>/*.txt.gz, a post a line.
faults: $(ENVIRONMENT)/.installed-dev
	$(if $(DATA),,$(error name the folder that holds the posts: make faults DATA=FOLDER))
	$(BIN)/python -m tests.faults.run --data "$(DATA)" --posts 1000000 --rounds 5 $(FAULT_OPTIONS)

# For example: make faults-short FAULT_OPTIONS="--seed 3 --commit-early"
faults-short: $(ENVIRONMENT)/.installed-dev
	$(BIN)/python -m tests.faults.run $(FAULT_OPTIONS)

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
