//! Each documented rule of matching, as recipes, a grid and what is expected.

use craftbox::{Catalog, Data, ItemId, Stack};
use craftbox_tests::packages::{data_mod, padded, slots};

use crate::bench::game;

const ITEMS: &str = r##"
items = { a = {}, b = {}, c = {}, d = {}, oak = {}, spruce = {}, birch = {}, out = {} }
tags = { planks = ["oak", "#dark", "birch"], dark = ["spruce"], empty = [] }
machines.table = { grid = [3, 3], categories = ["main"] }
machines.wide = { grid = [4, 3], categories = ["main", "other"] }
"##;

/// Each recipe is an id, a structure, inputs, and any more keys.
fn recipes(recipes: &[(&str, &str, &str, &str)]) -> String {
    let table = |(id, structure, inputs, more): &(&str, &str, &str, &str)| {
        let category = if more.contains("category") { "" } else { "category = 'g:main'" };
        format!(
            "[recipes.{id}]\n{category}\nstructure = '{structure}'\ninputs = {inputs}\noutputs = ['g:out']\n{more}\n"
        )
    };
    recipes.iter().map(table).collect()
}

fn catalog(list: &[(&str, &str, &str, &str)]) -> Catalog {
    game(&format!("{ITEMS}{}", recipes(list))).load_catalog().unwrap()
}

fn matches(catalog: &Catalog, machine: &str, grid: &str) -> Vec<String> {
    let machine = catalog.parse_machine(machine).unwrap();
    let grid = padded(catalog, &grid.replace('/', ","), machine.input_slots());
    let all: Vec<_> =
        catalog.find_all(machine, &grid).unwrap().iter().map(|found| found.recipe().id().name().to_owned()).collect();
    assert_eq!(
        catalog.find(machine, &grid).unwrap().map(|found| found.recipe().id().name()),
        all.first().map(String::as_str)
    );
    all
}

#[track_caller]
fn check(structure: &str, inputs: &str, more: &str, hits: &[&str], misses: &[&str]) {
    let catalog = catalog(&[("r", structure, inputs, more)]);
    hits.iter().for_each(|grid| assert_eq!(matches(&catalog, "table", grid), ["r"], "{grid} should match"));
    misses.iter().for_each(|grid| assert!(matches(&catalog, "table", grid).is_empty(), "{grid} should not match"));
}

#[test]
fn identical_does_not_shift() {
    check(
        "identical",
        "[['', 'a'], ['b', '']]",
        "",
        &["_,a,_ / b"],
        &["_,_,a / _,b", "a,_,_ / _,b", "_,a,_ / b,_,c", "_"],
    );
}

#[test]
fn shaped_shifts_and_never_wraps() {
    check("shaped", "[['a', 'b']]", "", &["a,b", "_,_,_ / _,_,_ / _,a,b"], &["_,_,a / b", "b,a", "a,_,b", "a,b,c"]);
}

#[test]
fn shaped_ignores_blank_edges_and_keeps_holes() {
    check(
        "shaped",
        "[['', 'a', ''], ['', '', ''], ['', 'b', '']]",
        "",
        &["a,_,_ / _,_,_ / b"],
        &["a,_,_ / b", "a,_,_ / c,_,_ / b"],
    );
}

#[test]
fn shaped_mirrors_only_if_it_says_so() {
    let (inputs, mirror) = ("[['a', 'b'], ['c', '']]", "b,a,_ / _,c");
    check("shaped", inputs, "", &["a,b,_ / c"], &[mirror]);
    check("shaped", inputs, "mirrored = true", &["a,b,_ / c", mirror], &["c,_,_ / a,b"]);
}

#[test]
fn shapeless_pairs_off_one_to_one() {
    check(
        "shapeless",
        "['#planks', 'spruce']",
        "",
        &["spruce,birch", "birch,spruce", "spruce,_,spruce"],
        &["birch,oak", "2 spruce", "spruce,oak,a"],
    );
}

#[test]
fn subset_ignores_other_slots_but_shares_none() {
    check("subset", "['a', 'a', 'b']", "", &["a,c,a / d,b", "b,a,a"], &["2 a,b", "a,a,c"]);
}

#[test]
fn rotating_turns_and_never_mirrors() {
    let ring = "[['a', 'b', 'c'], ['', 'out', 'd'], ['', '', '']]";
    check(
        "rotating",
        ring,
        "",
        &["a,b,c / _,out,d", "_,a,b / _,out,c / _,_,d", "b,c,d / a,out"],
        &["c,b,a / d,out", "a,b,c / _,a,d"],
    );
    assert!(matches(&catalog(&[("r", "rotating", ring, "")]), "wide", "a,b,c,_ / _,out,d").is_empty());
}

#[test]
fn one_slot_meets_a_whole_count() {
    check("subset", "['3 a']", "", &["3 a", "a,64 a"], &["2 a,2 a"]);
}

#[test]
fn a_choice_accepts_any_of_its_members() {
    check(
        "shapeless",
        "['a | #dark', { any_of = ['b', 'c'], count = 2 }]",
        "",
        &["a,2 b", "2 c,spruce"],
        &["oak,2 b", "a,b"],
    );
}

