//! As much of WASI 0.2 as language runtimes need to start and print. Nothing here blocks, and
//! nothing reaches the real system.

use wasmtime::component::types::ComponentItem;
use wasmtime::component::{
    Component, ComponentNamedList, ComponentType, Lift, Linker, LinkerInstance, Lower, Resource, ResourceType,
};
use wasmtime::{Result, StoreContextMut};

use super::host::{Host, misuse};
use crate::runtime::error::FaultCause;

/// Each reading moves the clock, so that a loop which waits for it ends.
const NANOS_PER_READING: u64 = 1000;

/// Stands for every WASI resource. They have no state but which stream they are.
struct Thing;
type Handle = Resource<Thing>;
const STDERR: u32 = 2;

#[derive(ComponentType, Lower)]
#[component(variant)]
enum StreamError {
    #[component(name = "last-operation-failed")]
    #[allow(dead_code, reason = "the type has to match WASI's")]
    LastOperationFailed(Handle),
    #[component(name = "closed")]
    Closed,
}

#[derive(ComponentType, Lower)]
#[component(record)]
struct Datetime {
    seconds: u64,
    nanoseconds: u32,
}

/// Defines each `wasi:` import under the very name and version that the component asks for.
/// Stubbing all unknown imports would also hide our own interfaces' compatible versions.
pub(super) fn link(linker: &mut Linker<Host>, component: &Component) -> Result<()> {
    let engine = linker.engine().clone();
    for (import, item) in component.component_type().imports(&engine) {
        let (Some(interface), ComponentItem::ComponentInstance(instance)) = (import.strip_prefix("wasi:"), item.ty)
        else {
            continue;
        };
        let interface = interface.split('@').next().unwrap_or(interface);
        let mut linker = linker.instance(import)?;
        for (name, item) in instance.exports(&engine) {
            match item.ty {
                ComponentItem::Resource(_) => {
                    linker.resource(name, ResourceType::host::<Thing>(), |mut store, _| store.data_mut().charge(0))?
                }
                ComponentItem::ComponentFunc(_) => Function { linker: &mut linker, name }.define(interface)?,
                _ => {}
            }
        }
    }
    Ok(())
}

struct Function<'a, 'l> {
    linker: &'a mut LinkerInstance<'l, Host>,
    name: &'a str,
}

fn write(host: &mut Host, (stream, bytes): (Handle, Vec<u8>)) -> Result<Result<(), StreamError>> {
    host.charge(bytes.len())?;
    host.output.write(stream.rep() == STDERR, &bytes);
    Ok(Ok(()))
}

fn random_bytes(host: &mut Host, (length,): (u64,)) -> Result<Vec<u8>> {
    if length > host.environment.limits.bytes_per_call {
        return Err(FaultCause::Limit("bytes_per_call").into());
    }
    host.charge(length as usize)?;
    Ok(std::iter::repeat_with(|| host.wasi.random.next().to_le_bytes()).flatten().take(length as usize).collect())
}

impl Function<'_, '_> {
    fn is<P, R>(self, function: impl Fn(&mut Host, P) -> Result<R> + Send + Sync + 'static) -> Result<()>
    where
        P: ComponentNamedList + Lift + 'static,
        R: Lower + 'static,
    {
        self.linker.func_wrap(self.name, move |mut store: StoreContextMut<'_, Host>, parameters| {
            store.data_mut().charge(0)?;
            Ok((function(store.data_mut(), parameters)?,))
        })
    }

    fn gives<P: ComponentNamedList + Lift + 'static, R: Lower + 'static>(self, result: fn() -> R) -> Result<()> {
        self.is(move |_, _: P| Ok(result()))
    }

