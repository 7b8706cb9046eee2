PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo view test lint pytest test-vm test-aarch64

demo: .venv/daemon-installed
	$(BIN)/sketchd demo

view: .venv/view-installed
	$(BIN)/sketchd view

test: .venv/dev-installed
	$(MAKE) --no-print-directory --jobs=2 --keep-going lint pytest

# The tests start hundreds of processes, and each would compile the source anew where Python may not cache it.
# `nice` leaves a whole core to a job beside them that can use only one, such as the virtual machine.
pytest: .venv/dev-installed build/text-model examples/node_modules tests/render/consumers/node_modules
	$(BIN)/python -m compileall -q daemon training export
	nice -n 5 $(BIN)/pytest --numprocesses=logical --maxprocesses=8 --dist=loadgroup

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These two need root on x86-64 Debian, and the packages that .ci/run installs.
test-vm: .venv/daemon-installed
	bash tests/vm/boot.sh

test-aarch64: .venv/daemon-installed
	bash tests/vm/aarch64.sh

# Without npm, the test of the Node.js example is skipped.
examples/node_modules: examples/package.json
	-command -v npm && cd examples && npm install --silent --no-package-lock --ignore-scripts && touch node_modules

# Likewise for the tests that open exports in Excalidraw, maxGraph and Mermaid.
tests/render/consumers/node_modules: $(wildcard tests/render/consumers/*.js*)
	-command -v npm && cd $(@D) && npm install --silent --no-package-lock --ignore-scripts --no-audit && npm run --silent build && touch node_modules

build/text-model: tests/text/fill_model.py | .venv/dev-installed
	$(BIN)/python $< $@
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/daemon-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/view-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[view]'
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/daemon-installed
