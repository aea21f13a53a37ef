//! Saving what changed against saving all, and translating a chunk against a plain array.

use std::hint::black_box;
use std::time::Instant;

use craftbox::{Holder, IdTable, IdentityKind, SaveId, Translator, WireId, World};
use craftbox_tests::guests::base;
use craftbox_tests::timing;

const MACHINES: i32 = 100_000;

fn saving() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(base().load().unwrap(), 0));
    let (catalog, owner) = (world.catalog().clone(), world.add_identity(IdentityKind::Player, "owner", None).unwrap());
    let (furnace, coal) = (catalog.parse_block("furnace").unwrap(), catalog.parse_stack("coal").unwrap());
    (0..MACHINES).for_each(|x| _ = world.build(owner, furnace, [x, 0, 0], None).unwrap());

    let (mut rng, mut all, mut changed) = (fastrand::Rng::with_seed(1), f64::MAX, f64::MAX);
    for round in 0..5 {
        let start = Instant::now();
        world.save_as(folder.path().join(round.to_string())).unwrap();
        all = all.min(start.elapsed().as_secs_f64());
        for _ in 0..100 {
            world.give(owner, &coal).unwrap();
            world.move_items(owner, Holder::Inventory, Holder::Block([rng.i32(0..MACHINES), 0, 0]), None, 1).unwrap();
        }
        let start = Instant::now();
        world.save().unwrap();
        changed = changed.min(start.elapsed().as_secs_f64());
    }
    let stacks = world.blocks().flat_map(|block| block.inputs()).flatten().count();
    drop(world);
    assert_eq!(World::inspect(folder.path().join("4")).unwrap().stacks, stacks);
    println!(
        "saving {MACHINES} machines: all {:.0} ms, 100 changed {:.1} ms, {:.0} times as fast",
        all * 1e3,
        changed * 1e3,
        all / changed
    );
}

fn translating() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut array: Vec<u16> = (0..4000).collect();
    rng.shuffle(&mut array);
    let id = |number| format!("game:block_{number}").parse().unwrap();
    let from = IdTable::from_entries("block", (0..4000).map(|number| (WireId(number), id(number)))).unwrap();
    let to =
        IdTable::from_entries("block", (0..4000).map(|number| (SaveId(array[number as usize].into()), id(number))))
            .unwrap();
    let (translator, chunk) =
        (Translator::new(&from, &to), (0..32 * 32 * 32).map(|_| rng.u16(..4000)).collect::<Vec<_>>());
    let (mut expected, mut actual) = (vec![0u16; chunk.len()], vec![0u16; chunk.len()]);
    let [plain, ours] = timing::race([
        &mut || {
            black_box(&chunk).iter().zip(&mut expected).for_each(|(&block, place)| *place = array[usize::from(block)])
        },
        &mut || translator.translate(black_box(&chunk), &mut actual).unwrap(),
    ]);
    assert_eq!(actual, expected);
    println!(
        "translating a chunk of {} ids: array {:.1} µs, translator {:.1} µs, {:.2} times as long",
        chunk.len(),
        plain * 1e6,
        ours * 1e6,
        ours / plain
    );
}

fn main() {
    saving();
    translating();
}
