//! Real recipe data. Run with `CRAFTBOX_CORPUS` set and `--ignored`.

use std::collections::BTreeSet;

use craftbox::{Catalog, Definitions, Guide, Loader, Package, Stack, Structure};
use craftbox_tests::corpus::{self, Counted};
use craftbox_tests::linear::Linear;
use serde::Deserialize;

use crate::bench::Bench;

const RING: [usize; 8] = [0, 1, 2, 5, 8, 7, 6, 3];

fn load(game: &str, packs: &[&str]) -> Catalog {
    let loader = Loader::new(corpus::path(&format!("vanilla-{game}.zip")));
    packs.iter().fold(loader, |loader, pack| loader.mods(corpus::path(pack))).load_catalog().unwrap()
}

/// The number at the start of each message with this code, summed over one mod's.
fn reported(catalog: &Catalog, mod_id: &str, code: &str) -> usize {
    let own = catalog.diagnostics().iter().filter(|d| d.code() == code && d.mod_id() == Some(mod_id));
    own.map(|d| d.message().split(' ').find_map(|word| word.parse::<usize>().ok()).unwrap()).sum()
}

#[test]
#[ignore = "needs the corpus"]
fn every_recipe_of_every_pack_is_loaded_or_counted() {
    for (game, packs, mod_id, all) in [
        ("1.20.1", &[][..], "minecraft", 1174),
        ("1.21.1", &[], "minecraft", 1290),
        ("1.21.4", &[], "minecraft", 1370),
        ("26.1", &[], "minecraft", 1515),
        ("1.20.1", &["create.zip"], "create", 1968),
        ("1.21.1", &["farmers-delight.zip"], "farmers-delight", 345),
        ("1.21.1", &["fabric-convention-tags.zip", "farmers-delight.zip"], "farmers-delight", 345),
    ] {
        let catalog = load(game, packs);
        // One file gives a recipe for each number of maps.
        let own = catalog.recipes().iter().filter(|recipe| !recipe.id().name().starts_with("map_cloning/"));
        let loaded = own.filter(|recipe| recipe.mod_id() == mod_id).count();
        let counted =
            reported(&catalog, mod_id, "unsupported-recipe-type") + reported(&catalog, mod_id, "recipe-left-out");
        assert_eq!(loaded + counted, all, "{mod_id} on {game}");
        assert!(loaded * 3 > all, "{mod_id} on {game} loads only {loaded}");
    }
    assert_eq!(load("26.1", &[]).recipes().len(), 708 + 322 + 275 + 73 + (33 + 7) + 25 + 12 + 9 + 9);
}

#[test]
#[ignore = "needs the corpus"]
fn the_convention_tags_complete_farmers_delight() {
    let missing = |packs| {
        let catalog = load("1.21.1", packs);
        let own =
            catalog.recipes().iter().filter(|r| r.mod_id() == "farmers-delight" && r.category().name() == "crafting");
        own.filter(|recipe| recipe.ingredients().iter().any(|each| each.items().is_empty())).count()
    };
    assert_eq!(missing(&["fabric-convention-tags.zip", "farmers-delight.zip"]), 3);
    assert!(missing(&["farmers-delight.zip"]) > 20);
    let catalog = load("1.21.1", &["farmers-delight.zip"]);
    assert_eq!(
        catalog.registry("item").unwrap().get("farmersdelight:cutting_board").unwrap().name(),
        Some("Cutting Board")
    );
}

