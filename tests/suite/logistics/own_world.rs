//! Movers and networks at level 2, in a world that is the test's own.

use std::cell::Cell;
use std::collections::BTreeMap;

use craftbox::{
    BlockView, Id, IdentityKind, MachineKey, MachineSlots, Ownership, Position, Runtime, SlotSource, Stack, State,
};

use super::{loader, x, y};
use crate::site::ADA;

struct Placed {
    id: Id,
    ownership: Ownership,
    key: Option<MachineKey>,
    slots: Vec<Option<Stack>>,
}

#[derive(Default)]
struct Chunks {
    blocks: BTreeMap<Position, Placed>,
    read_only: Option<Position>,
    looks: Cell<usize>,
}

impl SlotSource for Chunks {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        None
    }

    fn block(&self, position: Position) -> Option<BlockView<'_>> {
        self.looks.set(self.looks.get() + 1);
        let block = self.blocks.get(&position)?;
        Some(BlockView::new(&block.id, block.ownership).key(block.key.clone()).slots(&block.slots, &[]))
    }

    fn set_slots(&mut self, position: Position, slots: &[Option<Stack>]) -> bool {
        let block = self.blocks.get_mut(&position).filter(|_| self.read_only != Some(position));
        block.map(|block| block.slots = slots.to_vec()).is_some()
    }
}

struct Game(Runtime, State, Chunks);

impl Game {
    /// A hopper between a chest of 100 coal and a box, and a pipe between 500 water and a cup.
    fn new() -> Self {
        let mut game = Self(loader("").load().unwrap(), State::new(1), Chunks::default());
        game.1.add_identity(IdentityKind::Player, "ada", Some(ADA)).unwrap();
        let catalog = game.0.catalog().clone();
        let column = [(y(0), "m:box"), (y(1), "hopper"), (y(2), "chest")];
        for (at, id) in column.into_iter().chain([(x(5), "m:source"), (x(6), "pipe"), (x(7), "m:cup")]) {
            let block = catalog.parse_block(id).unwrap();
            let key = block.has_state().then(|| MachineKey::from(id));
            key.iter().for_each(|key| game.0.add_block(&mut game.1, key.clone(), block).unwrap());
            let (id, ownership) = (block.entry().id().clone(), Ownership::new(block, ADA));
            game.2.blocks.insert(at, Placed { id, ownership, key, slots: vec![None; block.slots()] });
            game.1.block_changed(at);
        }
        catalog
            .add_to_slots(&mut game.2.blocks.get_mut(&y(2)).unwrap().slots, &catalog.parse_stack("100 coal").unwrap());
        game.0.fill(&mut game.1, &"m:source".into(), Some("t"), &catalog.parse_quantity("500 water").unwrap()).unwrap();
        game
    }

    /// Gives how often the runtime looked at a block.
    fn tick(&mut self, ticks: u32) -> usize {
        (0..ticks).for_each(|_| drop(self.0.tick(&mut self.1, &mut self.2)));
        self.2.looks.take()
    }

    fn count(&self, at: Position) -> u32 {
        self.2.blocks[&at].slots.iter().flatten().map(Stack::count).sum()
    }

    fn cup(&self) -> u64 {
        self.0.tanks(&self.1, &"m:cup".into()).unwrap()[0].amount
    }
}

#[test]
fn what_has_settled_is_not_looked_at_until_it_is_disturbed() {
    let mut game = Game::new();
    assert!(game.tick(100) > 0);
    assert_eq!((game.tick(100), game.count(y(0)), game.cup()), (0, 64, 10));

    game.2.blocks.get_mut(&y(0)).unwrap().slots[0] = None;
    game.1.block_changed(y(0));
    let water = game.0.catalog().parse_quantity("4 water").unwrap();
    assert_eq!(game.0.drain(&mut game.1, &"m:cup".into(), None, &water), Ok(4));
    game.tick(100);
    assert_eq!((game.tick(100), game.count(y(0)), game.count(y(2)), game.cup()), (0, 36, 0, 10));
}

#[test]
fn a_move_is_undone_if_the_game_will_not_take_one_end_of_it() {
    for end in [y(0), y(2)] {
        let mut game = Game::new();
        game.2.read_only = Some(end);
        game.tick(20);
        assert_eq!((game.count(y(0)), game.count(y(2))), (0, 100));
    }
}
