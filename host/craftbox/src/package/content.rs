//! `content.toml`.

use std::sync::Arc;

use super::recipe_table;
use super::toml_reader::{Fields, Node, Reader};
use crate::definitions::{BLOCK, CategoryDef, Definitions, EntryDef, ITEM, KindDef, MachineDef, Name, TagDef, TagStep};
use crate::diagnostic::{Report, SourceFile};

/// Gives nothing if the file is not TOML at all. Bare data keys take `prefix`.
pub(crate) fn parse(file: &Arc<SourceFile>, prefix: &str, report: &mut Report) -> Option<Definitions> {
    Reader::document(file, report, |reader, top| {
        let mut all = Definitions::new();
        all.kinds = section(reader, top.get("kinds"), |reader, name, fields| {
            Some(KindDef { name, max: reader.number(fields.get("max")), padding: reader.number(fields.get("padding")) })
        });

        let mut registries = vec![(ITEM.into(), top.get("items")), (BLOCK.into(), top.get("blocks"))];
        registries.extend(reader.entries(top.get("entries")).into_iter().map(|(kind, node)| (kind, Some(node))));
        for (kind, node) in registries {
            all.entries.extend(section(reader, node, |reader, id, fields| Some(entry(reader, &kind, id, fields))));
        }

        for (id, members) in reader.entries(top.get("tags")) {
            all.tags.push(TagDef { id, steps: reader.names(Some(members)).into_iter().map(TagStep::Add).collect() });
        }
        all.categories = section(reader, top.get("categories"), |reader, id, fields| {
            Some(CategoryDef { id, name: reader.string(fields.get("name")) })
        });
        all.machines = section(reader, top.get("machines"), |reader, id, fields| Some(machine(reader, id, fields)));
        all.recipes =
            section(reader, top.get("recipes"), |reader, id, fields| recipe_table::read(reader, id, fields, prefix));
        all.events = section(reader, top.get("events"), |_, id, _| Some(id));
        Some(all)
    })
}

/// A table of tables, one for each id.
fn section<'t, T>(
    reader: &mut Reader<'_>,
    node: Option<&'t Node<'t>>,
    read: impl Fn(&mut Reader<'_>, Name, &mut Fields<'t>) -> Option<T>,
) -> Vec<T> {
    let entries = reader.entries(node).into_iter();
    entries.filter_map(|(id, node)| reader.fields(node, |reader, fields| read(reader, id, fields))).collect()
}

fn entry(reader: &mut Reader<'_>, kind: &Name, id: Name, fields: &mut Fields<'_>) -> EntryDef {
    let mut entry = EntryDef::new(kind.clone(), id);
    entry.name = reader.string(fields.get("name"));
    entry.pin = reader.number(fields.get("pin"));
    entry.renamed_from = reader.names(fields.get("renamed_from"));
    entry.properties = reader.values(fields.get("properties"));
    if kind.text == ITEM {
        entry.max_stack = reader.number(fields.get("max_stack"));
        entry.max_damage = reader.number(fields.get("max_damage"));
        entry.remainder = fields.get("remainder").and_then(|node| reader.name(node));
    } else if kind.text == BLOCK {
        entry.slots = reader.number(fields.get("slots"));
    }
    entry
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
    machine.renamed_from = reader.names(fields.get("renamed_from"));
    machine
}
