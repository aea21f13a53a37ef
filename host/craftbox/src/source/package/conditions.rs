//! `if_mod` and `unless_mod` in a `content.toml`.

use toml::de::DeValue;

use super::toml_reader::{Fields, Node, Reader};
use crate::source::definitions::Condition;

/// Says whether the mod with this id is loaded.
pub(crate) type IsLoaded<'a> = &'a dyn Fn(&str) -> bool;

pub(super) struct Conditions<'a> {
    is_loaded: IsLoaded<'a>,
    pub seen: Vec<Condition>,
}

impl<'a> Conditions<'a> {
    pub fn new(is_loaded: IsLoaded<'a>) -> Self {
        Self { is_loaded, seen: Vec::new() }
    }

    /// Whether all mods in the table's `if_mod` are loaded, and none in its `unless_mod`.
    pub fn hold(&mut self, reader: &mut Reader<'_>, table: &Node<'_>, fields: &mut Fields<'_>) -> bool {
        let [if_mod, unless_mod] = ["if_mod", "unless_mod"].map(|key| {
            let names = reader.names(fields.get(key)).into_iter().filter_map(|name| reader.mod_id(name));
            names.map(|name| ((self.is_loaded)(&name.text), name)).map(|(is, name)| (name, is)).collect::<Vec<_>>()
        });
        let holds =
            if_mod.iter().all(|(_, is_loaded)| *is_loaded) && !unless_mod.iter().any(|(_, is_loaded)| *is_loaded);
        if !if_mod.is_empty() || !unless_mod.is_empty() {
            self.seen.push(Condition { if_mod, unless_mod, covers: starts_within(table) });
        }
        holds
    }

    /// Reads a table even if its conditions fail, so that its mistakes show with any set of mods.
    pub fn read<'t, T>(
        &mut self,
        reader: &mut Reader<'_>,
        table: &'t Node<'t>,
        read: impl FnOnce(&mut Reader<'_>, &mut Fields<'t>) -> Option<T>,
    ) -> Option<T> {
        reader.fields(table, |reader, fields| {
            let value = read(reader, fields);
            self.hold(reader, table, fields).then_some(value?)
        })
    }
}

/// A table's parts may lie all over the file, so its own span does not tell.
fn starts_within(table: &Node<'_>) -> Vec<usize> {
    let (mut starts, mut open) = (Vec::new(), vec![table]);
    while let Some(node) = open.pop() {
        starts.push(node.span().start);
        match node.get_ref() {
            DeValue::Array(list) => open.extend(list.iter()),
            DeValue::Table(fields) => {
                starts.extend(fields.keys().map(|key| key.span().start));
                open.extend(fields.values());
            }
            _ => {}
        }
    }
    starts
}
