PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint pins

run: .venv/installed
	$(BIN)/snakemake -c all

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint --sdm conda

# The pins serve pip, and conda through envs/notevec.yaml. Updating them needs uv.
PIN := uv pip compile -q pyproject.toml --universal --python-version 3.11 --fork-strategy fewest --no-header --no-annotate
pins:
	$(PIN) -o envs/requirements.txt
	$(PIN) --all-extras --no-emit-package fasttext -c envs/requirements.txt -o envs/requirements-dev.txt
	sed -i.old '/- pip:/q' envs/notevec.yaml && rm envs/notevec.yaml.old
	sed 's/.*/      - "&"/' envs/requirements.txt >> envs/notevec.yaml

# Without compiled bytecode, every job's imports take three times as long.
.venv/installed: envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q --prefer-binary -r envs/requirements.txt -e .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-dev: envs/requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install -q --prefer-binary -r envs/requirements-dev.txt
	touch $@
