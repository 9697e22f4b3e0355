# make                          install into .venv, and run the bundled example
# make test                     install into .venv, and run every check and test
# make test ENCODER=1           also install PyTorch, and test the optional sentence encoder
# make benchmarks [ONLY=word]   measure quality and speed beside the peers; needs MEDSIFT_DATA
# make pins                     refresh envs/requirements*.txt from pyproject.toml

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := .venv/tools-installed
CODE := src tests tools workflow

.PHONY: example test check benchmarks pins
.DELETE_ON_ERROR:

example: $(INSTALLED)
	$(BIN)/snakemake --cores all

test: check $(if $(ENCODER),.venv/encoder-installed)
	$(BIN)/pytest --numprocesses auto --dist loadfile

check: $(TOOLS)
	$(BIN)/ruff check $(CODE)
	$(BIN)/ruff format --check $(CODE)
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

$(INSTALLED): pyproject.toml envs/requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("medsift needs Python 3.11 or later: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement envs/requirements.txt --editable .
	$(BIN)/python -m compileall -q src
	touch $@

$(TOOLS): envs/requirements-dev.txt $(INSTALLED)
	$(BIN)/pip install --quiet --no-deps --requirement $<
	touch $@

.venv/encoder-installed: $(INSTALLED)
	$(BIN)/pip install --quiet --no-compile --constraint envs/requirements.txt torch==2.13.0 transformers==5.27.1
	touch $@

config.yaml: $(shell find src -name settings.py) | $(INSTALLED)
	$(BIN)/python tools/write_config.py > $@

export MEDSIFT_NLM ?= $(CURDIR)/.benchmarks/nlm
export MEDSIFT_PEERS ?= $(CURDIR)/.benchmarks/peers/bin/python

benchmarks: $(TOOLS) | .benchmarks/nlm .benchmarks/peers
	$(BIN)/uv pip install --quiet --python .venv --group peers -c envs/requirements.txt
	PYTHONPATH=tests OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks $(ONLY)

.benchmarks/nlm: | $(INSTALLED)
	test -d "$$MEDSIFT_NLM" || { \
	    $(BIN)/medsift run --cores 1 --until download -d .benchmarks --configfile pubmed-sample \
	    && mkdir $@ && ln .benchmarks/downloads/files/*/*.xml.gz $@; }

.benchmarks/peers: | $(TOOLS)
	test -x "$$MEDSIFT_PEERS" || { \
	    $(BIN)/python -m venv $@ && $(BIN)/uv pip install --quiet --python $@ --group term-peers --group concept-peers \
	    && $@/bin/python -m spacy download en_core_web_sm; } || { rm -rf $@; false; }

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --no-emit-package pip
pins: | $(TOOLS)
	$(PIN) pyproject.toml -o envs/requirements.txt
	$(PIN) --group dev -c envs/requirements.txt -o envs/requirements-dev.txt
