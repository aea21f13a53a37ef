#!/usr/bin/env bash
# Drives the recipe guide that BINARY writes, in headless Chromium. With `bench`, times it instead.
# If CRAFTBOX_SITE names a folder, its files stand in for the site that BINARY embeds.
set -euo pipefail

if [[ ! -x "${1:-}" || $# -gt 2 || "${2:-bench}" != bench ]]; then
    echo "usage: $0 BINARY [bench]" >&2
    exit 2
fi

missing=()
command -v chromium >/dev/null || missing+=(chromium fonts-dejavu-core)
command -v npm >/dev/null || missing+=(nodejs npm)
if ((${#missing[@]})); then
    apt-get update
    apt-get install -y --no-install-recommends "${missing[@]}"
fi

package=playwright-core@1.66.1
tools="${XDG_CACHE_HOME:-$HOME/.cache}/craftbox-ci/guide"
if [[ "$(cat "$tools/installed" 2>/dev/null)" != "$package" ]]; then
    mkdir -p "$tools"
    npm install --prefix "$tools" --save-exact --no-audit --no-fund "$package"
    echo "$package" >"$tools/installed"
fi

CRAFTBOX_BINARY="$(realpath "$1")"
CRAFTBOX_CHROMIUM="$(command -v chromium)"
CRAFTBOX_SCRATCH="$(mktemp -d)"
trap 'rm -rf "$CRAFTBOX_SCRATCH"' EXIT
: "${CRAFTBOX_CORPUS:?must name the folder of real recipe data}"
export CRAFTBOX_BINARY CRAFTBOX_CHROMIUM CRAFTBOX_SCRATCH CRAFTBOX_TOOLS="$tools"

if [[ $# -eq 2 ]]; then
    node "$(dirname "$0")/bench.mjs"
else
    node --test --test-reporter=spec --test-concurrency=1 "$(dirname "$0")"/*.test.mjs
fi
