//! The generated bindings, and conversions between their types and ours.

use wasmtime::component::{ComponentType, Lift, Lower};

use super::Craft;
use super::spelling::Spelling;
use crate::catalog::Catalog;
use crate::runtime::identity;
use crate::value::{self, Data, Few, Hook, Id, IdError, MAX_COUNT, MAX_OUTPUTS, NamedStack, Value};

wasmtime::component::bindgen!({ path: "wit", world: "imports", imports: { default: trappable } });

pub use self::craftbox::mods::types::{
    Action, Amendment, Carry, Content, Face, Identity, Node, Position, Scope, Stack, Take, Verdict,
};
pub use self::craftbox::mods::{
    catalog, context, environment, events, registry, requests, storage, surroundings, tanks, timers, types,
};

/// What a guest sees in place of an item whose mod is not loaded.
pub const UNKNOWN_ITEM: &str = "craftbox:unknown";

// These are the WIT's records with their text borrowed, which the generated ones would copy.
#[derive(ComponentType, Lower)]
#[component(record)]
pub struct LentStack<'a> {
    item: &'a str,
    count: u32,
    data: Vec<Node>,
}

impl From<LentStack<'_>> for Stack {
    fn from(LentStack { item, count, data }: LentStack<'_>) -> Self {
        Self { item: item.into(), count, data }
    }
}

#[derive(ComponentType, Lower)]
#[component(record)]
pub struct LentCraft<'a> {
    consume: Vec<Take>,
    produce: Vec<LentStack<'a>>,
    ticks: u32,
}

#[derive(ComponentType, Lower)]
#[component(record)]
pub struct LentPickup<'a> {
    pub slots: LentSlots<'a>,
    pub incoming: LentStack<'a>,
    pub capacity: u32,
    pub needed: u32,
}

/// It is in an exported interface, for which nothing is generated.
#[derive(ComponentType, Lift)]
#[component(variant)]
pub enum UseOutcome {
    #[component(name = "pass")]
    Pass,
    #[component(name = "done")]
    Done(String),
    #[component(name = "refuse")]
    Refuse(String),
}

pub type LentSlots<'a> = &'a [Option<LentStack<'a>>];

macro_rules! convert_nodes {
    ($from:ty, $from_content:ident => $to:ty, $to_content:ident) => {
        impl From<$from> for $to {
            fn from(node: $from) -> Self {
                let content = match node.content {
                    $from_content::Flag(flag) => $to_content::Flag(flag),
                    $from_content::Integer(integer) => $to_content::Integer(integer),
                    $from_content::Float(float) => $to_content::Float(float),
                    $from_content::Text(text) => $to_content::Text(text),
                    $from_content::Bytes(bytes) => $to_content::Bytes(bytes),
                    $from_content::List(length) => $to_content::List(length),
                    $from_content::Map(length) => $to_content::Map(length),
                };
                Self { key: node.key, content }
            }
        }
    };
}
use value::Content as DataContent;
convert_nodes!(Node, Content => value::Node, DataContent);
convert_nodes!(value::Node, DataContent => Node, Content);

/// About how many bytes these took to bring over.
pub fn nodes_size(nodes: &[Node]) -> usize {
    let inside = |node: &Node| match &node.content {
        Content::Text(text) => text.len(),
        Content::Bytes(bytes) => bytes.len(),
        _ => 0,
    };
    nodes.iter().map(|node| size_of::<Node>() + node.key.len() + inside(node)).sum()
}

#[inline]
pub fn lower_data(data: &Data) -> Vec<Node> {
    if data.is_empty() { Vec::new() } else { data.to_nodes().into_iter().map(Into::into).collect() }
}

pub fn lower_value(value: &Value) -> Vec<Node> {
    value.to_nodes().into_iter().map(Into::into).collect()
}

pub fn lift_data(nodes: Vec<Node>, prefix: &str) -> Result<Data, String> {
    Data::from_nodes(nodes.into_iter().map(Into::into), prefix).map_err(|error| error.to_string())
}

pub fn lift_value(nodes: Vec<Node>) -> Result<Value, String> {
    Value::from_nodes(nodes.into_iter().map(Into::into)).map_err(|error| error.to_string())
}

pub(super) fn lower_stack<'a>(catalog: &'a Catalog, spelling: &'a Spelling, stack: &value::Stack) -> LentStack<'a> {
    match catalog.item(stack.item) {
        Some(item) => {
            let data =
                if stack.data.is_empty() { Vec::new() } else { lower_data(&spelling.data(catalog, &stack.data)) };
            LentStack { item: spelling.item(&item.entry.id), count: stack.count(), data }
        }
        None => LentStack { item: UNKNOWN_ITEM, count: stack.count(), data: Vec::new() },
    }
}

pub(super) fn lower_named<'a>(catalog: &'a Catalog, spelling: &'a Spelling, stack: &NamedStack) -> LentStack<'a> {
    lower_stack(catalog, spelling, &catalog.resolve_stack(stack))
}

#[inline]
pub(super) fn lower_slots<'a>(
    catalog: &'a Catalog,
    spelling: &'a Spelling,
    slots: &[Option<value::Stack>],
) -> Few<Option<LentStack<'a>>> {
    let mut lent = Few::with_capacity(slots.len());
    slots.iter().for_each(|slot| lent.push(slot.as_ref().map(|stack| lower_stack(catalog, spelling, stack))));
    lent
}

