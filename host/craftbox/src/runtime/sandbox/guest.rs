//! One mod's code across its instances: restarts, quarantine, its budget and its figures.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use wasmtime::Store;

use super::engine::with_stack;
use super::host::Host;
use super::instance::{Exports, Failure, Instance, metered};
use super::spelling::Spelling;
use super::wasi_state::Wasi;
use super::{Call, Compiled, Environment, Reply};
use crate::catalog::Catalog;
use crate::runtime::error::{Fault, FaultCause, FaultDetails, ModStatus, RuntimeError};
use crate::source::definitions::Definitions;
use crate::value::{Diagnostic, Limits, ModInfo};

/// Even a Python guest reads this much item data with a small part of its fuel.
const ORDINARY_DATA_BYTES: usize = 4096;
const RECENT_FAULTS: usize = 64;

/// What one mod's code has done since the load.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ModStats {
    /// Whether it is being called.
    pub status: ModStatus,
    /// Calls into it, not counting `init`.
    pub calls: u64,
    /// Time in those calls, and in restarts.
    pub time: Duration,
    /// Fuel for the same. The figure differs between releases of craftbox.
    pub fuel: u64,
    /// Memory and tables that it holds now.
    pub memory_bytes: u64,
    /// How often it has faulted.
    pub faults: u64,
    /// The latest of those.
    pub last_fault: Option<Fault>,
    /// The latest 64 of those, oldest first. One tick can have several.
    pub recent_faults: Vec<Fault>,
}

pub(crate) struct Guest {
    compiled: Compiled,
    environment: Arc<Environment>,
    instance: Option<Instance>,
    /// A second one, from having been asked something in the middle of a call.
    spare: Option<Instance>,
    /// Of what `init` first registered. The key is secret, so a guest cannot aim for a collision.
    digest: (RandomState, u64),
    has_migration: bool,
    pub migrates_items: bool,
    pub(super) spelling: Spelling,
    stats: ModStats,
    faults_since_enabled: u64,
    /// Fuel used in this tick, and what earlier ticks overdrew.
    spent_in_tick: u64,
    fuel_at_tick_start: u64,
    fuel_at_tick_end: u64,
    /// The part of its fuel that went to starting instances for calls that found none.
    fuel_for_starts: u64,
}

/// Fuel that has been used, and that some mod has yet to pay for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tab {
    pub calls: u64,
    pub starts: u64,
    has_fault: bool,
}

impl Tab {
    /// After a fault, starts count as calls. Otherwise a hook that keeps failing could be restarted without end.
    pub fn add(&mut self, used: Self) {
        self.calls = self.calls.saturating_add(used.calls);
        let total = if self.has_fault { &mut self.calls } else { &mut self.starts };
        *total = total.saturating_add(used.starts);
        self.has_fault |= used.has_fault;
    }
}

fn fault(environment: &Environment, call: String, Failure { cause, message, backtrace, origin }: Failure) -> Fault {
    Fault(Arc::new(FaultDetails { mod_id: environment.info.id.clone(), call, cause, message, backtrace, origin }))
}

impl Guest {
    /// Starts the first instance, and gives what its `init` registered.
    pub fn start(compiled: Compiled, environment: Environment) -> Result<(Self, Definitions), Fault> {
        let environment = Arc::new(environment);
        let started = with_stack(environment.limits.stack_bytes, || Instance::start(&compiled, &environment, &mut 0));
        let (instance, definitions) = started.map_err(|failure| fault(&environment, "init".into(), failure))?;
        let key = RandomState::new();
        let guest = Self {
            digest: (key.clone(), key.hash_one(&definitions)),
            has_migration: instance.exports.migrate.exists(),
            migrates_items: definitions.callbacks.migrates_items,
            spelling: Spelling::default(),
            instance: Some(instance),
            spare: None,
            compiled,
            environment,
            stats: ModStats::default(),
            faults_since_enabled: 0,
            spent_in_tick: 0,
            fuel_at_tick_start: 0,
            fuel_at_tick_end: 0,
            fuel_for_starts: 0,
        };
        Ok((guest, definitions))
    }

    /// What is wrong with the content that its script defined.
    pub fn take_mistakes(&mut self) -> Vec<Diagnostic> {
        let mistakes = self.instance.as_mut().map(|instance| std::mem::take(&mut instance.store.data_mut().mistakes));
        mistakes.unwrap_or_default().diagnostics
    }

