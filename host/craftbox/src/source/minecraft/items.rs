//! A pack has no list of items: one exists if a recipe or a tag needs it.

use std::collections::BTreeSet;

use crate::source::definitions::{Definitions, EntryDef, ITEM, RecipeDef, TagDef, TagStep};
use crate::value::{HashMap, Id};

/// The items and `#tags` that a recipe names.
fn in_recipe(recipe: &RecipeDef) -> impl Iterator<Item = &String> {
    let inputs = recipe.rows.iter().flatten().flat_map(|ingredient| &ingredient.any_of);
    let outputs = recipe.outputs.iter().flat_map(|output| &output.choices).map(|(_, stack)| &stack.item);
    inputs.chain(outputs).map(|name| &name.text)
}

/// The items and `#tags` that a tag requires.
pub(super) fn in_tag(tag: &TagDef) -> impl Iterator<Item = &String> {
    tag.steps.iter().filter_map(|step| if let TagStep::Add(name) = step { Some(&name.text) } else { None })
}

/// Those of all the recipes and item tags.
pub(super) fn in_definitions(definitions: &Definitions) -> impl Iterator<Item = &String> {
    let item_tags = definitions.tags.iter().filter(|tag| tag.kind.is_none());
    definitions.recipes.iter().flat_map(in_recipe).chain(item_tags.flat_map(in_tag))
}

/// Where a language file may have an item's name.
pub(super) fn name_keys(id: &Id) -> [String; 2] {
    ["item", "block"].map(|kind| format!("{kind}.{}.{}", id.prefix(), id.name().replace('/', ".")))
}

pub(super) fn imply(definitions: &mut Definitions, overridden: &Definitions, names: &HashMap<&str, &String>) {
    let mentioned: BTreeSet<_> = in_definitions(definitions).chain(in_definitions(overridden)).collect();
    // Tags do not parse.
    let ids: Vec<Id> = mentioned.into_iter().filter_map(|text| text.parse().ok()).collect();
    for id in ids {
        let name = name_keys(&id).iter().find_map(|key| names.get(key.as_str())).map(|name| name.to_string());
        definitions.entries.push(EntryDef { implied: true, name, ..EntryDef::new(ITEM.into(), id.as_str().into()) });
    }
}
