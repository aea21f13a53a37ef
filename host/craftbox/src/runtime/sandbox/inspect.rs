//! Refuses, before compiling, components whose cost fuel would not bound.

use std::collections::BTreeSet;

use wasmtime::wasmparser::{
    CanonicalFunction, ComponentAlias, ComponentExternalKind, ComponentInstance, ComponentOuterAliasKind,
    ComponentTypeRef, Encoding, FromReader, Parser, Payload, SectionLimited,
};

use super::Unfit;
use super::compile_cost::Estimate;

/// Compile time grows faster than a function's size.
const MAX_FUNCTION_BYTES: usize = 2 << 20;
const MAX_FUNCTIONS: usize = 500_000;
const MAX_NESTING: usize = 4;
const ONE_COMPONENT: &str = "link its parts into one component, for the world of `craftbox wit` alone";
const SMALLER: &str = "optimise it for size, and split its largest functions";

/// Strings pass from one component to another without fuel, and instantiating a nested one twice at
/// each level takes exponential time. Toolchains do nest: to name an export's types, or to plug an
/// import with a stub. So at most one component may have code that does anything, and each is used
/// only where it stands, and once.
#[derive(Default)]
struct Nesting {
    /// The components around the present section, outermost first.
    open: Vec<Level>,
    has_live_code: bool,
}

#[derive(Default)]
struct Level {
    is_live: bool,
    has_lifted: bool,
    instantiated: BTreeSet<u32>,
}

fn composed() -> Unfit {
    Unfit::new("it is composed of several components, and a mod is one", ONE_COMPONENT)
}

fn none_of<'a, T: FromReader<'a>>(
    section: SectionLimited<'a, T>,
    mut is_forbidden: impl FnMut(T) -> bool,
) -> Result<(), Unfit> {
    section
        .into_iter()
        .try_for_each(|item| if is_forbidden(item.map_err(Unfit::invalid)?) { Err(composed()) } else { Ok(()) })
}

impl Nesting {
    fn level(&mut self) -> Result<&mut Level, Unfit> {
        self.open.last_mut().ok_or_else(composed)
    }

    fn mark_live(&mut self) -> Result<(), Unfit> {
        let was_live = std::mem::replace(&mut self.level()?.is_live, true);
        if !was_live && std::mem::replace(&mut self.has_live_code, true) { Err(composed()) } else { Ok(()) }
    }

    fn canonical(&mut self, function: &CanonicalFunction) -> Result<(), Unfit> {
        match function {
            CanonicalFunction::Lift { .. } => self.level().map(|level| level.has_lifted = true),
            CanonicalFunction::Lower { .. } if self.level()?.has_lifted => {
                Err(Unfit::new("it calls its own exports", ONE_COMPONENT))
            }
            CanonicalFunction::Lower { .. } | CanonicalFunction::ResourceDrop { .. } => self.mark_live(),
            _ => Err(Unfit::new(
                "it defines resources or asynchronous functions, and the contract has neither",
                ONE_COMPONENT,
            )),
        }
    }

