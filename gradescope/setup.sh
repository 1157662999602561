#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It needs a base image with Python 3.10 or later (Ubuntu 22.04).
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

# Keep the languages that your course allows. For JavaScript, add Node.js 18 or later.
missing=()
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3 python3-venv)
command -v g++ >/dev/null || missing+=(g++)
command -v javac >/dev/null || missing+=(default-jdk-headless)
command -v mcs >/dev/null || missing+=(mono-mcs)
if ((${#missing[@]})); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "${missing[@]}"
fi

python3 -m venv "$root/venv"
"$root/venv/bin/pip" install --quiet "$root"/source/*.whl
"$root/venv/bin/dice-judge" doctor  # logs what works, and builds the drivers into the image
