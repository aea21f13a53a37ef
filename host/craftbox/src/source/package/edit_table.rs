//! One `[[edits]]` table of `content.toml`.

use super::toml_reader::{Fields, Node, Reader};
use super::{entry_table, equipment_table};
use crate::source::definitions::{
    Amend, AmountList, Definitions, EntryDef, Float, ITEM, IngredientDef, OddsEdit, RecipeEdit, Refit, Selector,
    TagEdit,
};

/// For each kind of edit, the remedy for one that changes nothing.
const EXAMPLES: [(&str, &str); 5] = [
    ("recipes", "add, for example, `remove = true`"),
    ("machine", "add, for example, `add_categories = [\"baking\"]`"),
    ("item", "add, for example, `max_stack = 16`"),
    ("tag", "add, for example, `remove_members = [\"base:coal\"]`"),
    ("odds", "add, for example, `set_weight = { \"base:coal\" = 5 }`"),
];

/// Adds the edit to `all`.
pub(super) fn read(reader: &mut Reader<'_>, node: &Node<'_>, fields: &mut Fields<'_>, all: &mut Definitions) {
    let start = reader.report.diagnostics.len();
    let does_something = match EXAMPLES.map(|(key, _)| fields.get(key)) {
        [Some(selected), None, None, None, None] => {
            let (selector, amends) = (reader.fields(selected, selector), amends(reader, fields));
            let does_something = !amends.is_empty();
            // Half a selector would select more than was meant.
            if let Some(selector) =
                selector.filter(|_| does_something && reader.report.errors_from(start).next().is_none())
            {
                all.recipe_edits.push(RecipeEdit { origin: reader.origin(selected), selector, amends });
            }
            does_something
        }
        [None, Some(machine), None, None, None] => {
            let (machine, categories) = (reader.name(machine), reader.names(fields.get("add_categories")));
            let pairs = categories.iter().filter_map(|category| Some((machine.clone()?, category.clone())));
            all.machine_edits.extend(pairs);
            let refits = refits(reader, fields);
            let does_something = !categories.is_empty() || !refits.is_empty();
            all.refits.extend(refits.into_iter().filter_map(|refit| Some((machine.clone()?, refit))));
            does_something
        }
        [None, None, Some(item), None, None] => {
            let mut edit = EntryDef::new(ITEM.into(), reader.name(item).unwrap_or_default());
            entry_table::describe(reader, &mut edit, fields);
            let is_set = [edit.name.is_some(), edit.max_stack.or(edit.max_damage).is_some(), edit.remainder.is_some()];
            let does_something =
                is_set.contains(&true) || !edit.properties.is_empty() || edit.fuel.is_some() || edit.upgrade.is_some();
            all.item_edits.extend(item.get_ref().is_str().then_some(edit));
            does_something
        }
        [None, None, None, Some(tag), None] => {
            let (tag, removed) = (reader.name(tag), reader.names(fields.get("remove_members")));
            let does_something = !removed.is_empty();
            all.tag_edits.extend(tag.filter(|_| does_something).map(|tag| TagEdit { tag, removed }));
            does_something
        }
        [None, None, None, None, Some(odds)] => {
            let (odds, weights) = (reader.name(odds), reader.entries(fields.get("set_weight")));
            let does_something = !weights.is_empty();
            for (item, weight) in weights {
                let edit = reader.integer(weight).zip(odds.clone());
                all.odds_edits.extend(edit.map(|(weight, odds)| OddsEdit { odds, item, weight }));
            }
            does_something
        }
        _ => {
            fields.allow_any();
            let remedy = "write, for example, `recipes = { output = \"base:stick\" }`";
            let cause = "an edit has exactly one of `recipes`, `machine`, `item`, `tag` and `odds`";
            reader.bad(node, cause, remedy).unwrap_or(true)
        }
    };
    if !does_something && !fields.has_unknown() && reader.report.errors_from(start).next().is_none() {
        let (_, example) = EXAMPLES.into_iter().find(|(key, _)| fields.get(key).is_some()).unwrap_or(EXAMPLES[0]);
        reader.bad::<()>(node, "this edit does not say what to change", example);
    }
}

fn refits(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> Vec<Refit> {
    let tanks = equipment_table::tanks(reader, fields.get("add_tanks"));
    let mut refits: Vec<_> = tanks.into_iter().map(|(name, tank)| Refit::Tank(name, tank)).collect();
    refits.extend(reader.names(fields.get("add_draws")).into_iter().map(Refit::Draw));
    refits.extend(fields.get("set_speed").and_then(|node| reader.float(node)).map(Float).map(Refit::Speed));
    refits.extend(fields.get("set_handler").and_then(|node| reader.name(node)).map(Refit::Handler));
    refits
}

fn selector(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> Option<Selector> {
    let mut names = |key| match fields.get(key) {
        Some(node) if node.get_ref().as_array().is_some_and(|list| list.is_empty()) => {
            reader.bad(node, "an empty list would select nothing", "leave the key out").unwrap_or_default()
        }
        node => reader.names(node),
    };
    let [ids, mods, categories, inputs, outputs] = ["id", "mod", "category", "input", "output"].map(&mut names);
    Some(Selector { ids, mods, categories, inputs, outputs })
}

fn amends(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> Vec<Amend> {
    let mut amends = Vec::from_iter(reader.flag(fields.get("remove")).then_some(Amend::Remove));
    for (old, new) in reader.entries(fields.get("replace_input")) {
        amends.extend(reader.name(new).map(|new| Amend::Input(old, IngredientDef::parse(&new.text, &new.origin))));
    }
    for (old, new) in reader.entries(fields.get("replace_output")) {
        amends.extend(reader.name(new).map(|new| Amend::output(old, &new.text, new.origin)));
    }
    for (item, weight) in reader.entries(fields.get("set_weight")) {
        amends.extend(reader.integer(weight).map(|weight| Amend::Weight(item, weight)));
    }
    for (item, chance) in reader.entries(fields.get("set_chance")) {
        amends.extend(reader.float(chance).map(|chance| Amend::Chance(item, chance.to_bits())));
    }
    amends.extend(reader.number(fields.get("set_ticks")).map(Amend::Ticks));
    let lists = [
        ("add_needs", AmountList::Needs),
        ("add_draws", AmountList::Draws),
        ("add_yields", AmountList::Yields),
        ("add_gives", AmountList::Gives),
    ];
    for (key, list) in lists {
        amends.extend(reader.names(fields.get(key)).into_iter().map(|amount| Amend::AddAmount(list, amount)));
    }
    amends.extend(reader.names(fields.get("remove_amounts")).into_iter().map(|old| Amend::ReplaceAmount(old, None)));
    for (old, new) in reader.entries(fields.get("replace_amount")) {
        amends.extend(reader.name(new).map(|new| Amend::ReplaceAmount(old, Some(new))));
    }
    amends.extend(fields.get("set_closed").map(|node| Amend::Closed(reader.flag(Some(node)))));
    amends
}
