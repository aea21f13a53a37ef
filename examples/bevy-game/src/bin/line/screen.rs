//! Draws the blocks from the side, with a bar for each job and each tank.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use craftbox::{Catalog, Stack, printable};

use crate::blocks::{Block, Mods};

pub const CLEAR: &str = "\x1b[H\x1b[2J";
const WIDTH: usize = 38;
const BAR: usize = 20;

fn bar(share: f64, label: &str) -> String {
    let full = ((share * BAR as f64).round() as usize).min(BAR);
    format!("{}{} {label}", "█".repeat(full), "░".repeat(BAR - full))
}

fn stacks<'a>(catalog: &Catalog, slots: impl Iterator<Item = &'a Option<Stack>>) -> Vec<String> {
    let mut counts = BTreeMap::<_, u32>::new();
    slots.flatten().for_each(|stack| *counts.entry(catalog.name_stack(stack).item).or_default() += stack.count());
    counts.into_iter().map(|(item, count)| format!("{count} {}", item.name())).collect()
}

fn describe(Mods { runtime, state }: &mut Mods, block: &Block) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if let Some(key) = &block.key {
        let status = runtime.status(state, key, &block.inputs, &block.outputs, &block.context())?;
        let progress = status.progress.unwrap_or(0.0);
        lines.push(bar(progress, &status.stop.map_or(format!("{:.0}%", progress * 100.0), |stop| stop.code().into())));
        for tank in runtime.tanks(state, key)? {
            lines.push(bar(tank.amount as f64 / tank.capacity as f64, &format!("{} {}", tank.amount, tank.name)));
        }
    }
    let held = stacks(runtime.catalog(), block.inputs.iter().chain(&block.outputs));
    lines.extend((!held.is_empty()).then(|| held.join(", ")));
    Ok(lines)
}

/// A block that holds nothing is drawn without a frame.
fn cell(mods: &mut Mods, block: &Block) -> Result<Vec<String>> {
    let (lines, kind) = (describe(mods, block)?, mods.runtime.catalog().parse_block(block.id.as_str())?);
    let name = printable(kind.entry().name().unwrap_or(block.id.name()));
    if lines.is_empty() {
        return Ok(vec![format!("{} {name}", if kind.conduit().is_some() { "   ║" } else { "   ■" })]);
    }
    let inner = WIDTH - 2;
    let framed = lines.iter().map(|line| format!("│ {line:inner$.inner$} │"));
    let (top, bottom) = (format!("┌{:─<WIDTH$}┐", format!("─ {name} ")), format!("└{}┘", "─".repeat(WIDTH)));
    Ok([top].into_iter().chain(framed).chain([bottom]).collect())
}

pub fn draw(mut mods: ResMut<Mods>, blocks: Query<&Block>) -> Result<String> {
    let mut rows = BTreeMap::<i32, BTreeMap<i32, Vec<String>>>::new();
    for block in blocks {
        let [x, y, _] = block.position;
        rows.entry(-y).or_default().insert(x, cell(&mut mods, block)?);
    }
    let mut picture = format!("tick {}", mods.state.current_tick());
    for row in rows.values() {
        for line in 0..row.values().map(Vec::len).max().unwrap_or(0) {
            let parts = row.values().map(|cell| format!("{:1$}", cell.get(line).map_or("", String::as_str), WIDTH + 2));
            picture += &format!("\n{}", parts.collect::<String>().trim_end());
        }
    }
    Ok(picture)
}
