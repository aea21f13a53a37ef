//! The guide as data, and crafting trees that are carried out on real machines.

use std::collections::BTreeMap;

use craftbox::{Catalog, Context, CraftingTree, Guide, ItemId, MachineKey, Recipe, Runtime, Stack, State, Tally};
use craftbox_tests::guests::{base, examples};

use crate::bench::{Lent, game};

fn item(catalog: &Catalog, id: &str) -> ItemId {
    catalog.parse_stack(id).unwrap().item()
}

fn names(recipes: &[&Recipe]) -> Vec<String> {
    recipes.iter().map(|recipe| recipe.id().name().into()).collect()
}

fn texts(catalog: &Catalog, tallies: &[Tally]) -> Vec<String> {
    tallies.iter().map(|t| format!("{} {}", t.count(), catalog.item(t.item()).unwrap().entry().id().name())).collect()
}

/// Crafts every step from exactly the tree's materials, and must end with the target and the leftovers.
pub fn carry_out(runtime: &mut Runtime, guide: &Guide<'_>, tree: &CraftingTree<'_>, target: ItemId, count: u64) {
    let catalog = runtime.catalog().clone();
    let singles = |tally: &Tally| {
        vec![Stack::new(tally.item(), 1).unwrap().with_data(tally.data().clone()); tally.count() as usize]
    };
    let mut pile: Vec<Stack> = tree.materials().iter().flat_map(singles).collect();
    for step in tree.steps() {
        let (route, key, mut state) = (step.route(), MachineKey::from(0), State::new(0));
        let (recipe, machine) = (route.recipe(), route.machine());
        state.add_machine(key.clone(), machine).unwrap();
        state.choose(&key, Some(recipe)).unwrap();
        for _ in 0..step.times() {
            let mut fetch = |each: &craftbox::Ingredient| {
                let pick =
                    route.picks()[recipe.ingredients().iter().position(|other| std::ptr::eq(other, each)).unwrap()];
                // The most worn tool first.
                let best = |pile: &[Stack]| {
                    (0..pile.len()).filter(|&at| pile[at].item() == pick).max_by_key(|&at| pile[at].data().damage())
                };
                let taken: Vec<_> =
                    (0..each.count()).map(|_| pile.swap_remove(best(&pile).expect("too few"))).collect();
                taken[0].with_count(each.count())
            };
            let mut inputs: Vec<_> =
                guide.layout(recipe, machine).unwrap().into_iter().map(|cell| cell.and_then(&mut fetch)).collect();
            let mut outputs = vec![None; machine.output_slots()];
            runtime.craft(&mut state, &key, &mut inputs, &mut outputs, &Context::new()).unwrap().expect("no craft");
            (0..=recipe.ticks()).for_each(|_| _ = runtime.tick(&mut state, &mut Lent(&mut inputs, &mut outputs)));
            pile.extend(
                inputs
                    .iter()
                    .chain(&outputs)
                    .flatten()
                    .flat_map(|s| vec![s.with_count(1).unwrap(); s.count() as usize]),
            );
        }
    }
    let totals = |stacks: Vec<Stack>| {
        let mut totals = BTreeMap::<_, u64>::new();
        stacks.iter().for_each(|s| *totals.entry((catalog.name_stack(s).item, s.data().damage())).or_default() += 1);
        totals
    };
    let mut expected: Vec<_> = tree.leftovers().iter().flat_map(singles).collect();
    expected.extend(vec![Stack::new(target, 1).unwrap(); count as usize]);
    assert_eq!(totals(pile), totals(expected));
}

