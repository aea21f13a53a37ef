//! Files that are broken, oddly saved, or made to do harm.

use craftbox::{Loader, Package, Phrase, Severity};
use craftbox_tests::packages::manifest;

use super::{GEMS, gems, name, read};

fn check(loader: &Loader) -> Vec<String> {
    let found = loader.assets().unwrap().check_translations(&loader.load_catalog().unwrap());
    assert!(found.iter().all(|each| each.severity() == Severity::Warning));
    found.iter().map(ToString::to_string).collect()
}

/// `entry` is about the ruby, and starts on line 2.
#[track_caller]
fn assert_costs_only_itself(entry: &str, line: usize, cause: &str) {
    let loader = gems(&[("de.ftl", &format!("block-saw = Säge\n{entry}\nitem-opal = Opalstein\n"))]);
    let names = ["gems:saw", "gems:ruby", "gems:opal"].map(|item| name(&loader, "de", item));
    assert_eq!(names, ["Säge", "Ruby", "Opalstein"]);
    let found = check(&loader);
    let place = format!("in gems at gems/assets/lang/de.ftl:{line}:");
    assert!(found.len() == 1 && found[0].contains(&place) && found[0].contains(cause), "{found:?}");
}

#[test]
fn a_broken_message_is_reported_by_line_and_costs_only_itself() {
    assert_costs_only_itself("item-ruby = Ru{", 2, "not valid Fluent");
    assert_costs_only_itself("item-ruby = Ru}bin", 2, "Unbalanced");
    assert_costs_only_itself("item-ruby Rubin", 2, "KEY = TEXT");
    assert_costs_only_itself("item.gems.ruby = Rubin", 2, "KEY = TEXT");
    assert_costs_only_itself("item-ruby =", 2, "not valid Fluent");
    assert_costs_only_itself("# Note\n\titem-ruby = Rubin", 3, "a tab");
    assert_costs_only_itself("block-saw = Beil", 2, "already has `block-saw`");
    assert_costs_only_itself("item-ruby = { -gone }", 2, "what this file lacks");
    assert_costs_only_itself("item-rubi = Rubin", 2, "did you mean `item-ruby`?");
}

#[test]
fn bombs_cost_only_themselves() {
    let terms = |text: &str, width, depth| {
        let step = |level| format!("\n-t{level} = {}", format!("{{ -t{} }}", level + 1).repeat(width));
        format!("item-ruby = {{ -t0 }}{}\n-t{depth} = {text}", (0..depth).map(step).collect::<String>())
    };
    assert_costs_only_itself(&terms("ha", 10, 30), 2, "more than 100");
    assert_costs_only_itself(&terms("ha", 1, 5000), 2, "more than 100");
    assert_costs_only_itself(&terms(&"ha".repeat(4000), 9, 2), 2, "expands beyond");
    assert_costs_only_itself("item-ruby = a{ item-ruby }", 2, "refers to itself");
    assert_costs_only_itself(&format!("item-ruby = {}", "x".repeat(9000)), 2, "longer than");
    assert_costs_only_itself(&format!("item-ruby = {}", "{".repeat(8000)), 2, "brackets");
    assert_costs_only_itself(&format!("item-ruby = {{ {}", "F(".repeat(4000)), 2, "brackets");
    assert_costs_only_itself(&format!("item-ruby = {}1{}", "{".repeat(64), "}".repeat(64)), 2, "one pair");
    assert_costs_only_itself("item-ruby = { \"\\u00ä\" }", 2, "hex digits");
    assert_costs_only_itself("item-ruby = { NUMBER($n, minimumFractionDigits: 99999999999) }", 2, "from 0 to 9");
    assert_costs_only_itself("item-ruby = { 1.0000000000000000000001 ->\n [one] a\n *[b] b\n }", 2, "selects nothing");
    assert_costs_only_itself("item-ruby = { -t(n: 1.0000000000000000000001) }", 2, "too long");
}

#[test]
fn huge_files_are_refused_and_noise_gets_few_warnings() {
    for huge in ["# padding\n".repeat(200_001), "x".repeat(5 << 20)] {
        let loader = gems(&[("de.ftl", &format!("item-ruby = Rubin\n{huge}")), ("fr.ftl", "item-ruby = Rubis")]);
        assert_eq!(["de", "fr"].map(|language| name(&loader, language, "gems:ruby")), ["Ruby", "Rubis"]);
        assert!(matches!(&check(&loader)[..], [only] if only.contains("limit-exceeded") && only.contains("de.ftl")));
    }
    assert_eq!(check(&gems(&[("de.ftl", &"a = {\n".repeat(5000))])).len(), 50);
}

#[test]
fn a_file_is_read_however_it_was_saved_or_the_cause_is_named() {
    let clean = "item-ruby = Rubin\n    .description =\n        Röt.\n\n        Hart.\n";
    for text in [clean.into(), format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")] {
        let german = read(&gems(&[("DE_de.FTL", &text)]), "de");
        assert_eq!(german.description("item", "gems:ruby").unwrap(), "Röt.\n\nHart.", "{text:?}");
    }
    let utf16 = "\u{feff}item-ruby = Rubin".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files =
        [("mod.toml", manifest("gems", "").into_bytes()), ("content.toml", GEMS.into()), ("assets/lang/de.ftl", utf16)];
    let found = check(&Loader::new(Package::from_files("gems", files)));
    assert!(found[0].contains("save it as UTF-8"), "{found:?}");
    for (path, cause) in [("german.ftl", "not a language tag"), ("de.ftl.txt", ".txt"), ("de/a/b.ftl", "too deep")] {
        assert!(check(&gems(&[(path, clean)]))[0].contains(cause), "{path}");
    }
}

#[test]
fn a_translation_of_our_messages_is_compared_with_them() {
    let found = check(&gems(&[("de/craftbox.ftl", "bussy = beschäftigt\noccupied = { $positon } ist belegt")]));
    assert!(found[0].contains("did you mean `busy`?") && found[1].contains("did you mean `position`?"), "{found:?}");
}

#[test]
fn no_mixture_of_fluents_parts_panics() {
    let parts: Vec<_> =
        "{|}|{ a }|{ -t }|{ b }{ b }{ b }{ b }{ b }|{ $n ->\n [one] |\n *[other] |\n }|\"|\\u|\\U00|ä|(|)|\
        { NUMBER($n, minimumFractionDigits: 9) ->\n *[one] |{ -t(n: 0.0000000000001) }|{ -t.x ->\n *[x] |\n .x = |\n|\
        \na = |\nb = |\n-t = |#| |1|$n|:"
            .split('|')
            .collect();
    let (mut random, mut translated) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut some = || (0..random.usize(1..6)).map(|_| parts[random.usize(..parts.len())]).collect::<String>();
        let text = format!("a = {}\nb = {}\n-t = {}", some(), some(), some());
        let loader = gems(&[("pl.ftl", &text)]);
        let said = read(&loader, "pl").say(&Phrase::new("gems", "a", "untranslated").with("n", "99999999999.999"));
        translated += usize::from(said != "untranslated");
        check(&loader);
    }
    assert!(translated > 50, "only {translated} were valid");
}
