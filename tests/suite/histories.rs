//! Random histories of adding, removing, renaming and restoring mods, with a save at each step.

use std::collections::BTreeMap;

use craftbox::{Data, Holder, Loader, Package, SaveId, Value};
use craftbox_tests::packages::data_mod;
use fastrand::Rng;

use crate::bench::game;
use crate::site::{ADA, HERE, Site};

/// What a thing truly is: its mod's number and its own. Each name that it ever has says so.
type Meaning = (usize, usize);

#[derive(Clone, Default)]
struct Mod {
    is_loaded: bool,
    /// How often the mod, and each of its blocks, has been renamed.
    renames: usize,
    blocks: Vec<usize>,
}

fn package(number: usize, version: &Mod) -> Package {
    // The first letter moves it about in the load order.
    let id = |renames: usize| format!("{}{number}.{renames}", ["z", "a", "m"][(number + renames) % 3]);
    let block = |(block, &renames): (usize, &usize)| {
        let formers: Vec<_> = (0..renames).map(|earlier| format!("b{block}.{earlier}")).collect();
        format!("blocks.'b{block}.{renames}'.renamed_from = {formers:?}\n")
    };
    let formers: Vec<_> = (0..version.renames).map(id).collect();
    data_mod(
        &id(version.renames),
        &format!("permissions = ['edit']\nrenamed_from = {formers:?}"),
        &version.blocks.iter().enumerate().rev().map(block).collect::<String>(),
    )
}

fn meaning(id: &craftbox::Id) -> Meaning {
    let number = |text: &str| text[1..].split('.').next().unwrap().parse().unwrap();
    (number(id.prefix()), number(id.name()))
}

fn loader(mods: &[Mod]) -> Loader {
    let loaded = mods.iter().enumerate().filter(|(_, version)| version.is_loaded);
    loaded.fold(game("blocks.chest.slots = 200"), |loader, (number, version)| loader.mods(package(number, version)))
}

#[test]
fn no_stack_or_block_changes_its_meaning_and_no_integer_is_reused() {
    let (mut seen_missing, mut seen_moved) = (0, 0);
    for seed in 0..12 {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
        let (path, mut mods) = (folder.path().join("world"), vec![Mod { blocks: vec![0], ..Mod::default() }; 4]);
        let (mut earlier, mut integers, mut placed) =
            (Vec::<Vec<Mod>>::new(), BTreeMap::<(&str, SaveId), Meaning>::new(), Vec::new());
        Site::new(&loader(&mods)).build(ADA, "chest", HERE).world.save_as(&path).unwrap();
        for step in 1..=40 {
            earlier.push(mods.clone());
            let number = rng.usize(..mods.len());
            match (rng.u8(..8), &mut mods[number]) {
                (0..3, version) => version.is_loaded ^= true,
                (3, version) => version.blocks.push(0),
                (4, version) => version.renames = (version.renames + 1).min(8),
                (5 | 6, version) => *rng.choice(&mut version.blocks).unwrap() += 1,
                (_, version) => *version = Mod { is_loaded: true, ..rng.choice(&earlier).unwrap()[number].clone() },
            }
            let mut site = Site::open(&loader(&mods), &path);
            let catalog = site.catalog.clone();

            // Each stack carries what it was when it was put in.
            if let Some(entry) = rng.choice(&catalog.registry("block").unwrap().entries()[1..]) {
                let label = Data::new()
                    .with("g:is", format!("{:?}", meaning(entry.id())))
                    .unwrap()
                    .with("g:step", step)
                    .unwrap();
                site.put(ADA, &site.stack(entry.id().as_str()).with_data(label), Holder::Block(HERE)).build(
                    ADA,
                    entry.id().as_str(),
                    [step, 0, 0],
                );
                placed.push(([step, 0, 0], meaning(entry.id())));
            }
            let stacks: Vec<_> = site.world.block(HERE).unwrap().inputs().iter().flatten().collect();
            assert_eq!(stacks.len(), placed.len());
            for (stack, (position, expected)) in stacks.into_iter().zip(&placed) {
                let named = catalog.name_stack(stack);
                assert_eq!(
                    named.data.get("g:is"),
                    Some(&Value::Text(format!("{:?}", meaning(&named.item)))),
                    "seed {seed}, step {step}"
                );
                assert_eq!(meaning(site.world.block(*position).unwrap().id()), *expected, "seed {seed}, step {step}");
                assert_eq!(catalog.item(stack.item()).is_some(), catalog.item_id(named.item.as_str()).is_some());
                seen_missing += usize::from(catalog.item(stack.item()).is_none());
            }

            for kind in ["item", "block"] {
                let table = site.world.tables().table(kind).unwrap();
                for (integer, id) in table.entries().filter(|(_, id)| id.prefix() != "g") {
                    integers.entry((kind, integer)).or_insert(meaning(id));
                    seen_moved += usize::from(
                        catalog
                            .registry(kind)
                            .unwrap()
                            .get(id.as_str())
                            .is_some_and(|entry| entry.integer().0 != integer.0),
                    );
                }
            }
            for (&(kind, integer), &first) in &integers {
                assert_eq!(
                    meaning(site.world.tables().table(kind).unwrap().id(integer).unwrap()),
                    first,
                    "seed {seed}, step {step}"
                );
            }
            site.world.save().unwrap();
        }
    }
    assert!(seen_missing > 500 && seen_moved > 500, "{seen_missing} missing, {seen_moved} moved");
}
