//! Saving what changed against saving all, and translating a chunk against a plain array.

use std::hint::black_box;

use craftbox::{Holder, IdTable, IdentityKind, SaveId, Translator, WireId, World};
use craftbox_tests::guests::base;
use craftbox_tests::timing::{race, timed};

use crate::Target::{Faster, Within};
use crate::row;

const MACHINES: i32 = 100_000;

pub fn saving() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(base().load().unwrap(), 0));
    let (catalog, owner) = (world.catalog().clone(), world.add_identity(IdentityKind::Player, "owner", None).unwrap());
    let (furnace, coal) = (catalog.parse_block("furnace").unwrap(), catalog.parse_stack("coal").unwrap());
    (0..MACHINES).for_each(|x| _ = world.build(owner, furnace, [x, 0, 0], None).unwrap());

    let (mut rng, mut all, mut changed) = (fastrand::Rng::with_seed(1), f64::MAX, f64::MAX);
    for round in 0..5 {
        all = all.min(timed(|| world.save_as(folder.path().join(round.to_string())).unwrap()).0);
        for _ in 0..100 {
            world.give(owner, &coal).unwrap();
            world.move_items(owner, Holder::Inventory, Holder::Block([rng.i32(0..MACHINES), 0, 0]), None, 1).unwrap();
        }
        changed = changed.min(timed(|| world.save().unwrap()).0);
    }
    let stacks = world.blocks().flat_map(|block| block.inputs()).flatten().count();
    drop(world);
    assert_eq!(World::inspect_save(folder.path().join("4")).unwrap().stacks, stacks);
    row("Saving 100 changed machines of 100,000", changed, "saving all", all, Faster(50.0));
}

pub fn translating() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut array: Vec<u16> = (0..4000).collect();
    rng.shuffle(&mut array);
    let id = |number| format!("game:block_{number}").parse().unwrap();
    let from = IdTable::from_entries("block", (0..4000).map(|number| (WireId(number), id(number)))).unwrap();
    let to = (0..4000).map(|number| (SaveId(array[number as usize].into()), id(number)));
    let translator = Translator::new(&from, &IdTable::from_entries("block", to).unwrap());
    let chunk: Vec<_> = (0..32 * 32 * 32).map(|_| rng.u16(..4000)).collect();
    let (mut expected, mut actual) = (vec![0u16; chunk.len()], vec![0u16; chunk.len()]);
    let by_array = |array: &[u16], chunk: &[u16], to: &mut [u16]| {
        // In runs, which the compiler unrolls.
        for (blocks, places) in chunk.as_chunks::<8>().0.iter().zip(to.as_chunks_mut::<8>().0) {
            blocks.iter().zip(places).for_each(|(&block, place)| *place = array[usize::from(block)]);
        }
    };
    let [plain, ours] = race([&mut || by_array(&array, black_box(&chunk), &mut expected), &mut || {
        translator.translate(black_box(&chunk), &mut actual).unwrap()
    }]);
    assert_eq!(actual, expected);
    row("Translating a chunk of 32,768 ids", ours, "a plain array", plain, Within(1.2));
}