    fn define(self, interface: &str) -> Result<()> {
        type Io<T> = Result<T, StreamError>;
        // Methods are named `[method]resource.name`.
        match (interface, self.name.rsplit(']').next().unwrap_or(self.name)) {
            ("cli/environment", "get-environment") => self.gives::<(), Vec<(String, String)>>(Vec::new),
            ("cli/environment", "get-arguments") => self.gives::<(), Vec<String>>(Vec::new),
            ("cli/environment", "initial-cwd") => self.gives::<(), Option<String>>(|| None),
            ("filesystem/preopens", "get-directories") => self.gives::<(), Vec<(Handle, String)>>(Vec::new),
            (_, "get-terminal-stdin" | "get-terminal-stdout" | "get-terminal-stderr") => {
                self.gives::<(), Option<Handle>>(|| None)
            }
            ("cli/stdin" | "cli/stdout", _) => self.gives::<(), _>(|| Handle::new_own(0)),
            ("cli/stderr", _) => self.gives::<(), _>(|| Handle::new_own(STDERR)),

            ("io/streams", "output-stream.write" | "output-stream.blocking-write-and-flush") => self.is(write),
            ("io/streams", "output-stream.check-write") => self.gives::<(Handle,), Io<u64>>(|| Ok(4096)),
            ("io/streams", "output-stream.flush" | "output-stream.blocking-flush") => {
                self.gives::<(Handle,), Io<()>>(|| Ok(()))
            }
            ("io/streams", "input-stream.read" | "input-stream.blocking-read") => {
                self.gives::<(Handle, u64), Io<Vec<u8>>>(|| Err(StreamError::Closed))
            }
            ("io/streams", "input-stream.subscribe" | "output-stream.subscribe") => {
                self.gives::<(Handle,), _>(|| Handle::new_own(0))
            }
            ("io/poll", "pollable.ready") => self.gives::<(Handle,), _>(|| true),
            ("io/poll", "pollable.block") => self
                .linker
                .func_wrap(self.name, |mut store: StoreContextMut<'_, Host>, _: (Handle,)| store.data_mut().charge(0)),
            ("io/poll", "poll") => self.is(|host, (pollables,): (Vec<Handle>,)| {
                host.charge(64 * pollables.len())?;
                Ok((0..pollables.len() as u32).collect::<Vec<_>>())
            }),

            ("clocks/monotonic-clock", "now") => self.is(|host, ()| {
                host.call.has_looked_outside = true;
                Ok(host.wasi.pass(NANOS_PER_READING))
            }),
            ("clocks/monotonic-clock", "resolution") => self.gives::<(), _>(|| NANOS_PER_READING),
            ("clocks/monotonic-clock", "subscribe-duration") => self.is(|host, (nanos,): (u64,)| {
                host.wasi.pass(nanos);
                Ok(Handle::new_own(0))
            }),
            ("clocks/monotonic-clock", "subscribe-instant") => self.is(|host, (nanos,): (u64,)| {
                host.wasi.nanos = host.wasi.nanos.max(nanos);
                Ok(Handle::new_own(0))
            }),
            ("clocks/wall-clock", "now") => self.is(|host, ()| {
                host.call.has_looked_outside = true;
                let nanos = host.wasi.pass(NANOS_PER_READING);
                Ok(Datetime { seconds: nanos / 1_000_000_000, nanoseconds: (nanos % 1_000_000_000) as u32 })
            }),
            ("clocks/wall-clock", "resolution") => {
                self.gives::<(), _>(|| Datetime { seconds: 0, nanoseconds: NANOS_PER_READING as u32 })
            }

            (_, "get-random-bytes" | "get-insecure-random-bytes") => self.is(random_bytes),
            (_, "get-random-u64" | "get-insecure-random-u64") => self.is(|host, ()| Ok(host.wasi.random.next())),
            // Fixed, so that a hash map's order does not depend on which call first made one.
            ("random/insecure-seed", _) => self.gives::<(), _>(|| (0u64, 0u64)),

            (_, function) => {
                let message = match interface {
                    "cli/exit" => "it tried to exit".into(),
                    _ => format!("it called `{function}` of wasi:{interface}, which mods do not have"),
                };
                self.linker.func_new(self.name, move |_, _, _, _| Err(misuse(&message)))
            }
        }
    }
}
