PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
WORKERS ?= 1
FUZZ_SECONDS ?= 120
FUZZ_TARGETS ?= csv paper form json dice names ruleset
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PLAIN := not (slow or postgres or redis or browser or tools or release)

# The tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-services release-check lint bench fuzz crash-test webhook-test image-test openapi migration

run: .venv/run  ## Serve the API and the web UI
	@exec $(BIN)/kockapoker serve --host $(HOST) --port $(PORT) --workers $(WORKERS)

test: .venv/test  ## The quick tests that need only Python and SQLite
	$(BIN)/pytest -q -n 3 --dist worksteal -m "$(PLAIN)" $(ARGS)

test-services: .venv/ci  ## The slow ones, and those for which .ci/install installs something
	$(BIN)/pytest -q -n 4 --dist worksteal -m "not ($(PLAIN)) and not release" $(ARGS)

release-check: export FAIL_ON_SKIP = 1
release-check:  ## Every check that .ci/run leaves out
	.ci/install release
	$(MAKE) .venv/ci .venv/release
	$(BIN)/pytest -q -n 4 --dist worksteal -m release
	$(MAKE) crash-test webhook-test
	$(MAKE) fuzz FUZZ_SECONDS=10
	$(MAKE) bench ARGS=--quick

lint: .venv/ci
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench  ## See docs/performance.md; BASE=commit compares with that commit
	$(BIN)/python -m tests.bench $(if $(BASE),--base $(BASE)) $(ARGS)

fuzz: .venv/ci  ## Look for inputs that crash a reader or make it slow
	set -e; for target in $(FUZZ_TARGETS); do $(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS); done

crash-test: .venv/ci  ## kill -9 under load, 20 times on each database
	CRASH_KILLS=20 $(BIN)/pytest -q -s tests/durability/test_crashes.py

webhook-test: .venv/ci  ## 200 games through the example chat bot, with failures and kill -9
	WEBHOOK_GAMES=200 $(BIN)/pytest -q -s tests/durability/test_example_apps.py -k announced

image-test: .venv/ci  ## Build the Dockerfile with buildah, and play against the image; as root
	$(BIN)/pytest -q -s tests/project/check_image.py

openapi: .venv/run  ## Write the OpenAPI document anew
	$(BIN)/kockapoker openapi > openapi/openapi.json

migration: .venv/ci  ## Generate one from store/schema.py: make migration NAME="Add notes"
	@test -n "$(NAME)" || { echo 'Name it: make migration NAME="Add notes"' >&2; exit 1; }
	@folder=$$(mktemp -d) && trap 'rm -r "$$folder"' EXIT && \
	  export KOCKAPOKER_DATABASE_URL="sqlite:///$$folder/empty.db" && \
	  $(BIN)/alembic upgrade head && $(BIN)/alembic revision --autogenerate -m "$(NAME)"
	$(BIN)/ruff format --quiet migrations

.venv/run: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	@echo "Installing into .venv. If this is interrupted, delete that folder and start again."
	@$(PYTHON) -m venv .venv
	@$(INSTALL) pip
	@$(INSTALL) --editable .
	@touch $@

.venv/test: .venv/run
	$(INSTALL) --group test
	@touch $@

.venv/ci .venv/bench .venv/release: .venv/%: .venv/run
	$(INSTALL) --group $* --editable '.[postgres,redis]'
	@touch $@
