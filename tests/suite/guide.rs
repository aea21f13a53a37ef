//! The guide as data, and crafting trees that are carried out on real machines.

use std::collections::BTreeMap;

use craftbox::{
    Catalog, Context, CraftingStep, CraftingTree, Guide, ItemId, MachineKey, Recipe, Route, Runtime, Stack, State,
    Tally,
};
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

/// Crafts once, from and onto a pile of single items.
fn craft(runtime: &mut Runtime, guide: &Guide<'_>, route: &Route<'_>, pile: &mut Vec<Stack>) {
    let (recipe, machine, key, mut state) = (route.recipe(), route.machine(), MachineKey::from(0), State::new(0));
    state.add_machine(key.clone(), machine).unwrap();
    state.choose(&key, Some(recipe)).unwrap();
    let mut fetch = |each: &craftbox::Ingredient| {
        let pick = route.picks()[recipe.ingredients().iter().position(|other| std::ptr::eq(other, each)).unwrap()];
        // The most worn tool first.
        let best = |pile: &[Stack]| {
            (0..pile.len()).filter(|&at| pile[at].item() == pick).max_by_key(|&at| pile[at].data().damage())
        };
        let taken: Vec<_> = (0..each.count()).map(|_| pile.swap_remove(best(pile).expect("too few"))).collect();
        taken[0].with_count(each.count())
    };
    let mut inputs: Vec<_> =
        guide.layout(recipe, machine).unwrap().into_iter().map(|cell| cell.and_then(&mut fetch)).collect();
    let mut outputs = vec![None; machine.output_slots()];
    runtime.craft(&mut state, &key, &mut inputs, &mut outputs, &Context::new()).unwrap().expect("no craft");
    (0..=recipe.ticks()).for_each(|_| _ = runtime.tick(&mut state, &mut Lent(&mut inputs, &mut outputs)));
    let stacks = inputs.iter().chain(&outputs).flatten();
    pile.extend(stacks.flat_map(|stack| vec![stack.with_count(1).unwrap(); stack.count() as usize]));
}

/// Crafts every step from exactly the tree's materials, and must end with the target and the leftovers.
pub fn carry_out(runtime: &mut Runtime, guide: &Guide<'_>, tree: &CraftingTree<'_>, target: ItemId, count: u64) {
    let catalog = runtime.catalog().clone();
    let singles = |tally: &Tally| {
        vec![Stack::new(tally.item(), 1).unwrap().with_data(tally.data().clone()); tally.count() as usize]
    };
    let mut pile: Vec<Stack> = tree.materials().iter().flat_map(singles).collect();
    let mut crafts_left: Vec<_> = tree.steps().iter().map(|step| step.times()).collect();
    let fills_container = |step: &CraftingStep<'_>| {
        let remainder = catalog.item(step.route().item()).unwrap().remainder();
        remainder.is_some_and(|empty| step.route().picks().contains(&empty))
    };
    // Containers are filled only as they are needed.
    let (waiting, others): (Vec<_>, Vec<_>) =
        (0..crafts_left.len()).partition(|&at| fills_container(&tree.steps()[at]));
    for &place in others.iter().chain(&waiting) {
        let route = tree.steps()[place].route();
        while crafts_left[place] > 0 {
            for &filler in &waiting {
                let filling = tree.steps()[filler].route();
                let wanted = route.recipe().ingredients().iter().zip(route.picks());
                let wanted: u32 =
                    wanted.filter(|(_, pick)| **pick == filling.item()).map(|(each, _)| each.count()).sum();
                while pile.iter().filter(|stack| stack.item() == filling.item()).count() < wanted as usize {
                    craft(runtime, guide, filling, &mut pile);
                    crafts_left[filler] -= 1;
                }
            }
            craft(runtime, guide, route, &mut pile);
            crafts_left[place] -= 1;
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

const KITCHEN: &str = include_str!("../guide/kitchen/content.toml");

#[test]
fn a_tree_uses_tools_containers_and_returned_items_again() {
    let mut runtime = game(KITCHEN).load().unwrap();
    let catalog = &runtime.catalog().clone();
    let guide = Guide::new(catalog);
    for (target, count, materials, leftovers) in [
        ("roll", 1, &["2 grass", "2 tin"][..], &["1 knife"][..]),
        ("roll", 2, &["4 grass", "2 tin"], &[]),
        ("roll", 3, &["6 grass", "4 tin"], &["1 knife"]),
        ("cheese", 1_000_000, &["2000000 grass", "6 tin"], &["2 pail"]),
        ("soup", 100, &["25 grass", "4 jar"], &["4 jar"]),
        ("tart", 50, &["50 grass", "1 tin"], &["1 tin"]),
        ("well", 5, &["10 lava"], &["5 pail"]),
    ] {
        let tree = guide.tree(item(catalog, target), count).unwrap();
        assert_eq!(texts(catalog, tree.materials()), materials, "{count} {target}");
        assert_eq!(texts(catalog, tree.leftovers()), leftovers, "{count} {target}");
    }
    for (target, count) in catalog.items().iter().flat_map(|item| (1..8).map(|count| (item.item_id(), count))) {
        carry_out(&mut runtime, &guide, &guide.tree(target, count).unwrap(), target, count);
    }
}

#[test]
fn a_tree_avoids_what_no_machine_makes_and_what_only_the_product_gives() {
    let content = r##"
        items = { flour = {}, pie = {}, slice = {}, mix = {}, bun = {} }
        machines.bench = { grid = [3, 3], categories = ["c"] }
        categories.lost = {}
        [recipes]
        pie = { category = "c", structure = "shapeless", inputs = ["9 flour"], outputs = ["pie"] }
        join = { category = "c", structure = "shapeless", inputs = ["2 slice"], outputs = ["pie"] }
        cut = { category = "c", structure = "shapeless", inputs = ["pie"], outputs = [{ item = "slice", chance = 0.9 }] }
        bun = { category = "c", structure = "shapeless", inputs = ["3 flour"], outputs = ["bun"] }
        quick = { category = "c", structure = "shapeless", inputs = ["mix"], outputs = ["bun"] }
        mix = { category = "lost", structure = "shapeless", inputs = ["flour"], outputs = ["mix"] }
    "##;
    let catalog = &game(content).load_catalog().unwrap();
    let materials = |id| texts(catalog, Guide::new(catalog).tree(item(catalog, id), 1).unwrap().materials());
    assert_eq!([materials("pie"), materials("bun")], [["9 flour"], ["3 flour"]]);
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

#[test]
fn a_data_packs_textures_are_its_items_icons() {
    let recipe = r#"{"type": "minecraft:crafting_shapeless", "ingredients": ["chef:loaf", "chef:oven"], "result": {"id": "chef:toast"}}"#;
    let png = |name: &str| [b"\x89PNG\r\n\x1a\n", name.as_bytes()].concat();
    let files = [
        ("pack.mcmeta", br#"{"pack": {"pack_format": 61, "description": ""}}"#.to_vec()),
        ("data/chef/recipe/toast.json", recipe.into()),
        ("assets/chef/textures/item/toast.png", png("toast")),
        ("assets/chef/textures/block/oven.png", png("oven")),
    ];
    let loader = craftbox::Loader::new(craftbox::Package::from_files("chef", files));
    let (catalog, assets) = (loader.load_catalog().unwrap(), loader.assets().unwrap());
    let icon = |id| assets.icon(catalog.item(catalog.item_id(id).unwrap()).unwrap().entry());
    assert_eq!(["chef:toast", "chef:oven", "chef:loaf"].map(icon), [Some(png("toast")), Some(png("oven")), None]);
}
