//! The keys of `content.toml` for movers, conduits and faces.

use super::equipment_table::named;
use super::toml_reader::{Fields, Node, Reader};
use crate::source::definitions::{ConduitDef, ITEM, LogisticsDef, MoverDef, Name};

fn mover(reader: &mut Reader<'_>, name: &Name, fields: &mut Fields<'_>) -> Option<MoverDef> {
    let kind = fields.get("kind").and_then(|node| reader.name(node)).unwrap_or(ITEM.into());
    let [from, to, filter, except] = ["from", "to", "filter", "except"].map(|key| reader.names(fields.get(key)));
    let amount = reader.required(fields, "amount", &name.origin).and_then(|node| reader.integer(node));
    let every = reader.number(fields.get("every")).unwrap_or(1);
    Some(MoverDef { kind, from, to, amount: amount?, every, filter, except })
}

fn conduit<'t>(reader: &mut Reader<'_>, node: &'t Node<'t>) -> Option<ConduitDef> {
    reader.fields(node, |reader, fields| {
        let kind = reader.required(fields, "kind", &reader.origin(node)).and_then(|node| reader.name(node));
        let rate = reader.required(fields, "rate", &reader.origin(node)).and_then(|node| reader.integer(node));
        Some(ConduitDef { kind: kind?, rate: rate? })
    })
}

pub(super) fn of_block(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> Option<Box<LogisticsDef>> {
    let conduit = fields.get("conduit").and_then(|node| conduit(reader, node));
    read(reader, fields, conduit)
}

/// A machine cannot be a conduit.
pub(super) fn of_machine(reader: &mut Reader<'_>, fields: &mut Fields<'_>) -> Option<Box<LogisticsDef>> {
    read(reader, fields, None)
}

fn read(reader: &mut Reader<'_>, fields: &mut Fields<'_>, conduit: Option<ConduitDef>) -> Option<Box<LogisticsDef>> {
    let movers = named(reader, fields.get("movers"), mover);
    let parts = reader.entries(fields.get("faces")).into_iter();
    let faces: Vec<_> = parts.map(|(part, node)| (part, reader.names(Some(node)))).collect();
    let is_used = !movers.is_empty() || conduit.is_some() || !faces.is_empty();
    is_used.then(|| Box::new(LogisticsDef { movers, conduit, faces }))
}
