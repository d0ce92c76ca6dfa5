# `make run` and `make test` need only Python 3.11 or later. Pass options as in: make run ARGS="--host 0.0.0.0"
IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(IS_RECENT)' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal
PIN := $(BIN)/uv pip compile --quiet --universal --python-version=3.11 --no-header --no-annotate

.PHONY: run test test-postgresql test-installation lint soak bench messages pins

run: .venv/.site
	exec $(BIN)/leaguehall up --demo $(ARGS)

test: .venv/.tools
	$(PYTEST) $(ARGS)

# On a throwaway PostgreSQL and Redis. The tests in tests/live start their own, in `make test` already.
test-postgresql: .venv/.tools
	$(BIN)/python -m tests.live.servers $(PYTEST) --ignore=tests/live $(ARGS)

test-installation: .venv/.tools
	$(BIN)/pytest -m installation tests/live $(ARGS)

lint: export LEAGUEHALL_DATA := .venv/data
lint: .venv/.tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/leaguehall check --fail-level=WARNING
	$(BIN)/leaguehall makemigrations --check --dry-run

OPERATIONS ?= 5000
KILLS ?= 20
soak: .venv/.tools
	SOAK_OPERATIONS=$(OPERATIONS) SOAK_KILLS=$(KILLS) $(BIN)/pytest -m soak --capture=no tests/live $(ARGS)

# After changing any text: run it, translate what is new or fuzzy in config/locale, and run it again. Needs gettext.
messages: export LEAGUEHALL_DATA := .venv/data
messages: .venv/.site
	$(BIN)/leaguehall makemessages --all --no-location --no-wrap --no-obsolete \
		--ignore=tests --ignore=benchmarks --ignore=docs --ignore=.venv
	$(BIN)/leaguehall compilemessages --ignore=.venv

bench: .venv/.tools
	$(BIN)/python -m benchmarks $(ARGS)

# After changing the dependencies in pyproject.toml. ARGS=--upgrade moves every pin to its newest version.
pins: .venv/.tools
	$(PIN) $(ARGS) pyproject.toml --output-file=requirements.txt
	$(PIN) $(ARGS) --group=dev --constraints=requirements.txt --output-file=requirements-dev.txt

.venv/.site: requirements.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "Leaguehall needs Python 3.11 or later. Name yours: make PYTHON=…" >&2; exit 1; }
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || $(PYTHON) -m venv --clear .venv
	$(INSTALL) --requirement requirements.txt
	$(INSTALL) --no-deps --editable .
	@touch $@

.venv/.tools: requirements-dev.txt .venv/.site
	$(INSTALL) --requirement requirements-dev.txt
	@touch $@
