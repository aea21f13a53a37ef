//! The interfaces through which a running guest reads its surroundings and keeps its state.

use wasmtime::Result;

use super::exports::reason;
use super::host::{ELEMENT_BYTES, Host, misuse};
use super::outside::with_outside;
use super::wit::{self, Identity, Node, Position};
use super::{Deferral, FunctionCall};
use crate::catalog::slots::data_size;
use crate::runtime::error::FaultCause;
use crate::runtime::state::{Event, Scope, Transaction};
use crate::source::definitions::BLOCK;
use crate::source::package::{FileError, tidy_path};
use crate::value::{Data, Id, Value, quoted};

pub(crate) const MAX_KEY_BYTES: usize = 1024;
/// What opening a file, or calling the game, is charged as.
const SLOW_CALL_BYTES: usize = 25_000;

fn check_key(key: &str) -> Result<()> {
    if key.len() > MAX_KEY_BYTES {
        Err(misuse(format!("the name {} is longer than {MAX_KEY_BYTES} bytes", quoted(key))))
    } else {
        Ok(())
    }
}

pub(super) fn check_timer(name: &str, ticks: u32) -> Result<()> {
    check_key(name)?;
    if ticks == 0 { Err(misuse(format!("it set the timer {} to 0 ticks", quoted(name)))) } else { Ok(()) }
}

impl Host {
    pub(super) fn give(&mut self, value: Option<Vec<Node>>) -> Result<Option<Vec<Node>>> {
        self.charge(value.as_deref().map_or(0, |nodes| 2 * wit::nodes_size(nodes)))?;
        Ok(value)
    }

    fn identity(
        &mut self,
        function: &str,
        pick: fn(&super::Call) -> &Option<std::sync::Arc<crate::runtime::identity::Identity>>,
    ) -> Result<Option<Identity>> {
        let identity = pick(&self.call).as_deref().map(Identity::from);
        self.after_init(function, identity.as_ref().map_or(0, |identity| identity.name.len()))?;
        self.call.has_looked_outside = true;
        Ok(identity)
    }

    /// Calls another mod's function.
    fn consult(&mut self, function: &str, arguments: &Data) -> Result<Data, String> {
        let call = &mut self.call;
        let answer = call.may_consult.then(|| with_outside(|outside| outside.consult(function, arguments, call)));
        if let Some(answer) = answer.flatten() {
            // Or a heavy answer, which is not the caller's doing, could get it quarantined.
            call.data_bytes = call.data_bytes.saturating_add(answer.as_ref().map_or(0, Data::size));
            call.has_looked_outside = true;
            return answer;
        }
        let prefix = function.split_once(':').map_or("", |(prefix, _)| prefix);
        let is_game = self.catalog.as_ref().is_some_and(|catalog| catalog.game() == prefix);
        Err(match self.environment.version_of(prefix) {
            Some(_) if !is_game => {
                format!("no dependency of `{}` offers the function {}", self.prefix(), quoted(function))
            }
            _ => format!("the game has no function {}", quoted(function)),
        })
    }

    fn storage(&mut self, function: &str, scope: wit::Scope, bytes: usize) -> Result<(&mut Transaction, Scope)> {
        self.after_init(function, ELEMENT_BYTES + bytes)?;
        match scope {
            wit::Scope::Mod => Ok((&mut self.call.storage, Scope::Mod)),
            wit::Scope::Machine if self.call.is_about_machine => Ok((&mut self.call.storage, Scope::Machine)),
            wit::Scope::Machine => {
                Err(misuse(format!("it called `{function}` for a machine, in a call that is about none")))
            }
        }
    }

    fn write(
        &mut self,
        function: &str,
        scope: wit::Scope,
        bytes: usize,
        change: impl FnOnce(&mut Transaction, Scope),
    ) -> Result<()> {
        let (may_write, limit) = (self.call.may_write, self.environment.limits.storage_bytes);
        // It is copied, checked, and applied again when the call ends.
        let (storage, scope) = self.storage(function, scope, 512 + 2 * bytes)?;
        if !may_write {
            return Err(misuse(format!("it called `{function}` in a hook or function that may only read")));
        }
        let before = storage.used;
        change(storage, scope);
        // A mod that is over a lowered limit may still tidy up.
        if storage.used > before && storage.used as u64 > limit {
            Err(FaultCause::Limit("storage_bytes").into())
        } else {
            Ok(())
        }
    }
}

impl wit::types::Host for Host {}

