//! One item, block or other entry of `content.toml`.

use super::toml_reader::{Fields, Reader};
use super::{equipment_table, logistics_table};
use crate::source::definitions::{BLOCK, EntryDef, ITEM, Name};

pub(super) fn read(reader: &mut Reader<'_>, kind: &Name, id: Name, fields: &mut Fields<'_>) -> EntryDef {
    let mut entry = EntryDef::new(kind.clone(), id);
    describe(reader, &mut entry, fields);
    entry.pin = reader.number(fields.get("pin"));
    entry.renamed_from = reader.names(fields.get("renamed_from"));
    entry
}

/// Reads what an entry's definition and an edit of it have in common.
pub(super) fn describe(reader: &mut Reader<'_>, entry: &mut EntryDef, fields: &mut Fields<'_>) {
    entry.name = reader.string(fields.get("name"));
    entry.properties = reader.values(fields.get("properties"));
    if entry.kind.text == ITEM {
        entry.max_stack = reader.number(fields.get("max_stack"));
        entry.max_damage = reader.number(fields.get("max_damage"));
        entry.remainder = fields.get("remainder").and_then(|node| reader.name(node));
        entry.fuel = fields.get("fuel").and_then(|node| equipment_table::fuel(reader, node));
        entry.upgrade = fields.get("upgrade").and_then(|node| equipment_table::upgrade(reader, node));
    } else if entry.kind.text == BLOCK {
        entry.tanks = equipment_table::tanks(reader, fields.get("tanks"));
        entry.keeps_contents = reader.flag(fields.get("keeps_contents"));
        entry.logistics = logistics_table::of_block(reader, fields);
        entry.slots = reader.number(fields.get("slots"));
    }
}
