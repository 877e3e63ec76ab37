PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: setup setup-spark build test test-install test-spark lint bench clean

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Attrition needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

setup-spark: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[spark]'

# make build CONFIG=attrition.yml reads the variables from that file.
build: $(READY)
	$(if $(CONFIG),variables=$$(cat "$$CONFIG") &&) $(BIN)/dbt build $(if $(CONFIG),--vars "$$variables")

test: $(READY)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist loadfile

# Installs the last commit into new environments, so it needs the package index.
test-install: $(READY)
	$(BIN)/pytest --numprocesses 2 tests/install

# Needs Java 17 or later. ONLY=from_files runs the one case that CI runs.
test-spark: setup-spark
	$(BIN)/pytest tests/python/spark $(if $(ONLY),-k '$(ONLY)')

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	ATTRITION_DB=:memory: $(BIN)/sqlfluff lint --processes 2 models tests/*.sql
	ATTRITION_DB=:memory: $(BIN)/sqlfluff lint --config .ci/triangle.sqlfluff \
		$$(grep -rlF "enabled=attrition.is_on('triangle')" models)

# Run it on an idle machine. ONLY=cox runs one.
bench: $(READY)
	$(BIN)/python benchmarks/run.py $(ONLY)

clean:
	rm -rf target logs attrition.duckdb
