#!/usr/bin/env bash
# Install the lowest version of each dependency that pyproject.toml allows, and run the tests that lean on them most.
# It needs uv, and the model that the other tests download.
set -euo pipefail
cd "$(dirname "$0")/.."
lowest=$(mktemp -d)
trap 'rm -rf "$lowest"' EXIT

uv venv -q "$lowest"
uv pip install -q --python "$lowest" --resolution lowest-direct --only-binary :all: -r pyproject.toml --extra plot
uv pip freeze -q --python "$lowest" >"$lowest/kept.txt"
uv pip install -q --python "$lowest" --constraint "$lowest/kept.txt" -e . hypothesis playwright psutil pytest

# Compiled code is cached by the version of numba, and this one's must not replace the other tests'.
export NUMBA_CACHE_DIR="$lowest/numba" PYTHONPYCACHEPREFIX="$lowest/bytecode"
"$lowest/bin/python" -c '
import importlib, pkgutil, ownwords
for module in pkgutil.walk_packages(ownwords.__path__, "ownwords."):
    if not module.name.endswith("__main__"):  # importing one runs it
        importlib.import_module(module.name)'
"$lowest/bin/python" -m pytest -q -p no:cacheprovider -W ignore::DeprecationWarning \
    tests/audio/test_files.py tests/cli/test_usage.py tests/frames tests/grammar/test_{faulty,grammar_files}.py \
    tests/evaluation/test_findings.py tests/devices/homeassistant/test_commands.py tests/web/test_guard.py \
    tests/devices/buttons/test_webhook.py tests/whisper/test_{reference,store}.py \
    tests/wyoming/test_network.py tests/test_docs.py \
    -k "not command_lines_examples and not example_buttons"
