//! A powered line that runs by itself, drawn in the terminal.

mod blocks;
mod screen;

use std::io::IsTerminal;
use std::process::ExitCode;
use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ecs::prelude::*;
use blocks::{Block, Blocks, Index, Mods};
use craftbox::{Face, IdentityKind, Loader, Ownership, Position, State};

const USAGE: &str = "usage: line GAME MODS TICKS";
const TICK: Duration = Duration::from_millis(50);
/// Each block, and what it holds at first. All face down, so each machine pushes what it makes to the block below.
const LINE: [(&str, Position, &[&str]); 9] = [
    ("chest", [0, 4, 0], &["70 coal", "99 iron_ore"]),
    ("voltworks:item_pipe", [0, 3, 0], &[]),
    ("voltworks:advanced_crusher", [0, 2, 0], &[]),
    ("voltworks:basic_furnace", [0, 1, 0], &[]),
    ("chest", [0, 0, 0], &[]),
    ("voltworks:generator", [1, 3, 0], &[]),
    ("cable", [1, 2, 0], &[]),
    ("cable", [1, 1, 0], &[]),
    ("voltworks:charger", [1, 0, 0], &["voltworks:battery"]),
];

fn build(mut commands: Commands, mods: ResMut<Mods>, mut index: ResMut<Index>) -> Result {
    let Mods { runtime, state } = mods.into_inner();
    let (catalog, owner) = (runtime.catalog(), state.add_identity(IdentityKind::Player, "owner", None)?);
    for (number, (name, position, held)) in (0u64..).zip(LINE) {
        let kind = catalog.parse_block(name)?;
        let (id, ownership) = (kind.entry().id().clone(), Ownership::new(kind, owner));
        let (inputs, outputs) = (vec![None; kind.slots()], Vec::new());
        let mut block = Block { id, position, facing: Face::Down, ownership, key: None, inputs, outputs };
        if let Some(machine) = catalog.machine(block.id.as_str()) {
            state.add_machine(number, machine)?;
            block.key = Some(number.into());
            (block.inputs, block.outputs) = (vec![None; machine.input_slots()], vec![None; machine.output_slots()]);
            state.wake(&number.into());
            index.by_key.insert(number.into(), position);
        }
        for stack in held {
            catalog.add_to_slots(&mut block.inputs, &catalog.parse_stack(stack)?);
        }
        index.by_position.insert(position, commands.spawn(block).id());
        state.block_changed(position);
    }
    Ok(())
}

/// Machines, pipes and cables all do their work in here.
fn work(mods: ResMut<Mods>, mut blocks: Blocks) {
    let Mods { runtime, state } = mods.into_inner();
    runtime.tick(state, &mut blocks);
}

fn play() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [game, mods, ticks] = &arguments[..] else { return Err(USAGE.into()) };
    let ticks: u32 = ticks.parse().map_err(|_| USAGE)?;
    let (mut runtime, mut state) = (Loader::new(game.as_str()).mods(mods.as_str()).load()?, State::new(1));
    runtime.reconcile(&mut state)?;

    let mut app = App::new();
    app.insert_resource(Mods { runtime, state }).init_resource::<Index>().add_systems(Update, work);
    app.world_mut().run_system_cached::<(), _, _>(build)?;
    let is_live = std::io::stdout().is_terminal();
    for tick in 1..=ticks {
        app.update();
        if is_live || tick == ticks {
            let picture: String = app.world_mut().run_system_cached(screen::draw)?;
            println!("{}{picture}", if is_live { screen::CLEAR } else { "" });
            std::thread::sleep(TICK);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    play().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
