# Each target first sets up .venv, so any of them works on a fresh machine.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: verify test test-slow lint docs recheck mutation-floor benchmark

verify: .venv/.installed
	$(BIN)/rulewright verify

# The tests start hundreds of processes, each of which would compile the package if Python may not keep bytecode.
test: .venv/.installed-for-tests
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --dist worksteal

test-slow: .venv/.installed-for-tests
	$(BIN)/pytest --numprocesses auto --dist worksteal -m slow

lint: .venv/.installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	cd examples && MYPYPATH=../src $(BIN)/mypy --strict --explicit-package-bases spec proofs model adapters
	$(BIN)/lint-imports

docs: .venv/.installed-for-tests
	$(BIN)/sphinx-build --fail-on-warning --quiet docs build/manual

recheck: .venv/.installed-for-tests
	$(BIN)/rulewright prove medici-vs-strozzi --recheck
	$(BIN)/rulewright prove fresh-fish --recheck

mutation-floor: .venv/.installed-for-tests
	$(BIN)/pytest -m slow tests/conform/test_mutation.py::test_the_floor_that_ci_holds

benchmark: .venv/.installed-for-tests
	$(BIN)/python -m benchmarks $(OPTIONS)

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.installed-for-tests: .venv/.installed
	$(INSTALL) '.[test,lint,docs]'
	touch $@
