//! Changes machines' tanks, draws, speeds and handlers.

use std::sync::Arc;

use crate::catalog::extras::Outfit;
use crate::catalog::freeze::Sources;
use crate::catalog::freeze::amounts::wrong;
use crate::catalog::freeze::equipment::{self, MAX_PARTS};
use crate::catalog::freeze::ingredients::Resolver;
use crate::catalog::freeze::scope::{Scope, Unresolved};
use crate::catalog::{Block, Callback, Machine, Table};
use crate::source::definitions::{Name, Refit};
use crate::value::Report;

pub(in crate::catalog::freeze) fn refits(
    sources: &Sources<'_>,
    resolver: &mut Resolver<'_>,
    handlers: &Table<Arc<Callback>>,
    machines: &mut Table<Machine>,
    blocks: &mut [Block],
    report: &mut Report,
) {
    let registry = &resolver.amounts.registries[1];
    sources.each_editor(report, |scope| {
        for (name, refit) in scope.source.all(|d| &d.refits) {
            let Some(block) = scope.target("machine", name, registry, |id| machines.get(id).is_some()) else {
                continue;
            };
            let Some(place) = machines.place(registry.entries()[block].id.as_str()) else { continue };
            let outfit = &mut machines.values[place].outfit;
            if apply(refit, name, outfit, resolver, handlers, scope).is_ok() {
                blocks[block].tanks = outfit.tanks.clone();
            }
        }
    });
}

fn apply(
    refit: &Refit,
    machine: &Name,
    outfit: &mut Outfit,
    resolver: &mut Resolver<'_>,
    handlers: &Table<Arc<Callback>>,
    scope: &mut Scope<'_>,
) -> Result<(), Unresolved> {
    match refit {
        Refit::Tank(name, _) if outfit.tanks.iter().any(|tank| tank.name() == name.text) => {
            wrong(scope, name, "the machine has a tank of this name", "give the new one another")?
        }
        Refit::Tank(name, _) if outfit.tanks.len() >= MAX_PARTS => {
            wrong(scope, name, "the machine has too many tanks", "add fewer")?
        }
        Refit::Tank(name, def) => {
            let added = equipment::tanks(&[(name.clone(), def.clone())], &mut resolver.amounts, scope);
            outfit.tanks = outfit.tanks.iter().chain(&*added).cloned().collect();
        }
        Refit::Draw(name) => {
            let draw = equipment::draw(name, outfit.draws.len(), Some(&outfit.tanks), &mut resolver.amounts, scope)?;
            outfit.draws.push(draw);
        }
        Refit::Speed(speed) => outfit.speed = equipment::speed(speed.0, machine, scope)?,
        Refit::Handler(name) => {
            outfit.handler = Some(scope.find("handler", name, |id| handlers.get(id), handlers.ids())?.clone());
        }
    }
    Ok(())
}
