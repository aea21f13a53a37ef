//! What a machine holds besides its grid, as people type it: `40 water`, `hot=40 water` and `fuel=2 coal`.

use std::fmt;

use anyhow::{Context as _, Result, anyhow, ensure};
use craftbox::{Catalog, Machine, MachineKey, NamedStack, Quantity, Runtime, SlotGroup, State, Tank, TankLevel};

use crate::stacks::Pattern;

#[derive(Clone)]
pub enum Supply {
    /// For the tank of this name, or else for one that takes it.
    Tank(Option<String>, Quantity),
    Group(String, NamedStack),
}

fn split_name(text: &str) -> (Option<&str>, &str) {
    match text.split_once('=').filter(|(name, _)| !name.contains('{')) {
        Some((name, rest)) => (Some(name.trim()), rest.trim()),
        None => (None, text.trim()),
    }
}

/// The place of `name` among a block's tanks or slot groups.
pub fn find_named<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Result<usize> {
    let known: Vec<_> = known.collect();
    known.iter().position(|each| *each == name).ok_or_else(|| match known.is_empty() {
        true => anyhow!("there is no {noun} `{name}`; the block has none"),
        false => anyhow!("there is no {noun} `{name}`; the block has `{}`", known.join("`, `")),
    })
}

/// Why `thing` does not all go in the tank `name`, or in any. `levels` are those from before.
pub fn why_no_room(tanks: &[Tank], levels: &[TankLevel], name: Option<&str>, thing: &Quantity) -> anyhow::Error {
    let is_meant =
        |tank: &&Tank| name.map_or(tank.role().supplies() && tank.accepts(thing), |name| tank.name() == name);
    let cause = |tank: &Tank| {
        let level = levels.iter().find(|level| *level.name == *tank.name());
        let cause = match level.and_then(|level| Some((level.id.as_ref()?, level.amount))) {
            _ if tank.kind() != &*thing.kind => format!("is for {}, and `{}` is {}", tank.kind(), thing.id, thing.kind),
            _ if !tank.accepts(thing) => format!("has a filter that leaves out `{}`", thing.id),
            Some((id, _)) if *id != thing.id => format!("holds `{id}`, which does not mix with `{}`", thing.id),
            Some((_, amount)) => format!("has no room for {thing}: it holds {amount} of {}", tank.capacity()),
            None => format!("has no room for {thing}: its capacity is {}", tank.capacity()),
        };
        format!("the tank `{}` {cause}", tank.name())
    };
    let causes: Vec<_> = tanks.iter().filter(is_meant).map(cause).collect();
    match tanks.iter().find(|tank| tank.accepts(thing)) {
        _ if !causes.is_empty() => anyhow!("{}", causes.join("; ")),
        Some(tank) => anyhow!("only the output tank `{}` takes `{}`; name that tank to fill it", tank.name(), thing.id),
        None => anyhow!("the block has no tank for the {} `{}`", thing.kind, thing.id),
    }
}

pub fn check_accepts(catalog: &Catalog, group: &SlotGroup, item: craftbox::ItemId) -> Result<()> {
    let Some(item) = catalog.item(item) else { return Ok(()) };
    let (name, role, id) = (group.name(), group.role(), item.entry().id());
    ensure!(group.accepts(item), "the {role} slots `{name}` do not take `{id}`");
    Ok(())
}

impl Supply {
    /// `[TANK=]AMOUNT ID`.
    pub fn for_tank(catalog: &Catalog, text: &str) -> Result<Self> {
        let (name, amount) = split_name(text);
        Ok(Self::Tank(name.map(Into::into), catalog.parse_quantity(amount)?))
    }

    /// `GROUP=STACK`.
    pub fn for_group(catalog: &Catalog, text: &str) -> Result<Self> {
        let (name, stack) = split_name(text);
        let name = name.with_context(|| format!("`{text}` names no slot group; write it as `fuel=2 coal`"))?;
        Ok(Self::Group(name.into(), catalog.name_stack(&Pattern::parse(catalog, stack)?.stack)))
    }

    /// Either, going by the names of the machine's slot groups.
    pub fn parse(catalog: &Catalog, machine: &Machine, text: &str) -> Result<Self> {
        let name = split_name(text).0;
        let is_group = machine.slot_groups().iter().any(|group| Some(group.name()) == name);
        Self::for_tank(catalog, text)
            .or_else(|error| if is_group { Self::for_group(catalog, text) } else { Err(error) })
    }

    pub fn is_for_tank(&self) -> bool {
        matches!(self, Self::Tank(..))
    }

    /// Puts in as much as fits. It is an error if that is not all.
    pub fn put(&self, runtime: &Runtime, state: &mut State, key: &MachineKey, machine: &Machine) -> Result<()> {
        let catalog = runtime.catalog();
        match self {
            Self::Tank(name, thing) => {
                if let Some(name) = name {
                    find_named("tank", name, machine.tanks().iter().map(Tank::name))?;
                }
                let thing = present_name(catalog, thing);
                let levels = runtime.tanks(state, key)?;
                if runtime.fill(state, key, name.as_deref(), &thing)? < thing.amount {
                    return Err(why_no_room(machine.tanks(), &levels, name.as_deref(), &thing));
                }
            }
            Self::Group(name, named) => {
                let place = find_named("slot group", name, machine.slot_groups().iter().map(SlotGroup::name))?;
                let (group, stack) = (&machine.slot_groups()[place], catalog.resolve_stack(named));
                check_accepts(catalog, group, stack.item())?;
                let (_, mut slots) = runtime.slot_groups(state, key)?.swap_remove(place);
                let rest = catalog.add_to_group(group, &mut slots, &stack);
                runtime.set_slot_group(state, key, name, &slots)?;
                ensure!(rest.is_none(), "the slot group `{name}` has no room for {} {}", named.count, named.item);
            }
        }
        Ok(())
    }
}

/// As it is typed, without data.
impl fmt::Display for Supply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tank(None, thing) => write!(f, "{thing}"),
            Self::Tank(Some(name), thing) => write!(f, "{name}={thing}"),
            Self::Group(name, stack) => write!(f, "{name}={} {}", stack.count, stack.item),
        }
    }
}

/// A thing by the id that this catalog has for it. It may have been named under another.
pub fn present_name(catalog: &Catalog, thing: &Quantity) -> Quantity {
    let entry = catalog.registry(&thing.kind).and_then(|registry| registry.get(thing.id.as_str()));
    Quantity::new(thing.kind.clone(), entry.map_or(&thing.id, |entry| entry.id()).clone(), thing.amount)
}
