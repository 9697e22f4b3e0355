# make        install into .venv, and run the bundled example
# make test   install into .venv, and run every check and test
# make pins   refresh envs/requirements*.txt from pyproject.toml

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
CODE := src tests tools workflow

.PHONY: example test check pins
.DELETE_ON_ERROR:

example: $(INSTALLED)
	$(BIN)/snakemake --cores all

test: check
	$(BIN)/pytest --numprocesses auto --dist loadfile

check: $(INSTALLED)
	$(BIN)/ruff check $(CODE)
	$(BIN)/ruff format --check $(CODE)
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

$(INSTALLED): pyproject.toml envs/requirements.txt envs/requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("medsift needs Python 3.11 or later: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps -r envs/requirements.txt -r envs/requirements-dev.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q src
	touch $@

config.yaml: $(wildcard src/medsift/settings.py src/medsift/*/settings.py) | $(INSTALLED)
	$(BIN)/python tools/write_config.py > $@

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --no-emit-package pip
pins:
	$(PIN) pyproject.toml -o envs/requirements.txt
	$(PIN) --group dev -c envs/requirements.txt -o envs/requirements-dev.txt
