//! Words the recipes that a machine's contents nearly make.

use craftbox::{Catalog, GridError, Id, Machine, MissReason, NearMiss, Quantity, Recipe, Stack, TankLevel};
use serde_json::{Value as Json, json};

use crate::show;

/// What recipes can take from these tanks.
pub fn held(levels: &[TankLevel]) -> Vec<Quantity> {
    levels.iter().filter(|level| level.role.supplies()).filter_map(show::held).collect()
}

pub struct Contents<'a> {
    pub catalog: &'a Catalog,
    pub machine: &'a Machine,
    pub slots: &'a [Option<Stack>],
    pub held: &'a [Quantity],
}

impl<'a> Contents<'a> {
    pub fn misses(&self, wanted: Option<&dyn Fn(&Recipe) -> bool>) -> Result<Vec<NearMiss<'a>>, GridError> {
        self.catalog.near_misses_with(self.machine, self.slots, self.held, wanted)
    }

    /// The recipe that a machine is locked to has no rival to lose to.
    pub fn misses_of_lock(&self, lock: &Id) -> Result<Vec<NearMiss<'a>>, GridError> {
        let mut misses = self.misses(Some(&|recipe| recipe.id() == lock))?;
        misses.retain(|miss| !matches!(miss.reasons(), [MissReason::LosesTo(_)]));
        Ok(misses)
    }

    pub fn explain(&self, miss: &NearMiss<'_>, lines: &mut Vec<String>) -> Json {
        let recipe = miss.recipe();
        let mut made: Vec<_> = recipe.outputs().iter().map(|output| show::output(self.catalog, output)).collect();
        made.extend(recipe.yields().iter().map(Quantity::to_string));
        made.extend(recipe.gives().iter().map(|thing| format!("{thing} a tick")));
        made.extend((made.is_empty() && recipe.handler().is_none()).then(|| "nothing".into()));
        lines.push(format!("{} would give {}, but", recipe.id(), made.join(", ")));
        let mut problems = Vec::new();
        for problem in miss.reasons() {
            let (kind, slot, message) = self.describe(problem, miss);
            lines.push(format!("  {message}"));
            problems.push(json!({ "problem": kind, "slot": slot, "message": message }));
        }
        let mut json = json!({ "recipe": recipe.id(), "mod": recipe.mod_id(), "problems": problems });
        if recipe.is_closed() {
            lines.push("  it is a closed recipe, so it must be unlocked too".into());
            json["closed"] = true.into();
        }
        json
    }

    fn describe(&self, problem: &MissReason<'_>, miss: &NearMiss<'_>) -> (&'static str, Option<usize>, String) {
        let at = |kind, slot: usize, needs: String| {
            let (row, column) = (slot / self.machine.width() + 1, slot % self.machine.width() + 1);
            let held = show::stacks(self.catalog, &self.slots[slot]);
            (kind, Some(slot), format!("slot {slot} (row {row}, column {column}) holds {held}, and {needs}"))
        };
        let needs = |each| format!("needs {}", show::ingredient(each));
        let (kind, message) = match *problem {
            MissReason::Missing(Some(slot), each) => return at("missing", slot, needs(each)),
            MissReason::WrongItem(slot, each) => return at("wrong-item", slot, needs(each)),
            MissReason::TooFew(slot, each) => return at("too-few", slot, needs(each)),
            MissReason::WrongData(slot, each) => return at("wrong-data", slot, needs(each)),
            MissReason::Extra(slot) => return at("extra", slot, "must be empty".into()),
            MissReason::Missing(None, each) => ("missing", format!("it also {}", needs(each))),
            MissReason::Mirrored => ("mirrored", "left and right are swapped, and it is not a mirrored recipe".into()),
            MissReason::Arrangement => {
                ("arrangement", format!("the items must lie as {}", show::pattern(miss.recipe())))
            }
            MissReason::WrongMachine(ref machines) if machines.is_empty() => {
                ("wrong-machine", "no machine makes it".into())
            }
            MissReason::WrongMachine(ref machines) => {
                let machines: Vec<_> = machines.iter().take(5).map(|machine| machine.id().as_str()).collect();
                ("wrong-machine", format!("it is made in {}, not in {}", machines.join(" or "), self.machine.id()))
            }
            MissReason::Removed(by) => ("removed", format!("the mod {by} removed it")),
            MissReason::Changed(by) => {
                let now = self.catalog.recipe(miss.recipe().id().as_str()).map(show::pattern);
                (
                    "changed",
                    format!(
                        "the mod {by} changed its inputs{}",
                        now.map(|now| format!(" to {now}")).unwrap_or_default()
                    ),
                )
            }
            MissReason::GuideOnly => ("guide-only", "it is only listed, and never matches".into()),
            MissReason::LosesTo(winner) => ("loses", format!("{} matches too, and wins", winner.id())),
            MissReason::TooLittle(need, held) => {
                let plain = |name: &str| name.parse::<Id>().map_or(name.into(), |id| id.name().to_owned());
                let names: Vec<_> = need.names().map(plain).collect();
                ("too-little", format!("it needs {} {}, has {held}", need.amount(), names.join(" | ")))
            }
            ref other => ("other", format!("{other:?}")),
        };
        (kind, None, message)
    }
}
