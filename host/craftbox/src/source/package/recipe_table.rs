//! One `[recipes.…]` table of `content.toml`.

use toml::de::DeValue;

use super::toml_reader::{Fields, Node, Reader};
use crate::source::definitions::{ExtrasDef, IngredientDef, Inputs, Name, OutputDef, RecipeDef, StackDef};
use crate::value::{Structure, Usage};

pub(super) fn read(reader: &mut Reader<'_>, id: Name, fields: &mut Fields<'_>, prefix: &str) -> Option<RecipeDef> {
    let start = reader.report.diagnostics.len();
    let category = reader.required(fields, "category", &id.origin).and_then(|node| reader.name(node));
    let mut extras = extras(reader, fields);
    let is_empty_list =
        |node: Option<&Node<'_>>| node.and_then(|node| node.get_ref().as_array()).is_some_and(|list| list.is_empty());
    (extras.has_no_inputs, extras.has_no_outputs) =
        (is_empty_list(fields.get("inputs")), is_empty_list(fields.get("outputs")));
    // A recipe with no item among its inputs has no use for a structure.
    let is_itemless = extras.has_no_inputs || extras.has_amounts() && fields.get("inputs").is_none();
    let mut wanted = |key| if is_itemless { fields.get(key) } else { reader.required(fields, key, &id.origin) };
    let (structure, rows) = (wanted("structure"), wanted("inputs"));
    let structure = structure.and_then(|node| reader.one_of(node, "structure", &Structure::NAMES));
    let rows = rows.map(|node| inputs(reader, node, structure, prefix));

    let outputs = reader.list(fields.get("outputs"));
    let recipe = RecipeDef {
        rows: rows.unwrap_or_default(),
        outputs: outputs.iter().filter_map(|node| output(reader, node, prefix)).collect(),
        ticks: reader.number(fields.get("ticks")).unwrap_or(0),
        priority: reader.number(fields.get("priority")).unwrap_or(0),
        mirrored: reader.flag(fields.get("mirrored")),
        guide_only: reader.flag(fields.get("guide_only")),
        data_from: reader.number(fields.get("data_from")),
        handler: fields.get("handler").and_then(|node| reader.name(node)),
        extras: (!extras.is_empty()).then(|| Box::new(extras)),
        ..RecipeDef::new(id, category.unwrap_or_default(), structure.unwrap_or(Structure::Shapeless))
    };
    // What could be read is still checked for unknown ids.
    Some(RecipeDef { is_partial: reader.report.errors_from(start).next().is_some(), ..recipe })
}

fn extras(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> ExtrasDef {
    ExtrasDef {
        needs: reader.names(fields.get("needs")),
        draws: reader.names(fields.get("draws")),
        yields: reader.names(fields.get("yields")),
        gives: reader.names(fields.get("gives")),
        catalysts: reader.names(fields.get("catalysts")),
        has_fixed_yield: reader.flag(fields.get("fixed_yield")),
        is_closed: reader.flag(fields.get("closed")),
        properties: reader.values(fields.get("properties")),
        for_each: fields.get("for_each").and_then(|node| reader.name(node)),
        renamed_from: reader.names(fields.get("renamed_from")),
        ..ExtrasDef::default()
    }
}

fn inputs<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>, structure: Option<Structure>, prefix: &str) -> Inputs {
    let list = reader.list(Some(node));
    let has_rows = structure.map_or_else(|| list.iter().any(|row| row.get_ref().is_array()), Structure::is_positional);
    let cells = |reader: &mut Reader<'_>, row: &'t [Node<'t>]| {
        row.iter().filter_map(|cell| ingredient(reader, cell, prefix)).collect()
    };
    if list.iter().any(|row| row.get_ref().is_array() != has_rows) {
        let (message, remedy) = if has_rows {
            ("this structure takes rows of inputs", "write a list of lists, as in `[[\"plank\"], [\"plank\"]]`")
        } else {
            (
                "this structure takes a flat list of inputs",
                "write `[\"flour\", \"egg\"]`; a choice is `\"coal | charcoal\"`",
            )
        };
        return reader.bad(node, message, remedy).unwrap_or_default();
    }
    if !has_rows {
        return vec![cells(reader, list)];
    }
    list.iter().filter_map(|row| Some(cells(reader, row.get_ref().as_array()?))).collect()
}