    /// Works out which renamed things it is to be shown by their former ids. `definitions` are its own.
    pub fn keep_former_ids(&mut self, catalog: &Catalog, definitions: &Definitions) {
        let Environment { info, dependencies, uses_former_ids, .. } = &*self.environment;
        self.spelling = Spelling::new(catalog, info, [dependencies, uses_former_ids], definitions);
    }

    pub fn info(&self) -> &ModInfo {
        &self.environment.info
    }

    pub fn limits(&self) -> &Limits {
        &self.environment.limits
    }

    pub fn code_fingerprint(&self) -> &[u8] {
        self.compiled.source.as_bytes()
    }

    pub fn has_migration(&self) -> bool {
        self.has_migration
    }

    pub fn status(&self) -> ModStatus {
        self.stats.status
    }

    pub fn set_status(&mut self, status: ModStatus) {
        (self.stats.status, self.faults_since_enabled) = (status, 0);
        if status != ModStatus::Running {
            (self.instance, self.spare) = (None, None);
        }
    }

    /// Goes on from where the same code, in another load, had got to.
    pub fn inherit(&mut self, old: &Self) {
        self.set_status(old.status());
        (self.stats, self.faults_since_enabled) = (old.stats.clone(), old.faults_since_enabled);
        self.fuel_at_tick_end = old.fuel_at_tick_end;
    }

    pub fn stats(&self) -> ModStats {
        let memory_bytes = self.instance.iter().chain(&self.spare).map(|each| each.store.data().memory.used).sum();
        ModStats { memory_bytes, ..self.stats.clone() }
    }

    /// A double that takes the instance with it, for one call during which this one may be asked too.
    pub fn send_out(&mut self) -> Self {
        Self { instance: self.instance.take().or_else(|| self.spare.take()), ..self.double() }
    }

    /// The same code, with no instance and no past.
    pub fn double(&self) -> Self {
        Self {
            compiled: self.compiled.clone(),
            environment: self.environment.clone(),
            instance: None,
            spare: None,
            digest: self.digest.clone(),
            has_migration: self.has_migration,
            migrates_items: self.migrates_items,
            spelling: self.spelling.clone(),
            stats: ModStats { status: self.status(), ..ModStats::default() },
            faults_since_enabled: 0,
            spent_in_tick: 0,
            fuel_at_tick_start: 0,
            fuel_at_tick_end: 0,
            fuel_for_starts: 0,
        }
    }

    /// Takes over the double's instance, figures and faults. Its fuel is returned, for whoever is to [pay](Self::pay).
    pub fn take_back(&mut self, double: Self) -> Tab {
        if let Some(other) = double.instance.and_then(|instance| self.instance.replace(instance)) {
            self.spare = Some(other);
        }
        self.stats.calls += double.stats.calls;
        self.stats.time += double.stats.time;
        for fault in double.stats.recent_faults {
            self.count(fault, double.faults_since_enabled == 0);
        }
        let starts = double.fuel_for_starts;
        Tab { calls: double.stats.fuel - starts, starts, has_fault: double.stats.faults > 0 }
    }

    pub fn pay(&mut self, fuel: u64) {
        self.stats.fuel = self.stats.fuel.saturating_add(fuel);
    }

    /// Starts an instance now, and not at the next call. If that fails, the next call tries again and has the fault.
    pub fn restart(&mut self) {
        if self.instance.is_none() && self.status() == ModStatus::Running {
            self.instance = with_stack(self.limits().stack_bytes, || self.restarted()).ok();
        }
    }

    pub fn begin_tick(&mut self) {
        self.spent_in_tick = self.spent_in_tick.saturating_sub(self.limits().fuel_per_tick);
        self.fuel_at_tick_start = self.stats.fuel;
    }

    pub fn end_tick(&mut self) {
        self.spent_in_tick = self.spent_so_far();
        self.fuel_at_tick_end = self.stats.fuel;
    }

    pub fn fuel_since_last_tick(&self) -> u64 {
        self.stats.fuel - self.fuel_at_tick_end
    }

    fn spent_so_far(&self) -> u64 {
        self.spent_in_tick.saturating_add(self.stats.fuel - self.fuel_at_tick_start)
    }

    /// Within a tick: whether even the longest call would stay in the budget. The first always may
    /// run, and a mod that is not running costs nothing to ask.
    pub fn can_afford_call(&self) -> bool {
        let (spent, limits) = (self.spent_so_far(), self.limits());
        spent == 0
            || spent.saturating_add(limits.fuel_per_call) <= limits.fuel_per_tick
            || self.status() != ModStatus::Running
    }

