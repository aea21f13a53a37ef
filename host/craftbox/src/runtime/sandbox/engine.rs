//! Configures wasmtime, and compiles and links components.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use wasmtime::component::{Component, HasSelf, InstancePre, Linker};
use wasmtime::{Config, OperatorCost, WasmBacktraceDetails, WasmFeatures};

use super::advice::Advice;
use super::cache::Cache;
use super::host::Host;
use super::{Unfit, built_js, contract, inspect, wasi, wit};
use crate::source::package::Scripts;
use crate::value::Limits;

/// What compilers emit by default, and nothing whose results vary: no threads, no relaxed SIMD.
pub(super) const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .difference(WasmFeatures::GC_TYPES)
    .union(WasmFeatures::TAIL_CALL)
    .union(WasmFeatures::EXTENDED_CONST)
    .union(WasmFeatures::MULTI_MEMORY)
    .union(WasmFeatures::COMPONENT_MODEL);

pub(crate) struct Engine {
    engine: wasmtime::Engine,
    cache: Option<Cache>,
    /// Bytes of memory that all guests hold.
    memory_pool: Arc<AtomicU64>,
}

/// A component, ready to be instantiated.
#[derive(Clone)]
pub(crate) struct Compiled {
    pub(super) pre: InstancePre<Host>,
    pub(super) source: blake3::Hash,
    /// If the component is an interpreter, what it is to run.
    pub(super) scripts: Option<Arc<Scripts>>,
    pub(super) is_built_js: bool,
    pub(super) memory_pool: Arc<AtomicU64>,
    pub(super) advice: Arc<Advice>,
}

/// These leave compiled code for the runtime, which takes far longer than a plain instruction.
fn operator_cost() -> OperatorCost {
    OperatorCost {
        MemoryGrow: u8::MAX,
        TableGrow: u8::MAX,
        Throw: u8::MAX,
        TableFill: 100,
        TableCopy: 100,
        TableInit: 100,
        ElemDrop: 100,
        RefFunc: 100,
        MemoryInit: 30,
        MemoryFill: 20,
        MemoryCopy: 20,
        ..OperatorCost::default()
    }
}

impl Engine {
    pub fn new(limits: &Limits, cache_folder: Option<&Path>) -> Result<Self, Unfit> {
        let engine = start(&config(limits))?;
        let cache = cache_folder.and_then(|folder| Cache::open_or_warn(folder, &engine));
        Ok(Self { engine, cache, memory_pool: Arc::default() })
    }

    pub fn compile(&self, bytes: &[u8], limits: &Limits) -> Result<Compiled, Unfit> {
        let source = blake3::hash(bytes);
        let compile = || {
            inspect::check(bytes, limits.compile_work)?;
            Component::from_binary(&self.engine, bytes).map_err(|error| Unfit::invalid(format!("{error:#}")))
        };
        let component = match &self.cache {
            Some(cache) => cache.get_or_compile(&self.engine, source.as_bytes(), compile),
            None => compile(),
        }?;
        let pre =
            contract::check(&component, linker(&component).and_then(|linker| linker.instantiate_pre(&component)))?;
        let is_built_js = built_js::is_built_js(bytes);
        Ok(Compiled {
            pre,
            source,
            scripts: None,
            is_built_js,
            memory_pool: self.memory_pool.clone(),
            advice: Arc::default(),
        })
    }

    /// Script mods share the pool of memory with all others.
    pub(super) fn interpret(&self, pre: &InstancePre<Host>, scripts: Scripts) -> Compiled {
        let (source, scripts) = (scripts.fingerprint(), Some(Arc::new(scripts)));
        Compiled {
            pre: pre.clone(),
            source,
            scripts,
            is_built_js: false,
            memory_pool: self.memory_pool.clone(),
            advice: Arc::default(),
        }
    }
}

pub(super) fn config(limits: &Limits) -> Config {
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(FEATURES, true)
        .consume_fuel(true)
        .operator_cost(operator_cost())
        .cranelift_nan_canonicalization(true)
        .max_wasm_stack(stack_bytes(limits.stack_bytes))
        .async_stack_size(stack_bytes(limits.stack_bytes) + 1)
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .wasm_backtrace_max_frames(NonZeroUsize::new(32));
    config
}

pub(super) fn start(config: &Config) -> Result<wasmtime::Engine, Unfit> {
    wasmtime::Engine::new(config)
        .map_err(|error| Unfit::new(format!("no guest can run: {error:#}"), "check the limit `stack_bytes`"))
}

pub(super) fn linker(component: &Component) -> wasmtime::Result<Linker<Host>> {
    let mut linker = Linker::new(component.engine());
    wit::Imports::add_to_linker::<_, HasSelf<Host>>(&mut linker, |host| host)?;
    wasi::link(&mut linker, component)?;
    Ok(linker)
}

fn stack_bytes(limit: u64) -> usize {
    limit.min(1 << 30) as usize
}

/// Runs `work` where a guest has all of its stack, however little the calling thread has left.
pub(crate) fn with_stack<R>(stack_limit: u64, work: impl FnOnce() -> R) -> R {
    /// For the host's frames above and below the guest's, the game's functions among them.
    const HOST_ROOM: usize = 384 * 1024;
    let needed = stack_bytes(stack_limit) + HOST_ROOM;
    stacker::maybe_grow(needed, 2 * needed, work)
}
