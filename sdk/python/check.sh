#!/usr/bin/env bash
# Lints all Python in the repository, and type-checks the SDK and the mods that use it.
set -euo pipefail
cd "$(dirname "$0")/../.."

pins=(componentize-py==0.25.1 mypy==2.5.0 ruff==0.17.8)
venv="${XDG_CACHE_HOME:-$HOME/.cache}/craftbox-ci/python"
if [[ "$(cat "$venv/pins" 2>/dev/null)" != "${pins[*]}" ]]; then
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "${pins[@]}"
    echo "${pins[*]}" >"$venv/pins"
fi

"$venv/bin/ruff" check --no-cache --config sdk/python/ruff.toml .
"$venv/bin/ruff" format --check --no-cache --config sdk/python/ruff.toml --exclude '*.md' .

temp="$(mktemp -d)"
trap 'rm -rf "$temp"' EXIT
"$venv/bin/componentize-py" --quiet -d wit -w guest bindings "$temp/bindings"

# The bindings are generated: use their types, but do not judge them.
typecheck() {
    MYPYPATH="sdk/python/src:$temp/bindings" "$venv/bin/mypy" --strict --python-version 3.14 \
        --follow-imports silent --cache-dir "$temp/cache" "$@"
}
typecheck sdk/python/src
# One at a time, as each is the module `main`.
for main in guest-examples/python/*/main.py tests/ports/python/main.py host/cli/templates/python/main.py; do
    typecheck "$main"
done
