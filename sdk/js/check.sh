#!/usr/bin/env bash
# Lints all JavaScript in the repository, and checks the types of the SDK, the mods and the guide's site.
set -euo pipefail
cd "$(dirname "$0")/../.."

packages=(eslint@9.39.5 @eslint/js@9.39.5 typescript@5.9.3 @types/node@20.19.43)
tools="${XDG_CACHE_HOME:-$HOME/.cache}/craftbox-ci/js"
if [[ "$(cat "$tools/installed" 2>/dev/null)" != "${packages[*]}" ]]; then
    mkdir -p "$tools"
    npm install --prefix "$tools" --save-exact --no-audit --no-fund "${packages[@]}"
    echo "${packages[*]}" >"$tools/installed"
fi
bin="$tools/node_modules/.bin"

CRAFTBOX_LINT_TOOLS="$tools" "$bin/eslint" --config sdk/js/eslint.config.mjs --max-warnings 0 .
"$bin/tsc" --project sdk/js
"$bin/tsc" --project interpreters/js
"$bin/tsc" --project host/cli/site
# Apart from the rest, which must not see Node's globals.
"$bin/tsc" --noEmit --strict --allowJs --checkJs --skipLibCheck --target es2023 --lib es2023 --module nodenext \
    --typeRoots "$tools/node_modules/@types" --types node sdk/js/src/build.mjs
