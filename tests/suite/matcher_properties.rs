//! The index, with and without the cache, against the linear search, on random packs.

use std::num::NonZeroUsize;

use craftbox::{
    Catalog, Data, Definitions, IngredientDef, ItemId, Loader, Machine, MatchCache, Package, Recipe, Stack, Structure,
};
use craftbox_tests::linear::{Linear, lowest_pairing};
use fastrand::Rng;

const STRUCTURES: [Structure; 5] =
    [Structure::Identical, Structure::Rotating, Structure::Shaped, Structure::Shapeless, Structure::Subset];
const ITEMS: usize = 7;
const TAGS: usize = 5;

fn data(rng: &mut Rng) -> Data {
    let keys = ["g:x", "g:y"].into_iter().filter(|_| rng.bool()).collect::<Vec<_>>();
    keys.into_iter().fold(Data::new(), |data, key| data.with(key, rng.i32(0..2)).unwrap())
}

fn ingredient(rng: &mut Rng) -> IngredientDef {
    let member = |rng: &mut Rng| {
        if rng.u8(0..3) == 0 { format!("#t{}", rng.usize(..TAGS)) } else { format!("i{}", rng.usize(..ITEMS)) }
    };
    let choice = if rng.u8(0..6) == 0 { format!("{} | {}", member(rng), member(rng)) } else { member(rng) };
    let ingredient =
        IngredientDef::from(format!("{} {choice}", if rng.u8(0..5) == 0 { rng.u32(2..4) } else { 1 }).as_str());
    if rng.u8(0..8) == 0 { ingredient.data(data(rng)) } else { ingredient }
}

fn pack(rng: &mut Rng, width: u32, height: u32) -> Catalog {
    let mut game = Definitions::new();
    (0..ITEMS).for_each(|item| _ = game.item(&format!("i{item}")));
    for tag in 0..TAGS {
        let mut members: Vec<_> = (0..ITEMS).filter(|_| rng.u8(0..5) < 2).map(|item| format!("i{item}")).collect();
        members.extend((tag > 0 && rng.u8(0..3) == 0).then(|| format!("#t{}", rng.usize(..tag))));
        game.tag(&format!("t{tag}"), members);
    }
    game.category("unlisted");
    game.machine("m").grid(width, height).category("one").category("two");
    for number in 0..80 {
        let (structure, category) = (STRUCTURES[rng.usize(..5)], ["one", "one", "two", "unlisted"][rng.usize(..4)]);
        let recipe =
            game.recipe(&format!("r{number}"), category, structure).output("i0").priority(i32::from(rng.u8(0..8) == 0));
        let (columns, rows) = match structure {
            Structure::Rotating => (3, 3),
            Structure::Shapeless | Structure::Subset => (rng.u32(1..=(width * height).min(6)), 1),
            _ => (rng.u32(1..=width), rng.u32(1..=height)),
        };
        let (surely_filled, density) = ((rng.u32(..columns), rng.u32(..rows)), rng.u8(3..=10));
        for y in 0..rows {
            let cell = |x| if (x, y) == surely_filled || rng.u8(0..10) < density { ingredient(rng) } else { "".into() };
            recipe.row((0..columns).map(cell));
        }
        if structure == Structure::Shaped && rng.bool() {
            recipe.mirrored();
        }
    }
    Loader::new(Package::empty("g", "1.0.0")).define(game).load_catalog().unwrap()
}

fn any_stack(rng: &mut Rng, catalog: &Catalog) -> Option<Stack> {
    let item = catalog.item_id(&format!("g:i{}", rng.usize(..=ITEMS))).unwrap_or(ItemId::UNKNOWN);
    Some(Stack::new(item, rng.u32(1..5))?.with_data(data(rng)))
}

