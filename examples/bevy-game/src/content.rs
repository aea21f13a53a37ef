//! What the game itself has, and what it lets mods add.

use std::path::Path;

use craftbox::{Definitions, LoadError, Loader, Package, Runtime, Structure};

/// The block in an empty plot.
pub const SOIL: u16 = 0;

pub fn load(mods: &Path) -> Result<Runtime, LoadError> {
    let mut game = Definitions::new();
    game.kind("block").max(u16::MAX.into());
    game.block("soil").pin(SOIL.into());
    game.item("wheat");
    game.item("flour");
    game.machine("mill").category("milling").automatic();
    game.recipe("flour", "milling", Structure::Shapeless).row(["2 wheat"]).output("flour").ticks(20);

    game.kind("creature");
    // It carries `farm:day`. A mod may answer with `farm:spawn`, a creature's id.
    game.event("dawn");

    Loader::new(Package::empty("farm", "1.0.0")).define(game).mods(mods).load()
}
