//! The demo's last scene: a factory from the mod Voltworks, seen from the side.

use anyhow::Result;
use comfy_table::{Table, presets};
use craftbox::{Position, Stop, World};

use crate::console::{Console, spot};
use crate::show;

/// From the top. Every block faces east, which is to the right.
const ROWS: [[&str; 5]; 3] = [
    ["voltworks:pump", "voltworks:fluid_pipe", "voltworks:boiler", "voltworks:fluid_pipe", "voltworks:turbine"],
    ["", "voltworks:generator", "cable", "cable", "cable"],
    ["chest", "voltworks:item_pipe", "voltworks:advanced_crusher", "voltworks:advanced_furnace", "chest"],
];
/// Each with its row and its column.
const SUPPLIES: [(&str, usize, usize); 3] = [("4 coal", 0, 2), ("4 coal", 2, 0), ("16 iron_ore", 2, 0)];
const TICKS_BETWEEN_PICTURES: u32 = 290;
const BAR_WIDTH: usize = 10;

/// Far from the other scenes.
fn position(row: usize, column: usize) -> Position {
    [100 + column as i32, -(row as i32), 0]
}

pub fn run(mut console: Console) -> Result<String> {
    for (row, blocks) in ROWS.iter().enumerate() {
        for (column, block) in blocks.iter().enumerate().filter(|(_, block)| !block.is_empty()) {
            let at = spot(position(row, column));
            console.run(&format!("place {block} {at}"))?;
            console.run(&format!("turn {at} east"))?;
        }
    }
    for (stack, row, column) in SUPPLIES {
        console.run(&format!("give {stack}"))?;
        console.run(&format!("insert {stack} {}", spot(position(row, column))))?;
    }
    let (mut world, mut pictures) = (console.into_world(), Vec::new());
    for ticks in [TICKS_BETWEEN_PICTURES, 2 * TICKS_BETWEEN_PICTURES] {
        (0..TICKS_BETWEEN_PICTURES).for_each(|_| drop(world.tick()));
        pictures.push(format!("After {ticks} ticks:\n{}", picture(&mut world)?));
    }
    Ok(pictures.join("\n"))
}

fn picture(world: &mut World) -> Result<Table> {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL);
    for (row, blocks) in ROWS.iter().enumerate() {
        let cells = (0..blocks.len()).map(|column| describe(world, position(row, column)));
        table.add_row(cells.collect::<Result<Vec<_>>>()?);
    }
    Ok(table)
}

/// A block's name, and below it its job, its tanks and its items.
fn describe(world: &mut World, position: Position) -> Result<String> {
    let Some(block) = world.block(position).cloned() else { return Ok(String::new()) };
    let catalog = world.catalog().clone();
    let entry = catalog.parse_block(block.id().as_str())?.entry();
    let mut lines = vec![entry.name().unwrap_or(entry.id().name()).to_owned()];
    if catalog.machine(block.id().as_str()).is_some() {
        let status = world.status(position)?;
        let done = (status.progress.unwrap_or(0.0) * BAR_WIDTH as f64) as usize;
        let bar = "█".repeat(done) + &"░".repeat(BAR_WIDTH.saturating_sub(done));
        lines.push(match status.stop {
            None => bar,
            Some(Stop::NoRoom) => format!("{bar} full"),
            Some(stop) => format!("{bar} {}", stop.code()),
        });
    }
    if block.machine_key().is_some() {
        let things = world.tanks(position)?.iter().filter_map(show::held).collect::<Vec<_>>();
        lines.extend(things.iter().map(|thing| format!("{} {}", thing.amount, thing.id.name())));
    }
    let stacks = block.inputs().iter().chain(block.outputs()).flatten().map(|stack| catalog.name_stack(stack));
    lines.extend(stacks.map(|stack| format!("{} {}", stack.count, stack.item.name())));
    Ok(lines.join("\n"))
}
