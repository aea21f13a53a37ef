//! The native part of the Godot addon: the shared layer, as static functions of the class `CraftboxNative`.
//!
//! Each gives an array: a code, and then the result or else the message and the diagnostics.
#![allow(unsafe_code, reason = "Godot's entry point is unsafe, and so is sharing its callables")]

mod values;

use std::path::Path;

use craftbox_bindings::{self as layer, Code, Error, Lender, LogLevel, Result, Slot, hot};
use godot::prelude::*;
use values::{parse, slots_in, store, to_json, unsigned, writable};

struct Extension;

// SAFETY: the addon's scripts use the class only as this file allows.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            layer::set_log(Some(Box::new(|level, line| match level {
                LogLevel::Info => godot_print!("{line}"),
                LogLevel::Warning => godot_warn!("{line}"),
                LogLevel::Error => godot_error!("{line}"),
            })));
        }
    }
}

fn outcome(work: impl FnOnce() -> Result<Vec<Variant>>) -> VarArray {
    let parts = match work() {
        Ok(results) => [vec![0.to_variant()], results].concat(),
        Err(error) => {
            vec![(error.code() as u32).to_variant(), error.message().to_variant(), parse(&error.diagnostics())]
        }
    };
    parts.into_iter().collect()
}

/// GDScript's integers are signed, so none that it has passed in can be too large to give back.
fn integer(value: u64) -> Variant {
    value.cast_signed().to_variant()
}

struct SharedCallable(Callable);

// SAFETY: Godot counts a callable's references atomically, and it is called only on a thread that has called the library.
unsafe impl Send for SharedCallable {}
// SAFETY: the same.
unsafe impl Sync for SharedCallable {}

impl SharedCallable {
    /// A script error gives null, and so counts as a failure.
    fn answer(&self, call: &str) -> std::result::Result<String, String> {
        let reply = if self.0.is_valid() { self.0.callv(&varray![&parse(call)]) } else { Variant::nil() };
        match reply.get_type() {
            VariantType::DICTIONARY => {
                to_json(&reply).map(|json| json.to_string()).map_err(|error| error.message().into())
            }
            VariantType::STRING => Err(reply.to_string()),
            _ => Err("the game's function failed".into()),
        }
    }
}

struct CallableLender {
    lend: Callable,
    lent: Array<Vector3i>,
}

impl Lender for CallableLender {
    fn read(&mut self, key: u64, slots: &mut Vec<Slot>) -> Result<bool> {
        let failed = |_| {
            Error::new(Code::CallbackFailed, format!("the callback gave no writable Array[Vector3i] for machine {key}"))
        };
        self.lent = writable(&self.lend.callv(&varray![&integer(key)])).map_err(failed)?;
        slots.extend(slots_in(&self.lent));
        Ok(!slots.is_empty())
    }

    fn write(&mut self, slots: &[Slot]) {
        store(&mut self.lent, slots);
    }
}

#[derive(GodotClass)]
#[class(no_init)]
struct CraftboxNative;

#[godot_api]
impl CraftboxNative {
    #[func]
    fn new_loader(game: GString) -> VarArray {
        let game = Some(game.to_string()).filter(|path| !path.is_empty());
        outcome(|| Ok(vec![integer(layer::new_loader(game.as_deref().map(Path::new))?)]))
    }

    #[func]
    fn release(handle: i64) -> VarArray {
        outcome(|| layer::free(unsigned(handle)?).map(|()| Vec::new()))
    }

    #[func]
    fn run(handle: i64, operation: GString, arguments: Variant, bytes: PackedByteArray) -> VarArray {
        outcome(|| {
            let arguments = to_json(&arguments)?.to_string();
            let answer = layer::call(unsigned(handle)?, &operation.to_string(), &arguments, bytes.as_slice())?;
            Ok(vec![parse(&answer.json), PackedByteArray::from(answer.bytes).to_variant()])
        })
    }

    #[func]
    fn add_function(loader: i64, id: GString, function: Callable) -> VarArray {
        let function = SharedCallable(function);
        let adapted = Box::new(move |call: &str| function.answer(call));
        outcome(|| layer::add_function(unsigned(loader)?, &id.to_string(), adapted).map(|()| Vec::new()))
    }

    #[func]
    fn find(catalog: i64, machine: i64, inputs: Array<Vector3i>) -> VarArray {
        outcome(|| {
            let recipe = hot::find(unsigned(catalog)?, unsigned(machine)?, &slots_in(&inputs).collect::<Vec<_>>())?;
            Ok(vec![recipe.map_or(-1, i64::from).to_variant()])
        })
    }

    #[func]
    fn craft(runtime: i64, key: i64, slots: Variant, actor: Variant, times: i64) -> VarArray {
        outcome(|| {
            let actor =
                serde_json::from_value(to_json(&actor)?).map_err(|error| values::bad(format!("`actor`: {error}")))?;
            let mut array = writable(&slots)?;
            let (crafts, slots) =
                hot::craft(unsigned(runtime)?, unsigned(key)?, slots_in(&array).collect(), actor, unsigned(times)?)?;
            store(&mut array, &slots);
            Ok(vec![crafts.to_variant()])
        })
    }

    #[func]
    fn wake(runtime: i64, key: i64) -> VarArray {
        outcome(|| hot::wake(unsigned(runtime)?, unsigned(key)?).map(|()| Vec::new()))
    }

    #[func]
    fn tick(handle: i64, lend: Callable) -> VarArray {
        outcome(|| {
            let mut lender = lend.is_valid().then(|| CallableLender { lend, lent: Array::new() });
            let events = hot::tick(unsigned(handle)?, lender.as_mut().map(|lender| lender as &mut dyn Lender))?;
            let plain = |event: &layer::TickEvent| {
                varray![&integer(event.key), event.kind as u32, event.code as u32, Vector3i::from_array(event.position)]
                    .to_variant()
            };
            Ok(vec![events.iter().map(plain).collect::<VarArray>().to_variant()])
        })
    }

    #[func]
    fn progress(handle: i64, key: i64) -> VarArray {
        outcome(|| Ok(vec![hot::progress(unsigned(handle)?, unsigned(key)?)?.unwrap_or(-1.0).to_variant()]))
    }

    #[func]
    fn level(handle: i64, key: i64, tank: i64) -> VarArray {
        outcome(|| {
            let level = hot::level(unsigned(handle)?, unsigned(key)?, unsigned(tank)?)?;
            Ok(vec![varray![&integer(level.amount), &integer(level.capacity), level.thing].to_variant()])
        })
    }

    #[func]
    fn fill(runtime: i64, key: i64, thing: i64, amount: i64) -> VarArray {
        outcome(|| {
            Ok(vec![integer(hot::fill(unsigned(runtime)?, unsigned(key)?, unsigned(thing)?, unsigned(amount)?)?)])
        })
    }

    #[func]
    fn drain(runtime: i64, key: i64, thing: i64, amount: i64) -> VarArray {
        outcome(|| {
            Ok(vec![integer(hot::drain(unsigned(runtime)?, unsigned(key)?, unsigned(thing)?, unsigned(amount)?)?)])
        })
    }
}