    fn follow(&mut self, payload: Payload<'_>) -> Result<(), Unfit> {
        use ComponentExternalKind::{Component, Module};
        match payload {
            Payload::Version { encoding: Encoding::Component, .. } if self.open.len() == MAX_NESTING => Err(composed()),
            Payload::Version { encoding: Encoding::Component, .. } => {
                self.open.push(Level::default());
                Ok(())
            }
            // No locals, and then only `end`, or `unreachable` and `end`.
            Payload::CodeSectionEntry(body) if matches!(body.as_bytes(), [0, 0x0b] | [0, 0, 0x0b]) => Ok(()),
            Payload::CodeSectionEntry(_) => self.mark_live(),
            Payload::ComponentCanonicalSection(section) => {
                section.into_iter().try_for_each(|function| self.canonical(&function.map_err(Unfit::invalid)?))
            }
            Payload::ComponentInstanceSection(section) => {
                let instantiated = &mut self.level()?.instantiated;
                none_of(
                    section,
                    |instance| matches!(instance, ComponentInstance::Instantiate { component_index, .. } if !instantiated.insert(component_index)),
                )
            }
            Payload::ComponentImportSection(section) => none_of(section, |import| {
                matches!(import.ty, ComponentTypeRef::Module(_) | ComponentTypeRef::Component(_))
            }),
            Payload::ComponentExportSection(section) => {
                none_of(section, |export| matches!(export.kind, Module | Component))
            }
            Payload::ComponentAliasSection(section) => none_of(section, |alias| match alias {
                ComponentAlias::InstanceExport { kind, .. } => matches!(kind, Module | Component),
                ComponentAlias::Outer { kind, .. } => {
                    matches!(kind, ComponentOuterAliasKind::CoreModule | ComponentOuterAliasKind::Component)
                }
                ComponentAlias::CoreInstanceExport { .. } => false,
            }),
            _ => Ok(()),
        }
    }
}

pub(super) fn check(bytes: &[u8], compile_work: u64) -> Result<(), Unfit> {
    if !bytes.starts_with(b"\0asm") {
        return Err(Unfit::new(
            "it is not a WebAssembly file",
            "`component` names the .wasm file that `craftbox build` makes",
        ));
    }
    if Parser::is_core_wasm(bytes) {
        return Err(Unfit::new(
            "it is a core module, not a component",
            "use `craftbox build`; by hand, Rust needs `--target wasm32-wasip2`",
        ));
    }
    let (mut nesting, mut is_in_module, mut functions) = (Nesting::default(), false, 0);
    let mut estimate = Estimate::default();
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload.map_err(Unfit::invalid)?;
        match &payload {
            Payload::ModuleSection { .. } => is_in_module = true,
            Payload::End(_) if is_in_module => is_in_module = false,
            Payload::End(_) => _ = nesting.open.pop(),
            Payload::CodeSectionEntry(_) if functions == MAX_FUNCTIONS => {
                return Err(Unfit::new(format!("it has more than {MAX_FUNCTIONS} functions"), SMALLER));
            }
            Payload::CodeSectionEntry(body) if body.range().len() > MAX_FUNCTION_BYTES => {
                return Err(Unfit::new(format!("it has a function of more than {MAX_FUNCTION_BYTES} bytes"), SMALLER));
            }
            Payload::CodeSectionEntry(_) => functions += 1,
            _ => {}
        }
        estimate.follow(&payload).map_err(Unfit::invalid)?;
        nesting.follow(payload)?;
    }
    check_cost(&estimate, bytes.len() as u64, compile_work)
}

/// A component of this size or more gets all of the limit `compile_work`, and a smaller one its share.
const FULL_SIZE: u64 = 4 << 20;
/// This is added to its size, so that the smallest gets something.
const LEAST_SIZE: u64 = 8 << 10;
/// One function is compiled by one thread, and decides how much memory that takes.
const FUNCTION_SHARE: u64 = 32;

fn check_cost(estimate: &Estimate, bytes: u64, limit: u64) -> Result<(), Unfit> {
    let for_its_size =
        (u128::from(limit) * u128::from(FULL_SIZE.min(bytes + LEAST_SIZE)) / u128::from(FULL_SIZE)) as u64;
    let (what, cost, allowed) = if estimate.total > for_its_size {
        (format!("a component of {bytes} bytes"), estimate.total, for_its_size)
    } else if estimate.of_costliest_function > limit / FUNCTION_SHARE {
        ("one function".into(), estimate.of_costliest_function, limit / FUNCTION_SHARE)
    } else {
        return Ok(());
    };
    Err(Unfit::new(
        format!(
            "compiling it is estimated at {cost} units of work, and the limit `compile_work` allows {what} {allowed}"
        ),
        "optimise it for size and split its largest functions, or have the game raise the limit",
    ))
}
