//! What a mod or game says exists, as text and not yet checked. A guest's `init`, a
//! `content.toml`, a data pack and the game's own calls all come to this one form.

mod condition;
mod edit;
mod entry;
mod equipment;
mod json_path;
mod logistics;
mod mapping;
mod odds;
mod reaction;
mod recipe;
mod rename;
mod site;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use condition::Condition;
pub use edit::RecipeEdit;
pub(crate) use edit::{Amend, AmountList, Refit, Selector, TagEdit};
pub use entry::{CategoryDef, EntryDef, KindDef, MachineDef};
pub(crate) use equipment::Float;
pub use equipment::{FuelDef, SlotGroupDef, TankDef, UpgradeDef};
pub(crate) use json_path::JsonPath;
pub use logistics::MoverDef;
pub(crate) use logistics::{ConduitDef, LogisticsDef};
pub(crate) use mapping::{AmountPart, Flag, Form, InputPart, ItemPlace, MappingDef, OutputPart};
pub(crate) use odds::{OddsDef, OddsEdit};
pub(crate) use reaction::ReactionsDef;
#[cfg(feature = "runtime")]
pub(crate) use reaction::UseDef;
pub(crate) use recipe::{ExtrasDef, Inputs, StackDef};
pub use recipe::{IngredientDef, OutputDef, RecipeDef};
pub(crate) use rename::{Rename, Renamed};
pub(crate) use site::Site;

use crate::value::{Hook, Origin, Value};

pub(crate) const ITEM: &str = "item";
pub(crate) const BLOCK: &str = "block";

/// An id or a reference to one, as it was written.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Name {
    pub text: String,
    pub origin: Origin,
}

impl<T: Into<String>> From<T> for Name {
    fn from(text: T) -> Self {
        let text = text.into();
        Self { origin: Site::origin_of(&text), text }
    }
}

pub(crate) type Properties = BTreeMap<String, Value>;

#[derive(Debug, Clone, Hash)]
pub(crate) enum TagStep {
    Add(Name),
    /// Adds the item or tag if it exists, and is silent if not.
    AddOptional(Name),
    Remove(Name),
    /// Keeps only what this tag holds too.
    Retain(Name),
    /// Forgets what earlier packs put in.
    Clear,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct TagDef {
    /// A measured kind, if the members are all of that. Otherwise each is an item, if there is one of its id.
    pub kind: Option<Name>,
    pub id: Name,
    pub steps: Vec<TagStep>,
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct ProcessorDef {
    pub id: Name,
    pub examples: Vec<(Vec<IngredientDef>, Vec<OutputDef>)>,
    pub odds: Vec<OddsDef>,
}

/// What only a guest can register, because each names a call into it.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Callbacks {
    pub processors: Vec<ProcessorDef>,
    pub handlers: Vec<Name>,
    pub migrates_items: bool,
    pub hooks: BTreeSet<Hook>,
    pub events: Vec<Name>,
    /// Timer names, with their periods in ticks.
    pub intervals: BTreeMap<String, u32>,
    pub reactions: ReactionsDef,
}

/// Content that a game defines in Rust. It is checked at load, like any mod's.
///
/// A bare name takes the game's prefix.
///
/// ```
/// use craftbox::{Definitions, Loader, Package, Structure};
///
/// let mut game = Definitions::new();
/// game.item("plank").pin(1);
/// game.item("stick").max_stack(16);
/// game.machine("bench").grid(2, 2).category("crafting");
/// game.recipe("stick", "crafting", Structure::Shaped).row(["plank"]).row(["plank"]).output("4 stick");
///
/// let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
/// assert_eq!(catalog.recipes().len(), 1);
/// # Ok::<(), craftbox::LoadError>(())
/// ```
#[derive(Debug, Clone, Default, Hash)]
pub struct Definitions {
    pub(crate) kinds: Vec<KindDef>,
    pub(crate) entries: Vec<EntryDef>,
    pub(crate) tags: Vec<TagDef>,
    pub(crate) categories: Vec<CategoryDef>,
    pub(crate) machines: Vec<MachineDef>,
    pub(crate) recipes: Vec<RecipeDef>,
    pub(crate) events: Vec<Name>,
    pub(crate) mappings: Vec<MappingDef>,
    pub(crate) recipe_edits: Vec<RecipeEdit>,
    pub(crate) item_edits: Vec<EntryDef>,
    pub(crate) tag_edits: Vec<TagEdit>,
    pub(crate) odds_edits: Vec<OddsEdit>,
    pub(crate) renames: Vec<Rename>,
    /// Machines, each with a category to add to it.
    pub(crate) machine_edits: Vec<(Name, Name)>,
    pub(crate) refits: Vec<(Name, Refit)>,
    pub(crate) callbacks: Callbacks,
    pub(crate) conditions: Vec<Condition>,
    /// The loaded mods that a guest asked about in `init`, which is its way to write `if_mod`.
    pub(crate) asked_about: BTreeSet<String>,
}

impl Definitions {
    /// Nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares a registry such as `creature`, or adjusts the built-in `item` or `block`.
    pub fn kind(&mut self, name: &str) -> &mut KindDef {
        self.kinds.push_mut(KindDef { name: name.into(), ..KindDef::default() })
    }

    /// Defines an item.
    pub fn item(&mut self, id: &str) -> &mut EntryDef {
        self.entry(ITEM, id)
    }

