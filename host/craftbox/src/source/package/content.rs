//! `content.toml`, and the other files of content that a manifest lists.

use std::sync::Arc;

use super::conditions::{Conditions, IsLoaded};
use super::toml_reader::{Fields, Node, Reader};
use super::{edit_table, entry_table, equipment_table, logistics_table, mapping_table, recipe_table};
use crate::source::definitions::{
    BLOCK, CategoryDef, Definitions, ITEM, KindDef, MachineDef, Name, Renamed, TagDef, TagStep,
};
use crate::value::{Report, SourceFile};

/// Gives nothing if the file is not TOML at all. Bare data keys take `prefix`.
pub(crate) fn parse(
    file: &Arc<SourceFile>,
    prefix: &str,
    is_loaded: IsLoaded<'_>,
    report: &mut Report,
) -> Option<Definitions> {
    Reader::document(file, report, |reader, top| read(reader, top, prefix, is_loaded))
}

pub(super) fn read(
    reader: &mut Reader<'_>,
    top: &mut Fields<'_>,
    prefix: &str,
    is_loaded: IsLoaded<'_>,
) -> Option<Definitions> {
    let (mut all, conditions) = (Definitions::new(), &mut Conditions::new(is_loaded));
    all.kinds = section(reader, top.get("kinds"), conditions, |reader, name, fields| {
        let (max, padding) = (reader.number(fields.get("max")), reader.number(fields.get("padding")));
        Some(KindDef { name, max, padding, is_measured: reader.flag(fields.get("measured")) })
    });

    let mut registries = vec![(ITEM.into(), top.get("items")), (BLOCK.into(), top.get("blocks"))];
    registries.extend(reader.entries(top.get("entries")).into_iter().map(|(kind, node)| (kind, Some(node))));
    for (kind, node) in registries {
        let read =
            |reader: &mut Reader<'_>, id, fields: &mut Fields<'_>| Some(entry_table::read(reader, &kind, id, fields));
        all.entries.extend(section(reader, node, conditions, read));
    }

    for (id, node) in reader.entries(top.get("tags")) {
        tag(reader, id, node, conditions, &mut all);
    }
    let categories = section(reader, top.get("categories"), conditions, |reader, id, fields| {
        let (name, is_menu) = (reader.string(fields.get("name")), reader.flag(fields.get("menu")));
        Some((CategoryDef { id, name, is_menu }, reader.names(fields.get("renamed_from"))))
    });
    for (category, formers) in categories {
        all.add_renames(Renamed::Category, formers, &category.id);
        all.categories.push(category);
    }
    let keys = section(reader, top.get("data_keys"), conditions, |reader, key, fields| {
        let formers = reader.required(fields, "renamed_from", &key.origin);
        Some((key, reader.names(formers)))
    });
    keys.into_iter().for_each(|(key, formers)| all.add_renames(Renamed::DataKey, formers, &key));
    all.machines =
        section(reader, top.get("machines"), conditions, |reader, id, fields| Some(machine(reader, id, fields)));
    all.recipes = section(reader, top.get("recipes"), conditions, |reader, id, fields| {
        recipe_table::read(reader, id, fields, prefix)
    });
    for (recipe_type, node) in reader.entries(top.get("recipe_types")) {
        all.mappings.extend(mapping_table::read(reader, recipe_type, node, conditions, prefix));
    }
    all.events = section(reader, top.get("events"), conditions, |_, id, _| Some(id));
    for node in reader.list(top.get("edits")) {
        reader.fields(node, |reader, fields| {
            let (applies, mut unused) = (conditions.hold(reader, node, fields), Definitions::new());
            edit_table::read(reader, node, fields, if applies { &mut all } else { &mut unused });
            Some(())
        });
    }
    all.conditions = std::mem::take(&mut conditions.seen);
    Some(all)
}

/// A table of tables, one for each id.
fn section<'t, T>(
    reader: &mut Reader<'_>,
    node: Option<&'t Node<'t>>,
    conditions: &mut Conditions<'_>,
    read: impl Fn(&mut Reader<'_>, Name, &mut Fields<'t>) -> Option<T>,
) -> Vec<T> {
    let entries = reader.entries(node).into_iter();
    entries.filter_map(|(id, node)| conditions.read(reader, node, |reader, fields| read(reader, id, fields))).collect()
}

fn tag<'t>(
    reader: &mut Reader<'_>,
    id: Name,
    node: &'t Node<'t>,
    conditions: &mut Conditions<'_>,
    all: &mut Definitions,
) {
    let parts = match node.get_ref().is_table() {
        true => conditions.read(reader, node, |reader, fields| {
            let formers = reader.names(fields.get("renamed_from"));
            // A tag that is only renamed here may get all its members from other mods.
            let members = match formers.is_empty() {
                true => reader.required(fields, "members", &id.origin),
                false => fields.get("members"),
            };
            Some((fields.get("kind").and_then(|node| reader.name(node)), reader.names(members), formers))
        }),
        false => Some((None, reader.names(Some(node)), Vec::new())),
    };
    if let Some((kind, members, formers)) = parts {
        all.add_renames(Renamed::Tag, formers, &id);
        all.tags.push(TagDef { kind, id, steps: members.into_iter().map(TagStep::Add).collect() });
    }
}

fn machine(reader: &mut Reader<'_>, id: Name, fields: &mut Fields<'_>) -> MachineDef {
    let mut machine = MachineDef::new(id);
    machine.name = reader.string(fields.get("name"));
    if let Some(node) = fields.get("grid") {
        let grid = match node.get_ref().as_array().map(|sides| &sides[..]) {
            Some([width, height]) => reader.integer(width).zip(reader.integer(height)),
            _ => reader.bad(node, "a grid is a width and a height", "write, for example, `grid = [3, 3]`"),
        };
        machine.grid = grid.unwrap_or(machine.grid);
    }
    machine.output_slots = reader.number(fields.get("output_slots")).unwrap_or(machine.output_slots);
    machine.categories = reader.names(fields.get("categories"));
    machine.processor = fields.get("processor").and_then(|node| reader.name(node));
    machine.automatic = reader.flag(fields.get("automatic"));
    machine.parameters = reader.values(fields.get("parameters"));
    equipment_table::outfit(reader, &mut machine, fields);
    machine.logistics = logistics_table::of_machine(reader, fields);
    machine.renamed_from = reader.names(fields.get("renamed_from"));
    machine
}