#[test]
fn an_empty_tag_matches_nothing_not_even_an_empty_slot() {
    check("shaped", "[['a', '#empty']]", "", &[], &["a", "a,b"]);
}

#[test]
fn a_guide_only_recipe_never_matches() {
    check("shapeless", "['a']", "guide_only = true", &[], &["a"]);
}

#[test]
fn data_matters_only_where_the_ingredient_asks() {
    let catalog = catalog(&[
        ("red", "shapeless", "[{ item = 'a', data = { colour = 'red' } }]", ""),
        ("any", "subset", "['a']", ""),
    ]);
    let found = |data: Data| {
        let mut grid = padded(&catalog, "a", 9);
        grid[0] = grid[0].take().map(|stack| stack.with_data(data));
        catalog.find_all(catalog.machine("g:table").unwrap(), &grid).unwrap().len()
    };
    let red = Data::new().with("g:colour", "red").unwrap();
    assert_eq!(
        [found(red.with_damage(3)), found(red.with("g:colour", "blue").unwrap()), found(Data::new())],
        [2, 1, 1]
    );
}

#[test]
fn an_unknown_item_is_junk() {
    let catalog = catalog(&[("exact", "shapeless", "['a']", ""), ("loose", "subset", "['a']", "")]);
    let mut grid = padded(&catalog, "a", 9);
    grid[5] = Stack::new(ItemId::UNKNOWN, 1);
    assert_eq!(
        catalog.find(catalog.machine("g:table").unwrap(), &grid).unwrap().unwrap().recipe().id().name(),
        "loose"
    );
}

#[test]
fn the_lowest_slots_win() {
    let paired = |inputs, grid| {
        let catalog = catalog(&[("r", "subset", inputs, "")]);
        let grid = padded(&catalog, grid, 9);
        catalog.find(catalog.machine("g:table").unwrap(), &grid).unwrap().unwrap().slots()
    };
    assert_eq!(paired("['#planks', '#planks']", "a,oak,birch,oak"), [1, 2]);
    // Giving the first ingredient slot 0 would push the second to slot 2.
    assert_eq!(paired("['#planks', 'spruce']", "spruce,oak,spruce"), [1, 0]);
}

#[test]
fn each_rule_of_precedence_beats_the_next() {
    let catalog = catalog(&[
        ("subset_small", "subset", "['oak']", ""),
        ("subset_large", "subset", "['#planks', 'a']", ""),
        ("shapeless", "shapeless", "['oak', 'a']", ""),
        ("shaped_wide", "shaped", "[['#planks', 'a']]", ""),
        ("shaped_mirrored", "shaped", "[['a', 'oak']]", "mirrored = true"),
        ("shaped_first", "shaped", "[['oak', 'a']]", "mirrored = true"),
        ("shaped_second", "shaped", "[['oak', 'a']]", ""),
        ("rotating", "rotating", "[['', 'oak', 'a'], ['', '', ''], ['', '', '']]", ""),
        ("identical", "identical", "[['#planks', 'a']]", ""),
        ("urgent", "subset", "['#planks']", "priority = 1"),
    ]);
    let expected = [
        "urgent",
        "identical",
        "rotating",
        "shaped_first",
        "shaped_second",
        "shaped_mirrored",
        "shaped_wide",
        "shapeless",
        "subset_large",
        "subset_small",
    ];
    assert_eq!(matches(&catalog, "table", "oak,a"), expected);
}

#[test]
fn a_tie_goes_to_the_first_mod_id_whatever_the_load_order() {
    let with = |id: &str, dependencies| data_mod(id, dependencies, &recipes(&[(id, "shapeless", "['g:a']", "")]));
    let catalog =
        game(ITEMS).mods(with("alpha", "[dependencies]\nzeta = '*'")).mods(with("zeta", "")).load_catalog().unwrap();
    assert_eq!(catalog.mods()[1].id(), "zeta");
    assert_eq!(matches(&catalog, "table", "a"), ["alpha", "zeta"]);
}

#[test]
fn a_machine_searches_all_its_categories_and_one_can_be_searched_alone() {
    let catalog = catalog(&[("main", "subset", "['a']", ""), ("other", "shapeless", "['a']", "category = 'other'")]);
    assert_eq!(matches(&catalog, "wide", "a"), ["other", "main"]);
    assert_eq!(matches(&catalog, "table", "a"), ["main"]);
    let grid = slots(&catalog, "_,a");
    let found = catalog.find_in(catalog.category("g:main").unwrap(), 2, &grid).unwrap();
    assert_eq!(found.iter().map(|found| found.recipe().id().name()).collect::<Vec<_>>(), ["main"]);
}

#[test]
fn slots_that_are_not_the_grid_are_an_error() {
    let catalog = catalog(&[]);
    let error = catalog.find(catalog.machine("g:table").unwrap(), &[None, None]).unwrap_err();
    assert_eq!(error.to_string(), "2 slots do not make a grid of 3 by 3");
    assert!(catalog.find_in(catalog.category("g:main").unwrap(), 0, &[]).is_err());
}