    /// Defines a block, and the item of the same id that places it.
    pub fn block(&mut self, id: &str) -> &mut EntryDef {
        self.entry(BLOCK, id)
    }

    /// Defines an entry in the registry `kind`.
    pub fn entry(&mut self, kind: &str, id: &str) -> &mut EntryDef {
        self.entries.push_mut(EntryDef::new(kind.into(), id.into()))
    }

    /// Adds items, measured things, and tags written `#like:this`, to a tag.
    pub fn tag(&mut self, id: &str, members: impl IntoIterator<Item = impl Into<String>>) {
        let steps = members.into_iter().map(|member| TagStep::Add(member.into().into())).collect();
        self.tags.push(TagDef { kind: None, id: id.into(), steps });
    }

    /// The same for things of one measured kind, whose ids an item or another kind may have too.
    pub fn tag_of_kind(&mut self, kind: &str, id: &str, members: impl IntoIterator<Item = impl Into<String>>) {
        let steps = members.into_iter().map(|member| TagStep::Add(member.into().into())).collect();
        self.tags.push(TagDef { kind: Some(kind.into()), id: id.into(), steps });
    }

    /// Defines a category of recipes. Naming one in a machine is enough to define it.
    pub fn category(&mut self, id: &str) -> &mut CategoryDef {
        self.categories.push_mut(CategoryDef { id: id.into(), name: None, is_menu: false })
    }

    /// Defines a machine, with its block and item.
    pub fn machine(&mut self, id: &str) -> &mut MachineDef {
        self.machines.push_mut(MachineDef::new(id.into()))
    }

    /// Defines a recipe.
    pub fn recipe(&mut self, id: &str, category: &str, structure: crate::value::Structure) -> &mut RecipeDef {
        self.recipes.push_mut(RecipeDef::new(id.into(), category.into(), structure))
    }

    /// Changes or removes recipes, once every mod has defined its own.
    pub fn edit_recipes(&mut self) -> &mut RecipeEdit {
        self.recipe_edits.push_mut(RecipeEdit::default())
    }

    /// Changes an item's name, properties, stack limit, maximum damage, remainder, or use as fuel or as an upgrade.
    pub fn edit_item(&mut self, id: &str) -> &mut EntryDef {
        self.item_edits.push_mut(EntryDef::new(ITEM.into(), id.into()))
    }

    /// Takes items out of a tag, once every mod has added its own. A member written `#like:this`
    /// takes out every item of that tag. Tags that nest the edited one lose the items too.
    pub fn remove_from_tag(&mut self, id: &str, members: impl IntoIterator<Item = impl Into<String>>) {
        let removed = members.into_iter().map(|member| member.into().into()).collect();
        self.tag_edits.push(TagEdit { tag: id.into(), removed });
    }

    /// Lets any mod's machine make the recipes of one more category.
    pub fn add_to_machine(&mut self, machine: &str, category: &str) {
        self.machine_edits.push((machine.into(), category.into()));
    }

    /// Gives any mod's machine one more tank.
    pub fn add_machine_tank(&mut self, machine: &str, name: &str, tank: TankDef) {
        self.refits.push((machine.into(), Refit::Tank(name.into(), tank)));
    }

    /// Makes any mod's machine [draw](MachineDef::draws) one more amount. It must have a tank for it.
    pub fn add_machine_draw(&mut self, machine: &str, amount: &str) {
        self.refits.push((machine.into(), Refit::Draw(amount.into())));
    }

    /// Sets the [speed](MachineDef::speed) of any mod's machine.
    pub fn set_machine_speed(&mut self, machine: &str, speed: f64) {
        self.refits.push((machine.into(), Refit::Speed(Float(speed))));
    }

    /// Sets the [handler](MachineDef::handler) of any mod's machine.
    pub fn set_machine_handler(&mut self, machine: &str, handler: &str) {
        self.refits.push((machine.into(), Refit::Handler(handler.into())));
    }

    /// Declares an event that mods may subscribe to.
    pub fn event(&mut self, id: &str) {
        self.events.push(id.into());
    }

    /// Adds what a file of content can define.
    #[cfg(feature = "runtime")]
    pub(crate) fn append(&mut self, content: Self) {
        macro_rules! append {
            ($($list:ident),*) => {
                let Self { $($list,)* callbacks: _ } = content;
                $(self.$list.extend($list);)*
            };
        }
        append! {
            kinds, entries, tags, categories, machines, recipes, events, mappings, recipe_edits, item_edits, tag_edits,
            odds_edits, renames, machine_edits, refits, conditions, asked_about
        }
    }

    /// How many things are defined, for the limit.
    pub(crate) fn len(&self) -> usize {
        let Callbacks { processors, handlers, events, intervals, reactions, .. } = &self.callbacks;
        let content = self.kinds.len() + self.entries.len() + self.tags.len() + self.categories.len();
        let callbacks = processors.len() + handlers.len() + events.len() + intervals.len() + reactions.len();
        let edits = self.recipe_edits.len() + self.item_edits.len() + self.tag_edits.len() + self.machine_edits.len();
        let edits = edits + self.odds_edits.len() + self.renames.len();
        let machinery = self.machines.len() + self.refits.len() + self.mappings.len();
        content + machinery + self.recipes.len() + self.events.len() + edits + callbacks
    }
}
