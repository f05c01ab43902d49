PYTHON ?= python3
BIN := .venv/bin
FOLDER ?= my-games
GAMES ?= custom-table memoir44 fire-and-sword flames-of-war napoleon

.PHONY: demo serve test lint docs benchmark results train

demo: .venv/.product
	rm -rf results/demo
	$(BIN)/sim run custom -n 1e6 --out results/demo
	@echo "Open results/demo/report.html for the figures and two battles, step by step."

serve: .venv/.web
	$(BIN)/sim serve "$(FOLDER)" $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.product
	$(BIN)/python docs/build_api.py

benchmark: .venv/.product
	$(BIN)/python experiments/benchmarks/speed.py
	$(BIN)/python experiments/benchmarks/pricing.py cost games roster
	$(BIN)/python experiments/benchmarks/cores.py
	$(BIN)/python experiments/benchmarks/rosters.py
	$(BIN)/python experiments/benchmarks/replays.py
	$(BIN)/python experiments/benchmarks/live_odds.py

results: .venv/.product
	$(BIN)/python experiments/publish.py

train: .venv/.product
	for game in $(GAMES); do $(BIN)/python -m sim.training $$game $(ARGS) || exit; done

.venv/.created:
	$(PYTHON) -m venv .venv
	touch $@

.venv/.product: pyproject.toml .venv/.created
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.web: pyproject.toml .venv/.created
	$(BIN)/python -m pip install --quiet --editable '.[web]'
	touch $@ .venv/.product

.venv/.dev: pyproject.toml .venv/.created
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/.product .venv/.web
