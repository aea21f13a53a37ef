//! Changes to recipes and tags, which may be other mods'.

use super::{Float, IngredientDef, Name, Site, StackDef, TankDef};
use crate::value::Origin;

/// Items and `#tags` to take out of a tag.
#[derive(Debug, Clone, Hash)]
pub(crate) struct TagEdit {
    pub tag: Name,
    pub removed: Vec<Name>,
}

/// A change to what a machine has besides its grid and its categories.
#[derive(Debug, Clone, Hash)]
pub(crate) enum Refit {
    Tank(Name, TankDef),
    Draw(Name),
    Speed(Float),
    Handler(Name),
}

/// One of a recipe's four lists of amounts.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) enum AmountList {
    Needs,
    Draws,
    Yields,
    Gives,
}

/// A recipe is selected if it meets one name of each list that is not empty.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Selector {
    pub ids: Vec<Name>,
    pub mods: Vec<Name>,
    pub categories: Vec<Name>,
    pub inputs: Vec<Name>,
    pub outputs: Vec<Name>,
}

#[derive(Debug, Clone, Hash)]
pub(crate) enum Amend {
    Remove,
    Input(Name, IngredientDef),
    /// The flag says whether the count was written, and so replaces the old one.
    Output(Name, StackDef, bool),
    Weight(Name, u32),
    /// An `f64`, as bits so that it can be hashed.
    Chance(Name, u64),
    Ticks(u32),
    AddAmount(AmountList, Name),
    /// The thing or `#tag`, and the amount that takes its place, if any does.
    ReplaceAmount(Name, Option<Name>),
    Closed(bool),
}

impl Amend {
    pub fn output(old: Name, new: &str, origin: Origin) -> Self {
        let stack = StackDef::parse(new, origin);
        let has_count = stack.item.text != new.trim();
        Self::Output(old, stack, has_count)
    }
}

/// A change to the recipes that it selects. Made by [`Definitions::edit_recipes`](crate::Definitions::edit_recipes).
///
/// It starts with all recipes, and each `with_` method narrows them. Calling the same one again
/// adds an alternative.
#[derive(Debug, Clone, Default, Hash)]
pub struct RecipeEdit {
    pub(crate) origin: Origin,
    pub(crate) selector: Selector,
    pub(crate) amends: Vec<Amend>,
}

impl RecipeEdit {
    /// Selects the recipe with this id.
    pub fn with_id(&mut self, id: &str) -> &mut Self {
        self.selector.ids.push(id.into());
        self
    }

    /// Selects the recipes that this mod defined.
    pub fn with_mod(&mut self, mod_id: &str) -> &mut Self {
        self.selector.mods.push(mod_id.into());
        self
    }

    /// Selects the recipes of this category.
    pub fn with_category(&mut self, id: &str) -> &mut Self {
        self.selector.categories.push(id.into());
        self
    }

    /// Selects the recipes that accept this item or measured thing, or one of this `#tag`.
    pub fn with_input(&mut self, item: &str) -> &mut Self {
        self.selector.inputs.push(item.into());
        self
    }

    /// Selects the recipes that may yield this item or measured thing, or one of this `#tag`.
    pub fn with_output(&mut self, item: &str) -> &mut Self {
        self.selector.outputs.push(item.into());
        self
    }

    /// Removes them.
    pub fn remove(&mut self) -> &mut Self {
        self.amends.push(Amend::Remove);
        self
    }

    /// Puts `new`, which may be a choice such as `"coal | #logs"`, wherever an ingredient names the
    /// item or `#tag` `old`. Counts stay, and so do tags that hold `old`.
    pub fn replace_input(&mut self, old: &str, new: &str) -> &mut Self {
        self.amends.push(Amend::Input(old.into(), new.into()));
        self
    }

    /// Yields `new` in place of the item `old`. The count stays, unless `new` has one: `"8 stick"`.
    pub fn replace_output(&mut self, old: &str, new: &str) -> &mut Self {
        self.amends.push(Amend::output(old.into(), new, Site::origin_of(new)));
        self
    }

    /// Sets an item's weight in the pools that have it. 0 takes it out.
    pub fn set_weight(&mut self, item: &str, weight: u32) -> &mut Self {
        self.amends.push(Amend::Weight(item.into(), weight));
        self
    }

    /// Sets the chance, from 0 to 1, of the outputs that may yield an item.
    pub fn set_chance(&mut self, item: &str, chance: f64) -> &mut Self {
        self.amends.push(Amend::Chance(item.into(), chance.to_bits()));
        self
    }

    /// Sets how many ticks they take. With 0 they finish at once.
    pub fn set_ticks(&mut self, ticks: u32) -> &mut Self {
        self.amends.push(Amend::Ticks(ticks));
        self
    }

    /// Adds an amount, such as `"100 water"`, to what they [need](crate::RecipeDef::needs).
    pub fn add_need(&mut self, amount: &str) -> &mut Self {
        self.amends.push(Amend::AddAmount(AmountList::Needs, amount.into()));
        self
    }

    /// Adds an amount, such as `"100 water"`, to what they [draw](crate::RecipeDef::draws).
    pub fn add_draw(&mut self, amount: &str) -> &mut Self {
        self.amends.push(Amend::AddAmount(AmountList::Draws, amount.into()));
        self
    }

    /// Adds an amount, such as `"100 water"`, to what they [yield](crate::RecipeDef::yields).
    pub fn add_yield(&mut self, amount: &str) -> &mut Self {
        self.amends.push(Amend::AddAmount(AmountList::Yields, amount.into()));
        self
    }

    /// Adds an amount, such as `"100 water"`, to what they [give](crate::RecipeDef::gives).
    pub fn add_give(&mut self, amount: &str) -> &mut Self {
        self.amends.push(Amend::AddAmount(AmountList::Gives, amount.into()));
        self
    }

    /// Takes out every need, draw, yield and give that names this measured thing or `#tag`.
    pub fn remove_amount(&mut self, old: &str) -> &mut Self {
        self.amends.push(Amend::ReplaceAmount(old.into(), None));
        self
    }

    /// Puts `new` in place of every need, draw, yield and give that names the measured thing or `#tag` `old`.
    /// The amount stays, unless `new` has one: `"200 water"`.
    pub fn replace_amount(&mut self, old: &str, new: &str) -> &mut Self {
        self.amends.push(Amend::ReplaceAmount(old.into(), Some(new.into())));
        self
    }

    /// Sets whether they are [closed](crate::RecipeDef::closed) until the game unlocks them.
    pub fn set_closed(&mut self, is_closed: bool) -> &mut Self {
        self.amends.push(Amend::Closed(is_closed));
        self
    }
}