/// Applies a table's `count`, unless the text has a count of its own.
fn count(reader: &mut Reader<'_>, node: Option<&Node<'_>>, from_text: u64) -> Option<u64> {
    match node {
        None => Some(from_text),
        Some(node) if from_text != 1 => reader.bad(node, "the count is given twice", "leave one out"),
        Some(node) => reader.integer(node),
    }
}

fn ingredient<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>, prefix: &str) -> Option<IngredientDef> {
    match node.get_ref() {
        DeValue::String(text) => return Some(IngredientDef::parse(text, &reader.origin(node))),
        DeValue::Table(_) => {}
        _ => return reader.expected(node, "an id in quotes, or a table such as { item = \"saw\", wear = 1 }"),
    }
    reader.fields(node, |reader, fields| {
        let accepted = match (fields.get("item"), fields.get("tag"), fields.get("any_of")) {
            (Some(item), None, None) => reader.name(item).map(|item| IngredientDef::parse(&item.text, &item.origin)),
            (None, Some(tag), None) => reader.name(tag).map(|tag| {
                IngredientDef::any_of(vec![Name { text: format!("#{}", tag.text.trim_start_matches('#')), ..tag }])
            }),
            (None, None, Some(list)) => Some(IngredientDef::any_of(reader.names(Some(list)))),
            _ => reader.bad(node, "an ingredient has exactly one of `item`, `tag` and `any_of`", "write one of them"),
        };
        let usage = match (reader.flag(fields.get("keep")), reader.number(fields.get("wear"))) {
            (false, None) => Some(Usage::Consume),
            (true, None) => Some(Usage::Keep),
            (false, Some(damage)) => Some(Usage::Wear(damage)),
            (true, Some(_)) => reader.bad(node, "an ingredient is kept or worn, not both", "leave out `keep`"),
        };
        let data = reader.data(fields.get("data"), prefix);
        let count = count(reader, fields.get("count"), accepted.as_ref().map_or(1, |accepted| accepted.count));
        match accepted? {
            accepted if accepted.any_of.is_empty() => {
                reader.bad(node, "this ingredient names no item", "an empty cell is \"\"")
            }
            accepted => Some(IngredientDef { count: count?, data: data?, usage: usage?, ..accepted }),
        }
    })
}

fn stack(reader: &mut Reader<'_>, fields: &mut Fields<'_>, owner: &Node<'_>, prefix: &str) -> Option<StackDef> {
    let item = reader.required(fields, "item", &reader.origin(owner)).and_then(|item| reader.name(item));
    let stack = item.map(|item| StackDef::parse(&item.text, item.origin));
    let data = reader.data(fields.get("data"), prefix);
    let count = count(reader, fields.get("count"), stack.as_ref().map_or(1, |stack| stack.count));
    Some(StackDef { count: count?, data: data?, ..stack? })
}

fn output<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>, prefix: &str) -> Option<OutputDef> {
    match node.get_ref() {
        DeValue::String(text) => return Some(OutputDef::of(vec![(1, StackDef::parse(text, reader.origin(node)))])),
        DeValue::Table(_) => {}
        _ => return reader.expected(node, "an id in quotes, or a table such as { item = \"flint\", chance = 0.1 }"),
    }
    reader.fields(node, |reader, fields| {
        let chance = fields.get("chance").and_then(|node| reader.float(node)).unwrap_or(1.0);
        let Some(pool) = fields.get("pool") else {
            return Some(OutputDef::of(vec![(1, stack(reader, fields, node, prefix)?)]).chance(chance));
        };
        let choices = reader.list(Some(pool)).iter().filter_map(|choice| match choice.get_ref() {
            DeValue::String(text) => Some((1, StackDef::parse(text, reader.origin(choice)))),
            _ => reader.fields(choice, |reader, fields| {
                let weight = reader.number(fields.get("weight")).unwrap_or(1);
                Some((weight, stack(reader, fields, choice, prefix)?))
            }),
        });
        Some(OutputDef::of(choices.collect()).chance(chance))
    })
}
