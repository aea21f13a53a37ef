//! Edits of a processor's odds, on the Gold Pan.

use craftbox::{Guide, Loader};
use craftbox_tests::guests::{base, example};
use craftbox_tests::packages::data_mod;

use super::load;
use crate::bench::{Bench, assert_reports, chi_square, chi_square_limit};

const ADD_ON: &str = "permissions = ['edit']\n[dependencies]\ngold_pan = '1'";
const NO_OLD_DROPS: &str = "'base:flint' = 0, 'base:clay_ball' = 0, 'base:iron_nugget' = 0, 'gold_pan:sifted_ore' = 0";

fn edit(weights: &str) -> String {
    format!("[[edits]]\nodds = 'gold_pan:gravel_drops'\nset_weight = {{ {weights} }}")
}

fn edited(weights: &str) -> Loader {
    base().mods(example("gold_pan")).mods(data_mod("a", ADD_ON, &edit(weights)))
}

#[test]
fn the_pan_draws_what_add_ons_add_reweigh_and_take_out() {
    let later = data_mod("b", ADD_ON, &edit("'base:diamond' = 25"));
    let loader = edited("'2 base:diamond' = 1, 'base:flint' = 10, 'base:clay_ball' = 0").mods(later);
    let mut bench = Bench::new(&loader, "gold_pan:gold_pan", 5);
    let wanted = [("flint", 10), ("iron_nugget", 5), ("gold_pan:sifted_ore", 35), ("2 diamond", 25)];
    let wanted = wanted.map(|(stack, weight)| (weight, bench.catalog.parse_stack(stack).unwrap()));
    let odds = &bench.catalog.odds()[0];
    assert_eq!((odds.outputs()[0].choices(), odds.edited_by().collect::<Vec<_>>()), (&wanted[..], vec!["a", "b"]));

    let mut counts = wanted.clone().map(|(weight, _)| (0, weight));
    for _ in 0..2000 {
        bench.fill("gravel").craft().unwrap();
        let drawn = bench.outputs[0].take().unwrap();
        counts[wanted.iter().position(|(_, stack)| *stack == drawn).unwrap()].0 += 1;
    }
    assert!(chi_square(&counts) < chi_square_limit(4), "{counts:?}");
}

#[test]
fn the_guide_and_the_search_for_loops_see_the_edited_odds() {
    let catalog = load(&edited("'base:diamond' = 1"));
    let makers = Guide::new(&catalog).examples_for(catalog.item_id("base:diamond").unwrap());
    assert_eq!((makers[0].0.id().as_str(), catalog.analyze().len()), ("gold_pan:gold_pan", 0));

    let catalog = load(&edited("'3 base:gravel' = 100"));
    let findings: Vec<_> = catalog.analyze().iter().map(|finding| finding.diagnostic().to_string()).collect();
    assert!(
        findings.len() == 1 && findings[0].contains("item-loop") && findings[0].contains("gravel_drops"),
        "{findings:?}"
    );
}

#[test]
fn a_mod_may_replace_every_drop_but_must_leave_one() {
    let catalog = load(&edited(&format!("{NO_OLD_DROPS}, 'base:wheat' = 1")));
    assert_eq!(catalog.odds()[0].outputs()[0].choices(), [(1, catalog.parse_stack("wheat").unwrap())]);
    assert_reports(&edited(NO_OLD_DROPS), "bad-value", "nothing to draw");
}

#[test]
fn a_mistaken_edit_of_odds_is_reported() {
    assert_reports(&edited("'base:diamand' = 1"), "unknown-item", "did you mean `base:diamond`");
    assert_reports(&edited("'base:diamond' = 0"), "edit-matches-nothing", "do not have `base:diamond`");
    assert_reports(&edited("'base:diamond' = -1"), "bad-value", "out of range");
    assert_reports(&edited(""), "bad-value", "does not say what to change");
    let crowd: Vec<_> = (1..=1021).map(|count| format!("'{count} base:diamond' = 1")).collect();
    assert_reports(&edited(&crowd.join(", ")), "bad-value", "at most 1024 choices");

    let with = |rest, content: &str| base().mods(example("gold_pan")).mods(data_mod("a", rest, content));
    let diamond = edit("'base:diamond' = 1");
    assert_reports(&with(ADD_ON, &diamond.replace("drops", "drop")), "edit-matches-nothing", "did you mean");
    assert_reports(&with("", &diamond), "missing-permission", "the odds `gold_pan:gravel_drops`");
    assert_reports(&with("permissions = ['edit']\nside = 'client'", &diamond), "wrong-side", "edits of odds");
}
