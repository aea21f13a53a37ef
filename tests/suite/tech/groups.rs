//! Fuel, upgrades and tools.

use craftbox::Holder;

use super::site_with;
use crate::site::{ADA, HERE};

const FIRING: &str = "
[recipes.fire]
category = 'base:smelting'
structure = 'subset'
inputs = ['base:flint']
outputs = ['base:diamond']
ticks = 300";

const BREEDING: &str = "
[recipes.breed]
category = 'washing'
structure = 'subset'
inputs = ['base:stick']
outputs = ['3 base:coal']
yields = ['10 brine']
catalysts = ['2 base:coal']
ticks = 3";

#[test]
fn fuel_burns_only_when_it_is_needed_and_leaves_its_ash() {
    let mut site = site_with("m:kiln", FIRING);
    site.fill(ADA, "5 m:briquette", HERE).tick(100);
    assert_eq!((site.groups(), site.levels(HERE)), ("5 briquette".into(), String::new()));
    site.fill(ADA, "3 flint", HERE).tick(2000);
    assert_eq!((site.groups(), site.levels(HERE)), ("3 briquette".into(), "3500 power".into()));
    assert_eq!(site.outputs(HERE), "3 diamond, 2 ash");
}

#[test]
fn a_machine_out_of_fuel_goes_on_when_it_gets_more() {
    let mut site = site_with("m:kiln", FIRING);
    site.fill(ADA, "m:briquette", HERE).fill(ADA, "3 flint", HERE).tick(2000);
    assert_eq!(site.stop(), "no-power: no power: it needs 5 power, has 0");
    site.fill(ADA, "m:briquette", HERE).tick(100);
    assert_eq!(site.outputs(HERE), "3 diamond, 2 ash");
}

#[test]
fn breaking_gives_back_the_input_and_the_fuel_that_is_not_burnt() {
    let mut site = site_with("m:kiln", FIRING);
    site.fill(ADA, "2 m:briquette", HERE).fill(ADA, "flint", HERE).tick(10);
    site.world.break_block(ADA, HERE).unwrap();
    assert_eq!(site.inventory(ADA), "kiln, flint, ash, briquette");
}

#[test]
fn a_group_takes_only_its_own_kind_of_item() {
    let mut site = site_with("m:kiln", "[items.rod]\nfuel = { category = 'nuclear', gives = '9 base:power' }");
    for item in ["m:rod", "m:turbo", "stick"] {
        site.world.give(ADA, &site.stack(item)).unwrap();
    }
    site.refuses(|site| site.world.move_items(ADA, Holder::Inventory, Holder::Group(HERE, 0), None, 9));
}

#[test]
fn upgrades_add_up_and_count_from_the_middle_of_a_job() {
    let mut site = site_with("m:washer", "");
    site.fill(ADA, "gravel", HERE).pour("100 water").pour("1000 power").tick(11);
    site.put(ADA, &site.stack("2 m:turbo"), Holder::Group(HERE, 0)).tick(5);
    // Ten ticks at 2, and five at 4.8.
    assert_eq!((site.outputs(HERE), site.levels(HERE)), ("flint".into(), "956 power, 100 brine".into()));
    assert_eq!(site.groups(), "turbo, turbo");
}

#[test]
fn extra_yield_adds_to_all_but_catalysts_and_fixed_recipes() {
    for (key, coal, brine) in [("", "62 coal", 220), ("fixed_yield = true", "60 coal", 200)] {
        let mut site = site_with("m:washer", &format!("{BREEDING}\n{key}"));
        site.fill(ADA, "m:sieve", HERE).fill(ADA, "20 stick", HERE).pour("1000 power").tick(200);
        assert_eq!((site.outputs(HERE), site.world.tanks(HERE).unwrap()[2].amount), (coal.into(), brine));
    }
}

#[test]
fn an_upgrade_put_in_at_the_last_moment_earns_only_its_share() {
    let mut site = site_with("m:washer", "[items.double]\nupgrade = { extra_yield = 1 }");
    site.fill(ADA, "gravel", HERE).pour("100 water").pour("1000 power").tick(20);
    site.fill(ADA, "m:double", HERE).tick(5);
    assert_eq!(site.outputs(HERE), "flint");
}

#[test]
fn a_machine_needs_its_tool_and_wears_it() {
    let mut site = site_with("m:saw", "");
    site.fill(ADA, "3 oak_log", HERE);
    assert_eq!(site.stop(), "closed: the recipe `m:plank` is not unlocked");
    site.world.set_unlocked(ADA, &site.recipe("m:plank"), true).unwrap();
    assert_eq!(site.stop(), "no-tool: it has no tool in `blade`");
    site.refuses(|site| site.world.craft(ADA, HERE, 1));
    assert_eq!(site.fill(ADA, "iron_pickaxe", HERE).world.craft(ADA, HERE, 9), Ok(3));
    assert_eq!(site.world.slot_groups(HERE).unwrap()[0].1[0].as_ref().unwrap().data().damage(), 3);
}
