#!/usr/bin/env bash
# Lints all Lua in the repository, and checks the types of the mods as their authors' editors do.
set -euo pipefail
cd "$(dirname "$0")/../.."

command -v luacheck >/dev/null || { apt-get update && apt-get install -y lua-check; }
version=3.17.1
server="${XDG_CACHE_HOME:-$HOME/.cache}/craftbox-ci/lua-$version"
[[ -x "$server/bin/lua-language-server" ]] || micromamba create -qy -p "$server" -c conda-forge "lua-language-server=$version"

git ls-files -z '*.lua' | xargs -0 luacheck --quiet --no-color

temp="$(mktemp -d)"
trap 'rm -rf "$temp"' EXIT
typecheck() {
    "$server/bin/lua-language-server" --check "$1" --checklevel Warning --logpath "$temp/log" --metapath "$temp/meta"
}
typecheck sdk/lua/src
typecheck interpreters/lua/prelude

# Lays the source out as `craftbox new` does.
typecheck_mod() {
    rm -rf "$temp/mod"
    cp -r "$1" "$temp/mod"
    cp -r sdk/lua/src "$temp/mod/.craftbox"
    cp host/cli/templates/lua/.luarc.json.in "$temp/mod/.luarc.json"
    echo '*' >"$temp/mod/.craftbox/.gitignore"
    typecheck "$temp/mod"
}
for folder in host/cli/templates/lua guest-examples/lua/* guest-examples/mods/voltworks tests/ports/lua; do
    typecheck_mod "$folder"
done

# Types that were never loaded would pass the above too.
mkdir "$temp/wrong"
echo 'craftbox.item("dust", { max_stack = "many" })' >"$temp/wrong/main.lua"
if typecheck_mod "$temp/wrong" >"$temp/said" || ! grep -q assign-type-mismatch "$temp/said"; then
    echo "the language server did not notice a wrong type" >&2
    exit 1
fi
