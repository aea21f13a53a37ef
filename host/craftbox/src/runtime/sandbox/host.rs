//! The host's side of one instance.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use wasmtime::Result;

use super::advice::Advice;
use super::memory::Memory;
use super::output::Output;
use super::spelling::Spelling;
use super::wasi_state::Wasi;
use super::{Call, Function};
use crate::catalog::Catalog;
use crate::runtime::error::FaultCause;
use crate::source::definitions::Definitions;
use crate::source::package::{Files, Scripts};
use crate::value::{Id, Limits, ModInfo, Report, Side, excerpt};

/// What a call of the host costs, in fuel: about as long as that many instructions take.
const CALL_FUEL: u64 = 500;
const BYTE_FUEL: u64 = 4;
/// What each element of a list is charged as, besides its text.
pub(super) const ELEMENT_BYTES: usize = 64;

/// What stays the same for one mod across its instances.
pub(crate) struct Environment {
    pub info: ModInfo,
    pub limits: Limits,
    pub files: Files,
    /// The side and version of each loaded mod, under its present and former ids.
    pub mods: Arc<BTreeMap<Arc<str>, (Side, String)>>,
    /// These two are as the manifest spells them.
    pub dependencies: Vec<String>,
    pub uses_former_ids: Vec<String>,
    pub functions: Arc<BTreeMap<Id, Function>>,
    pub fresh_instances: bool,
    /// Whether its manifest asks for the `act` permission, granted or not.
    pub asks_to_act: bool,
}

impl Environment {
    /// The version of a mod, if this one may know of it.
    pub(super) fn version_of(&self, mod_id: &str) -> Option<&String> {
        self.mods.get(mod_id).filter(|(side, _)| side.is_seen_from(self.info.side)).map(|(_, version)| version)
    }
}

pub(super) struct Host {
    pub environment: Arc<Environment>,
    /// There during `init`.
    pub definitions: Option<Definitions>,
    pub definition_bytes: u64,
    pub scripts: Option<Arc<Scripts>>,
    /// What is wrong with the content that a script has defined.
    pub mistakes: Report,
    /// There after `init`.
    pub catalog: Option<Catalog>,
    pub spelling: Spelling,
    pub call: Call,
    pub exports_timer_hook: bool,
    /// The name and size of this call's allowance, and how much of it the host's work has taken.
    pub fuel_limit: (&'static str, u64),
    pub host_fuel: u64,
    pub memory: Memory,
    pub output: Output,
    pub advice: Arc<Advice>,
    pub wasi: Wasi,
}

pub(super) fn misuse(message: impl AsRef<str>) -> wasmtime::Error {
    FaultCause::Misuse(excerpt(message.as_ref(), 2000)).into()
}

pub(super) fn names_size(names: &[String]) -> usize {
    names.iter().map(|name| ELEMENT_BYTES + name.len()).sum()
}

impl Host {
    pub fn new(environment: Arc<Environment>, memory_pool: Arc<AtomicU64>, advice: Arc<Advice>) -> Self {
        Self {
            definitions: None,
            definition_bytes: 0,
            scripts: None,
            mistakes: Report::default(),
            catalog: None,
            spelling: Spelling::default(),
            call: Call::default(),
            exports_timer_hook: false,
            fuel_limit: ("fuel_to_instantiate", 0),
            host_fuel: 0,
            memory: Memory::new(&environment.limits, memory_pool),
            output: Output::new(environment.info.id.clone(), environment.limits.log_bytes_per_tick),
            advice,
            wasi: Wasi::default(),
            environment,
        }
    }

    /// Charges the guest for one call of the host that handles so many bytes.
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.host_fuel =
            self.host_fuel.saturating_add(CALL_FUEL).saturating_add((bytes as u64).saturating_mul(BYTE_FUEL));
        if self.host_fuel > self.fuel_limit.1 { Err(FaultCause::Limit(self.fuel_limit.0).into()) } else { Ok(()) }
    }

    /// The same, for a function that needs the frozen catalog and a world.
    pub fn after_init(&mut self, function: &str, bytes: usize) -> Result<&Catalog> {
        self.charge(bytes)?;
        self.frozen(function)
    }

    pub fn frozen(&self, function: &str) -> Result<&Catalog> {
        self.catalog.as_ref().ok_or_else(|| misuse(format!("it called `{function}`, which is for after `init`")))
    }

    /// The same, for a function that takes part in a craft.
    pub fn in_craft(&mut self, function: &str, bytes: usize) -> Result<()> {
        self.after_init(function, bytes)?;
        if self.call.is_craft {
            Ok(())
        } else {
            Err(misuse(format!("it called `{function}`, which is for processors and handlers")))
        }
    }

    pub fn prefix(&self) -> &str {
        &self.environment.info.id
    }
}
