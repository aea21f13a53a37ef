//! `define` takes what `content.toml` does.

use craftbox::{Loader, Package};
use craftbox_tests::packages::read_folder;
use craftbox_tests::{root, scratch};

use super::{assert_mistake, game};

/// The package, with its content moved into a script.
fn as_script(folder: &str) -> Package {
    let mut files = read_folder(&root().join(folder));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let content: toml::Table = text(files.remove("content.toml").unwrap()).parse().unwrap();
    let script = format!("import {{ define, Float }} from 'craftbox';\ndefine({});", literal(&content.into()));
    let manifest = text(files.remove("mod.toml").unwrap()).replace("[mod]", "[mod]\nscript = 'main.js'");
    files.extend([("main.js".into(), script.into()), ("mod.toml".into(), manifest.into())]);
    Package::from_files(folder, files)
}

fn literal(value: &toml::Value) -> String {
    match value {
        toml::Value::Integer(integer) if integer.unsigned_abs() >= 1 << 53 => format!("{integer}n"),
        toml::Value::Float(float) => format!("new Float({float})"),
        toml::Value::Array(list) => format!("[{}]", list.iter().map(literal).collect::<Vec<_>>().join(", ")),
        toml::Value::Table(table) => {
            let members: Vec<_> = table.iter().map(|(key, member)| format!("{key:?}: {}", literal(member))).collect();
            format!("{{ {} }}", members.join(",\n"))
        }
        other => serde_json::to_string(other).unwrap(),
    }
}

#[test]
fn files_that_use_every_key_give_the_same_catalog_as_scripts() {
    game("", &[]);
    for [base, addition] in [
        ["tests/frozen/0.1/game", "tests/frozen/0.1/mods/wires"],
        ["guest-examples/base", "guest-examples/mods/ore_works"],
    ] {
        let from_files = Loader::new(root().join(base)).mods(root().join(addition));
        let from_scripts = Loader::new(as_script(base)).mods(as_script(addition)).cache(scratch("guests/compiled"));
        let [from_files, from_scripts] = [from_files, from_scripts].map(|loader| loader.load_catalog().unwrap());
        assert_eq!(from_files.fingerprint(), from_scripts.fingerprint(), "{addition}");
    }
}

#[test]
fn a_misspelt_key_has_its_line() {
    let main = "import { define } from 'craftbox';\ndefine({\n  items: {\n    dust: { max_stak: 16 },\n  },\n});";
    assert_mistake(&game(main, &[]), "unknown-key", "main.js:4", "max_stack");
}
