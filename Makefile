PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := -m pip install --quiet --disable-pip-version-check
QUICK := not slow and not tool

.PHONY: run test test-all lint lint-scripts docs coverage bench clean

run: $(VENV)/installed
	$(BIN)/ladder run configs/quick.yaml
	@echo
	$(BIN)/ladder run configs/quick-sticky.yaml

test: $(VENV)/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 4 -m '$(QUICK)'

test-all: lint test lint-scripts docs $(VENV)/installed-libraries
	bash .ci/install-windows-python
	$(BIN)/pytest --numprocesses 3 -m 'slow or tool'

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --cache-dir .cache/imports

lint-scripts: node_modules/installed
	npx biome ci --error-on-warnings
	npx tsc

docs: $(VENV)/installed-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir .cache/docs . build/docs

coverage: $(VENV)/installed-dev
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest --numprocesses 3 -m '$(QUICK)'
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

# Without bytecode, every command that is timed would first compile its libraries.
bench: export PYTHONDONTWRITEBYTECODE =
bench: $(VENV)/installed-libraries .venv-peers/installed
	$(BIN)/python benchmarks/speed.py .venv-peers/bin/python
	$(BIN)/python benchmarks/same_game.py
	$(BIN)/python benchmarks/decisions.py 468992d
	$(BIN)/python benchmarks/breakdown.py
	$(BIN)/python benchmarks/forward_model.py .venv-peers/bin/python
	$(BIN)/python benchmarks/libraries.py
	$(BIN)/python benchmarks/large_fields.py
	$(BIN)/python benchmarks/huge_ratings.py
	$(BIN)/python benchmarks/tuning.py
	$(BIN)/python benchmarks/stopping.py
	$(BIN)/python benchmarks/estimates.py
	$(BIN)/python benchmarks/similar.py
	$(BIN)/python benchmarks/term.py
	$(BIN)/python benchmarks/large_class.py
	$(BIN)/python benchmarks/serving.py
	$(BIN)/python benchmarks/hosting.py

clean:
	rm -rf $(VENV) .venv-peers .cache node_modules build

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "ladder needs Python 3.11 or later; try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml ladder/__init__.py | $(BIN)/python
	$(BIN)/python $(PIP) --editable .
	touch $@

# Most of these packages' modules are never imported, and compiling them all takes a third of the time.
$(VENV)/installed-dev: pyproject.toml ladder/__init__.py | $(BIN)/python
	$(BIN)/python $(PIP) --no-compile --editable '.[dev]'
	touch $@ $(VENV)/installed

$(VENV)/installed-docs: $(VENV)/installed-dev
	$(BIN)/python $(PIP) --editable '.[docs,learn]'
	touch $@

$(VENV)/installed-libraries: tests/libraries.txt $(VENV)/installed-dev
	$(BIN)/python $(PIP) --editable '.[dask,learn]' --requirement $<
	touch $@

# The peers have an environment of their own, so that none becomes a dependency.
.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python $(PIP) --requirement $<
	touch $@

node_modules/installed: package.json
	npm install --no-package-lock --no-audit --no-fund --loglevel error
	touch $@
