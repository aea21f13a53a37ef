//! What analysis and trees make of tanks, fuels and amounts.

use craftbox::{Catalog, Guide};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

const WORKS: &str = "
    entries.fluid = { steam = {}, oil = {} }
    items.pellet.fuel = { category = 'solid', gives = '1000 base:power' }
    [machines.works]
    categories = ['work']
    tanks.a = { kind = 'fluid', capacity = 1000, role = 'input' }
    tanks.b = { kind = 'fluid', capacity = 1000, role = 'output' }
    tanks.c = { kind = 'energy', capacity = 1000, role = 'input' }
    tanks.d = { kind = 'energy', capacity = 1000, role = 'output' }
";
const WHEAT: &str = "structure = 'shapeless', inputs = ['base:wheat']";

/// `machine` ends the machine's table. The recipes are `m:r0`, `m:r1` and so on.
fn catalog(machine: &str, recipes: &[&str]) -> Catalog {
    let rows = recipes.iter().enumerate().map(|(n, keys)| format!("r{n} = {{ category = 'work', {keys} }}\n"));
    let content = format!("{WORKS}{machine}\n[recipes]\n{}", rows.collect::<String>());
    base().mods(data_mod("m", "", &content)).load_catalog().unwrap()
}

/// Each finding must have the words at its place.
#[track_caller]
fn assert_finds(catalog: &Catalog, expected: &[&str]) {
    let found: Vec<_> = catalog.analyze().iter().map(|finding| finding.diagnostic().to_string()).collect();
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(text, words)| text.contains(words));
    assert!(agree, "{expected:?}: {found:#?}");
}

#[test]
fn tanks_decide_between_recipes_that_ask_different_things_of_them() {
    let wash = |demand: &str, output: &str| format!("{WHEAT}, {demand}, outputs = ['base:{output}']");
    let paper = wash("needs = ['50 base:water']", "paper");
    let beside_paper = |demand| catalog("", &[&paper, &wash(demand, "salt")]);
    assert_finds(&beside_paper("needs = ['50 oil']"), &[]);
    assert_finds(&beside_paper("needs = ['20 base:water']"), &[]);
    assert_finds(&beside_paper("needs = ['50 base:water'], draws = ['1 base:power'], ticks = 1"), &[]);
    assert_finds(&beside_paper("needs = ['80 base:water']"), &["`m:r1` never wins"]);
    assert_finds(&beside_paper("needs = ['50 base:water']"), &["recipe-conflict", "never-wins"]);
}

#[test]
fn recipes_conflict_by_the_amounts_that_they_make() {
    let press = |fluid: &str| format!("{WHEAT}, yields = ['5 {fluid}']");
    assert_finds(&catalog("", &[&press("oil"), &press("steam")]), &["`m:r0` (5 m:oil) matches", "never-wins"]);

    let boilings = ["needs = ['9 base:water'], yields = ['5 oil']", "needs = ['9 base:water'], yields = ['5 steam']"];
    assert_finds(&catalog("", &boilings), &["`m:r0` (5 m:oil) matches the same input as `m:r1` (5 m:steam)"]);
    assert_finds(&catalog("", &[boilings[0], &boilings[1].replace("base:water", "oil")]), &[]);
    let all = [boilings[0], boilings[1], &press("oil"), &press("steam")];
    assert_finds(&catalog("[categories.work]\nmenu = true", &all), &[]);
}

#[test]
fn a_loop_of_energy_counts_ticks_and_the_machines_own_draw() {
    let heater = "draws = ['10 base:power'], yields = ['100 steam'], ticks = 10";
    let turbine = |ticks: u32| format!("needs = ['100 steam'], gives = ['5 base:power'], ticks = {ticks}");
    let gain = "crafting 1 of `m:r0`, then 1 of `m:r1` yields 50 base:power from nothing";
    assert_finds(&catalog("", &[heater, &turbine(20)]), &[]);
    assert_finds(&catalog("", &[heater, &turbine(30)]), &[gain]);
    assert_finds(&catalog("draws = ['2 base:power']", &[heater, &turbine(30)]), &[]);
    assert_finds(&catalog("draws = ['2 base:power']\nspeed = 2", &[heater, &turbine(30)]), &["measured-loop"]);
    let doubler = "needs = ['5 oil | steam'], yields = ['10 oil']";
    assert_finds(&catalog("", &[doubler]), &["yields 5 m:oil from nothing"]);
}

#[test]
fn a_loop_is_found_whatever_the_unit() {
    let tanks = "tanks.e = { kind = 'energy', capacity = 1000000000000000, role = 'store' }";
    let maker = "needs = ['4000000000000 base:power'], outputs = ['base:salt']";
    let burner =
        |joules: u64| format!("structure = 'shapeless', inputs = ['base:salt'], yields = ['{joules} base:power']");
    assert_finds(&catalog(tanks, &[maker, &burner(4_000_000_000_000)]), &[]);
    assert_finds(&catalog(tanks, &[maker, &burner(5_000_000_000_000)]), &["from nothing"]);
}

#[test]
fn fuel_closes_a_loop_only_in_a_machine_that_burns_it() {
    let maker = |ticks: u32| format!("draws = ['10 base:power'], outputs = ['pellet'], ticks = {ticks}");
    let slots = "slot_groups.fuel = { role = 'fuel', categories = ['solid'] }";
    assert_finds(&catalog(slots, &[&maker(50)]), &["m:pellet from nothing"]);
    assert_finds(&catalog(slots, &[&maker(100)]), &[]);
    assert_finds(&catalog("", &[&maker(50)]), &[]);
}

