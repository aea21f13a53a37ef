//! Checks movers, conduits and faces, and gives blocks theirs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Sources;
use super::amounts::{in_range, wrong};
use super::equipment::parts;
use super::ingredients::Resolver;
use super::scope::{Scope, Unresolved, all};
use crate::catalog::faces::Faces;
use crate::catalog::logistics::{Conduit, Filter, INPUTS, Logistics, Mover, OUTPUTS, SLOTS};
use crate::catalog::{Block, Machine, Registry, Table};
use crate::source::definitions::{BLOCK, ConduitDef, ITEM, IngredientDef, LogisticsDef, MoverDef, Name};
use crate::value::{Report, quoted};

/// An hour, at 20 ticks a second.
const MAX_PERIOD: u32 = 72_000;

fn unknown(what: &str, name: &Name, known: &[&str], scope: &mut Scope<'_>) -> Unresolved {
    let spelling = scope.report.spelling(&name.text.to_lowercase(), known.iter().copied());
    let remedy = match known {
        [] => "give the block slots or a tank, or leave this out".into(),
        _ => format!("write one of {}", known.join(", ")),
    };
    let diagnostic = scope.report.error("bad-value", format!("unknown {what} {}", quoted(&name.text)));
    diagnostic.at(&name.origin).remedy(remedy).suggest(spelling);
    Unresolved::Wrong
}

fn faces(names: &[Name], known: &[(&str, Faces)], scope: &mut Scope<'_>) -> Result<Faces, Unresolved> {
    let find = |name: &Name| match known.iter().find(|(each, _)| *each == name.text) {
        Some(&(_, faces)) => Ok(faces),
        None => Err(unknown("face", name, &known.iter().map(|(each, _)| *each).collect::<Vec<_>>(), scope)),
    };
    Ok(all(names.iter().map(find))?.into_iter().fold(Faces::default(), Faces::and))
}

/// `None` for items.
fn kind<'a>(name: &Name, resolver: &Resolver<'a>, scope: &mut Scope<'_>) -> Result<Option<&'a Registry>, Unresolved> {
    if name.text == ITEM { Ok(None) } else { resolver.amounts.kind(name, scope).map(Some) }
}

fn filter<'a>(
    names: &[Name],
    kind: Option<&'a Registry>,
    owner: &Name,
    resolver: &mut Resolver<'a>,
    scope: &mut Scope<'_>,
) -> Result<Option<Filter>, Unresolved> {
    Ok(match kind {
        _ if names.is_empty() => None,
        None => Some(Filter::Items(resolver.ingredient(&IngredientDef::any_of(names.to_vec()), owner, scope)?.choice)),
        Some(_) => Some(Filter::Measured(resolver.amounts.choice(names, kind, owner, scope)?.ids)),
    })
}

fn mover(
    name: &Name,
    def: &MoverDef,
    block: &Block,
    resolver: &mut Resolver<'_>,
    scope: &mut Scope<'_>,
) -> Result<Mover, Unresolved> {
    let [from, to] = [&def.from, &def.to].map(|names| match names.is_empty() {
        true => Ok(Faces::OWN),
        false => faces(names, &Faces::NAMES, scope),
    });
    let amount = in_range(scope, name, "the amount", def.amount);
    let every = scope.in_range(name, "`every`", def.every.into(), 1..=MAX_PERIOD).ok_or(Unresolved::Wrong);
    let kind = kind(&def.kind, resolver, scope)?;
    let except = match filter(&def.except, kind, name, resolver, scope) {
        Err(Unresolved::Absent) => Ok(None),
        other => other,
    };
    let filter = filter(&def.filter, kind, name, resolver, scope)?;
    let (from, to) = (from?, to?);
    if from.meets(to) {
        let remedy = "give `from` and `to` different faces; one that is left out means `self`";
        return wrong(scope, name, "the mover would give to where it takes from", remedy);
    }
    let holds_any = match kind {
        Some(kind) => block.tanks.iter().any(|tank| tank.kind() == kind.kind()),
        None => block.is_machine || block.slots > 0,
    };
    if from.and(to).meets(Faces::OWN) && !holds_any {
        let remedy = "give the block slots or a tank, or name faces in both `from` and `to`";
        return wrong(scope, name, &format!("the block itself holds no {}", def.kind.text), remedy);
    }
    let (name, kind) = (name.text.as_str().into(), def.kind.text.as_str().into());
    Ok(Mover { name, kind, from, to, amount: amount?, every: every?, filter, except: except? })
}

fn conduit(
    def: &ConduitDef,
    block: &Block,
    resolver: &Resolver<'_>,
    scope: &mut Scope<'_>,
) -> Result<Conduit, Unresolved> {
    let rate = in_range(scope, &def.kind, "the conduit's rate", def.rate);
    kind(&def.kind, resolver, scope)?;
    if block.has_state() || block.slots > 0 {
        return wrong(scope, &def.kind, "a conduit holds nothing itself", "put the slots or tanks in another block");
    }
    Ok(Conduit { kind: def.kind.text.as_str().into(), rate: rate? })
}

fn reach(
    def: &LogisticsDef,
    block: &Block,
    machine: Option<&Machine>,
    scope: &mut Scope<'_>,
) -> BTreeMap<String, Faces> {
    let mut known = match machine {
        Some(machine) => {
            [INPUTS, OUTPUTS].into_iter().chain(machine.slot_groups().iter().map(|group| group.name())).collect()
        }
        None => Vec::from_iter((block.slots > 0).then_some(SLOTS)),
    };
    known.extend(block.tanks.iter().map(|tank| tank.name()));
    let outer: Vec<_> = Faces::NAMES.into_iter().filter(|&(_, faces)| faces != Faces::OWN).collect();
    let mut reach = BTreeMap::new();
    for (part, names) in &def.faces {
        if !known.contains(&part.text.as_str()) {
            unknown("part", part, &known, scope);
        } else if let Ok(faces) = faces(names, &outer, scope) {
            reach.insert(part.text.clone(), faces);
        }
    }
    reach
}

/// For when blocks have all their tanks.
pub(super) fn freeze(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    machines: &Table<Machine>,
    blocks: &mut [Block],
    report: &mut Report,
) {
    let registry = &resolver.amounts.registries[1];
    sources.each(report, |scope| {
        let entries = scope.source.all(|d| &d.entries).filter(|def| def.kind.text == BLOCK);
        let of_machines = scope.source.all(|d| &d.machines).map(|def| (&def.id, &def.logistics));
        for (name, def) in entries.map(|def| (&def.id, &def.logistics)).chain(of_machines) {
            let Some(def) = def else { continue };
            // A bad or foreign id has been reported with its definition.
            let id = scope.defined_id(name);
            let Some(block) = id.and_then(|id| registry.place(id.as_str())).map(|place| &mut blocks[place]) else {
                continue;
            };
            if block.logistics.is_some() {
                let cause = "both the block and its machine have movers or faces";
                wrong::<()>(scope, name, cause, "give them all to the machine").ok();
                continue;
            }
            let logistics = Logistics {
                movers: parts(&def.movers, scope, |name, def, scope| mover(name, def, block, resolver, scope)),
                conduit: def.conduit.as_ref().and_then(|def| conduit(def, block, resolver, scope).ok()),
                faces: reach(def, block, machines.get(block.entry.id.as_str()), scope),
            };
            block.logistics = Some(Arc::new(logistics));
        }
    });
}