/// A grid that meets `recipe` or nearly does, a tag's members being drawn anew for each cell.
fn grid_near(rng: &mut Rng, catalog: &Catalog, machine: &Machine, recipe: &Recipe) -> Vec<Option<Stack>> {
    let (width, (columns, rows)) = (machine.width(), recipe.size());
    let mut grid = vec![None; machine.input_slots()];
    let mut shuffled: Vec<_> = (0..grid.len()).collect();
    rng.shuffle(&mut shuffled);
    // One further than fits, so that some patterns wrap.
    let shift = if rng.u8(0..3) > 0 {
        rng.usize(..=width.saturating_sub(columns) + 1) + width * rng.usize(..=machine.height().saturating_sub(rows))
    } else {
        0
    };
    let (mirror, turn, ring) = (rng.u8(0..3) == 0, rng.usize(..8), [0, 1, 2, 5, 8, 7, 6, 3]);
    for (number, each) in recipe.ingredients().iter().enumerate() {
        let (x, y) = each.position();
        let slot = match recipe.structure() {
            Structure::Shapeless | Structure::Subset => shuffled[number],
            Structure::Rotating => {
                ring.iter().position(|&slot| slot == y * 3 + x).map_or(4, |step| ring[(step + turn) % 8])
            }
            _ => shift + y * width + if mirror { columns - 1 - x } else { x },
        };
        if let (Some(slot), Some(&item)) = (grid.get_mut(slot), rng.choice(each.items())) {
            let data = if each.data().is_empty() { data(rng) } else { each.data().clone() };
            *slot = Stack::new(item, each.count() + rng.u32(0..3)).map(|stack| stack.with_data(data));
        }
    }
    for _ in 0..[0, 0, 0, 1, 1, 4][rng.usize(..6)] {
        grid[shuffled[rng.usize(..shuffled.len())]] = if rng.bool() { any_stack(rng, catalog) } else { None };
    }
    grid
}

#[test]
fn the_index_agrees_with_the_linear_search() {
    let (mut wins, mut misses, mut mirrored) = ([0; 5], 0, 0);
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (width, height) = if seed < 100 { (seed % 5 + 1, seed / 5 % 5 + 1) } else { (3, 3) };
        let catalog = pack(rng, width as u32, height as u32);
        let machine = catalog.machine("g:m").unwrap();
        let (linear, mut cache) = (Linear::new(&catalog, machine), MatchCache::new(NonZeroUsize::new(8).unwrap()));
        for _ in 0..100 {
            let recipe = rng.choice(catalog.recipes()).unwrap();
            let mut grid = grid_near(rng, &catalog, machine, recipe);
            // Again with one stack changed in count or data alone, which a poor cache key would miss.
            for _ in 0..3 {
                let expected: Vec<_> =
                    linear.find_all(&grid).iter().map(|(recipe, mirror)| (recipe.id(), *mirror)).collect();
                let all = catalog.find_all(machine, &grid).unwrap();
                assert_eq!(
                    all.iter().map(|found| (found.recipe().id(), found.is_mirrored())).collect::<Vec<_>>(),
                    expected,
                    "seed {seed}: {grid:?}"
                );
                let winner = expected.first().map(|(id, _)| *id);
                assert_eq!(
                    catalog.find(machine, &grid).unwrap().map(|found| found.recipe().id()),
                    winner,
                    "seed {seed}"
                );
                for _ in 0..2 {
                    assert_eq!(
                        cache.find(&catalog, machine, &grid).unwrap().map(|found| found.recipe().id()),
                        winner,
                        "seed {seed}, cached"
                    );
                }
                for found in &all {
                    let (ingredients, slots) = (found.recipe().ingredients(), found.slots());
                    assert!(
                        ingredients.iter().zip(&slots).all(|(each, &slot)| each.accepts(grid[slot].as_ref().unwrap()))
                    );
                    if !found.recipe().structure().is_positional() && grid.iter().flatten().count() <= 7 {
                        assert_eq!(Some(slots), lowest_pairing(ingredients, &grid), "seed {seed}");
                    }
                    wins[found.recipe().structure() as usize] += 1;
                    mirrored += usize::from(found.is_mirrored());
                }
                misses += usize::from(all.is_empty());
                let slot = rng.usize(..grid.len());
                grid[slot] = grid[slot]
                    .take()
                    .and_then(|s| if rng.bool() { s.with_count(rng.u32(1..9)) } else { Some(s.with_data(data(rng))) });
            }
        }
    }
    assert!(
        wins.iter().chain([&misses, &mirrored]).all(|&seen| seen > 200),
        "too few of some case: {wins:?}, {misses}, {mirrored}"
    );
}
