//! Files as people save them give what clean ones do.

use craftbox_tests::packages::{Files, files, write_folder, zipped};
use serde_json::json;

use crate::{Folder, craftbox};

const MANIFEST: &str = "[mod]\nid = 'wires'\nversion = '1.0.0'\nname = 'Провода 电线'\n[dependencies]\nbase = '1'\n";
const CONTENT: &str =
    "[items.wire]\nname = 'سلك 🔌'\n[recipes.wire]\ncategory = 'base:crafting'\nstructure = 'shapeless'
inputs = ['2 base:coal', '#base:logs']\noutputs = ['8 wire']\n";
const SCENARIO: &str = "# Проверка\nagent Åsa\nas Åsa\ngive 3 wires:wire\nexpect inventory 3 wires:wire\n";
const RECIPE: &str = r##"{"type": "minecraft:crafting_shapeless",
"ingredients": ["#gems:raw"],
"result": {"id": "gems:ruby", "count": 2}}
"##;

/// What editors and people do to text.
const HABITS: [fn(&str) -> String; 5] = [
    |text| format!("\u{feff}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| format!("\n  {}\n", text.replace('\n', " \t\n  ")),
    |text| text.trim_end().into(),
    |text| format!("\u{feff}{}", text.replace('\n', " \r\n")),
];

fn with_habit(clean: &Files, habit: fn(&str) -> String) -> Files {
    clean.iter().map(|(path, bytes)| (path.clone(), habit(str::from_utf8(bytes).unwrap()).into())).collect()
}

/// Paths to the clean package, to one for each habit, and to one that was zipped on a Mac. All end in `name`.
fn saved_ways(folder: &Folder, name: &str, clean: &Files) -> Vec<String> {
    let mut paths = Vec::new();
    for (number, files) in [clean.clone()].into_iter().chain(HABITS.map(|habit| with_habit(clean, habit))).enumerate() {
        paths.push(folder.path(&format!("Мои моды {number}/{name}")));
        write_folder(paths[number].as_ref(), &files);
    }
    let mut mac = files([("Ma version 模组/.DS_Store", "\0")]);
    for (path, bytes) in with_habit(clean, HABITS[4]) {
        let (parent, file) = path.rsplit_once('/').unwrap_or((".", &path));
        mac.insert(format!("__MACOSX/Ma version 模组/{parent}/._{file}").replace("/./", "/"), b"\0\x05\x16\x07".into());
        mac.insert(format!("Ma version 模组/{path}"), bytes);
    }
    paths.push(folder.write(&format!("{name}.zip"), zipped(&mac)));
    paths
}

#[track_caller]
fn output(args: &[&str], input: &str) -> String {
    let run = craftbox(&[args, &["--json"]].concat(), input);
    assert_eq!((run.status, &*run.stderr), (0, ""), "{args:?}: {}", run.stdout);
    run.stdout
}

fn assert_all_alike(name: &str, clean: &Files, grid: &str, expected: [&str; 2]) {
    let folder = Folder::new();
    let seen = |path: &String| {
        let lists = ["mods", "ids", "recipes", "tags"].map(|what| output(&["list", what, path], ""));
        lists.concat() + &output(&["match", path, "--machine", "crafting_table"], grid)
    };
    let results: Vec<_> = saved_ways(&folder, name, clean).iter().map(seen).collect();
    assert!(expected.iter().all(|text| results[0].contains(text)), "{}", results[0]);
    results.iter().for_each(|result| assert_eq!(*result, results[0]));
}

fn grid(first: &str, second: Option<&str>) -> String {
    format!(
        "{}\n",
        json!({ "grid": [{ "item": first, "count": 2 }, second, null, null, null, null, null, null, null] })
    )
}

#[test]
fn a_mod() {
    let clean = files([("mod.toml", MANIFEST), ("content.toml", CONTENT)]);
    assert_all_alike(
        "wires",
        &clean,
        &grid("coal", Some("oak_log")),
        ["سلك 🔌", r#""result":{"count":8,"item":"wires:wire"}"#],
    );
}

#[test]
fn a_data_pack() {
    let clean = files([
        ("pack.mcmeta", "{\"pack\": {\"pack_format\": 48,\n\"description\": \"宝石\"}}\n"),
        ("data/gems/recipe/ruby.json", RECIPE),
        ("data/gems/tags/item/raw.json", "{\"values\":\n[\"gems:raw_ruby\"]}\n"),
        ("assets/gems/lang/en_us.json", "{\n\"item.gems.ruby\": \"Рубин\"}\n"),
    ]);
    let folder = Folder::new();
    let seen = |path: &String| {
        let matched = output(&["match", "--game", path, "--machine", "crafting_table"], &grid("gems:raw_ruby", None));
        output(&["list", "ids", "--game", path], "") + &matched
    };
    let results: Vec<_> = saved_ways(&folder, "gems", &clean).iter().map(seen).collect();
    assert!(results[0].contains("Рубин") && results[0].contains(r#""result":{"count":2,"item":"gems:ruby"}"#));
    results.iter().for_each(|result| assert_eq!(*result, results[0]));
}

#[test]
fn scenarios_and_grids() {
    let (folder, grids) = (Folder::new(), grid("coal", Some("oak_log")) + &grid("stone", None));
    let wires = &saved_ways(&folder, "wires", &files([("mod.toml", MANIFEST), ("content.toml", CONTENT)]))[0];
    let matched = |grids: &str| output(&["match", wires, "--machine", "crafting_table"], grids);
    for habit in HABITS {
        assert_eq!(matched(&habit(&grids)), matched(&grids));
        for (scenario, status) in [(SCENARIO.into(), 0), (SCENARIO.replace("inventory 3", "inventory 4"), 1)] {
            let file = folder.write("тест.scenario", habit(&scenario));
            assert_eq!(craftbox(&["test", wires, "--scenario", &file], "").status, status);
        }
    }
}

#[test]
fn spaces_inside_an_ids_quotes_make_no_difference() {
    let folder = Folder::new();
    let recipes = |manifest: &str, content: &str| {
        write_folder(folder.path("wires").as_ref(), &files([("mod.toml", manifest), ("content.toml", content)]));
        output(&["list", "recipes", &folder.path("wires")], "")
    };
    let spaced =
        |text: &str| text.replace("= '", "= ' ").replace("'\n", " '\n").replace("['", "[' ").replace("']", " ']");
    assert_eq!(recipes(&spaced(MANIFEST), &spaced(CONTENT)), recipes(MANIFEST, CONTENT));
}

#[test]
fn upper_case_in_an_id_gets_the_right_spelling() {
    let folder = Folder::new();
    let package = |name: &str, all: Files| {
        write_folder(folder.path(name).as_ref(), &all);
        folder.path(name)
    };
    let changed = |name, old, new| {
        package(name, files([("mod.toml", &*MANIFEST.replace(old, new)), ("content.toml", &CONTENT.replace(old, new))]))
    };
    let recipe = RECIPE.replace("gems:ruby", "gems:Ruby");
    let pack = package("gems", files([("pack.mcmeta", "{}"), ("data/gems/recipe/ruby.json", &recipe)]));
    for (args, input, spelling) in [
        (vec!["check", &changed("a", "'wires'", "'Wires'")], "", "`wires`"),
        (vec!["check", &changed("b", "base = ", "Base = ")], "", "`base`"),
        (vec!["check", &changed("c", "items.wire", "items.Wire")], "", "`wire`"),
        (vec!["check", &changed("d", "base:coal", "Base:Coal")], "", "`base:coal`"),
        (vec!["check", &changed("e", "#base:logs", "#base:Logs")], "", "base:logs`"),
        (vec!["check", "--deny", "warnings", "--game", &pack], "", "`gems:ruby`"),
        (vec!["test", "--scenario", &folder.write("s.scenario", "give 1 base:Coal")], "", "`base:coal`"),
        (vec!["match", "--machine", "crafting_table"], &grid("base:Coal", None), "`base:coal`"),
        (vec!["match", "--machine", "Furnace"], "", "`furnace`"),
    ] {
        let run = craftbox(&[&args[..], &["--json"]].concat(), input);
        assert!(run.status == 1 && run.stdout.contains(spelling), "{args:?}: {}", run.stdout);
    }
}

#[test]
fn a_whole_count_may_be_written_as_a_float() {
    let args = ["match", "--machine", "furnace"];
    let line = |count| format!(r#"{{"grid": [{{"item": "iron_ore", "count": {count}}}]}}"#);
    assert_eq!(output(&args, &line("9.0")), output(&args, &line("9")));
    for count in ["9.5", "0", "-1", "4294967296"] {
        let run = craftbox(&args, &line(count));
        assert!(run.status == 1 && run.stdout.contains("a count is a whole number"), "{count}: {}", run.stdout);
    }
}

#[test]
fn an_invisible_character_in_toml_is_named() {
    for (content, code) in [
        ("[items.wire]\nname\u{a0}= 'Wire'", "U+00A0"),
        ("[items.wire]\nname = 'Wire'\u{3000}\r\n", "U+3000"),
        ("[items.wire]\n\u{a0}\u{a0}max_stack = 3", "U+00A0"),
        ("[items.wire]\nmax_stack =\u{a0}3", "U+00A0"),
        ("\u{200b}[items.wire]", "U+200B"),
    ] {
        let (_folder, path) = crate::mod_folder("wires", content);
        let run = craftbox(&["check", &path, "--json"], "");
        assert!(run.status == 1 && run.stdout.contains(code), "{content:?}: {}", run.stdout);
    }
}
