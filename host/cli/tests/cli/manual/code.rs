//! The examples of mods' code build and load.

use craftbox_tests::manual::{blocks, each_block};
use craftbox_tests::packages::manifest;

use crate::languages::succeed;
use crate::{Folder, craftbox};

/// Builds each of `sources` in turn as the file `name` of the mod `id`, and gives what the mod then defines.
fn ids_of(folder: &Folder, id: &str, new: &[&str], name: &str, sources: &[String]) -> Vec<String> {
    let path = folder.path(id);
    succeed(&[&["new", &path, "--lang"], new].concat());
    folder.edit(&format!("{id}/mod.toml"), "\n[dependencies]", "permissions = ['act', 'veto']\n[dependencies]");
    let load = |source: &String| {
        folder.write(&format!("{id}/{name}"), source);
        succeed(&["build", &path]);
        succeed(&["list", "ids", &path]).stdout
    };
    sources.iter().map(load).collect()
}

#[track_caller]
fn assert_define(language: &[&str], name: &str, sources: &[String], ids: &[&str]) {
    let listed = ids_of(&Folder::new(), "m", language, name, sources);
    assert_eq!(listed.len(), ids.len());
    listed.iter().zip(ids).for_each(|(listed, id)| assert!(listed.contains(id), "{id} is not in\n{listed}"));
}

#[test]
fn in_javascript() {
    let sources = blocks("docs/javascript.md", "js");
    assert_define(&["js", "--script"], "main.js", &sources, &["m:mill", "m:gold_plate", "m:boiler", "m:wrench"]);
}

#[test]
#[ignore = "needs toolchains"]
fn in_python() {
    assert_define(&["python"], "main.py", &blocks("docs/python.md", "python"), &["m:mill", "m:boiler", "m:wrench"]);
}

#[test]
#[ignore = "needs toolchains"]
fn in_c() {
    assert_define(&["c"], "main.c", &blocks("docs/c.md", "c"), &["m:mill", "m:boiler", "m:wrench"]);
}

#[test]
#[ignore = "needs toolchains"]
fn in_rust() {
    let sources = [blocks("docs/rust.md", "rust"), blocks("docs/acting.md", "rust")[..1].to_vec()].concat();
    assert_define(&["rust"], "src/lib.rs", &sources, &["m:mill", "m:sieve", "m:boiler", "m:sickle"]);
}

/// The pieces of a bank are put where their comments say.
#[test]
#[ignore = "needs toolchains"]
fn between_mods_in_rust() {
    let ([_, greet, functions, events], [migrate]) =
        (each_block("docs/acting.md", "rust"), each_block("docs/renames.md", "rust"));
    let (offer, call) = functions.split_once("\n\n").unwrap();
    let [declare, emit, listen] = events.split("\n\n").collect::<Vec<_>>()[..] else { panic!("{events}") };
    let whole = |init: String| [format!("use craftbox_sdk::prelude::*;\ncraftbox_sdk::init!(|| {{\n{init}\n}});")];
    let bank =
        format!("{greet}{migrate}{offer}\n{declare}\ncommand(\"pay\", \"\", |_| {{\n{emit}\nOk(String::new()) }});");
    let shop = format!("{listen}\ncommand(\"ask\", \"\", |_| {{\n{call}\nOk(format!(\"{{answer:?}}\")) }});");

    let folder = Folder::new();
    ids_of(&folder, "bank", &["rust"], "src/lib.rs", &whole(bank));
    ids_of(&folder, "shop", &["rust"], "src/lib.rs", &[]);
    folder.edit("shop/mod.toml", "[dependencies]", "[dependencies]\nbank = '*'");
    folder.write("shop/src/lib.rs", &whole(shop)[0]);
    succeed(&["build", &folder.path("shop")]);
    let said = craftbox(&["play", &folder.path("")], "run greet Ada Bob\nrun ask\nrun pay\ntick\nstorage shop").stdout;
    assert!(["hello, Ada and Bob", "bank:coins", "last payment"].iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn a_fault_looks_as_the_pages_show_it() {
    let lua = ("local function sift()\n\nerror(\"no sand\")\nend\nreturn sift", "local sift = require 'lib.sift'");
    let lua_main =
        "craftbox.machine('mill', { processor = 'grind' }) craftbox.processor('grind', function() sift() end)";
    let js = ("export function sift() {\n\nthrow new Error(\"no sand\");\n}", "import { sift } from './lib/sift.js';");
    let js_main = "import * as c from 'craftbox'; c.machine('mill', { processor: 'grind' }); c.processor('grind', () => { sift(); });";
    for (page, ending, (library, import), main) in [("lua", "lua", lua, lua_main), ("javascript", "js", js, js_main)] {
        let (folder, [shown]) = (Folder::new(), each_block(&format!("docs/{page}.md"), "text"));
        folder.write("mill/mod.toml", manifest("mill", &format!("script = 'main.{ending}'")));
        folder.write(&format!("mill/lib/sift.{ending}"), library);
        folder.write(&format!("mill/main.{ending}"), format!("{import}{}{main}", "\n".repeat(26)));
        folder.write("mill/tests/a.scenario", "place mill:mill 0 0 0\ngive 1 stone\ninsert 1 stone 0 0 0\nuse 0 0 0");
        let mut test = crate::command(&["test", "mill"]);
        test.current_dir(folder.path(""));
        let said = crate::run(test, "").stdout;
        assert!(shown.lines().all(|line| said.replace('\\', "/").contains(line.trim())), "{said}");
    }
}