const METALS: &str = r##"
    items = { ore = {}, nugget = {}, ingot = {}, block = {}, plate = {}, cup = {}, mould = {}, gem = {}, hammer.max_damage = 3, oil.remainder = "cup" }
    machines.bench = { grid = [3, 3], categories = ["c"] }
    [recipes]
    smelt = { category = "c", structure = "shapeless", inputs = ["ore"], outputs = ["ingot"], ticks = 5 }
    pack = { category = "c", structure = "shapeless", inputs = ["9 ingot"], outputs = ["block"] }
    unpack = { category = "c", structure = "shapeless", inputs = ["block"], outputs = ["9 ingot"] }
    split = { category = "c", structure = "shapeless", inputs = ["ingot"], outputs = ["9 nugget"] }
    join = { category = "c", structure = "shapeless", inputs = ["9 nugget"], outputs = ["ingot"] }
    hammer = { category = "c", structure = "shaped", inputs = [["2 nugget", "ingot"]], outputs = ["hammer"] }
    mould = { category = "c", structure = "shaped", inputs = [["gem", "nugget"]], outputs = ["mould"] }
    [recipes.plate]
    category = "c"
    structure = "shapeless"
    inputs = ["ingot", "oil", { item = "hammer", wear = 1 }, { item = "mould", keep = true }]
    outputs = ["2 plate"]
"##;

#[test]
fn a_tree_is_safe_on_ingots_and_blocks() {
    let catalog = &game(METALS).load_catalog().unwrap();
    let materials = |guide: Guide<'_>, id| texts(catalog, guide.tree(item(catalog, id), 2).unwrap().materials());
    assert_eq!(materials(Guide::new(catalog), "block"), ["18 ore"]);
    assert_eq!(materials(Guide::with_preferences(catalog, &[item(catalog, "ingot")], &[]), "block"), ["18 ingot"]);
    assert_eq!(materials(Guide::new(catalog), "ore"), ["2 ore"]);
    assert!(Guide::new(catalog).tree(item(catalog, "block"), u64::MAX).is_err());
}

#[test]
fn a_tree_counts_tools_catalysts_and_remainders() {
    let mut runtime = game(METALS).load().unwrap();
    let catalog = &runtime.catalog().clone();
    let guide = Guide::new(catalog);
    let tree = guide.tree(item(catalog, "plate"), 7).unwrap();
    assert_eq!(texts(catalog, tree.materials()), ["1 gem", "4 oil", "7 ore"]);
    assert_eq!(texts(catalog, tree.leftovers()), ["4 cup", "1 hammer", "1 mould", "4 nugget", "1 plate"]);
    for (target, count) in catalog.items().iter().flat_map(|item| (1..14).map(|count| (item.item_id(), count))) {
        carry_out(&mut runtime, &guide, &guide.tree(target, count).unwrap(), target, count);
    }
}

#[test]
fn recipes_and_uses_are_listed_through_tags_and_chances() {
    let catalog = &base().load_catalog().unwrap();
    let guide = Guide::new(catalog);
    assert_eq!(
        names(guide.recipes_for(item(catalog, "iron_ingot"))),
        ["iron_ingot_from_nuggets", "iron_ingot_from_ore"]
    );
    assert_eq!(names(guide.recipes_for(item(catalog, "flint"))), ["gravel"]);
    assert_eq!(names(&guide.uses_of(item(catalog, "birch_log"))), ["birch_planks", "charcoal"]);
    let table = catalog.parse_machine("crafting_table").unwrap();
    assert_eq!(names(&guide.one_input_recipes(table)), ["oak_planks", "birch_planks", "iron_ingot_from_nuggets"]);
}

#[test]
fn search_goes_by_name_id_mod_or_tag() {
    let catalog = &examples().load_catalog().unwrap();
    let guide = Guide::new(catalog);
    let search = |query| guide.search(query).iter().map(|item| item.entry().id().name()).collect::<Vec<_>>();
    assert_eq!(search(" ARMOUR "), ["armor_block"]);
    assert_eq!(search("armor_b"), ["armor_block"]);
    assert_eq!(search("#logs birch"), ["birch_log"]);
    assert_eq!(search("@base coal"), ["coal", "charcoal"]);
    assert_eq!(search("@gold_pan coal"), [""; 0]);
    assert_eq!(guide.examples_using(item(catalog, "gravel"))[0].0.id().prefix(), "gold_pan");
}

#[test]
fn every_example_item_has_an_icon() {
    let (catalog, assets) = (examples().load_catalog().unwrap(), examples().assets().unwrap());
    let bare: Vec<_> =
        catalog.items().iter().map(|item| item.entry()).filter(|entry| assets.icon(entry).is_none()).collect();
    assert!(bare.is_empty(), "{bare:?}");
}
