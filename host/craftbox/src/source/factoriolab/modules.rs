//! Modules, which are upgrades here, and the machines and recipes that allow them.

use std::collections::BTreeSet;

use super::format::{Data, Machine, Module, ModuleSlots, Recipe};
use super::gaps::Gap;
use super::reader::{Reader, spell};
use super::things::{Thing, Things};
use crate::source::definitions::{Name, SlotGroupDef, UpgradeDef};
use crate::value::{HashMap, SlotRole};

const GROUP_SLOTS: u32 = 64;
const MAX_SLOTS: u32 = 16 * GROUP_SLOTS;
/// Satisfactory's, whose figures are those of a machine with all of its slots full.
const SOMERSLOOP: &str = "somersloop";
/// Factorio's limitations list only true recipes, and mining and research allow its own modules besides.
const FACTORIO_LIMITATIONS: [&str; 3] = ["productivity-module", "speed-module", "effectivity-module"];

/// The effects that it improves. A machine that disallows one of these refuses the module.
fn benefits(module: &Module<'_>) -> Vec<&'static str> {
    let effects = [
        ("speed", module.speed.0),
        ("productivity", module.productivity.0),
        ("consumption", -module.consumption.0),
        ("pollution", -module.pollution.0),
        ("quality", module.quality.0),
    ];
    effects.into_iter().filter(|(_, gain)| *gain > 0.0).map(|(effect, _)| effect).collect()
}

fn category(benefits: &[&str]) -> String {
    if benefits.is_empty() { "other".into() } else { benefits.join(".") }
}

fn property(limitation: &str) -> String {
    format!("allows-{}", spell(limitation))
}

pub(super) fn define(thing: &Thing<'_>, reader: &mut Reader<'_>) -> Option<Box<UpgradeDef>> {
    let (module, is_somersloop) = (thing.json.module.as_ref()?, *thing.json.id == *SOMERSLOOP);
    reader.gaps.add_if(module.sprays.is_some(), Gap::Sprays, &thing.name);
    reader.gaps.add_if(is_somersloop, Gap::Somersloop, &thing.name);
    reader.gaps.add_if(module.pollution.0 != 0.0 || module.quality.0 != 0.0, Gap::Surroundings, &thing.name);
    let draw = if is_somersloop { (1.0 + module.consumption.0).powi(2) - 1.0 } else { module.consumption.0 };
    let upgrade = UpgradeDef { only_with: module.limitation.as_deref().map(property), ..UpgradeDef::new() };
    let upgrade = upgrade.speed(module.speed.0).draw(draw).extra_yield(module.productivity.0);
    Some(Box::new(upgrade.category(&category(&benefits(module)))))
}

pub(super) struct Modules<'a> {
    /// Each set of benefits that some module has.
    kinds: BTreeSet<Vec<&'static str>>,
    has_somersloop: bool,
    /// The limitations that list each recipe.
    listed: HashMap<&'a str, Vec<&'a str>>,
    /// Those that mining and research need not be listed in.
    waived: Vec<&'static str>,
}

impl<'a> Modules<'a> {
    pub fn new(data: &'a Data<'a>, things: &Things<'_>) -> Self {
        let (mut listed, mut waived) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        let is_factorio = data.version.get("base").is_some();
        for (limitation, recipes) in data.limitations.iter().flatten() {
            recipes.all().iter().for_each(|recipe| listed.entry(&**recipe).or_default().push(&**limitation));
            waived.extend(FACTORIO_LIMITATIONS.into_iter().filter(|own| is_factorio && **own == **limitation));
        }
        let kinds = things.all.iter().filter_map(|thing| thing.json.module.as_deref()).map(benefits).collect();
        let has_somersloop = things.place(SOMERSLOOP).is_some_and(|place| things[place].json.module.is_some());
        Self { kinds, has_somersloop, listed, waived }
    }

    /// The properties by which limited modules know that they count for the recipe.
    pub fn take_properties(&mut self, recipe: &Recipe<'_>) -> impl Iterator<Item = String> {
        let is_waived = recipe.has_flag("mining") || recipe.has_flag("technology");
        let listed = self.listed.remove(&*recipe.id).into_iter().flatten();
        listed.chain(self.waived.iter().copied().filter(move |_| is_waived)).map(property)
    }

    pub fn slots(&self, machine: &Machine<'_>, name: &Name, reader: &mut Reader<'_>) -> Vec<(Name, SlotGroupDef)> {
        let wanted = match machine.modules {
            Some(ModuleSlots::Count(count)) => count.0.round() as u32,
            Some(ModuleSlots::Unlimited(true)) => GROUP_SLOTS,
            _ => 0,
        };
        reader.gaps.add_if(wanted > MAX_SLOTS, Gap::OutOfRange, name);
        let slots = wanted.min(if self.has_somersloop { 1 } else { MAX_SLOTS });
        let allowed = self.kinds.iter().filter(|kind| !kind.iter().any(|each| machine.disallowed_effects.has(each)));
        let mut categories: Vec<_> = allowed.map(|kind| Name::from(category(kind))).collect();
        if categories.len() == self.kinds.len() {
            categories.clear();
        } else if categories.is_empty() {
            return Vec::new();
        }
        let group = |number: u32| {
            let name = if number == 0 { "modules".into() } else { format!("modules-{}", number + 1) };
            let group = SlotGroupDef::new(SlotRole::Upgrade, (slots - number * GROUP_SLOTS).min(GROUP_SLOTS));
            (name.into(), SlotGroupDef { categories: categories.clone(), ..group })
        };
        (0..slots.div_ceil(GROUP_SLOTS)).map(group).collect()
    }
}
