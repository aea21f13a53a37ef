//! The part of the tour that reads and changes the world, and that other mods and players call.

use craftbox_sdk::hooks::ItemUse;
use craftbox_sdk::prelude::*;

use crate::{or_false, refuse_if, situation};

pub fn subscribe() {
    item("wand");
    block("bell");
    hooks::for_blocks(["bell", "#base:planks"])
        .before_place(|| refuse_if(context::position().is_some_and(|at| at.y < 0), "too deep"))
        .on_neighbour(|face| storage::set(Scope::Mod, "neighbour", vec![face.name().into(), situation()]));
    hooks::for_blocks(["bell"]).on_use(&[], ring);
    hooks::on_use(&["wand"], wave);
    events::declare("rung");
    hooks::on_event("rung", |arguments| {
        storage::set(Scope::Mod, "rung", vec![arguments.clone().into(), situation()]);
        Data::new()
    });
    command("survey", "Lists what is here", survey);
    command("shuffle", "Makes every kind of request", |_| shuffle());
    offer("echo", |caller, arguments| match arguments.is_empty() {
        true => Err("nothing to echo".into()),
        false => Ok(Data::from([("base:text".into(), caller.into()), ("echo".into(), arguments.clone().into())])),
    });
}

/// Any item but the wand rings a bell. For the wand it passes, which takes its gift back.
fn ring(used: &ItemUse) -> Result<UseOutcome, String> {
    world::give(Holder::Inventory, "base:gold_nugget")?;
    if catalog::is_among(&used.held.item, &["wand".into()]) {
        return Ok(UseOutcome::Pass);
    }
    events::emit("rung", Data::from([("with".into(), used.held.item.as_str().into())]));
    Ok(UseOutcome::Done(String::new()))
}

fn wave(used: &ItemUse) -> Result<UseOutcome, String> {
    let face = used.face.ok_or("touch a face")?;
    Ok(UseOutcome::Done(format!("{} {} from slot {} on {}", used.held.count, used.held.item, used.slot, face.name())))
}

fn items(slots: &Slots) -> String {
    let stacks = slots.filled().map(|(slot, stack)| format!("{slot}={} {}", stack.count, stack.item));
    format!("{}[{}]", slots.len(), stacks.collect::<Vec<_>>().join(" "))
}

fn survey(words: &[String]) -> Result<String, String> {
    assert!(words != ["badly"], "it fails on purpose");
    let at = context::position().ok_or("point at something")?;
    let mut parts = vec![words.join("+"), items(&world::inventory().ok_or("no inventory")?)];
    parts.extend(world::block_at(at).map(|block| format!("{} {} {}", block.id, block.facing.name(), block.is_own)));
    if let Some(contents) = world::contents_at(at) {
        parts.extend([items(&contents.inputs), items(&contents.outputs)]);
        parts.extend(contents.slot_groups.iter().map(|(name, slots)| format!("{name} {}", items(slots))));
        parts.extend(contents.tanks.iter().map(|(name, level)| format!("{name} {}/{}", level.amount, level.capacity)));
    }
    Ok(parts.join("; "))
}

/// For a still with water in it, a vat to its east, and a bell in the first slot of the inventory.
fn shuffle() -> Result<String, String> {
    let still = context::position().ok_or("point at a still")?;
    let (vat, above) = (still.step(Face::East), still.step(Face::Up));
    world::give(Holder::Inventory, "base:cake")?;
    world::undo();
    world::give(Holder::Inventory, Stack::new("base:stick", 5).with("mark", true))?;
    let moved = world::move_items(Holder::Inventory, Holder::Slot(still, 0), 3, Some("base:stick"))?;
    let taken = world::take_items(Holder::Slot(still, 0), 1, None)?;
    let poured = world::move_amount(still, vat, "base:water", 7)?;
    world::turn_block(still, Face::West.opposite())?;
    world::place_block(Holder::InventorySlot(0), "bell", above, Face::Down)?;
    world::break_block(vat, Holder::Inventory)?;
    let refusal = world::give(Holder::Block(vat), "base:stick").err();
    storage::set(Scope::Mod, "shuffled", vec![taken[0].data.clone().into(), or_false(refusal)]);
    Ok(format!("moved {moved}, poured {poured}"))
}
