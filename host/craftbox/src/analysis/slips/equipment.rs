//! Finds slots for fuel or upgrades that nothing is of use in, and upgrades that never count.

use super::{NEVER_APPLIES, slip};
use crate::analysis::budget::Budget;
use crate::analysis::finding::Finding;
use crate::catalog::{Catalog, Item, Machine, SlotGroup};
use crate::value::{HashSet, Origin, SlotRole, quoted};

pub(super) fn find(catalog: &Catalog) -> Vec<Finding<'_>> {
    let items: Vec<_> =
        catalog.items().iter().filter(|item| item.fuel().is_some() || item.upgrade().is_some()).collect();
    let mut findings = idle_upgrades(catalog, &items);
    let mut budget = Budget::for_pack(catalog);
    for author in &catalog.0.written {
        for mention in &author.machines {
            let Some(machine) = catalog.machine(mention.id.as_str()) else { continue };
            for group in machine.slot_groups() {
                if budget.left() == 0 {
                    let cause = format!("it stopped at `{}`", machine.id());
                    findings.push(Finding::incomplete("slots that nothing fits", &cause));
                    return findings;
                }
                // A game may leave upgrades to its mods.
                if group.role() == SlotRole::Upgrade && *author.mod_id == *catalog.game() {
                    continue;
                }
                let fitting = items.iter().copied().inspect(|_| budget.charge(1)).filter(|item| group.accepts(item));
                if let Some((cause, remedy)) = flaw(machine, group, fitting) {
                    let message = format!("in the machine `{}`, {cause}", machine.id());
                    findings.push(slip(NEVER_APPLIES, author, &mention.origin, message, remedy).about([machine.id()]));
                }
            }
        }
    }
    findings
}

/// With the remedy.
fn flaw<'a>(
    machine: &Machine,
    group: &SlotGroup,
    fitting: impl Iterator<Item = &'a Item>,
) -> Option<(String, &'static str)> {
    let (name, mut fitting) = (quoted(group.name()), fitting.peekable());
    let has_tank = |item: &Item| {
        let mut tanks = machine.tanks().iter().filter(|tank| tank.role().supplies());
        item.fuel().is_some_and(|fuel| tanks.any(|tank| tank.accepts(fuel.gives())))
    };
    Some(match (group.role(), fitting.peek().is_some()) {
        (SlotRole::Fuel, false) => {
            (format!("no fuel fits the slots {name}"), "check their `categories` and `filter`, or give an item `fuel`")
        }
        (SlotRole::Upgrade, false) => (
            format!("no upgrade fits the slots {name}"),
            "check their `categories` and `filter`, or give an item `upgrade`",
        ),
        (SlotRole::Fuel, true) if !fitting.any(has_tank) => {
            (format!("no tank takes what the fuels in {name} give"), "give it a tank for that, with `role = \"input\"`")
        }
        _ => return None,
    })
}

fn idle_upgrades<'a>(catalog: &'a Catalog, items: &[&'a Item]) -> Vec<Finding<'a>> {
    let properties: HashSet<_> = catalog.recipes().iter().flat_map(|r| r.properties()).map(|(name, _)| name).collect();
    let finding = |item: &&'a Item| {
        let property = item.upgrade()?.only_with().filter(|name| !properties.contains(name))?;
        let author = catalog.0.written.iter().find(|author| *author.mod_id == *item.entry().mod_id())?;
        let id = item.entry().id();
        let message = format!("the upgrade `{id}` never counts: no recipe has the property {}", quoted(property));
        let remedy = "check the spelling of `only_with`, or give a recipe that property";
        Some(slip(NEVER_APPLIES, author, &Origin::default(), message, remedy).about([id]))
    };
    items.iter().filter_map(finding).collect()
}
