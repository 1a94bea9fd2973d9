# Needs Python 3.11 or later, and make. Everything else is installed into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint verify benchmark

demo: $(VENV)/.product
	$(BIN)/grader batch docs/sample-class --exercise kppv --out build/demo
	@echo
	$(BIN)/grader check docs/sample-class/eleve_b.py --exercise kppv || test $$? = 1

test: $(VENV)/.everything
	$(BIN)/pytest -n auto

lint: $(VENV)/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	for system in linux win32 darwin; do $(BIN)/mypy --platform $$system || exit; done

verify: $(VENV)/.everything
	$(BIN)/grader verify

benchmark: $(VENV)/.everything
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# With the WebAssembly sandbox, so that the demo also runs on a kernel without Landlock.
$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[wasm]"
	touch $@

$(VENV)/.everything: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev,wasm,sklearn,dask]"
	touch $@
