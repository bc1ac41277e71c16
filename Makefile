PYTHON ?= python3
BIN := .venv/bin
# The tools are installed without bytecode, which is quicker. Python must keep what it then makes.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test bench lint lint-js format clean

# Figure 8 of the exercise.
run: .venv/run.stamp
	@$(BIN)/life run r-pentomino --size 50 --edge dead

test: lint
	$(BIN)/pytest --quiet --numprocesses auto --maxprocesses 4 --dist worksteal

# Some of the suites only: make bench SUITES="boards files"
bench: .venv/dev.stamp
	-$(BIN)/pip install --quiet --disable-pip-version-check python-lifelib
	$(BIN)/python benchmarks/run.py $(SUITES)

lint: .venv/dev.stamp
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Apart from `make test`, since it needs Node.js.
lint-js:
	npx --yes @biomejs/biome@2.3.8 ci src/lifeboard/studio/page

format: .venv/dev.stamp
	$(BIN)/ruff format
	$(BIN)/ruff check --fix

clean:
	rm -rf .venv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"lifeboard needs Python 3.11 or later; name one, as in: make PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	@echo "Installing lifeboard into .venv, which takes a minute the first time" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable ".[dev]"
	@touch $@ .venv/run.stamp
