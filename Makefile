# Every target sets up .venv on first use. OPTIONS passes flags on, as in OPTIONS="--seed 7".
PYTHON ?= python3
OUT ?= grades
BIN := .venv/bin

# Paths reach the shell through the environment, so that spaces, quotes and dollar signs survive.
unexport SUBMISSION SUBMISSIONS OUT
export DICE_SUBMISSION := $(value SUBMISSION)
export DICE_SUBMISSIONS := $(value SUBMISSIONS)
export DICE_OUT := $(value OUT)

.PHONY: help judge grade check doctor test test-slow test-quick lint bench bench-save bench-compare gradescope

help:
	@echo 'make judge SUBMISSION=FILE    judge one submission, then benchmark it'
	@echo 'make grade SUBMISSIONS=PATH   grade a folder or zip into OUT (default: grades)'
	@echo 'make check                    audit the problem'
	@echo 'make doctor                   list the toolchains and isolation that work here'
	@echo 'make test, make lint          check the judge itself'
	@echo 'make test-slow                run the rest of its tests'
	@echo 'make test-quick               as make test, without its round of the languages'
	@echo 'make bench [SUBMISSION=FILE]  time it, or a submission, in pytest-benchmark; also bench-save, bench-compare'
	@echo 'make gradescope               build dist/autograder.zip [PROBLEM=DIR]'

judge: $(if $(DICE_SUBMISSION),.venv/.run)
	@test -n "$$DICE_SUBMISSION" || { echo 'usage: make judge SUBMISSION=FILE [OPTIONS="--no-bench ..."]' >&2; exit 2; }
	@$(BIN)/dice-judge run $(OPTIONS) -- "$(call path,DICE_SUBMISSION)"

grade: $(if $(DICE_SUBMISSIONS),.venv/.run)
	@test -n "$$DICE_SUBMISSIONS" || { echo 'usage: make grade SUBMISSIONS=PATH [OUT=DIR] [OPTIONS=...]' >&2; exit 2; }
	@$(BIN)/dice-judge grade --out "$(call path,DICE_OUT)" $(OPTIONS) -- "$(call path,DICE_SUBMISSIONS)"

check doctor: .venv/.run
	@$(BIN)/dice-judge $@ $(OPTIONS)

test test-slow test-quick: .venv/.test
	$(BIN)/pytest -n auto --dist worksteal -p no:benchmark -m '$(TIER)' $(OPTIONS)

test: TIER = not slow
test-slow: TIER = slow
test-quick: TIER = not slow and not in_each_language

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# With a SUBMISSION these three time it, and without one the judge's own hot paths.
bench bench-save bench-compare: .venv/.$(if $(DICE_SUBMISSION),bench,test)
	@$(BIN)/pytest --benchmark-only --benchmark-columns=min,median,iqr,rounds $(TIMED) $(STORED) $(OPTIONS)

bench-save: STORED = --benchmark-autosave
ifeq ($(DICE_SUBMISSION),)
TIMED = benchmarks
bench-compare: STORED = --benchmark-compare --benchmark-group-by=name
else
TIMED = -q --noconftest --dice-judge="$(call path,DICE_SUBMISSION)" --benchmark-storage=.benchmarks/submissions
bench-compare: STORED = --benchmark-compare --benchmark-compare-fail=median:25%
endif

gradescope: .venv/.run
	@sh gradescope/bundle.sh "$${PROBLEM:-.}" dist/autograder.zip

# Most shells leave the tilde in NAME=~/file as it is. The shell of macOS needs each pattern's opening parenthesis.
path = $$(case "$$$1" in ("~/"*) printf %s "$$HOME/$${$1\#??}";; (*) printf %s "$$$1";; esac)

.venv/.run: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "dice-judge needs Python 3.10 or later; name one with PYTHON=...")'
	@echo 'Setting up .venv (once)' >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q judge
	@touch $@

.venv/.test .venv/.lint .venv/.bench: .venv/.%: .venv/.run
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --editable '.[$*]'
	@touch $@