#[test]
fn a_source_is_no_loop() {
    let turbine = "needs = ['10 base:water'], gives = ['500 base:power'], ticks = 10";
    let lens = "structure = 'shapeless', inputs = [{ item = 'base:quartz', keep = true }], gives = ['1 base:power']";
    assert_finds(&catalog("", &["gives = ['5 base:power'], ticks = 10", &format!("{lens}, ticks = 5")]), &[]);
    assert_finds(&catalog("draws = ['1 base:power']", &["yields = ['100 base:water'], ticks = 10", turbine]), &[]);
}

#[test]
fn amounts_need_tanks_that_hold_them() {
    let fine = "needs = ['1000 base:water'], yields = ['1000 steam']";
    for (keys, words) in [
        ("needs = ['1001 oil'], yields = ['1 steam']", "holds `1001 m:oil`; the largest holds 1000"),
        ("needs = ['1 oil'], yields = ['1001 steam']", "holds `1001 m:steam`"),
        ("draws = ['2000 base:power'], yields = ['1 oil'], ticks = 5", "holds `2000 base:power`"),
        ("needs = ['1 oil'], gives = ['2000 base:power'], ticks = 5", "holds `2000 base:power`"),
        ("needs = ['1 oil', '1 steam'], outputs = ['pellet']", "tanks for 2 things of the kind `fluid`"),
    ] {
        assert_finds(&catalog("", &[fine, keys]), &[words]);
    }
    for (keys, words) in [("needs", "can supply `1 base:water`"), ("yields", "can take `1 base:water`")] {
        let content = format!(
            "recipes.r = {{ category = 'base:smelting', {WHEAT}, outputs = ['base:salt'], {keys} = ['1 base:water'] }}"
        );
        assert_finds(&base().mods(data_mod("m", "", &content)).load_catalog().unwrap(), &[words]);
    }
}

#[test]
fn equipment_that_can_do_nothing_is_a_slip() {
    for (keys, words) in [
        ("slot_groups.f = { role = 'fuel', categories = ['liquid'] }", "no fuel fits the slots `f`"),
        ("slot_groups.u = { role = 'upgrade' }", "no upgrade fits the slots `u`"),
        ("[items.chip]\nupgrade = { speed = 1, only_with = 'fast' }", "no recipe has the property `fast`"),
        ("[machines.bare]\ncategories = ['work']", "it lacks a tank for each recipe of `m:work`"),
        (
            "[machines.stove]\ncategories = ['base:smelting']\nslot_groups.f.role = 'fuel'",
            "no tank takes what the fuels",
        ),
    ] {
        assert_finds(&catalog(keys, &["yields = ['1 oil'], ticks = 1"]), &[words]);
    }
}

#[test]
fn another_mods_fluids_need_a_dependency() {
    let tech =
        "machines.vat.categories = ['base:smelting']\nentries.fluid.acid = {}\ntags.acids = ['acid']\nitems.slag = {}";
    let recipe = |keys: &str| format!("[recipes.r]\ncategory = 'work'\nticks = 1\n{keys}");
    let plain = recipe("yields = ['1 oil']");
    for keys in [
        recipe("needs = ['5 fluid oil | tech:acid']\nyields = ['1 steam']"),
        recipe("draws = ['5 #tech:acids']\nyields = ['1 steam']"),
        recipe("gives = ['5 tech:acid']"),
        format!("{plain}\n[[edits]]\nmachine = 'tech:vat'\nset_speed = 2"),
        format!("draws = ['1 tech:acid']\n{plain}"),
        format!("tanks.e = {{ kind = 'fluid', capacity = 5, role = 'store', filter = ['tech:acid'] }}\n{plain}"),
        format!("slot_groups.t = {{ role = 'tool', filter = ['tech:slag'] }}\n{plain}"),
        format!("{plain}\n[items.log]\nfuel = {{ category = 'x', gives = '1 base:power', leaves = 'tech:slag' }}"),
    ] {
        let load = |manifest: &str| {
            let addon = data_mod("m", &format!("permissions = ['edit']\n{manifest}"), &format!("{WORKS}{keys}"));
            base().mods(data_mod("tech", "", tech)).mods(addon).load_catalog().unwrap()
        };
        assert_finds(&load(""), &["has no dependency on `tech`"]);
        assert_finds(&load("[dependencies]\ntech = '*'"), &[]);
    }
}

#[test]
fn a_tree_uses_a_by_product_and_does_not_overflow() {
    let catalog = catalog(
        "tanks.e = { kind = 'fluid', capacity = 1000, role = 'store' }",
        &[
            &format!("{WHEAT}, yields = ['30 oil', '10 steam'], draws = ['1000 base:power'], ticks = 4000000000"),
            "needs = ['60 oil', '5 steam'], outputs = ['pellet']",
        ],
    );
    let (guide, pellet) = (Guide::new(&catalog), catalog.item_id("m:pellet").unwrap());
    let tree = guide.tree(pellet, 1).unwrap();
    let amount = |text| catalog.parse_quantity(text).unwrap();
    assert_eq!(tree.steps().last().unwrap().needs(), [amount("60 m:oil"), amount("5 m:steam")]);
    assert_eq!((tree.materials()[0].count(), tree.measured_leftovers()), (2, &[amount("15 m:steam")][..]));
    assert_eq!(tree.draws(), [amount("8000000000000 power")]);
    assert!(guide.tree(pellet, 10_000_000).is_err());
}