pub(super) fn lower_craft<'a>(catalog: &'a Catalog, spelling: &'a Spelling, craft: &Craft) -> LentCraft<'a> {
    LentCraft {
        consume: craft.consume.iter().map(|&(slot, count)| Take { slot: slot as u32, count }).collect(),
        produce: craft.produce.iter().map(|stack| lower_stack(catalog, spelling, stack)).collect(),
        ticks: craft.ticks,
    }
}

pub fn craft_size(craft: &types::Craft) -> usize {
    let produced = craft.produce.iter().map(|stack| size_of::<Stack>() + stack.item.len() + nodes_size(&stack.data));
    size_of_val(&craft.consume[..]) + produced.sum::<usize>()
}

/// Checks a guest's craft against the slots that it was shown. An error counts slots from `first_slot`, as the guest does.
pub fn lift_craft(
    catalog: &Catalog,
    prefix: &str,
    first_slot: u64,
    slots: &[Option<value::Stack>],
    craft: types::Craft,
) -> Result<Craft, String> {
    let mut takes = craft.consume;
    takes.sort_by_key(|take| take.slot);
    let mut consume = Few::new();
    for takes in takes.chunk_by(|a, b| a.slot == b.slot) {
        let slot = takes[0].slot as usize;
        let number = slot as u64 + first_slot;
        let held = slots
            .get(slot)
            .ok_or_else(|| format!("it takes from slot {number}, and the machine has {}", slots.len()))?;
        let (held, total) =
            (held.as_ref().map_or(0, value::Stack::count), takes.iter().map(|take| u64::from(take.count)).sum::<u64>());
        if takes.iter().any(|take| take.count == 0) {
            return Err(format!("it takes a count of 0 from slot {number}"));
        }
        if total > held.into() {
            return Err(format!("it takes {total} from slot {number}, which holds {held}"));
        }
        consume.push((slot, total as u32));
    }
    if craft.produce.len() > MAX_OUTPUTS {
        return Err(format!("it produces more than {MAX_OUTPUTS} stacks"));
    }
    // On the stack, as most crafts have few outputs and an allocation shows in a call's time.
    let mut produce = Few::new();
    for stack in craft.produce {
        produce.push(lift_stack(catalog, prefix, stack)?);
    }
    Ok(Craft { consume, produce, ticks: craft.ticks })
}

pub fn lift_stack(catalog: &Catalog, prefix: &str, Stack { item, count, data }: Stack) -> Result<value::Stack, String> {
    let found = match catalog.item_id(&item) {
        Some(found) => found,
        None => {
            let id = Id::qualify(&item, prefix)
                .map_err(|error| IdError::of_count(count.into(), &item).unwrap_or(error).to_string())?;
            catalog
                .item_id(id.as_str())
                .map_or_else(|| catalog.parse_stack(id.as_str()).map(|stack| stack.item), Ok)
                .map_err(|error| error.to_string())?
        }
    };
    match value::Stack::new(found, count).filter(|_| count <= MAX_COUNT) {
        Some(stack) if data.is_empty() => Ok(stack),
        Some(stack) => Ok(stack.with_data(catalog.0.renames.in_data(&lift_data(data, prefix)?))),
        None => Err(format!("it produces a count of {count} of `{item}`, and counts are from 1 to {MAX_COUNT}")),
    }
}

impl From<&identity::Identity> for Identity {
    fn from(identity: &identity::Identity) -> Self {
        Self { id: identity.id().0, name: identity.name().into(), faction: identity.faction().map(Into::into) }
    }
}

impl From<identity::Action> for Action {
    fn from(action: identity::Action) -> Self {
        match action {
            identity::Action::Use => Self::Use,
            identity::Action::Insert => Self::Insert,
            identity::Action::Take => Self::Take,
            identity::Action::Break => Self::Break,
            identity::Action::Transfer => Self::Transfer,
        }
    }
}

macro_rules! convert_faces {
    ($from:ty => $to:ty) => {
        impl From<$from> for $to {
            fn from(face: $from) -> Self {
                [Self::Down, Self::Up, Self::North, Self::South, Self::West, Self::East][face as usize]
            }
        }
    };
}
convert_faces!(Face => value::Face);
convert_faces!(value::Face => Face);

impl From<registry::Hook> for Hook {
    fn from(hook: registry::Hook) -> Self {
        match hook {
            registry::Hook::CheckInventory => Self::CheckInventory,
            registry::Hook::BeforeCraft => Self::BeforeCraft,
            registry::Hook::BeforePlace => Self::BeforePlace,
            registry::Hook::BeforeBreak => Self::BeforeBreak,
            registry::Hook::Access => Self::Access,
            registry::Hook::AfterCraft => Self::AfterCraft,
            registry::Hook::AfterPlace => Self::AfterPlace,
            registry::Hook::AfterBreak => Self::AfterBreak,
        }
    }
}