impl wit::environment::Host for Host {
    fn mod_id(&mut self) -> Result<String> {
        self.charge(self.prefix().len())?;
        Ok(self.prefix().into())
    }

    fn mod_version(&mut self, id: String) -> Result<Option<String>> {
        let version = self.environment.version_of(&id).cloned();
        self.charge(id.len() + version.as_ref().map_or(0, String::len))?;
        if let (Some(definitions), Some(_)) = (&mut self.definitions, &version) {
            definitions.asked_about.insert(id);
        }
        Ok(version)
    }

    fn setting(&mut self, name: String) -> Result<Option<Vec<Node>>> {
        self.charge(name.len())?;
        self.give(self.environment.info.settings.get(&name).map(wit::lower_value))
    }

    fn asset(&mut self, path: String) -> Result<Option<Vec<u8>>> {
        self.charge(SLOW_CALL_BYTES + 16 * path.len())?;
        let Some(path) = tidy_path(&path) else { return Ok(None) };
        let limit = self.environment.limits.bytes_per_call;
        match self.environment.files.read(&format!("assets/{path}"), "bytes_per_call", limit) {
            Ok(bytes) => self.charge(bytes.len()).map(|()| Some(bytes)),
            Err(FileError::Missing | FileError::NotPlain) => Ok(None),
            Err(FileError::Limit(name, _)) => Err(FaultCause::Limit(name).into()),
            Err(error) => Err(misuse(format!("its asset {} cannot be read: {error}", quoted(&path)))),
        }
    }
}

impl wit::context::Host for Host {
    fn tick(&mut self) -> Result<u64> {
        self.after_init("tick", 0)?;
        self.call.has_looked_outside = true;
        Ok(self.call.tick)
    }

    fn block(&mut self) -> Result<Option<String>> {
        self.after_init("block", ELEMENT_BYTES)?;
        Ok(self.call.block.as_ref().map(|id| self.spelling.entry(BLOCK, id).into()))
    }

    fn position(&mut self) -> Result<Option<Position>> {
        self.after_init("position", 0)?;
        Ok(self.call.position.map(|[x, y, z]| Position { x, y, z }))
    }

    fn parameter(&mut self, name: String) -> Result<Option<Vec<Node>>> {
        self.after_init("parameter", name.len())?;
        let machine =
            self.catalog.as_ref().zip(self.call.block.as_ref()).and_then(|(catalog, id)| catalog.machine(id.as_str()));
        self.give(machine.and_then(|machine| machine.parameter(&name)).map(wit::lower_value))
    }

    fn actor(&mut self) -> Result<Option<Identity>> {
        self.identity("actor", |call| &call.actor)
    }

    fn owner(&mut self) -> Result<Option<Identity>> {
        self.identity("owner", |call| &call.owner)
    }

    fn builder(&mut self) -> Result<Option<Identity>> {
        self.identity("builder", |call| &call.builder)
    }

    fn random(&mut self, below: u64) -> Result<u64> {
        self.after_init("random", 0)?;
        if below == 0 { Err(misuse("it asked for a random number below 0")) } else { Ok(self.call.random.below(below)) }
    }

    fn call(&mut self, function: String, arguments: Vec<Node>) -> Result<Result<Vec<Node>, String>> {
        self.after_init("call", SLOW_CALL_BYTES / 10 + function.len() + 2 * wit::nodes_size(&arguments))?;
        let arguments = &wit::lift_data(arguments, self.prefix()).map_err(misuse)?;
        let result = match self.environment.functions.get(function.as_str()) {
            Some(run) => {
                self.call.has_looked_outside = true;
                let actor = self.call.actor.as_deref().map(crate::runtime::identity::Identity::id);
                run(&FunctionCall { mod_id: self.prefix(), actor, arguments })
            }
            None => self.consult(&function, arguments),
        };
        let result = result.map(|data| wit::lower_data(&data));
        self.charge(result.as_deref().map_or_else(|error| error.len(), |nodes| 2 * wit::nodes_size(nodes)))?;
        Ok(result)
    }

