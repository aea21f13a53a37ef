//! Why a grid does not give what was expected.

use craftbox::{Catalog, MissReason};
use craftbox_tests::guests::base;
use craftbox_tests::packages::{data_mod, padded};

const TWEAKS: &str = r#"
    edits = [
        { recipes = { id = "base:bowl" }, remove = true },
        { recipes = { id = "base:oak_planks" }, replace_input = { "base:oak_log" = "base:stone" } },
    ]
    recipes.hoe = { category = "base:crafting", structure = "shaped", inputs = [["base:flint", "base:coal"]], outputs = ["base:paper"] }
    recipes.rod = { category = "base:crafting", structure = "shapeless", inputs = ["base:birch_log"], outputs = ["base:string"] }
"#;

fn nearest(catalog: &Catalog, grid: &str, wanted: Option<&str>) -> String {
    let (table, grid) = (catalog.parse_machine("crafting_table").unwrap(), padded(catalog, grid, 9));
    let misses =
        catalog.near_misses(table, &grid, wanted.map(|item| catalog.parse_stack(item).unwrap().item())).unwrap();
    let text = |problem: &MissReason<'_>| match problem {
        MissReason::Missing(slot, each) => format!("{slot:?} lacks {each}"),
        MissReason::WrongItem(slot, each) => format!("{slot} is not {each}"),
        MissReason::TooFew(slot, each) => format!("{slot} is short of {each}"),
        MissReason::WrongMachine(machines) => format!("made in {}", machines[0].id()),
        MissReason::LosesTo(winner) => format!("loses to {}", winner.id()),
        other => format!("{other:?}"),
    };
    format!(
        "{}: {}",
        misses[0].recipe().id().name(),
        misses[0].reasons().iter().map(text).collect::<Vec<_>>().join("; ")
    )
}

#[test]
fn the_nearest_recipe_comes_first_with_what_is_off() {
    let catalog = base().mods(data_mod("tweaks", "permissions = ['edit']", TWEAKS)).load_catalog().unwrap();
    for (grid, wanted, expected) in [
        ("iron_ingot, iron_ingot, iron_ingot, _, stick", None, "iron_pickaxe: Some(7) lacks base:stick"),
        ("iron_ingot, wheat, iron_ingot, _, stick, _, _, stick", None, "iron_pickaxe: 1 is not base:iron_ingot"),
        ("_, 8 iron_nugget", None, "iron_ingot_from_nuggets: 1 is short of 9 base:iron_nugget"),
        ("coal, _, _, stick, _, _, _, _, salt", None, "torch: Extra(8)"),
        ("coal, flint", None, "hoe: Mirrored"),
        ("coal, stick", None, "torch: Arrangement"),
        ("iron_ore", None, "iron_ingot_from_ore: made in base:furnace"),
        ("oak_planks, _, oak_planks, _, oak_planks", None, "bowl: Removed(\"tweaks\")"),
        ("oak_log", None, "oak_planks: Changed(\"tweaks\")"),
        ("birch_log", Some("string"), "rod: loses to base:birch_planks"),
    ] {
        assert_eq!(nearest(&catalog, grid, wanted), expected, "{grid}");
    }
}