    fn restarted(&mut self) -> Result<Instance, Failure> {
        // Restarts that a test asked for must not change what fits in a tick.
        let spent = if self.environment.fresh_instances { &mut 0 } else { &mut self.stats.fuel };
        let (instance, definitions) = Instance::start(&self.compiled, &self.environment, spent)?;
        if self.digest.0.hash_one(&definitions) == self.digest.1 {
            Ok(instance)
        } else {
            Err(FaultCause::ChangedDefinitions.into())
        }
    }

    /// Makes one call. `work` also checks the answer, so that a bad one is a fault like any other.
    pub(super) fn enter<T>(
        &mut self,
        catalog: &Catalog,
        name: impl FnOnce() -> String,
        call: Call,
        work: impl FnOnce(&mut Store<Host>, &Exports<'static>) -> wasmtime::Result<T>,
    ) -> Result<Reply<T>, RuntimeError> {
        if self.status() != ModStatus::Running {
            return Err(RuntimeError::Unavailable { mod_id: self.info().id().into(), status: self.status() });
        }
        let (began, data_bytes, is_function) = (Instant::now(), call.data_bytes, call.is_function);
        self.instance.take_if(|_| self.environment.fresh_instances);
        let Limits { fuel_per_init, fuel_per_call, fuel_per_function, stack_bytes, .. } = *self.limits();
        let result = with_stack(stack_bytes, || {
            let Instance { store, exports } = match self.instance {
                Some(ref mut instance) => instance,
                None => {
                    let before = self.stats.fuel;
                    let instance = self.restarted()?;
                    self.fuel_for_starts += self.stats.fuel - before;
                    self.instance.insert(instance)
                }
            };
            let host = store.data_mut();
            if host.catalog.is_none() {
                (host.catalog, host.spelling) = (Some(catalog.clone()), self.spelling.clone());
            }
            host.wasi = Wasi::for_call(call.tick, &call.random);
            host.output.begin_call(call.tick);
            let limit = match call.is_long {
                true => ("fuel_per_init", fuel_per_init),
                false if is_function => ("fuel_per_function", fuel_per_function),
                false => ("fuel_per_call", fuel_per_call),
            };
            host.call = call;
            let answer = metered(store, limit, &mut self.stats.fuel, |store| {
                store.data_mut().charge(data_bytes)?;
                work(store, exports)
            })?;
            let Call { random, storage, draft, deferral, has_looked_outside, .. } =
                std::mem::take(&mut store.data_mut().call);
            Ok(Reply { answer, random, effects: storage.effects, draft, deferral, has_looked_outside })
        });
        self.stats.calls += 1;
        self.stats.time += began.elapsed();
        result.map_err(|failure: Failure| {
            // Else one mod could get another quarantined, by making items that are costly to read.
            let data_bytes =
                self.instance.as_ref().map_or(data_bytes, |instance| instance.store.data().call.data_bytes);
            let is_excused = data_bytes > ORDINARY_DATA_BYTES && matches!(failure.cause, FaultCause::Limit(_));
            // Or by calling its functions with arguments that they choke on.
            self.fail(name(), failure, is_excused || is_function).into()
        })
    }

    /// Counts a fault for news that found no room to wait. While the mod is not running, one stands for all.
    pub fn lose_notice(&mut self) {
        let cause = FaultCause::Limit("backlog");
        let is_known = self.stats.last_fault.as_ref().is_some_and(|fault| *fault.cause() == cause);
        if self.status() == ModStatus::Running || !is_known {
            self.fail("its hooks".into(), cause.into(), false);
        }
    }

    fn fail(&mut self, call: String, failure: Failure, is_excused: bool) -> Fault {
        let fault = fault(&self.environment, call, failure);
        let mod_id = fault.mod_id();
        tracing::warn!(target: "craftbox", mod_id, "{fault}");
        self.instance = None;
        self.count(fault.clone(), is_excused);
        fault
    }

    fn count(&mut self, fault: Fault, is_excused: bool) {
        let mod_id = fault.mod_id();
        self.stats.faults += 1;
        self.stats.last_fault = Some(fault.clone());
        if self.stats.recent_faults.len() == RECENT_FAULTS {
            self.stats.recent_faults.remove(0);
        }
        self.stats.recent_faults.push(fault.clone());
        self.faults_since_enabled += u64::from(!is_excused);
        // No later instance could be trusted to match the catalog, either.
        let is_changed = *fault.cause() == FaultCause::ChangedDefinitions;
        if self.status() == ModStatus::Running && (is_changed || self.faults_since_enabled >= self.limits().faults) {
            self.stats.status = ModStatus::Quarantined;
            tracing::error!(target: "craftbox", mod_id, "quarantined after {} faults", self.faults_since_enabled);
        }
    }
}
