//! Edits of amounts, equipment and tags of fluids.

use craftbox::Loader;
use craftbox_tests::packages::data_mod;

use super::loader;
use crate::bench::{assert_reports, diagnostics};
use crate::site::{ADA, HERE, Site};

fn edited(edit: &str) -> Loader {
    loader("").mods(data_mod("e", "permissions = ['edit']\n[dependencies]\nm = '*'", &format!("[[edits]]\n{edit}")))
}

/// The needs and draws of the washing recipe, and then its yields.
fn amounts(edit: &str) -> String {
    assert_eq!(diagnostics(&edited(edit)).len(), 0, "{:#?}", diagnostics(&edited(edit)));
    let catalog = edited(edit).load_catalog().unwrap();
    let recipe = catalog.recipe("m:wash").unwrap();
    let taken: Vec<_> = recipe.needs().iter().chain(recipe.draws()).map(ToString::to_string).collect();
    let made: Vec<_> = recipe.yields().iter().map(ToString::to_string).collect();
    format!("{} -> {}", taken.join(", "), made.join(", "))
}

#[test]
fn amounts_are_selected_added_replaced_and_removed() {
    let cases = [
        ("input = 'base:water'", "add_draws = ['3 base:power']", "100 base:water, 3 base:power -> 100 m:brine"),
        ("input = '#m:coolants'", "remove_amounts = ['m:brine']", "100 base:water -> "),
        ("output = 'm:brine'", "replace_amount = { 'base:water' = '#m:coolants' }", "100 #m:coolants -> 100 m:brine"),
        (
            "",
            "replace_amount = { 'base:water' = '7 m:brine', 'm:brine' = 'base:water' }",
            "7 m:brine -> 100 base:water",
        ),
    ];
    for (selector, change, expected) in cases {
        assert_eq!(amounts(&format!("recipes = {{ {selector} }}\n{change}")), expected);
    }
}

#[test]
fn an_edit_cannot_make_what_a_definition_could_not() {
    let wash = "recipes = { id = 'm:wash' }";
    let cases = [
        (format!("{wash}\nadd_draws = ['1 base:power']\nset_ticks = 0"), "bad-value", "take no ticks"),
        (format!("{wash}\nreplace_amount = {{ 'm:brine' = '#m:coolants' }}"), "bad-value", "a tag or a choice"),
        (format!("{wash}\nremove_amounts = ['m:brin']"), "edit-matches-nothing", "m:brine"),
        ("machine = 'm:saw'\nadd_draws = ['1 base:power']".into(), "bad-value", "no tank"),
        ("machine = 'm:saw'\nset_speed = 0".into(), "bad-value", "a speed cannot be 0"),
    ];
    cases.iter().for_each(|(edit, code, words)| assert_reports(&edited(edit), code, words));
    let unasked = data_mod("e", "", "[[edits]]\nmachine = 'm:saw'\nset_speed = 2");
    assert_reports(&loader("").mods(unasked), "missing-permission", "`m:saw`");
}

#[test]
fn a_fluid_can_be_taken_out_of_a_tag() {
    let loader = edited("tag = 'm:coolants'\nremove_members = ['m:brine']");
    assert_eq!(diagnostics(&loader).len(), 0, "{:#?}", diagnostics(&loader));
    let mut site = Site::new(&loader);
    site.build(ADA, "m:washer", HERE).refuses(|site| site.try_pour("5 m:brine"));
    site.pour("5 water");
}

#[test]
fn another_mod_can_make_a_standing_machine_need_power() {
    let mut site = Site::new(&loader(""));
    site.build(ADA, "m:kiln", HERE);
    let edit = "machine = 'm:kiln'\nset_speed = 10\nadd_draws = ['1 base:water']\n\
        add_tanks.cooling = { kind = 'fluid', capacity = 50, role = 'input' }\n\
        [[edits]]\nitem = 'base:stick'\nfuel = { category = 'chemical', gives = '1000 base:power' }\n\
        [recipes.r]\ncategory = 'base:smelting'\nstructure = 'subset'\ninputs = ['base:flint']\noutputs = ['base:coal']\nticks = 50";
    site.swap_to(&edited(edit));
    site.fill(ADA, "stick", HERE).fill(ADA, "flint", HERE).tick(9);
    assert!(site.stop().starts_with("no-power"), "{}", site.stop());
    site.pour("50 water").tick(6);
    assert_eq!((site.outputs(HERE), site.levels(HERE)), ("coal".into(), "975 power, 45 water".into()));
}