    fn slot_group(&mut self, name: String) -> Result<Option<Vec<Option<wit::Stack>>>> {
        let catalog = self.after_init("slot-group", name.len())?.clone();
        let machine = self.call.block.as_ref().filter(|_| self.call.is_about_machine);
        let groups = machine.and_then(|id| catalog.machine(id.as_str())).map_or(&[][..], |kind| kind.slot_groups());
        let Some(group) = groups.iter().find(|group| group.name() == name) else { return Ok(None) };
        let held = self.call.draft.as_ref().and_then(|draft| draft.equipment.groups.get(group.name()));
        let slots: Vec<_> =
            (0..group.slots()).map(|slot| Some(catalog.resolve_stack(held?.get(slot)?.as_ref()?))).collect();
        let data_bytes = data_size(&slots);
        self.call.data_bytes = self.call.data_bytes.max(data_bytes);
        self.charge(2 * ELEMENT_BYTES * slots.len() + 2 * data_bytes)?;
        Ok(Some(
            slots.iter().map(|slot| Some(wit::lower_stack(&catalog, &self.spelling, slot.as_ref()?).into())).collect(),
        ))
    }

    fn wait(&mut self, text: String) -> Result<()> {
        self.in_craft("wait", 0)?;
        self.call.deferral = Some(Deferral::Wait(reason(self, &text)?));
        Ok(())
    }

    fn pass(&mut self) -> Result<()> {
        self.in_craft("pass", 0)?;
        self.call.deferral = Some(Deferral::Pass);
        Ok(())
    }
}

impl wit::storage::Host for Host {
    fn get(&mut self, scope: wit::Scope, key: String) -> Result<Option<Vec<Node>>> {
        let (storage, scope) = self.storage("get", scope, key.len())?;
        let value = storage.get(scope, &key).map(wit::lower_value);
        self.give(value)
    }

    fn set(&mut self, scope: wit::Scope, key: String, value: Vec<Node>) -> Result<()> {
        check_key(&key)?;
        let bytes = key.len() + wit::nodes_size(&value);
        let value: Value = wit::lift_value(value).map_err(misuse)?;
        self.write("set", scope, bytes, |storage, scope| storage.set(scope, key, Some(value)))
    }

    fn remove(&mut self, scope: wit::Scope, key: String) -> Result<()> {
        check_key(&key)?;
        self.write("remove", scope, key.len(), |storage, scope| storage.set(scope, key, None))
    }

    fn keys(&mut self, scope: wit::Scope, prefix: String) -> Result<Vec<String>> {
        let (storage, scope) = self.storage("keys", scope, prefix.len())?;
        let bytes = storage.keys(scope, &prefix).map(|(key, _)| 2 * ELEMENT_BYTES + key.len()).sum();
        self.charge(bytes)?;
        let mut keys: Vec<String> = self
            .call
            .storage
            .keys(scope, &prefix)
            .filter(|(_, is_there)| *is_there)
            .map(|(key, _)| key.into())
            .collect();
        keys.sort();
        Ok(keys)
    }
}

impl wit::timers::Host for Host {
    fn start(&mut self, scope: wit::Scope, name: String, ticks: u32) -> Result<()> {
        check_timer(&name, ticks)?;
        let due = self.call.tick + u64::from(ticks);
        self.write("start", scope, name.len(), |storage, scope| storage.set_timer(scope, name, Some(due)))?;
        if self.exports_timer_hook {
            Ok(())
        } else {
            Err(misuse("it started a timer, and does not export `timer-hook`"))
        }
    }

    fn cancel(&mut self, scope: wit::Scope, name: String) -> Result<()> {
        check_key(&name)?;
        self.write("cancel", scope, name.len(), |storage, scope| storage.set_timer(scope, name, None))
    }
}

impl wit::events::Host for Host {
    fn emit(&mut self, id: String, arguments: Vec<Node>) -> Result<()> {
        let bytes = id.len() + wit::nodes_size(&arguments);
        let id = Id::qualify(&id, self.prefix()).map_err(|error| misuse(error.to_string()))?;
        let catalog = self.frozen("emit")?;
        let id = catalog.0.renames.with_present_prefix(id);
        let own = catalog.mods().iter().position(|info| info.id() == self.prefix());
        if own.is_none_or(|own| !catalog.0.reactions[own].events.contains(&id)) {
            return Err(misuse(format!("it sent the event `{id}`, which it has not declared")));
        }
        let arguments = wit::lift_data(arguments, self.prefix()).map_err(misuse)?;
        let builder = self.call.builder.as_ref().map(|builder| builder.id());
        let event = Event { id, arguments, block: self.call.block.clone(), position: self.call.position, builder };
        let mut sent = 0;
        self.write("emit", wit::Scope::Mod, bytes, |storage, _| sent = storage.send(event))?;
        if sent as u64 > self.environment.limits.events_per_call {
            return Err(FaultCause::Limit("events_per_call").into());
        }
        Ok(())
    }
}
