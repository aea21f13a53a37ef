//! What each part of a recipe does to a plan.

use craftbox::{RateGoal, RatePlanner};
use craftbox_tests::guests;

use super::{catalog, crafts, listed, plan, want};

const ITEMS: &str = "[items]\nore = {}\nplate = {}\nslag = {}\nbrick = {}\nclay = {}\nseed = {}\n";

#[test]
fn a_by_product_is_used_before_more_is_bought() {
    let recipes = [
        ("plate", "inputs = ['ore'], outputs = ['plate', '2 slag']"),
        ("slag_brick", "inputs = ['4 slag'], outputs = ['brick']"),
        ("clay_brick", "inputs = ['clay'], outputs = ['brick']"),
    ];
    let catalog = catalog(ITEMS, &recipes);
    let both = plan(&catalog, &want(&catalog, 10.0, "m:plate").want(catalog.parse_good("m:brick").unwrap(), 8.0));
    assert_eq!(crafts(&both), "3 clay_brick, 10 plate, 5 slag_brick");
    assert_eq!((&*listed(&both.inputs), &*listed(&both.surplus)), ("3 clay, 10 ore", ""));
    assert_eq!(listed(&plan(&catalog, &want(&catalog, 10.0, "m:plate")).surplus), "20 slag");
}

#[test]
fn a_loop_feeds_itself() {
    let recipes = [
        ("grow", "inputs = ['seed', 'clay'], outputs = ['3 plate']"),
        ("thresh", "inputs = ['plate'], outputs = ['seed']"),
    ];
    let catalog = catalog(ITEMS, &recipes);
    let plan = plan(&catalog, &want(&catalog, 10.0, "m:plate").force(catalog.parse_recipe("m:thresh").unwrap()));
    assert_eq!((&*crafts(&plan), &*listed(&plan.inputs)), ("5 grow, 5 thresh", "5 clay"));
}

#[test]
fn of_goods_that_only_make_each_other_the_smallest_is_raw() {
    let recipes =
        [("pack", "inputs = ['9 seed'], outputs = ['brick']"), ("unpack", "inputs = ['brick'], outputs = ['9 seed']")];
    let catalog = catalog(ITEMS, &recipes);
    assert_eq!(listed(&plan(&catalog, &want(&catalog, 2.0, "m:brick")).inputs), "18 seed");
}

#[test]
fn a_tag_is_met_by_its_cheapest_member() {
    let recipes =
        [("plate", "inputs = ['ore'], outputs = ['4 plate']"), ("brick", "inputs = ['2 #hard'], outputs = ['brick']")];
    let catalog = catalog(&format!("{ITEMS}[tags]\nhard = ['clay', 'plate']"), &recipes);
    let plan = plan(&catalog, &want(&catalog, 10.0, "m:brick"));
    assert_eq!((&*listed(&plan.steps[0].takes), &*listed(&plan.inputs)), ("20 plate", "5 ore"));
}

#[test]
fn a_chance_counts_as_its_average() {
    let catalog = catalog(ITEMS, &[("sift", "inputs = ['ore'], outputs = [{ item = '2 plate', chance = 0.25 }]")]);
    assert_eq!(crafts(&plan(&catalog, &want(&catalog, 10.0, "m:plate"))), "20 sift");
}

#[test]
fn a_tool_wears_out_a_catalyst_lasts_and_a_container_goes_round() {
    let items = format!("{ITEMS}saw = {{ max_damage = 20 }}\npail = {{}}\nmud = {{ remainder = 'pail' }}");
    let inputs = "inputs = ['mud', { item = 'saw', wear = 2 }, { item = 'seed', keep = true }], outputs = ['brick']";
    let recipes = [
        ("brick", inputs),
        ("mud", "inputs = ['pail', 'clay'], outputs = ['mud']"),
        ("pail", "inputs = ['3 ore'], outputs = ['pail']"),
    ];
    let catalog = catalog(&items, &recipes);
    let plan = plan(&catalog, &want(&catalog, 10.0, "m:brick"));
    assert_eq!((&*crafts(&plan), &*listed(&plan.inputs)), ("10 brick, 10 mud", "10 clay, 1 saw"));
}

#[test]
fn a_processors_odds_count_as_a_recipe() {
    let catalog = guests::examples().load().unwrap().catalog().clone();
    let plan = plan(&catalog, &want(&catalog, 35.0, "gold_pan:sifted_ore"));
    let pan = &plan.steps[0];
    assert_eq!(
        (pan.recipe.id().as_str(), pan.machine.unwrap().id().as_str()),
        ("gold_pan:gravel_drops", "gold_pan:gold_pan")
    );
    assert_eq!(listed(&pan.makes), "20 clay_ball, 40 flint, 5 iron_nugget, 35 sifted_ore");
}

#[test]
fn everything_in_the_examples_has_a_plan() {
    let catalog = guests::examples().load().unwrap().catalog().clone();
    let planner = RatePlanner::new(&catalog);
    for item in catalog.items() {
        let plan = planner.plan(&RateGoal::new().want(item.into(), 1.0));
        assert!(plan.is_ok(), "{}: {plan:?}", item.entry().id());
    }
}

#[test]
fn rates_many_powers_of_ten_apart_are_all_supplied() {
    let items: String = (0..9).map(|n| format!("i{n} = {{}}\n")).collect();
    let keys: Vec<_> = (1..9)
        .map(|n| (format!("r{n}"), format!("inputs = ['i{}'], outputs = ['50 i{n}', '50 i{n}']", n - 1)))
        .collect();
    let catalog =
        catalog(&format!("[items]\n{items}"), &keys.iter().map(|(name, keys)| (&**name, &**keys)).collect::<Vec<_>>());
    let plan = plan(&catalog, &want(&catalog, 1.0, "m:i8"));
    assert_eq!(plan.steps.len(), 8);
    assert!((plan.inputs[0].per_minute / 1e-16 - 1.0).abs() < 1e-9, "{:?}", plan.inputs);
}
