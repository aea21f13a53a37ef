//! One running instance: its store, its exports, and metered entry into it.

use std::sync::Arc;

use wasmtime::component::{ComponentNamedList, Lift, Lower, TypedFunc};
use wasmtime::{Result, Store, Trap, WasmBacktrace};

use super::host::{Host, misuse};
use super::traceback::{self, ScriptError};
use super::wit::types::Craft;
use super::wit::{self, LentCraft, LentPickup, LentSlots, LentStack, Node, Verdict};
use super::{Compiled, Environment, built_js};
use crate::runtime::error::FaultCause;
use crate::source::definitions::{Definitions, Site};
use crate::value::{Hook, Origin, excerpt};

pub(super) struct Export<P, R> {
    interface: &'static str,
    function: Option<TypedFunc<P, R>>,
}

impl<P: ComponentNamedList + Lower, R: ComponentNamedList + Lift> Export<P, R> {
    fn find(
        store: &mut Store<Host>,
        instance: &wasmtime::component::Instance,
        interface: &'static str,
        name: &str,
    ) -> Result<Self> {
        // wasmtime finds an export of any 1.x by this name.
        let Some(exported) = instance.get_export_index(&mut *store, None, &format!("craftbox:mods/{interface}@1.0.0"))
        else {
            return Ok(Self { interface, function: None });
        };
        let function = instance
            .get_export_index(&mut *store, Some(&exported), name)
            .map(|index| instance.get_typed_func(&mut *store, index));
        match function {
            Some(Ok(function)) => Ok(Self { interface, function: Some(function) }),
            Some(Err(error)) => {
                Err(misuse(format!("its export `{interface}.{name}` does not follow the WIT: {error:#}")))
            }
            None => Err(misuse(format!("its export `{interface}` has no function `{name}`"))),
        }
    }

    pub fn exists(&self) -> bool {
        self.function.is_some()
    }

    fn get(&self) -> Result<&TypedFunc<P, R>> {
        self.function
            .as_ref()
            .ok_or_else(|| misuse(format!("it does not export `craftbox:mods/{}@1.0.0`", self.interface)))
    }

    fn needed_if(&self, is_needed: bool) -> Result<()> {
        if is_needed { self.get().map(drop) } else { Ok(()) }
    }

    pub fn call(&self, store: &mut Store<Host>, parameters: P) -> Result<R> {
        self.get()?.call(store, parameters)
    }
}

macro_rules! exports {
    ($($field:ident: $interface:literal $name:literal $parameters:ty => $results:ty,)*) => {
        /// Kept as `'static`, which shortens to the lifetime of each call's arguments.
        pub(super) struct Exports<'a> {
            $(pub $field: Export<$parameters, $results>,)*
        }

        impl Exports<'_> {
            fn find(store: &mut Store<Host>, instance: &wasmtime::component::Instance) -> Result<Self> {
                Ok(Self { $($field: Export::find(store, instance, $interface, $name)?,)* })
            }
        }
    };
}

