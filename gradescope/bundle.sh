#!/bin/sh
# Usage, from the checkout: bundle.sh PROBLEM_DIR ZIP. Packs the judge and a problem for upload to Gradescope.
set -eu
python=${PYTHON_WITH_PIP:-.venv/bin/python}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/problem" "$(dirname "$2")"
if [ -f "$1/problem.yaml" ] && [ -d "$1/cases" ]; then
    cp -R "$1/problem.yaml" "$1/cases" "$stage/problem"
    [ ! -d "$1/solution" ] || cp -R "$1/solution" "$stage/problem"
else
    cp -RL "$1/." "$stage/problem"  # It is a folder of test files, or a Kattis package.
fi
cp gradescope/setup.sh gradescope/run_autograder "$stage"
"$python" -m pip wheel --quiet --no-deps --wheel-dir "$stage" .
"$python" -m zipfile --create "$2" "$stage"/*
echo "Wrote $2"