#[test]
#[ignore = "needs the corpus"]
fn the_index_and_the_linear_search_give_the_answer_key() {
    let catalog = load("26.1", &[]);
    let table = catalog.machine("minecraft:crafting_table").unwrap();
    let (linear, answers) = (Linear::new(&catalog, table), corpus::answers());
    assert_eq!(answers.len(), 4000);
    for answer in answers {
        let grid = answer.slots(&catalog);
        for recipe in [catalog.find(table, &grid).unwrap().map(|found| found.recipe()), linear.find(&grid)] {
            let made = recipe.map(|recipe| catalog.name_stack(&recipe.outputs()[0].choices()[0].1));
            assert_eq!(
                made.map(|stack| Counted { item: stack.item.to_string(), count: stack.count.get() }),
                answer.result,
                "{:?}",
                answer.grid
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_game_can_add_the_item_table_to_a_pack() {
    let mut items = Definitions::new();
    for row in serde_json::from_str::<Vec<serde_json::Value>>(&corpus::text("vanilla-26.1-items.json")).unwrap() {
        let item = items.item(row["id"].as_str().unwrap()).max_stack(row["max_stack_size"].as_u64().unwrap() as u32);
        row["crafting_remainder"].as_str().map(|remainder| item.remainder(remainder));
    }
    let mut bench = Bench::new(&Loader::new(corpus::path("vanilla-26.1.zip")).define(items), "crafting_table", 0);
    bench.fill("milk_bucket, milk_bucket, milk_bucket, sugar, egg, sugar, wheat, wheat, wheat").craft().unwrap();
    bench.assert_slots("bucket, bucket, bucket", "cake");
}

#[derive(Deserialize)]
struct Row {
    id: String,
    machine: String,
    inputs: Vec<Option<Counted>>,
    output: Counted,
    #[serde(default)]
    guide_only: bool,
}

/// Everything becomes the game's, as `slimefun:minecraft/oak_log`.
fn own(item: &str) -> String {
    format!("slimefun:{}", item.replace(':', "/"))
}

fn slimefun() -> (Catalog, Vec<Row>) {
    let rows: Vec<Row> = serde_json::from_str(&corpus::text("slimefun.json")).unwrap();
    let mut game = Definitions::new();
    let items: BTreeSet<_> = rows
        .iter()
        .flat_map(|row| row.inputs.iter().flatten().chain([&row.output]))
        .map(|each| own(&each.item))
        .collect();
    items.iter().for_each(|item| _ = game.item(item));
    for machine in rows.iter().map(|row| &row.machine).collect::<BTreeSet<_>>() {
        game.machine(machine).grid(3, 3).category(machine);
    }
    for row in &rows {
        let structure = match row.machine.as_str() {
            "enhanced_crafting_table" | "magic_workbench" | "armor_forge" => Structure::Identical,
            "ancient_altar" => Structure::Rotating,
            _ => Structure::Subset,
        };
        let text = |each: &Counted| format!("{} {}", each.count, own(&each.item));
        let recipe = game.recipe(&row.id, &row.machine, structure).output(&*text(&row.output));
        for cells in row.inputs.chunks(3) {
            recipe.row(
                cells.iter().map(|cell| craftbox::IngredientDef::from(&*cell.as_ref().map(text).unwrap_or_default())),
            );
        }
        if row.guide_only {
            recipe.guide_only();
        }
    }
    (Loader::new(Package::empty("slimefun", "4.0.0")).define(game).load_catalog().unwrap(), rows)
}

fn matching(catalog: &Catalog, row: &Row, slot_of: impl Fn(usize) -> usize) -> Vec<String> {
    let mut grid = vec![None; 9];
    for (slot, cell) in row.inputs.iter().enumerate() {
        grid[slot_of(slot)] =
            cell.as_ref().and_then(|each| Stack::new(catalog.item_id(&own(&each.item)).unwrap(), each.count));
    }
    catalog
        .find_all(catalog.parse_machine(&row.machine).unwrap(), &grid)
        .unwrap()
        .iter()
        .map(|found| found.recipe().id().to_string())
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn slimefuns_recipes_match_on_their_machines() {
    let (catalog, rows) = slimefun();
    assert_eq!(rows.len(), 599);
    let mut beaten = Vec::new();
    for row in &rows {
        let found = matching(&catalog, row, |slot| slot);
        assert_eq!(found.contains(&row.id), !row.guide_only, "{}", row.id);
        beaten.extend((!row.guide_only && found[0] != row.id).then_some(row.id.as_str()));
    }
    assert_eq!(beaten, ["slimefun:enhanced_crafting_table/easter_apple_pie"]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_altar_matches_at_all_eight_turns_and_not_mirrored() {
    let (catalog, rows) = slimefun();
    let altar: Vec<_> = rows.iter().filter(|row| row.machine == "ancient_altar").collect();
    for (row, turn) in altar.iter().flat_map(|row| (0..8).map(move |turn| (row, turn))) {
        let turned = |slot| RING.iter().position(|&s| s == slot).map_or(slot, |step| RING[(step + turn) % 8]);
        assert_eq!(matching(&catalog, row, turned), [row.id.as_str()]);
    }
    let lost_in_the_mirror =
        altar.iter().filter(|row| !matching(&catalog, row, |slot| slot / 3 * 3 + 2 - slot % 3).contains(&row.id));
    assert_eq!((altar.len(), lost_in_the_mirror.count()), (48, 25));
}

#[test]
#[ignore = "needs the corpus"]
fn each_smeltery_recipe_beats_those_that_are_subsets_of_it() {
    let (catalog, rows) = slimefun();
    let mut pairs = 0;
    for row in rows.iter().filter(|row| row.machine == "smeltery") {
        let found = matching(&catalog, row, |slot| 8 - slot);
        assert_eq!(found[0], row.id);
        pairs += found.len() - 1;
    }
    assert_eq!(pairs, 38);
}

#[test]
#[ignore = "needs the corpus"]
fn slimefuns_two_apple_pies_conflict() {
    let (catalog, _) = slimefun();
    let findings = catalog.analyze();
    let conflicts = findings.iter().filter(|finding| finding.diagnostic().code() == "recipe-conflict");
    let names: Vec<Vec<_>> = conflicts.map(|finding| finding.subjects().iter().map(|id| id.name()).collect()).collect();
    assert_eq!(names, [["enhanced_crafting_table/christmas_apple_pie", "enhanced_crafting_table/easter_apple_pie"]]);
}

#[test]
#[ignore = "needs the corpus"]
fn vanilla_with_create_has_only_the_conflict_that_is_put_in() {
    let rival = "recipes.rival = { category = 'minecraft:crafting', structure = 'shapeless', \
                 inputs = ['minecraft:hay_block'], outputs = ['minecraft:stick'] }";
    let loader = Loader::new(corpus::path("vanilla-1.20.1.zip")).mods(corpus::path("create.zip"));
    let catalog = loader.mods(craftbox_tests::packages::data_mod("m", "", rival)).load_catalog().unwrap();
    let findings = catalog.analyze();
    assert!(findings.iter().all(|finding| finding.diagnostic().code() != "analysis-incomplete"));
    let conflicts = findings.iter().filter(|finding| finding.diagnostic().code() == "recipe-conflict");
    for finding in conflicts.clone() {
        let (machine, grid) = finding.example().unwrap();
        let matches: Vec<_> =
            Linear::new(&catalog, machine).find_all(grid).iter().map(|(recipe, _)| recipe.id()).collect();
        assert_eq!(matches, finding.subjects());
    }
    let found: BTreeSet<Vec<_>> = conflicts.map(|finding| finding.subjects().to_vec()).collect();

    let machine = catalog.parse_machine("crafting_table").unwrap();
    let linear = Linear::new(&catalog, machine);
    let matches = |grid: &Vec<_>| linear.find_all(grid).iter().map(|(recipe, _)| recipe.id()).collect::<Vec<_>>();
    let grids = craftbox_tests::large_packs::grids(&catalog, machine, 20_000, usize::MAX);
    assert_eq!(found, grids.iter().map(matches).filter(|recipes| recipes.len() > 1).collect());
    assert_eq!(found.len(), 1);
}

#[test]
#[ignore = "needs the corpus"]
fn the_tree_of_every_craftable_vanilla_item_can_be_carried_out() {
    let mut runtime = Loader::new(corpus::path("vanilla-26.1.zip")).load().unwrap();
    let catalog = &runtime.catalog().clone();
    let (guide, mut crafted) = (Guide::new(catalog), 0);
    for item in catalog.items().iter().map(|item| item.item_id()).filter(|&item| !guide.recipes_for(item).is_empty()) {
        // What only a cycle makes counts as raw, until its recipe is asked for.
        let own = guide.tree(item, 1).unwrap().steps().is_empty().then(|| {
            let have: Vec<_> = guide.recipes_for(item)[0].ingredients().iter().map(|each| each.items()[0]).collect();
            Guide::with_preferences(catalog, &have, &guide.recipes_for(item)[..1])
        });
        crafted += usize::from(own.is_none());
        let guide = own.as_ref().unwrap_or(&guide);
        for count in [1, 7] {
            crate::guide::carry_out(&mut runtime, guide, &guide.tree(item, count).unwrap(), item, count);
        }
    }
    assert!(crafted > 900, "only {crafted} have steps");
}
