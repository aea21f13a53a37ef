//! Conflicts and recipes that never win, against trying every grid on random packs.

use std::collections::BTreeSet;

use craftbox::{Catalog, Definitions, Id, IngredientDef, ItemId, Loader, Package, Stack, Structure};
use craftbox_tests::linear::Linear;
use fastrand::Rng;

struct Shape {
    width: u32,
    height: u32,
    structures: &'static [Structure],
    ingredients: &'static [&'static str],
    /// All that a slot may hold, as far as any of the ingredients can tell.
    stacks: &'static [&'static str],
}

fn pack(rng: &mut Rng, shape: &Shape) -> Catalog {
    let mut game = Definitions::new();
    ["a", "b", "c", "x", "y", "z"].into_iter().for_each(|item| _ = game.item(item));
    game.tag("ab", ["a", "b"]);
    game.tag("bc", ["b", "c"]);
    game.machine("m").grid(shape.width, shape.height).category("one").category("two");
    for number in 0..9 {
        let structure = shape.structures[rng.usize(..shape.structures.len())];
        let recipe = game.recipe(&format!("r{number}"), ["one", "two"][rng.usize(..2)], structure);
        recipe.output(["x", "y", "z"][rng.usize(..3)]).priority((rng.u8(..6) == 0).into());
        let (columns, rows) = match structure {
            Structure::Rotating => (3, 3),
            Structure::Shapeless | Structure::Subset => (rng.u32(1..=3), 1),
            _ => (rng.u32(1..=shape.width), rng.u32(1..=shape.height)),
        };
        let filled: Vec<_> = (0..rng.u8(1..=3)).map(|_| (rng.u32(..columns), rng.u32(..rows))).collect();
        for y in 0..rows {
            let cell = |x| if filled.contains(&(x, y)) { *rng.choice(shape.ingredients).unwrap() } else { "" };
            recipe.row((0..columns).map(cell).map(IngredientDef::from));
        }
        if structure == Structure::Shaped && rng.bool() {
            recipe.mirrored();
        }
    }
    Loader::new(Package::empty("g", "1.0.0")).define(game).load_catalog().unwrap()
}

/// The pairs that conflict, and the recipes that win somewhere.
fn brute_force<'a>(catalog: &'a Catalog, shape: &Shape) -> (BTreeSet<[&'a Id; 2]>, BTreeSet<&'a Id>) {
    let linear = Linear::new(catalog, catalog.machine("g:m").unwrap());
    let stack = |text: &&str| catalog.parse_stack(text).ok().or(Stack::new(ItemId::UNKNOWN, 1));
    let states: Vec<_> = shape.stacks.iter().map(stack).chain([None]).collect();
    let (cells, mut pairs, mut winners) = (shape.width * shape.height, BTreeSet::new(), BTreeSet::new());
    for number in 0..states.len().pow(cells) {
        let grid: Vec<_> =
            (0..cells).map(|cell| states[number / states.len().pow(cell) % states.len()].clone()).collect();
        let (matches, filled) = (linear.find_all(&grid), grid.iter().flatten().count());
        winners.extend(matches.first().map(|(recipe, _)| recipe.id()));
        for (place, (better, _)) in matches.iter().enumerate() {
            for (worse, _) in &matches[place + 1..] {
                let sizes = (better.ingredients().len(), worse.ingredients().len());
                if sizes.1 == filled && better.outputs() != worse.outputs() {
                    pairs.insert([better.id(), worse.id()]);
                }
            }
        }
    }
    (pairs, winners)
}

fn agrees_with_brute_force(shape: &Shape, packs: u64) {
    let (mut conflicts, mut losers) = (0, 0);
    for seed in 0..packs {
        let catalog = &pack(&mut Rng::with_seed(seed), shape);
        let ((pairs, winners), findings) = (brute_force(catalog, shape), catalog.analyze());
        let with_code = |code| findings.iter().filter(move |finding| finding.diagnostic().code() == code);
        let names = |subjects: &[&Id], pair: &[&Id; 2]| pair.iter().all(|id| subjects.contains(id));
        for pair in &pairs {
            assert!(with_code("recipe-conflict").any(|f| names(f.subjects(), pair)), "seed {seed} misses {pair:?}");
        }
        for finding in with_code("recipe-conflict") {
            assert!(pairs.iter().any(|pair| names(finding.subjects(), pair)), "seed {seed}: {}", finding.diagnostic());
            let (machine, grid) = finding.example().unwrap();
            let matches: Vec<_> = catalog.find_all(machine, grid).unwrap().iter().map(|m| m.recipe().id()).collect();
            assert!(matches.starts_with(finding.subjects()), "seed {seed}");
        }
        let never: BTreeSet<_> = with_code("never-wins").map(|finding| finding.subjects()[0]).collect();
        let expected = catalog.recipes().iter().map(|recipe| recipe.id()).filter(|id| !winners.contains(id));
        assert_eq!(never, expected.collect(), "seed {seed}");
        assert_eq!(findings.len(), with_code("recipe-conflict").count() + never.len(), "seed {seed}");
        (conflicts, losers) = (conflicts + pairs.len(), losers + never.len());
    }
    assert!(conflicts as u64 > packs && losers as u64 > packs / 10, "too few cases: {conflicts}, {losers}");
}

#[test]
fn with_tags_counts_and_subsets() {
    let structures = &[Structure::Identical, Structure::Shaped, Structure::Shapeless, Structure::Subset];
    let ingredients = &["a", "b", "c", "#ab", "#bc", "a | c", "2 b", "2 #ab"];
    let stacks = &["a", "b", "c", "2 a", "2 b", "junk"];
    agrees_with_brute_force(&Shape { width: 2, height: 2, structures, ingredients, stacks }, 60);
    agrees_with_brute_force(&Shape { width: 3, height: 1, structures, ingredients, stacks }, 200);
}

#[test]
fn with_turns_shifts_and_mirrors() {
    let structures = &[Structure::Identical, Structure::Rotating, Structure::Shaped, Structure::Shapeless];
    agrees_with_brute_force(
        &Shape { width: 3, height: 3, structures, ingredients: &["a", "b", "#ab"], stacks: &["a", "b"] },
        20,
    );
}
