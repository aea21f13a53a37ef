//! The interpreters that run script mods. Each is compiled once for the whole process.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use wasmtime::component::{Component, InstancePre};
use wasmtime::{Engine, WasmFeatures};

use super::cache::Cache;
use super::host::Host;
use super::{Compiled, Unfit, engine, script};
use crate::source::package::{ScriptLanguage, Scripts};
use crate::value::Limits;

/// Each with the limit `stack_bytes` that it was compiled for. A language keeps only its latest.
static COMPILED: Mutex<Vec<(ScriptLanguage, u64, Interpreter)>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub(crate) struct Interpreter(InstancePre<Host>);

fn component_of(language: ScriptLanguage) -> Result<&'static [u8], Unfit> {
    match language {
        #[cfg(feature = "lua")]
        ScriptLanguage::Lua => Ok(include_bytes!("../../../interpreters/lua.wasm")),
        #[cfg(not(feature = "lua"))]
        ScriptLanguage::Lua => Err(Unfit::new("this game runs no Lua", "build the game with craftbox's `lua` feature")),
        #[cfg(feature = "js")]
        ScriptLanguage::JavaScript => Ok(include_bytes!("../../../interpreters/js.wasm")),
        #[cfg(not(feature = "js"))]
        ScriptLanguage::JavaScript => {
            Err(Unfit::new("this game runs no JavaScript", "build the game with craftbox's `js` feature"))
        }
    }
}

/// Interpreters have an engine of their own, so that nothing here is allowed to a mod's component.
fn new_engine(limits: &Limits) -> Result<Engine, Unfit> {
    let mut config = engine::config(limits);
    config.coredump_on_trap(true);
    if cfg!(feature = "lua") {
        // The collected heap holds only exceptions in flight. It grows through the same limiter as memory.
        config
            .wasm_features(WasmFeatures::EXCEPTIONS | WasmFeatures::GC_TYPES, true)
            .gc_heap_reservation(1 << 20)
            .gc_heap_reservation_for_growth(1 << 20)
            .gc_heap_guard_size(1 << 16);
    }
    engine::start(&config)
}

impl Interpreter {
    pub fn get(language: ScriptLanguage, limits: &Limits, cache_folder: Option<&Path>) -> Result<Self, Unfit> {
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., known)) = compiled().iter().find(|each| (each.0, each.1) == (language, limits.stack_bytes)) {
            return Ok(known.clone());
        }
        // Not under the lock: while it waits for rayon, this thread may be given another load to run.
        let interpreter = Self::compile(component_of(language)?, limits, cache_folder)?;
        let mut compiled = compiled();
        compiled.retain(|each| each.0 != language);
        compiled.push((language, limits.stack_bytes, interpreter.clone()));
        Ok(interpreter)
    }

    pub fn with(&self, scripts: Scripts, engine: &engine::Engine) -> Compiled {
        engine.interpret(&self.0, scripts)
    }

    fn compile(bytes: &[u8], limits: &Limits, cache_folder: Option<&Path>) -> Result<Self, Unfit> {
        let engine = new_engine(limits)?;
        let compile = || Component::from_binary(&engine, bytes);
        let component = match cache_folder.and_then(|folder| Cache::open_or_warn(folder, &engine)) {
            Some(cache) => cache.get_or_compile(&engine, blake3::hash(bytes).as_bytes(), compile),
            None => compile(),
        };
        let linked = component.and_then(|component| {
            let mut linker = engine::linker(&component)?;
            script::link(&mut linker)?;
            linker.instantiate_pre(&component)
        });
        linked.map(Self).map_err(|error| {
            Unfit::new(format!("its interpreter does not start: {error:#}"), "report this to craftbox's authors")
        })
    }
}
