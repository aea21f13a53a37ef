//! Level 2: a game that keeps its own blocks and inventories.

use std::collections::BTreeMap;

use craftbox::{
    Block, BlockView, Context, Data, Face, Id, IdentityId, IdentityKind, MachineKey, MachineSlots, NewBlock, Ownership,
    Position, Runtime, SlotSource, Stack, State, Target, WorldEditor,
};
use craftbox_tests::guests::base;

use super::{ORIGIN, actor};

struct Tile {
    id: Id,
    ownership: Ownership,
    facing: Face,
    key: Option<MachineKey>,
    inputs: Vec<Option<Stack>>,
    outputs: Vec<Option<Stack>>,
}

/// A flat world for one player, with bedrock at the origin's east and a safe at its west.
#[derive(Default)]
struct Garden {
    tiles: BTreeMap<Position, Tile>,
    pockets: Vec<Option<Stack>>,
    is_read_only: bool,
}

impl SlotSource for Garden {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        let (&at, tile) = self.tiles.iter_mut().find(|(_, tile)| tile.key.as_ref() == Some(key))?;
        Some(MachineSlots::new(&mut tile.inputs, &mut tile.outputs, Context::new().at(at).owned(tile.ownership)))
    }

    fn block(&self, position: Position) -> Option<BlockView<'_>> {
        let tile = self.tiles.get(&position)?;
        Some(
            BlockView::new(&tile.id, tile.ownership)
                .facing(tile.facing)
                .key(tile.key.clone())
                .slots(&tile.inputs, &tile.outputs),
        )
    }

    fn set_slots(&mut self, position: Position, slots: &[Option<Stack>]) -> bool {
        let Some(tile) = self.tiles.get_mut(&position).filter(|_| position != [-1, 0, 0]) else { return false };
        let (inputs, outputs) = slots.split_at(tile.inputs.len());
        (tile.inputs, tile.outputs) = (inputs.into(), outputs.into());
        true
    }

    fn editor(&mut self) -> Option<&mut dyn WorldEditor> {
        if self.is_read_only { None } else { Some(self) }
    }
}

impl WorldEditor for Garden {
    fn inventory(&self, _: IdentityId) -> (&[Option<Stack>], usize) {
        (&self.pockets, 2)
    }

    fn set_inventory(&mut self, _: IdentityId, slots: Vec<Option<Stack>>) {
        self.pockets = slots;
    }

    fn may_place(&self, _: &Block, [_, y, _]: Position) -> bool {
        y == 0
    }

    fn may_break(&self, position: Position) -> bool {
        position != [1, 0, 0]
    }

    fn block_data(&self, _: Position) -> Data {
        Data::new()
    }

    fn add_block(&mut self, new: NewBlock<'_>) -> Option<MachineKey> {
        let (id, machine) = (new.block.entry().id().clone(), new.catalog.machine(new.block.entry().id().as_str()));
        let (inputs, outputs) =
            machine.map_or((new.block.slots(), 0), |machine| (machine.input_slots(), machine.output_slots()));
        let key = new.block.has_state().then(|| MachineKey::from(&*format!("{:?}", new.position)));
        let (ownership, facing, inputs, outputs) = (new.ownership, new.facing, vec![None; inputs], vec![None; outputs]);
        self.tiles.insert(new.position, Tile { id, ownership, facing, key: key.clone(), inputs, outputs });
        key
    }

    fn remove_block(&mut self, position: Position, _: Option<IdentityId>) {
        self.tiles.remove(&position);
    }

    fn set_facing(&mut self, position: Position, facing: Face) {
        self.tiles.get_mut(&position).unwrap().facing = facing;
    }
}

struct Game {
    runtime: Runtime,
    state: State,
    garden: Garden,
    player: IdentityId,
}

impl Game {
    fn new() -> Self {
        let (mut runtime, mut state) = (base().mods(actor("m", "")).load().unwrap(), State::new(7));
        runtime.reconcile(&mut state).unwrap();
        let player = state.add_identity(IdentityKind::Player, "ada", None).unwrap();
        Self { runtime, state, garden: Garden::default(), player }
    }

    fn run(&mut self, script: &str) -> String {
        let catalog = self.runtime.catalog().clone();
        let command = catalog.parse_command("do").unwrap();
        self.runtime
            .run_command(&mut self.state, &mut self.garden, self.player, command, &[script], Target::Place(ORIGIN))
            .unwrap()
    }

    fn build(&mut self, block: &str, at: &str) {
        assert_eq!(self.run(&format!("give inv 1 {block}; place inv {block} {at} north")), "ok; ok");
    }
}

#[test]
fn a_mod_builds_fills_and_breaks_a_machine_in_a_games_own_world() {
    let mut game = Game::new();
    game.build("base:furnace", "0,0,1");
    assert_eq!(game.run("give 0,0,1 1 base:iron_ore; turn 0,0,1 east"), "ok; ok");
    (0..201).for_each(|_| drop(game.runtime.tick(&mut game.state, &mut game.garden)));
    assert_eq!(game.garden.tiles[&[0, 0, 1]].facing, Face::East);
    assert_eq!(game.run("break 0,0,1 inv; give inv 1 base:coal"), "ok; no: the inventory is full");
    assert_eq!(game.garden.pockets, ["furnace", "iron_ingot"].map(|id| game.runtime.catalog().parse_stack(id).ok()));
    assert!(game.garden.tiles.is_empty() && game.state.machines().is_empty());
}

#[test]
fn the_games_own_rules_hold() {
    let mut game = Game::new();
    game.build("base:stone", "1,0,0");
    game.build("base:chest", "-1,0,0");
    assert_eq!(
        game.run(
            "give inv 1 base:stone; place inv base:stone 0,1,0 up; break 1,0,0 inv; move inv -1,0,0 any 1; carried"
        ),
        "ok; no: the game does not allow `base:stone` at 0 1 0; no: the game does not let the block at 1 0 0 be changed; \
         no: nothing moves in or out of the block at -1 0 0; [0=1 base:stone]"
    );
    game.garden.is_read_only = true;
    assert_eq!(game.run("read -1,0,0; break -1,0,0 inv"), "[][]; no: this game does not let mods change its world");
}
