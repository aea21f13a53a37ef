//! Scripts are steps divided by `;`. A position is written `1,2,3`, and a holder `inv`, `inv/4`, `1,2,3` or `1,2,3/4`.
//! `later`, `emit` and `call` pass on the rest of the script.

use std::fmt::Debug;

use craftbox_sdk::Position;
use craftbox_sdk::prelude::*;

fn position(text: &str) -> Position {
    let parts: Vec<_> = text.split(',').map(|part| part.parse().unwrap()).collect();
    Position { x: parts[0], y: parts[1], z: parts[2] }
}

fn holder(text: &str) -> Holder {
    match text.split_once('/') {
        None if text == "inv" => Holder::Inventory,
        None => Holder::Block(position(text)),
        Some(("inv", slot)) => Holder::InventorySlot(slot.parse().unwrap()),
        Some((at, slot)) => Holder::Slot(position(at), slot.parse().unwrap()),
    }
}

fn face(text: &str) -> Face {
    Face::ALL.into_iter().find(|face| face.name() == text).unwrap()
}

fn only(text: &str) -> Option<&str> {
    (text != "any").then_some(text)
}

fn listed(slots: &Slots) -> String {
    let stacks = slots.filled().map(|(slot, stack)| format!("{slot}={} {}", stack.count, stack.item));
    format!("[{}]", stacks.collect::<Vec<_>>().join(" "))
}

fn shown(result: Result<impl Debug, String>) -> String {
    result.map_or_else(|reason| format!("no: {reason}"), |answer| format!("{answer:?}").replace("()", "ok"))
}

fn passed_on(script: &str) -> Data {
    Data::from([("base:do".into(), script.into())])
}

fn contents(at: Position) -> Option<String> {
    let world::Contents { inputs, outputs, slot_groups, tanks, .. } = world::contents_at(at)?;
    let groups = slot_groups.iter().map(|(name, slots)| format!(" {name}{}", listed(slots)));
    let tanks = tanks.iter().map(|(name, level)| format!(" {name}={}/{}", level.amount, level.capacity));
    Some(listed(&inputs) + &listed(&outputs) + &groups.chain(tanks).collect::<String>())
}

fn step(words: &[&str]) -> Result<String, String> {
    let number = |text: &str| text.parse::<u32>().unwrap();
    Ok(match *words {
        [] => String::new(),
        ["look", at] => world::block_at(position(at))
            .map_or("nothing".into(), |block| format!("{} {} {}", block.id, block.facing.name(), block.is_own)),
        ["read", at] => contents(position(at)).unwrap_or("hidden".into()),
        ["carried"] => world::inventory().map_or("hidden".into(), |slots| listed(&slots)),
        ["move", from, to, item, most] => shown(world::move_items(holder(from), holder(to), number(most), only(item))),
        ["pour", from, to, id, most] => {
            shown(world::move_amount(position(from), position(to), id, number(most).into()))
        }
        ["give", to, count, item] => shown(world::give(holder(to), Stack::new(item, number(count)))),
        ["give-worn", item, damage] => {
            shown(world::give(Holder::Inventory, Stack::new(item, 1).with_damage(number(damage))))
        }
        ["forge", item] => {
            let kept = Data::from([("values".into(), Data::from([("forged".into(), true.into())]).into())]);
            shown(world::give(Holder::Inventory, Stack::new(item, 1).with("craftbox:storage", kept)))
        }
        ["take", from, item, count] => {
            shown(world::take_items(holder(from), number(count), only(item)).map(|taken| taken.len()))
        }
        ["place", from, block, at, facing] => {
            shown(world::place_block(holder(from), block, position(at), face(facing)))
        }
        ["break", at, to] => shown(world::break_block(position(at), holder(to))),
        ["turn", at, facing] => shown(world::turn_block(position(at), face(facing))),
        ["undo"] => {
            world::undo();
            shown(Ok(()))
        }
        ["set", key, value] => {
            storage::set(Scope::Mod, key, value);
            shown(Ok(()))
        }
        ["get", key] => storage::get(Scope::Mod, key).as_ref().and_then(Value::as_text).unwrap_or("unset").into(),
        ["who"] => context::actor().map_or("nobody".into(), |actor| actor.name),
        ["roll"] => context::random(1 << 40).to_string(),
        ["say", text] => text.into(),
        ["spend", rounds] => (0..number(rounds)).fold(0, |sum, round| std::hint::black_box(sum ^ round)).to_string(),
        ["command", name] => {
            command(name, "", |_| Ok(String::new()));
            shown(Ok(()))
        }
        ["declare", id] => {
            events::declare(id);
            shown(Ok(()))
        }
        ["repeat", times, ref inner @ ..] => (0..number(times)).try_fold(String::new(), |_, _| step(inner))?,
        ["later", ref script @ ..] => {
            storage::set(Scope::Machine, "script", script.join(" "));
            timers::start(Scope::Machine, "later", 1);
            shown(Ok(()))
        }
        ["emit", id, ref script @ ..] => {
            events::emit(id, passed_on(&script.join(" ")));
            shown(Ok(()))
        }
        ["call", function, ref script @ ..] => match context::call(function, passed_on(&script.join(" "))) {
            Ok(answer) => answer["base:text"].as_text().unwrap().into(),
            Err(reason) => format!("no: {reason}"),
        },
        ["refuse"] => return Err("refused".into()),
        ["pass"] => return Err("pass".into()),
        ["loop"] => loop {
            std::hint::black_box(());
        },
        _ => panic!("cannot {words:?}"),
    })
}

/// Gives the steps' results, divided by `; `.
pub fn run(mut script: &str) -> Result<String, String> {
    let mut results = Vec::new();
    while !script.trim().is_empty() {
        let takes_rest = ["later", "emit", "call"].contains(&script.split_whitespace().next().unwrap());
        let (first, rest) = script.split_once(';').filter(|_| !takes_rest).unwrap_or((script, ""));
        results.push(step(&first.split_whitespace().collect::<Vec<_>>())?);
        script = rest;
    }
    Ok(results.join("; "))
}
