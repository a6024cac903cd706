PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel site benchmarks

demo: .venv/installed
	$(BIN)/normsim run quickstart
	$(BIN)/normsim show runs/quickstart 2 | sed -n '/ Debate 4 /,$$p'
	$(BIN)/normsim report runs/quickstart

test: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/import_cycles.py

wheel:
	PYTHON=$(PYTHON) .ci/wheel

site: .venv/installed
	$(BIN)/mkdocs build --quiet

benchmarks: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks.text_environment
	$(BIN)/python -m benchmarks.debate_speed
	$(BIN)/python -m benchmarks.calls
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.local_model
	$(BIN)/python -m benchmarks.local_model scoring
	$(BIN)/python -m benchmarks.symbolic
	$(BIN)/python -m benchmarks.population

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[local,rl,support,cluster,parquet,docs,dev]"
	touch $@
