//! What the shared script cannot show: that the layer agrees with the library, and what becomes of saves, threads and panics.

mod calls;
mod saves;

use craftbox_bindings::{Code, Handle, Result, Slot, call, new_loader};
use serde_json::{Value as Json, json};

fn attempt(object: Handle, operation: &str, arguments: Json, bytes: &[u8]) -> Result<Json> {
    Ok(serde_json::from_str(&call(object, operation, &arguments.to_string(), bytes)?.json).unwrap())
}

fn ask(object: Handle, operation: &str, arguments: Json) -> Json {
    attempt(object, operation, arguments, &[]).unwrap()
}

fn number(object: Handle, operation: &str, arguments: Json) -> u64 {
    ask(object, operation, arguments).as_u64().unwrap()
}

fn slot(catalog: Handle, arguments: Json) -> Slot {
    serde_json::from_value(ask(catalog, "slot", arguments)).unwrap()
}

fn code_of<T: std::fmt::Debug>(result: Result<T>) -> Code {
    result.unwrap_err().code()
}

fn loader() -> Handle {
    let loader = new_loader(None).unwrap();
    ask(loader, "set_cache", json!({ "folder": craftbox_tests::scratch("guests/compiled") }));
    loader
}

/// A runtime and its catalog.
fn load(loader: Handle) -> (Handle, Handle) {
    let runtime = number(loader, "load_runtime", json!({ "seed": 7 }));
    (runtime, number(runtime, "catalog", json!({})))
}
