//! Measured things, speed, and slot groups.

mod definitions;
mod edits;
mod groups;
mod jobs;
mod upkeep;

use craftbox::{Loader, Position, Quantity, Recipe, WorldError};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

use crate::site::{ADA, HERE, Site};

/// The examples of the manual, which together are one mod.
fn manual() -> String {
    craftbox_tests::manual::blocks("docs/machines.md", "toml").join("\n")
}

/// The manual's mod as `m`, with `more` at its end.
fn loader(more: &str) -> Loader {
    base().mods(data_mod("m", "", &format!("{}\n{more}", manual())))
}

/// Ada has the block here.
fn site_with(block: &str, more: &str) -> Site {
    let mut site = Site::new(&loader(more));
    site.build(ADA, block, HERE);
    site
}

/// A washer that has all it needs for four washes.
fn busy_washer() -> Site {
    let mut site = site_with("m:washer", "");
    site.fill(ADA, "4 gravel", HERE).pour("400 water").pour("1000 power");
    site
}

impl Site {
    pub fn quantity(&self, text: &str) -> Quantity {
        self.catalog.parse_quantity(text).unwrap()
    }

    fn try_pour(&mut self, text: &str) -> Result<u64, WorldError> {
        self.world.fill(ADA, HERE, None, &self.quantity(text))
    }

    /// Puts all of an amount in the block that is here.
    #[track_caller]
    fn pour(&mut self, text: &str) -> &mut Self {
        assert_eq!(self.try_pour(text), Ok(self.quantity(text).amount));
        self
    }

    /// Such as `960 power, 300 water`.
    fn levels(&self, at: Position) -> String {
        let tanks = self.world.tanks(at).unwrap();
        let levels = tanks.iter().filter_map(|tank| Some(format!("{} {}", tank.amount, tank.id.as_ref()?.name())));
        levels.collect::<Vec<_>>().join(", ")
    }

    /// Why the machine that is here is stopped, as `code: text`.
    fn stop(&mut self) -> String {
        let stop = self.world.status(HERE).unwrap().stop;
        stop.map_or("working".into(), |stop| format!("{}: {stop}", stop.code()))
    }

    fn progress(&mut self) -> Option<f64> {
        self.world.status(HERE).unwrap().progress
    }

    fn recipe(&self, id: &str) -> Recipe {
        self.catalog.recipe(id).unwrap().clone()
    }

    fn groups(&self) -> String {
        self.text(self.world.slot_groups(HERE).unwrap().iter().flat_map(|(_, slots)| slots).flatten())
    }
}
