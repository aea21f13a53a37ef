//! What a load says about mistakes.

use craftbox::{Package, Severity};
use craftbox_tests::guests::{base, base_files};
use craftbox_tests::packages::{data_mod, manifest};

use crate::bench::{assert_reports, diagnostics, game};

#[test]
fn all_problems_come_at_once_with_mod_file_line_and_remedy() {
    let content = r#"[items.wire]
max_stak = 3

[recipes.wire]
category = "base:crafting"
structure = "shapless"
inputs = ["base:stik", "2 Base:Coal"]
outputs = ["0 wire"]
"#;
    let loader = base().mods(data_mod("a", "", content)).mods(data_mod(
        "b",
        "sides = 'both'\n[dependencies]\nc = '*'",
        "[items\n",
    ));
    let found = diagnostics(&loader);
    let places: Vec<_> =
        found.iter().map(|d| (d.code(), d.mod_id().unwrap(), d.location().unwrap().to_string())).collect();
    let expected = [
        ("unknown-key", "b", "b/mod.toml:4:1"),
        ("missing-dependency", "b", "b/mod.toml:6:1"),
        ("unknown-key", "a", "a/content.toml:2:1"),
        ("bad-value", "a", "a/content.toml:6:13"),
        ("syntax", "b", "b/content.toml:1:7"),
        ("unknown-item", "a", "a/content.toml:7:11"),
        ("bad-id", "a", "a/content.toml:7:24"),
        ("bad-value", "a", "a/content.toml:8:12"),
    ];
    assert_eq!(places, expected.map(|(code, mod_id, place)| (code, mod_id, place.to_owned())));
    assert!(found.iter().all(|d| d.help().is_some() && d.severity() == Severity::Error));
    for words in
        ["did you mean `max_stack`?", "did you mean `shapeless`?", "did you mean `base:stick`?", "write `base:coal`"]
    {
        assert!(found.iter().any(|d| d.message().contains(words)), "{words}");
    }
}

#[test]
fn each_malformed_recipe_names_its_cause() {
    for (rest, code, words) in [
        (
            "structure = 'shaped', inputs = [['stick', ''], ['stick']]",
            "bad-recipe",
            "row 2 has 1 cells, and row 1 has 2",
        ),
        ("structure = 'shaped', inputs = ['stick']", "bad-value", "takes rows"),
        ("structure = 'subset', inputs = [['stick']]", "bad-value", "takes a flat list"),
        ("structure = 'shaped', inputs = [['']]", "bad-recipe", "no inputs"),
        ("structure = 'rotating', inputs = [['stick']]", "bad-recipe", "3 by 3"),
        ("structure = 'subset', inputs = ['stick'], mirrored = true", "bad-recipe", "only a shaped"),
        ("structure = 'subset', inputs = ['stick'], data_from = 1", "bad-recipe", "`data_from`"),
        ("structure = 'subset', inputs = ['stick'], ticks = -1", "bad-value", "out of range"),
        ("structure = 'subset', inputs = ['stick'], handler = 'h'", "unknown-handler", "`g:h`"),
        ("structure = 'subset', inputs = ['99999999999999999999 stick']", "bad-value", "from 1 to 1000000"),
        ("structure = 'subset', inputs = [{ item = '2 stick', count = 3 }]", "bad-value", "given twice"),
        ("structure = 'subset', inputs = [{ item = 'stick', keep = true, wear = 1 }]", "bad-value", "not both"),
        ("structure = 'subset', inputs = ['#stiks']", "missing-tag", "did you mean `#g:sticks`?"),
        ("structure = 'subset', inputs = ['stick'], outputs = ['#twigs']", "missing-tag", "nothing is in the tag"),
        (
            "structure = 'subset', inputs = ['stick'], outputs = [{ item = 'stick', chance = 25 }]",
            "bad-value",
            "0.25 for 25%",
        ),
        ("structure = 'subset', inputs = ['stick'], outputs = [{ pool = [] }]", "bad-value", "nothing to draw"),
        ("structure = 'subset', inputs = ['stick'], outputs = [['stick', 2]]", "bad-value", "but found an array"),
        ("structure = 'subset', inputs = ['stick'], outputs = []", "bad-recipe", "no outputs"),
        ("inputs = ['stick']", "missing-key", "`structure`"),
    ] {
        let outputs = if rest.contains("outputs") { "" } else { ", outputs = ['stick']" };
        let content = format!(
            "items.stick = {{}}\ntags.sticks = ['stick']\nmachines.m.categories = ['c']\nrecipes.r = {{ category = 'c', {rest}{outputs} }}"
        );
        assert_reports(&game(&content), code, words);
    }
}

#[test]
fn a_bare_name_of_another_mods_item_gets_its_prefix_suggested() {
    assert_reports(
        &base().mods(data_mod("a", "", "tags.t = ['stick']")),
        "unknown-item",
        "unknown item `a:stick`; did you mean `base:stick`?",
    );
}

#[test]
fn a_newer_format_is_refused_naming_both() {
    let newer = Package::from_files("a", [("mod.toml", format!("format = 2\n{}", manifest("a", "future = 1")))]);
    assert_reports(&game("").mods(newer), "unsupported-format", "has format 2, and this craftbox reads format 1");
    assert_reports(&game("format = 9"), "unsupported-format", "format 9");
    assert!(diagnostics(&game("format = 1\nextra.anything = 1\nitems.x.extra.icon = 'x.png'")).is_empty());
}

#[test]
fn a_mods_text_cannot_reach_the_terminal() {
    let found = diagnostics(&game("\"\\u001b[2J\\n\\u202e\" = 1\nitems.\"\\u009b31m\" = {}"));
    assert_eq!(found.len(), 2);
    assert!(found.iter().all(|d| d.to_string().chars().all(|c| c.is_ascii_graphic() || c == ' ')), "{found:?}");
}

#[test]
fn mangled_content_gives_errors_and_never_a_panic() {
    let text = String::from_utf8(base_files().remove("content.toml").unwrap()).unwrap();
    let tokens: Vec<_> = text.split_inclusive([' ', '\n', '"', '[', ']']).collect();
    let (mut rng, mut failed) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..300 {
        let mut mangled = tokens.clone();
        for _ in 0..rng.usize(1..4) {
            let stray = ["0", "-1", "4294967295", "[]", "{}", "é", "#", "|", "true", tokens[rng.usize(..tokens.len())]];
            mangled[rng.usize(..tokens.len())] = rng.choice(stray).unwrap();
        }
        let found = diagnostics(&game(&mangled.concat()));
        assert!(found.iter().all(|d| d.location().is_some_and(|at| at.line() > 0 && at.column() > 0)), "{found:?}");
        failed += usize::from(!found.is_empty());
    }
    assert!(failed > 150);
}

#[test]
fn a_recipe_that_no_machine_has_room_for_is_a_warning() {
    let smelting = |rest| {
        base().mods(data_mod(
            "a",
            "",
            &format!("recipes.r = {{ category = 'base:smelting', structure = 'subset', {rest} }}"),
        ))
    };
    assert_reports(
        &smelting("inputs = ['base:coal'], outputs = ['65 base:flint']"),
        "never-fits",
        "needs 2 output slots",
    );
    assert_reports(
        &smelting("inputs = ['base:milk_bucket'], outputs = ['base:salt'], ticks = 1"),
        "never-fits",
        "at most 1",
    );
    assert!(
        diagnostics(&smelting("inputs = ['base:milk_bucket'], outputs = ['32 base:salt', '32 base:salt']")).is_empty()
    );
}
