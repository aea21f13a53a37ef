//! What each mod's code reacts to, and what it offers to players and to other mods.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::{Callback, Catalog, Choice, LookupError};
use crate::value::{Hook, Id, ItemId, closest};

/// Some items, or the blocks that they place. Without a choice it is empty, as when all that it names are an absent mod's.
#[derive(Debug, Default)]
pub(crate) struct ItemFilter(pub Option<Arc<Choice>>);

impl ItemFilter {
    pub fn has(&self, item: Option<ItemId>) -> bool {
        self.0.as_ref().zip(item).is_some_and(|(choice, item)| choice.holds(item))
    }

    fn written(&self) -> BTreeSet<&str> {
        self.0.iter().flat_map(|choice| &choice.written).map(AsRef::as_ref).collect()
    }
}

/// A command that a mod has added. The game shows it to players, and [runs](crate::Runtime::run_command) it.
#[derive(Debug)]
pub struct ModCommand {
    pub(crate) callback: Callback,
    pub(crate) help: String,
}

impl ModCommand {
    /// Its name, with its mod's prefix.
    pub fn id(&self) -> &Id {
        &self.callback.id
    }

    /// One line for players, which is safe to print.
    pub fn help(&self) -> &str {
        &self.help
    }
}

/// One mod's.
#[derive(Debug, Default)]
pub(crate) struct Reactions {
    /// For the hooks that are called only for certain blocks.
    pub hook_blocks: BTreeMap<Hook, ItemFilter>,
    /// Items, and the blocks that they are used on. `None` is any.
    pub uses: Vec<[Option<ItemFilter>; 2]>,
    /// The blocks whose neighbours it watches.
    pub neighbours: ItemFilter,
    pub commands: BTreeMap<Id, ModCommand>,
    /// By name, without the prefix.
    pub functions: BTreeMap<String, Callback>,
    pub events: BTreeSet<Id>,
    /// The places, among the mods, of the game and of the dependencies that this one may know of.
    pub dependencies: Vec<usize>,
}

#[derive(Serialize)]
struct UseView<'a> {
    items: Option<BTreeSet<&'a str>>,
    blocks: Option<BTreeSet<&'a str>>,
}

#[derive(Serialize)]
struct ReactionsView<'a> {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    hook_blocks: BTreeMap<&'static str, BTreeSet<&'a str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<UseView<'a>>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    neighbours: BTreeSet<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    commands: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    functions: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<&'a str>,
}

impl Catalog {
    /// The commands that mods have added, in load order and then by id.
    pub fn commands(&self) -> impl Iterator<Item = &ModCommand> {
        self.0.reactions.iter().flat_map(|reactions| reactions.commands.values())
    }

    /// Finds a command as a person types it. The prefix may be left out if only one mod has a command of that name.
    pub fn parse_command(&self, text: &str) -> Result<&ModCommand, LookupError> {
        let id = self.0.renames.with_present_prefix(Id::qualify(text.trim(), self.game())?);
        if let Some(command) = self.commands().find(|command| *command.id() == id) {
            return Ok(command);
        }
        let mut named = self.commands().filter(|command| command.id().name() == text.trim());
        match (named.next(), named.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(LookupError::SeveralCommands([first.id().clone(), second.id().clone()])),
            _ => {
                let closest = closest(id.as_str(), self.commands().map(|command| command.id().as_str()));
                Err(LookupError::Unknown { kind: "command", closest: closest.and_then(|id| id.parse().ok()), id })
            }
        }
    }

    /// A mod's filters on hooks, the uses and neighbours that it watches, and its commands, functions and events, for
    /// showing or comparing. Fields that would be empty are left out, and later releases may add some.
    pub fn reactions_view(&self, mod_id: &str) -> Option<impl Serialize + '_> {
        let place = self.mods().iter().position(|info| info.id() == mod_id)?;
        let Reactions { hook_blocks, uses, neighbours, commands, functions, events, dependencies: _ } =
            &self.0.reactions[place];
        let uses = uses.iter().map(|[items, blocks]| UseView {
            items: items.as_ref().map(ItemFilter::written),
            blocks: blocks.as_ref().map(ItemFilter::written),
        });
        Some(ReactionsView {
            hook_blocks: hook_blocks.iter().map(|(hook, blocks)| (hook.name(), blocks.written())).collect(),
            uses: uses.collect(),
            neighbours: neighbours.written(),
            commands: commands.values().map(|command| (command.id().name(), command.help())).collect(),
            functions: functions.keys().map(String::as_str).collect(),
            events: events.iter().map(Id::name).collect(),
        })
    }
}
