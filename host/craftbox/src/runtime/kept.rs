//! A block's tanks and storage, kept in the item that breaking it gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::error::RuntimeError;
use super::key::MachineKey;
use super::sandbox::Call;
use super::state::{Context, Effects, MachineState, Scope, State};
use super::{Runtime, Subject};
use crate::catalog::Block;
use crate::value::{Data, MAX_AMOUNT, Quantity, Stack, Value};

/// A map from each tank's name to its `kind`, `id` and `amount`.
const TANKS: &str = "craftbox:tanks";
/// The `version` of the block's mod, the `values` that it stored there, and the ticks left on its `timers`.
const STORAGE: &str = "craftbox:storage";

fn map<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Map(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_map).into_iter().flatten()
}

fn read_quantity(value: &Value) -> Option<Quantity> {
    let fields = value.as_map()?;
    let amount = u64::try_from(fields.get("amount")?.as_integer()?).ok()?;
    Some(Quantity {
        kind: fields.get("kind")?.as_text()?.into(),
        id: fields.get("id")?.as_text()?.parse().ok()?,
        amount,
    })
}

/// A craft may pass kept storage on, but not make any, or one mod could write another's.
pub(super) fn strip_forged(made: &mut [Stack], inputs: &[Option<Stack>]) {
    for stack in made {
        let Some(storage) = stack.data.get(STORAGE) else { continue };
        if !inputs.iter().flatten().any(|input| input.data.get(STORAGE) == Some(storage)) {
            stack.data = stack.data.without(STORAGE);
        }
    }
}

impl Runtime {
    fn keeper(&self, state: &State, key: &MachineKey) -> Result<Option<&Block>, RuntimeError> {
        Ok(self.catalog.block(state.known_machine(key)?.machine_id().as_str()).filter(|block| block.keeps_contents()))
    }

    /// For a block that [keeps its contents](Block::keeps_contents) and is about to be broken: `data` with its tanks and
    /// its own mod's storage added, for the item that it drops. For any other block, `data` as it is.
    pub fn pack_contents(&self, state: &State, key: &MachineKey, data: &Data) -> Result<Data, RuntimeError> {
        let Some(block) = self.keeper(state, key)? else { return Ok(data.clone()) };
        let mut machine = state.known_machine(key)?.clone();
        machine.cancel_job(state.current_tick());
        Self::pack(state, block, &machine, data)
    }

    /// The same, for a block that keeps its contents and a copy of its state that has no job.
    pub(super) fn pack(
        state: &State,
        block: &Block,
        machine: &MachineState,
        data: &Data,
    ) -> Result<Data, RuntimeError> {
        let (mut data, now) = (data.clone(), state.current_tick());
        let tanks = machine.equipment().into_iter().flat_map(|equipment| equipment.tanks.iter()).map(|(name, held)| {
            let amount = i64::try_from(held.amount).unwrap_or(i64::MAX);
            (
                name.to_string(),
                map([("kind", (*held.kind).into()), ("id", held.id.as_str().into()), ("amount", amount.into())]),
            )
        });
        let tanks: BTreeMap<_, _> = tanks.collect();
        if !tanks.is_empty() {
            data = data.with(TANKS, Value::Map(tanks))?;
        }
        let mod_id = block.entry().mod_id();
        if let Some(bucket) = machine.buckets().get(mod_id).filter(|bucket| bucket.cost() > 0) {
            let left = |due: u64| i64::try_from(due.saturating_sub(now)).unwrap_or(i64::MAX);
            let timers =
                Value::Map(bucket.timers.iter().map(|(name, &due)| (name.clone(), left(due).into())).collect());
            let version = state.mod_state(mod_id).and_then(|own| own.version.as_deref()).unwrap_or_default();
            let values = Value::Map(bucket.values.clone());
            data = data.with(STORAGE, map([("version", version.into()), ("values", values), ("timers", timers)]))?;
        }
        Ok(data)
    }

    /// For a block that has just been added to the state: gives it what [`pack_contents`](Self::pack_contents) put in
    /// its item's data, and returns the rest of that. If its mod has changed version since, its migration runs.
    ///
    /// After an error the block may have part of its contents, so remove it.
    pub fn unpack_contents(&mut self, state: &mut State, key: &MachineKey, data: &Data) -> Result<Data, RuntimeError> {
        let Some(mod_id) = self.keeper(state, key)?.map(|block| block.entry.mod_id.clone()) else {
            return Ok(data.clone());
        };
        for (name, mut thing) in
            entries(data.get(TANKS)).filter_map(|(name, value)| Some((name, read_quantity(value)?)))
        {
            let entry = self.catalog.registry(&thing.kind).and_then(|registry| registry.get(thing.id.as_str()));
            (thing.id, thing.amount) =
                (entry.map_or(thing.id, |entry| entry.id().clone()), thing.amount.min(4 * MAX_AMOUNT));
            state.equipped_mut(key)?.equipment_mut().tanks.add(&name.as_str().into(), &thing);
        }
        if let Some(kept) = data.get(STORAGE).and_then(Value::as_map) {
            self.unpack_storage(state, key, &mod_id, kept)?;
        }
        if data.get(TANKS).is_some() {
            state.reconsider(&self.catalog, key);
        }
        Ok(data.without(TANKS).without(STORAGE))
    }

    /// What [`unpack_contents`](Self::unpack_contents) is going to return, unless it has a migration to run, which may fail.
    pub(super) fn unpacked(&self, block: &Block, data: &Data) -> Option<Data> {
        if !block.keeps_contents() {
            return Some(data.clone());
        }
        let from = data.get(STORAGE).and_then(Value::as_map).and_then(|kept| kept.get("version")?.as_text());
        let own = self.guests.running.iter().find(|guest| guest.info().id() == block.entry().mod_id());
        let migrates = from.zip(own).is_some_and(|(from, own)| own.has_migration() && own.info().version() != from);
        (!migrates).then(|| data.without(TANKS).without(STORAGE))
    }

    fn unpack_storage(
        &mut self,
        state: &mut State,
        key: &MachineKey,
        mod_id: &Arc<str>,
        kept: &BTreeMap<String, Value>,
    ) -> Result<(), RuntimeError> {
        let Self { catalog, guests, .. } = self;
        let version = catalog.mods().iter().find(|info| info.id == *mod_id).map_or("", |info| info.version());
        let mut effects = Effects::default();
        let changes = &mut effects[Scope::Machine as usize];
        changes.values.extend(entries(kept.get("values")).map(|(key, value)| (key.clone(), Some(value.clone()))));
        for (name, left) in entries(kept.get("timers")) {
            let left = left.as_integer().unwrap_or(0).clamp(1, u32::MAX.into()).unsigned_abs();
            changes.timers.insert(name.clone(), Some(state.current_tick() + left));
        }
        state.apply(mod_id, version, Some(key), effects);

        let from = kept.get("version").and_then(Value::as_text).filter(|from| *from != version);
        let guest = guests.running.iter().position(|guest| guest.info().id == *mod_id && guest.has_migration());
        if let Some((from, guest)) = from.zip(guest) {
            let context = &Context::new();
            let call = Call {
                may_write: true,
                ..guests.call(guest, state, Subject::machine(state.known_machine(key)?, context))
            };
            let reply = guests.enter(guest, state, state.machine(key), |guest| guest.migrate(catalog, call, from))?;
            guests.conclude(guest, state, Some(key), reply);
        }
        Ok(())
    }
}
