PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
INCIDENTS := tests/e2e/test_incidents.py

# The tests start the exporter hundreds of times, and each start would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: test quick lint generate demo incidents operators bench

# The incident suite has the machine to itself: beside other tests, a rollout of seconds can outlast its short thresholds.
test: $(INSTALLED)
	$(if $(ARGS),,$(BIN)/pytest $(INCIDENTS))
	$(BIN)/pytest --numprocesses 3 --dist loadgroup $(or $(ARGS),--ignore $(INCIDENTS))

# Everything that needs no control plane.
quick: lint
	$(BIN)/pytest --quiet --numprocesses auto tests/unit $(ARGS)

demo: $(INSTALLED)
	@$(BIN)/python -m tests.lab.demo $(ARGS)

incidents: $(INSTALLED)
	@$(BIN)/python -m tests.lab.incidents $(ARGS)

operators: $(INSTALLED)
	@$(BIN)/python -m tests.lab.real $(ARGS)

bench: $(INSTALLED)
	@$(BIN)/python -m tests.bench $(ARGS)

generate: $(INSTALLED)
	$(BIN)/python -m alerts.render
	$(BIN)/python -m dashboards.render
	$(BIN)/python -m docs.generate
	$(BIN)/python -m deploy.generate "$$($(BIN)/python -c 'from tests.lab import programs; print(programs.find("helm"))')"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The pip that comes with Python 3.11 takes a minute longer.
$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements-dev.txt --upgrade pip
	$(BIN)/pip install --quiet --no-compile --requirement requirements-dev.txt --editable .
	touch $@
