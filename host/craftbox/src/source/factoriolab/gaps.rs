//! What a file says that craftbox does not model. Each kind is reported once, with its first few cases.

use std::collections::BTreeMap;

use crate::source::definitions::Name;
use crate::value::{Origin, Report, quoted};

const EXAMPLES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    // These change what is made, or what it takes.
    Renamed,
    NoProducer,
    RoundedAmount,
    RoundedTime,
    RoundedEnergy,
    UnevenUsage,
    RaisedStack,
    OutOfRange,
    BeltSpeed,
    BaseProductivity,
    Upkeep,
    FluidBurner,
    RecipeEffects,
    Sprays,
    Somersloop,
    // These do not.
    Batched,
    FinerTicks,
    BurnOnlyListed,
    FluidFuel,
    Drain,
    UnnamedEnergy,
    Surroundings,
    Transport,
}

impl Gap {
    fn consequence(self) -> &'static str {
        match self {
            Self::Renamed => "these ids were taken, and so have a number added",
            Self::NoProducer => "these recipes have no machine among their `producers`",
            Self::RoundedAmount => "these recipes have amounts that no batch makes whole, and which are rounded",
            Self::RoundedTime => "these recipes' times are rounded to whole ticks",
            Self::RoundedEnergy => "the energy of these is rounded to whole joules a tick",
            Self::UnevenUsage => "these recipes' energy differs between their machines, and the first one's is used",
            Self::RaisedStack => "these items stack higher than the file says, so that their recipes fit in a machine",
            Self::OutOfRange => "these have a speed or a number of slots beyond craftbox's range, and get the nearest",
            Self::BeltSpeed => "these machines have no `speed`, and run at that of the fastest belt",
            Self::BaseProductivity => "these machines lack their built-in productivity, or their saving of ingredients",
            Self::Upkeep => "these machines do not use up their `consumption`, or the electricity beside their fuel",
            Self::FluidBurner => "these machines burn no item, and run only while their `heat` tank is filled",
            Self::RecipeEffects => "these recipes do not keep out modules for speed or consumption",
            Self::Sprays => "these modules use up no proliferator",
            Self::Somersloop => "a machine takes one of these, which stands for a full set",
            Self::Batched => "these recipes do several crafts at a time, so that their amounts are whole",
            Self::FinerTicks => "these machines' speeds and their recipes' ticks are multiplied, to keep times exact",
            Self::BurnOnlyListed => "these `burn` recipes are only listed, as the fuel itself leaves their product",
            Self::FluidFuel => "these fluids are not burnt as fuel",
            Self::Drain => "these machines do not draw their `drain`, the power that they take while idle",
            Self::UnnamedEnergy => "these machines use energy of no `type`, and draw none",
            Self::Surroundings => "pollution, quality and locations are left out of these",
            Self::Transport => "these beacons, belts, pipes, inserters and wagons are plain items",
        }
    }
}

#[derive(Default)]
struct Cases {
    count: usize,
    examples: Vec<String>,
    origin: Origin,
}

#[derive(Default)]
pub(super) struct Gaps(BTreeMap<Gap, Cases>);

impl Gaps {
    pub fn add_if(&mut self, applies: bool, gap: Gap, name: &Name) {
        if applies {
            let cases = self.0.entry(gap).or_insert_with(|| Cases { origin: name.origin.clone(), ..Cases::default() });
            cases.count += 1;
            cases.examples.extend((cases.count <= EXAMPLES).then(|| quoted(&name.text)));
        }
    }

    pub fn report(self, report: &mut Report) {
        for (gap, Cases { count, examples, origin }) in self.0 {
            let more = if count > EXAMPLES { format!(" and {} more", count - EXAMPLES) } else { String::new() };
            let message = format!("{}: {}{more}", gap.consequence(), examples.join(", "));
            let diagnostic = match gap < Gap::Batched {
                true => report.warning("not-modelled", message),
                false => report.note("not-modelled", message),
            };
            diagnostic.at(&origin).remedy("docs/factoriolab.md says how the format is read");
        }
    }
}
