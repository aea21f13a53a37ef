//! A processor's odds, and edits of them.

use super::{Definitions, IngredientDef, Name, OutputDef};

#[derive(Debug, Clone, Hash)]
pub(crate) struct OddsDef {
    pub id: Name,
    pub inputs: Vec<IngredientDef>,
    pub pool: OutputDef,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct OddsEdit {
    pub odds: Name,
    /// With a count, if the edit is only about the choice that has that count.
    pub item: Name,
    pub weight: u32,
}

impl Definitions {
    /// Sets an item's weight in a processor's [odds](crate::Catalog::odds), adding the item if it is not there. 0 takes
    /// it out. With a count, as in `"2 flint"`, it means only the choice that has that count.
    pub fn set_odds(&mut self, odds: &str, item: &str, weight: u32) {
        self.odds_edits.push(OddsEdit { odds: odds.into(), item: item.into(), weight });
    }
}
