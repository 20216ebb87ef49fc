PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2
BIN := $(VENV)/bin
export DBT_SEND_ANONYMOUS_USAGE_STATS := false
export OPENBLAS_NUM_THREADS := 1

.PHONY: demo test test-slow lint test-ledgers test-warehouses test-postgres test-spark test-snowflake \
	test-bigquery test-dbt-versions test-floors test-tools benchmark-labels benchmark-untidy benchmark-moving \
	benchmark-scale benchmark-chat acceptance

demo: $(VENV)/.demo
	$(BIN)/python scripts/demo.py

test: $(VENV)/.test
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" --doctest-modules src/labelcert tests/unit tests/builds tests/cli

test-slow: $(VENV)/.test
	$(BIN)/pytest -n $(WORKERS) --dist worksteal -m slow tests/unit tests/builds tests/cli

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/sqlfluff lint models

test-ledgers: $(VENV)/.test $(VENV)/.warehouses
	scripts/need-debian postgresql /usr/lib/postgresql/*/bin/initdb
	$(BIN)/pytest -n $(WORKERS) --dist worksteal tests/ledgers
	scripts/with-postgres $(BIN)/pytest -n $(WORKERS) --dist worksteal --warehouse postgres tests/ledgers \
		--ignore tests/ledgers/test_lost_history.py

test-warehouses: test-postgres test-spark test-snowflake test-bigquery

# The stories that it leaves out turn on the engine's rules, which are the same on every warehouse.
test-postgres: $(VENV)/.test $(VENV)/.warehouses
	scripts/need-debian postgresql /usr/lib/postgresql/*/bin/initdb
	scripts/with-postgres $(BIN)/pytest -n $(WORKERS) --dist worksteal --warehouse postgres tests/warehouses tests/builds \
		tests/cli/test_round_trip.py tests/cli/test_page.py -m "not slow or postgres" --kills 5

test-spark: $(VENV)/.test $(VENV)/.warehouses
	scripts/need-debian default-jre-headless /usr/bin/java
	$(BIN)/pytest --warehouse spark -m spark tests/builds tests/cli

test-snowflake: $(BIN)/uv
	scripts/test-snowflake $(BIN)/uv

test-bigquery: $(BIN)/uv
	scripts/test-bigquery $(BIN)/uv

test-dbt-versions: $(BIN)/uv
	scripts/test-dbt-version $(BIN)/uv 1.11

test-floors: $(BIN)/uv
	scripts/test-floors $(BIN)/uv

test-tools:
	scripts/test-tools

# GLIDE needs Python 3.12, so it gets an environment of its own. OPTIONS="--only cost --runs 10" runs a part.
benchmark-labels: $(VENV)/.test $(VENV)/.benchmarks
	$(BIN)/uv pip install -q --python $(VENV) --no-deps --target $(VENV)/peers \
		bargain==0.1.3 mapie==1.6.0 potato-annotation==2.12.1
	test -x $(VENV)/glide/bin/python || $(BIN)/uv venv -q --python '>=3.12' $(VENV)/glide
	$(BIN)/uv pip install -q --python $(VENV)/glide glide-py==0.11.0
	PYTHONPATH=tests:$(VENV)/peers $(BIN)/python -m benchmarks.labels --data $(DATA) --cases $(CASES) \
		--glide $(VENV)/glide/bin/python $(OPTIONS)

benchmark-untidy: $(VENV)/.test
	PYTHONPATH=tests $(BIN)/python -m benchmarks.untidy --data $(DATA)

benchmark-moving: $(VENV)/.test
	PYTHONPATH=tests $(BIN)/python -m benchmarks.moving --data $(DATA)

benchmark-scale: $(VENV)/.test $(VENV)/.warehouses $(VENV)/.benchmarks
	POSTGRES_OPTIONS=" " PYTHONPATH=tests scripts/with-postgres $(BIN)/python -m benchmarks.scale

benchmark-chat: $(VENV)/.test
	PYTHONPATH=tests $(BIN)/python -m benchmarks.chat

acceptance: $(VENV)/.test
	PYTHONPATH=tests $(BIN)/python -m benchmarks.acceptance --data $(DATA) --cases $(CASES) --uv $(BIN)/uv

$(BIN)/uv:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q uv

# Installs the package and the dependency group that the stamp is named for.
$(VENV)/.%: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(VENV) --editable . --group $*
	touch $@