exports! {
    init: "setup" "init" () => (),
    process: "processors" "process" (&'a str, LentSlots<'a>) => (Option<Craft>,),
    handle: "recipe-handlers" "handle" (&'a str, &'a str, LentSlots<'a>, LentCraft<'a>) => (wit::Amendment,),
    check_inventory: "inventory-hook" "check-inventory" (LentPickup<'a>,) => (wit::Carry,),
    before_craft: "before-craft-hook" "before-craft" (Option<&'a str>, LentSlots<'a>, LentCraft<'a>) => (Verdict,),
    after_craft: "after-craft-hook" "after-craft" (Option<&'a str>, Vec<LentStack<'a>>) => (),
    before_place: "before-place-hook" "before-place" () => (Verdict,),
    after_place: "after-place-hook" "after-place" () => (),
    before_break: "before-break-hook" "before-break" () => (Verdict,),
    after_break: "after-break-hook" "after-break" () => (),
    access: "access-hook" "access" (wit::Action,) => (Verdict,),
    on_timer: "timer-hook" "on-timer" (&'a str,) => (),
    on_event: "event-hook" "on-event" (&'a str, Vec<Node>) => (Vec<Node>,),
    migrate: "migration" "migrate" (&'a str,) => (),
    migrate_item: "item-migration" "migrate-item" (&'a str, &'a str, Vec<Node>) => (Vec<Node>,),
    on_use: "use-hook" "on-use" (u32, LentStack<'a>, Option<wit::Face>) => (wit::UseOutcome,),
    on_neighbour: "neighbour-hook" "on-neighbour" (wit::Face,) => (),
    run_command: "commands" "run-command" (&'a str, &'a [&'a str]) => (Result<String, String>,),
    answer: "functions" "answer" (&'a str, &'a str, Vec<Node>) => (Result<Vec<Node>, String>,),
}

impl Exports<'_> {
    /// Whether there is an export for everything that `init` asked to be called for.
    fn cover(&self, definitions: &Definitions) -> Result<()> {
        let wanted = &definitions.callbacks;
        let has = |hook| wanted.hooks.contains(&hook);
        self.process.needed_if(!wanted.processors.is_empty())?;
        self.migrate_item.needed_if(wanted.migrates_items)?;
        self.handle.needed_if(!wanted.handlers.is_empty())?;
        self.check_inventory.needed_if(has(Hook::CheckInventory))?;
        self.before_craft.needed_if(has(Hook::BeforeCraft))?;
        self.after_craft.needed_if(has(Hook::AfterCraft))?;
        self.before_place.needed_if(has(Hook::BeforePlace))?;
        self.after_place.needed_if(has(Hook::AfterPlace))?;
        self.before_break.needed_if(has(Hook::BeforeBreak))?;
        self.after_break.needed_if(has(Hook::AfterBreak))?;
        self.access.needed_if(has(Hook::Access))?;
        self.on_use.needed_if(!wanted.reactions.uses.is_empty())?;
        self.on_neighbour.needed_if(!wanted.reactions.neighbours.is_empty())?;
        self.run_command.needed_if(!wanted.reactions.commands.is_empty())?;
        self.answer.needed_if(!wanted.reactions.functions.is_empty())?;
        self.on_timer.needed_if(!wanted.intervals.is_empty())?;
        self.on_event.needed_if(!wanted.events.is_empty())
    }
}

/// A fault, before it is known by its mod and call.
pub(super) struct Failure {
    pub cause: FaultCause,
    pub message: Vec<String>,
    pub backtrace: Vec<String>,
    pub origin: Origin,
}

impl From<FaultCause> for Failure {
    fn from(cause: FaultCause) -> Self {
        Self { cause, message: Vec::new(), backtrace: Vec::new(), origin: Origin::default() }
    }
}

fn cause_of(error: &wasmtime::Error, fuel_limit: &'static str) -> FaultCause {
    if let Some(ScriptError { is_syntax_error, message, .. }) = error.downcast_ref() {
        let cause = if *is_syntax_error { FaultCause::Syntax } else { FaultCause::Exception };
        return cause(excerpt(message, 2000));
    }
    let text = error.root_cause().to_string();
    match (error.downcast_ref::<FaultCause>(), error.downcast_ref::<Trap>()) {
        (Some(cause), _) => cause.clone(),
        (_, Some(Trap::OutOfFuel)) => FaultCause::Limit(fuel_limit),
        (_, Some(Trap::StackOverflow)) => FaultCause::Limit("stack_bytes"),
        // wasmtime has no types for these two.
        _ if text.contains("too much data is being copied") => FaultCause::Limit("bytes_per_call"),
        _ if text.contains("store handle limit exceeded") => FaultCause::Limit("handles"),
        _ => FaultCause::Trap(excerpt(text.trim_start_matches("wasm trap: "), 2000)),
    }
}

fn frames(error: &wasmtime::Error) -> Vec<String> {
    let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
    let name = |frame: &wasmtime::FrameInfo| match frame.func_name() {
        Some(name) => excerpt(&format!("{:#}", rustc_demangle::demangle(&name[..name.floor_char_boundary(1000)])), 300),
        None => format!("function {}", frame.func_index()),
    };
    frames.iter().map(name).collect()
}

/// Runs `work` on one allowance of fuel, and adds what it took to `spent`.
pub(super) fn metered<R>(
    store: &mut Store<Host>,
    limit: (&'static str, u64),
    spent: &mut u64,
    work: impl FnOnce(&mut Store<Host>) -> Result<R>,
) -> Result<R, Failure> {
    (store.data_mut().fuel_limit, store.data_mut().host_fuel) = (limit, 0);
    let result = store.set_fuel(limit.1).and_then(|()| work(store));
    // Guest and host each stop at the allowance, and it is their sum that counts.
    let used = (limit.1 - store.get_fuel().unwrap_or(0)).saturating_add(store.data().host_fuel);
    *spent = spent.saturating_add(used);
    let output = &mut store.data_mut().output;
    output.flush();
    match result {
        Ok(_) if used > limit.1 => Err(FaultCause::Limit(limit.0).into()),
        Ok(answer) => Ok(answer),
        // Its frames are the engine's, and have only numbers.
        Err(error) if output.is_built_js => {
            let message = output.last_words();
            let cause = built_js::reword(cause_of(&error, limit.0), &message);
            Err(Failure { message, ..cause.into() })
        }
        Err(error) => {
            let message = output.last_words();
            let cause = store.data().memory.exceeded.map_or_else(|| cause_of(&error, limit.0), FaultCause::Limit);
            let (origin, backtrace) = match store.data().scripts.clone() {
                Some(scripts) => traceback::of(&error, store, &scripts),
                None => (Origin::default(), frames(&error)),
            };
            Err(Failure { cause, message, backtrace, origin })
        }
    }
}

pub(super) struct Instance {
    pub store: Store<Host>,
    pub exports: Exports<'static>,
}

impl Instance {
    /// Makes a new store, instantiates the component in it and runs `init`.
    pub fn start(
        compiled: &Compiled,
        environment: &Arc<Environment>,
        spent: &mut u64,
    ) -> Result<(Self, Definitions), Failure> {
        let limits = &environment.limits;
        let mut host = Host::new(environment.clone(), compiled.memory_pool.clone(), compiled.advice.clone());
        host.scripts.clone_from(&compiled.scripts);
        host.output.is_built_js = compiled.is_built_js;
        let mut store = Store::new(compiled.pre.engine(), host);
        store.limiter(|host| &mut host.memory);
        store.set_hostcall_fuel(limits.bytes_per_call.try_into().unwrap_or(usize::MAX));
        store.set_max_component_handles(limits.handles.try_into().unwrap_or(usize::MAX));

        let exports = metered(&mut store, ("fuel_to_instantiate", limits.fuel_to_instantiate), spent, |store| {
            let instance = compiled.pre.instantiate(&mut *store)?;
            Exports::find(store, &instance)
        })?;
        store.data_mut().exports_timer_hook = exports.on_timer.exists();
        store.data_mut().definitions = Some(Definitions::new());
        let definitions = metered(&mut store, ("fuel_per_init", limits.fuel_per_init), spent, |store| {
            let result = exports.init.call(store, ());
            Site::set_current(None);
            result?;
            let definitions = store.data_mut().definitions.take().unwrap_or_default();
            exports.cover(&definitions)?;
            Ok(definitions)
        })?;
        Ok((Self { store, exports }, definitions))
    }
}
