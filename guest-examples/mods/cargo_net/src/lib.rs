//! Reading and changing the world: a manager finds the nodes that connectors join to it, and carries items from the
//! blocks that its input nodes face to those that its output nodes face.
//!
//! The items that lie in a node are its filter. An empty node lets everything through.

mod network;

use craftbox_sdk::prelude::*;
use network::{CONNECTOR, INPUT, Network, Node, OUTPUT};

const MANAGER: &str = "cargo_net:manager";
const ROUND_TICKS: u32 = 10;
/// Well within the limit `requests_per_call`, since going over that is a fault.
const MOST_TRIES: usize = 200;

craftbox_sdk::init!(|| {
    // Only a machine has timers.
    machine(MANAGER).name("Cargo Manager").output_slots(1);
    block(CONNECTOR).name("Cargo Connector");
    block(INPUT).name("Cargo Input Node").slots(9);
    block(OUTPUT).name("Cargo Output Node").slots(9);
    let crafting = |id| recipe(id, "base:crafting", Structure::Shapeless);
    crafting("connector").row(["base:copper_ingot", "base:string"]).output("4 connector");
    crafting("manager").row([CONNECTOR, "base:diamond"]).output(MANAGER);
    crafting("input_node").row([CONNECTOR, "base:iron_ingot"]).output(INPUT);
    crafting("output_node").row([CONNECTOR, "base:gold_ingot"]).output(OUTPUT);

    hooks::for_blocks([MANAGER]).after_place(wake).on_neighbour(|_side| wake());
    hooks::on_timer("round", round);
    events::declare("carried");
    command("cargo", "Describes the network of the cargo manager that you point at", |_| describe());
});

/// A round that is already planned stays, or a neighbour who keeps building could put it off for ever.
fn wake() {
    let due = storage::get(Scope::Machine, "due").and_then(|due| due.as_integer());
    if due.is_none_or(|due| due < context::tick().cast_signed()) {
        plan_round();
    }
}

fn plan_round() {
    storage::set(Scope::Machine, "due", context::tick().cast_signed() + i64::from(ROUND_TICKS));
    timers::start(Scope::Machine, "round", ROUND_TICKS);
}

fn round() {
    // Without a position, its part of the world is not loaded.
    let Some(manager) = context::position() else { return plan_round() };
    if !network::touches_any(manager) {
        // It sleeps until a neighbour changes.
        return storage::remove(Scope::Machine, "due");
    }
    plan_round();
    let Network { mut inputs, mut outputs } = Network::around(manager);
    // Each input has its turn at going first, and an output that asks for an item comes before one that takes any.
    let first = (context::tick() / u64::from(ROUND_TICKS)) as usize % inputs.len().max(1);
    inputs.rotate_left(first);
    outputs.sort_by_key(|output| output.filter.is_empty());

    let mut tries = 0..MOST_TRIES;
    let count: u32 = inputs.iter().filter_map(|input| carry(input, &outputs, &mut tries)).sum();
    if count > 0 {
        events::emit("carried", Data::from([("count".into(), count.into())]));
    }
}

/// Moves up to 64 of the first item that has somewhere to go.
fn carry(input: &Node, outputs: &[Node], tries: &mut impl Iterator) -> Option<u32> {
    let contents = world::contents_at(input.faces)?;
    let offered = if contents.outputs.is_empty() { contents.inputs } else { contents.outputs };
    let mut items: Vec<_> = offered.filled().map(|(_, stack)| stack.item.as_str()).collect();
    items.sort_unstable();
    items.dedup();
    for item in items.into_iter().filter(|item| input.accepts(item)) {
        for output in outputs.iter().filter(|output| output.accepts(item)) {
            tries.next()?;
            if let Ok(count @ 1..) =
                world::move_items(Holder::Block(input.faces), Holder::Block(output.faces), 64, Some(item))
            {
                return Some(count);
            }
        }
    }
    None
}

fn describe() -> Result<String, String> {
    let manager = context::position().filter(|_| context::block().is_some_and(|block| block == MANAGER));
    let Network { inputs, outputs } = Network::around(manager.ok_or("point at a cargo manager")?);
    Ok(format!("inputs: {}, outputs: {}", inputs.len(), outputs.len()))
}
