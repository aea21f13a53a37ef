//! Wrong definitions get an error that names the cause, the file and the line.

use super::loader;
use crate::bench::{assert_reports, diagnostics};

#[test]
fn the_examples_of_the_manual_load_with_no_remark() {
    assert_eq!(diagnostics(&loader("")).len(), 0, "{:#?}", diagnostics(&loader("")));
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let recipe = "[recipes.x]\ncategory = 'washing'\nstructure = 'subset'\ninputs = ['base:coal']\noutputs = ['ash']";
    let cases = [
        ("[machines.x]", "speed = 0", "bad-value", "a speed cannot be 0"),
        ("[machines.x]", "speed = nan", "bad-value", "a speed cannot be NaN"),
        ("[machines.x]", "draws = ['5 base:power']", "bad-value", "no tank to draw it from"),
        ("[machines.x]", "tanks.a = { kind = 'fluids', capacity = 1, role = 'input' }", "unknown-kind", "fluid"),
        ("[machines.x]", "tanks.a = { kind = 'fluid', capacity = 0, role = 'input' }", "bad-value", "cannot be 0"),
        (
            "[machines.x]",
            "tanks.a = { kind = 'energy', capacity = 1, role = 'input', filter = ['base:water'] }",
            "bad-value",
            "is of the kind `fluid`, and this takes energy",
        ),
        ("[machines.x]", "slot_groups.a = { role = 'fuel', slots = 65 }", "bad-value", "`slots`"),
        ("[items.x]", "fuel = { category = 'c', gives = '5 base:coal' }", "bad-value", "is of the kind `item`"),
        ("[items.x]", "upgrade = { speed = inf }", "bad-value", "cannot change anything by inf"),
        (recipe, "needs = ['5 base:watr']", "unknown-measured", "base:water"),
        (recipe, "needs = ['0 base:water']", "bad-value", "cannot be 0"),
        (recipe, "needs = ['99999999999999999999999 base:water']", "bad-value", "is more than"),
        (recipe, "yields = ['5 #coolants | base:water']", "bad-value", "cannot be a choice"),
        (recipe, "draws = ['5 base:power']", "bad-value", "the recipe takes none"),
        (recipe, "draws = ['1000000000000000 base:power']\nticks = 2", "bad-value", "its sum over 2 ticks"),
    ];
    for (table, key, code, words) in cases {
        let loader = loader(&format!("{table}\n{key}"));
        assert_reports(&loader, code, words);
        assert!(diagnostics(&loader)[0].to_string().contains("content.toml:"), "{key}");
    }
}
