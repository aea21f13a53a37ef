//! Asks a guest for the present form of one stack's data.

use super::{Call, Guest, wit};
use crate::catalog::Catalog;
use crate::runtime::error::{FaultCause, RuntimeError};
use crate::value::{Data, Id, ModInfo, excerpt};

fn is_own_key(info: &ModInfo, key: &Id) -> bool {
    info.ids().any(|prefix| prefix == key.prefix())
}

/// The item's maximum damage, if it is one of this mod's.
fn own_item(catalog: &Catalog, info: &ModInfo, item: &Id) -> Option<u32> {
    let item = catalog.item(catalog.item_id(item.as_str())?)?;
    (item.entry().mod_id() == info.id()).then(|| item.max_damage())
}

/// Why the mod may not turn `before` into `after`.
fn flaw(catalog: &Catalog, info: &ModInfo, item: &Id, before: &Data, after: &Data) -> Option<String> {
    let keys = before.iter().chain(after.iter()).map(|(key, _)| key);
    let mut changed = keys.filter(|key| before.get(key.as_str()) != after.get(key.as_str()) && !is_own_key(info, key));
    changed.find_map(|key| match own_item(catalog, info, item) {
        Some(max_damage) if *key == Id::builtin("damage") => {
            after.damage_flaw(max_damage).map(|cause| format!("it gives `{item}` {cause}"))
        }
        _ => Some(format!("it changes the key `{key}` of `{item}`, which is not its own")),
    })
}

impl Guest {
    /// Whether the stack is of one of its items, or has one of its keys.
    pub fn has_part_in(&self, catalog: &Catalog, item: &Id, data: &Data) -> bool {
        data.iter().any(|(key, _)| is_own_key(self.info(), key)) || own_item(catalog, self.info(), item).is_some()
    }

    pub fn migrate_item(
        &mut self,
        catalog: &Catalog,
        call: Call,
        previous_version: &str,
        (item, data): (&Id, &Data),
    ) -> Result<Data, RuntimeError> {
        let (call, spelling) = (Call { data_bytes: data.size(), ..call }, self.spelling.clone());
        let reply = self.enter(
            catalog,
            || format!("migrate-item({item})"),
            call,
            |store, exports| {
                let shown = spelling.data(catalog, data);
                let arguments = (previous_version, spelling.item(item), wit::lower_data(&shown));
                let (answer,) = exports.migrate_item.call(store, arguments)?;
                let host = store.data_mut();
                host.charge(wit::nodes_size(&answer))?;
                // It is judged before its keys are renamed, which may be another mod's doing.
                let checked = wit::lift_data(answer, host.prefix()).and_then(|after| {
                    let flaw = flaw(catalog, &host.environment.info, item, &shown, &after);
                    flaw.map_or_else(|| Ok(catalog.0.renames.in_data(&after)), Err)
                });
                checked.map_err(|cause| FaultCause::BadAnswer(excerpt(&cause, 2000)).into())
            },
        );
        Ok(reply?.answer)
    }
}
