//! Checks tanks and slot groups, and gives machines and blocks theirs.

use std::sync::Arc;

use super::Sources;
use super::amounts::{Amounts, in_range, wrong};
use super::ingredients::Resolver;
use super::recipe_extras::MAX_AMOUNTS;
use super::scope::{Scope, Unresolved, all};
use crate::catalog::extras::Outfit;
use crate::catalog::{Block, Callback, Demand, Machine, SlotGroup, Table, Tank};
use crate::source::definitions::{BLOCK, IngredientDef, MachineDef, Name, SlotGroupDef, TankDef};
use crate::value::{HashSet, Report, SPEEDS, SlotRole, check_word};

/// Of tanks, of slot groups and of movers, on one block.
pub(super) const MAX_PARTS: usize = 64;
const MAX_GROUP_SLOTS: u32 = 64;

pub(super) fn word(name: &Name, scope: &mut Scope<'_>) -> Result<String, Unresolved> {
    match check_word(&name.text) {
        Ok(()) => Ok(name.text.clone()),
        Err(error) => {
            scope
                .report
                .error("bad-id", error.to_string())
                .at(&name.origin)
                .remedy("write a plain word such as `power`");
            Err(Unresolved::Wrong)
        }
    }
}

/// Tanks, slot groups or movers. One that is wrong has been reported, and is left out.
pub(super) fn parts<D, T>(
    defs: &[(Name, D)],
    scope: &mut Scope<'_>,
    mut resolve: impl FnMut(&Name, &D, &mut Scope<'_>) -> Result<T, Unresolved>,
) -> Vec<T> {
    let (mut parts, mut seen) = (Vec::new(), HashSet::default());
    for (number, (name, def)) in defs.iter().enumerate().take(MAX_PARTS + 1) {
        let part = if number == MAX_PARTS {
            wrong(scope, name, &format!("a block has at most {MAX_PARTS} of these"), "use fewer")
        } else if !seen.insert(&name.text) {
            wrong(scope, name, "the name is given twice", "rename one")
        } else {
            word(name, scope).and_then(|_| resolve(name, def, scope))
        };
        parts.extend(part);
    }
    parts
}

pub(super) fn tanks(defs: &[(Name, TankDef)], amounts: &mut Amounts<'_>, scope: &mut Scope<'_>) -> Arc<[Tank]> {
    let tanks = parts(defs, scope, |name, def, scope| {
        let capacity = in_range(scope, name, "the capacity", def.capacity);
        let registry = amounts.kind(&def.kind, scope)?;
        let filter = match def.filter.is_empty() {
            true => None,
            false => Some(amounts.choice(&def.filter, Some(registry), name, scope)?.ids),
        };
        let (name, kind) = (name.text.as_str().into(), registry.kind().into());
        Ok(Tank { name, kind, capacity: capacity?, role: def.role, filter })
    });
    tanks.into()
}

fn slot_group(
    name: &Name,
    def: &SlotGroupDef,
    resolver: &mut Resolver<'_>,
    scope: &mut Scope<'_>,
) -> Result<SlotGroup, Unresolved> {
    let slots = scope.in_range(name, "`slots`", def.slots.into(), 1..=MAX_GROUP_SLOTS).ok_or(Unresolved::Wrong)?;
    match def.role {
        SlotRole::Tool if !def.categories.is_empty() => wrong(scope, name, "tools have no categories", "use `filter`")?,
        SlotRole::Fuel | SlotRole::Upgrade if def.wear > 0 => wrong(scope, name, "only a tool wears", "leave it out")?,
        _ => {}
    }
    let filter = match def.filter.is_empty() {
        true => None,
        false => Some(resolver.ingredient(&IngredientDef::any_of(def.filter.clone()), name, scope)?.choice),
    };
    let categories = all(def.categories.iter().map(|category| word(category, scope)))?;
    let name = name.text.as_str().into();
    Ok(SlotGroup { name, role: def.role, slots: slots as usize, categories, filter, wear: def.wear })
}

pub(super) fn speed(speed: f64, owner: &Name, scope: &mut Scope<'_>) -> Result<f64, Unresolved> {
    if SPEEDS.contains(&speed) {
        return Ok(speed);
    }
    let remedy = format!("write a number from {} to {}", SPEEDS.start(), SPEEDS.end());
    wrong(scope, owner, &format!("a speed cannot be {speed}"), &remedy)
}

/// A machine's draw, after so many `earlier` ones. `tanks` is `None` if not all of them are known.
pub(super) fn draw(
    name: &Name,
    earlier: usize,
    tanks: Option<&[Tank]>,
    amounts: &mut Amounts<'_>,
    scope: &mut Scope<'_>,
) -> Result<Demand, Unresolved> {
    let draw = amounts.demand(name, scope)?;
    if earlier >= MAX_AMOUNTS {
        return wrong(scope, name, "the machine has too many draws", "use fewer");
    }
    if tanks.is_some_and(|tanks| !tanks.iter().any(|tank| tank.can_supply(&draw))) {
        return wrong(scope, name, "the machine has no tank to draw it from", "add an input tank for it");
    }
    Ok(draw)
}

fn outfit(
    def: &MachineDef,
    resolver: &mut Resolver<'_>,
    handlers: &Table<Arc<Callback>>,
    scope: &mut Scope<'_>,
) -> Outfit {
    let tanks = tanks(&def.tanks, &mut resolver.amounts, scope);
    let all_tanks = (tanks.len() == def.tanks.len()).then_some(&*tanks);
    let mut draws = Vec::new();
    for (earlier, name) in def.draws.iter().enumerate().take(MAX_AMOUNTS + 1) {
        draws.extend(draw(name, earlier, all_tanks, &mut resolver.amounts, scope));
    }
    let handler = def.handler.as_ref().map(|name| scope.find("handler", name, |id| handlers.get(id), handlers.ids()));
    Outfit {
        speed: speed(def.speed.0, &def.id, scope).unwrap_or(1.0),
        slot_groups: parts(&def.slot_groups, scope, |name, def, scope| slot_group(name, def, resolver, scope)),
        handler: handler.and_then(Result::ok).cloned(),
        tanks,
        draws,
    }
}

pub(super) fn freeze(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    handlers: &Table<Arc<Callback>>,
    machines: &mut Table<Machine>,
    blocks: &mut [Block],
    report: &mut Report,
) {
    let registry = &resolver.amounts.registries[1];
    // A bad or foreign id has been reported with its definition.
    sources.each(report, |scope| {
        for def in scope.source.all(|d| &d.entries).filter(|def| def.kind.text == BLOCK) {
            let Some(place) = scope.defined_id(&def.id).and_then(|id| registry.place(id.as_str())) else { continue };
            let block = &mut blocks[place];
            block.keeps_contents = def.keeps_contents;
            match def.tanks.first() {
                Some((name, _)) if block.is_machine => {
                    wrong::<()>(scope, name, "the block is a machine", "give the tank to the machine").ok();
                }
                _ => block.tanks = tanks(&def.tanks, &mut resolver.amounts, scope),
            }
        }
        for def in scope.source.all(|d| &d.machines) {
            let Some(id) = scope.defined_id(&def.id) else { continue };
            let Some((machine, block)) = machines.place(id.as_str()).zip(registry.place(id.as_str())) else { continue };
            let outfit = outfit(def, resolver, handlers, scope);
            blocks[block].tanks = outfit.tanks.clone();
            blocks[block].keeps_contents |= def.keeps_contents;
            machines.values[machine].outfit = outfit;
        }
    });
}
