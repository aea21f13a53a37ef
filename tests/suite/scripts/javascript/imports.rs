//! `import` finds "craftbox" and the mod's own files, and nothing else.

use super::{HERE, assert_mistake, game, machine, site};

const LIBRARY: [(&str, &str); 3] = [
    (
        "lib/a.js",
        "import { b } from '../b.mjs'; export const a = `a${b}`; globalThis.runs = (globalThis.runs ?? 0) + 1;",
    ),
    ("b.mjs", "import { environment } from 'craftbox'; export const b = environment.modId();"),
    ("bad.js", "throw new Error('bad');"),
];

const FOREIGN: [(&str, &str); 10] = [
    ("fs", "its own files as"),
    ("qjs:os", "its own files as"),
    ("/etc/passwd", "its own files as"),
    ("craftbox:script/host", "its own files as"),
    ("craftbox:mods/registry@1.1.0", "its own files as"),
    ("/.craftbox/state.js", "its own files as"),
    ("./.craftbox/state.js", "has no script"),
    ("./lib/../../m/b.mjs", "outside the mod's folder"),
    ("./mod.toml", "ends in \".js\""),
    ("./lib/b.js", "did you mean `lib/a.js`?"),
];

#[test]
fn a_file_runs_once_however_it_is_named() {
    let imports = "import { a } from './lib/a.js'; const again = await import('./lib/./../lib/a.js');";
    let main = format!("{}\n{imports}", machine("return say([a, again.a, runs]);"));
    assert_eq!(site(&game(&main, &LIBRARY)).ask(HERE, "it"), "am,am,1");
}

#[test]
fn a_static_import_of_anything_else_fails_at_its_line() {
    for (name, words) in FOREIGN {
        let main = format!("// not \"{name}\"\nimport * as x from \"{name}\";");
        assert_mistake(&game(&main, &LIBRARY), "init-failed", "main.js:2", words);
    }
}

#[test]
fn a_dynamic_import_of_anything_else_is_rejected() {
    let names: Vec<_> = FOREIGN.iter().map(|(name, _)| *name).chain(["./bad.js", "./b.mjs", "craftbox"]).collect();
    let main = format!(
        "{}
        const found = [];
        for (const load of [(name) => import(name), new Function('name', 'return import(name)')]) {{
          for (const name of {names:?}) await load(name).then(() => found.push(name), () => {{}});
        }}",
        machine("return say(found);")
    );
    assert_eq!(site(&game(&main, &LIBRARY)).ask(HERE, "it"), "./b.mjs,craftbox,./b.mjs,craftbox");
    assert_mistake(&game("const name = 'f' + 's';\nawait import(name);", &[]), "init-failed", "main.js:2", "\"fs\"");
}

#[test]
fn a_name_that_is_not_exported() {
    let main = "// itme\nimport {\n  init,\n  itme,\n} from 'craftbox';";
    assert_mistake(&game(main, &[]), "syntax", "main.js:4", r#""craftbox" has no export named "itme""#);
    assert_mistake(&game("\nimport a from './lib/a.js';", &LIBRARY), "syntax", "main.js:2", r#"named "default""#);
}
