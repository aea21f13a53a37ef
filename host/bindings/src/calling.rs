//! Calling operations by name.

use std::path::Path;
use std::sync::Arc;

use craftbox::{Data, FunctionCall};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};

use crate::api::{Catalog, Download, Guide, Loader, Runtime, Session, Upload, View, World};
use crate::error::{Error, Result, contained};
use crate::handles::{self, Kind};
use crate::latest;
use crate::plain::{Code, Handle};

include!(concat!(env!("OUT_DIR"), "/dispatch.rs"));

/// What an operation gives.
#[derive(Debug, Default)]
pub struct Answer {
    /// Its result. That is `null` if it has none or gives bytes, and the handle if it makes an object.
    pub json: String,
    /// The bytes, if that is what it gives.
    pub bytes: Vec<u8>,
}

impl Answer {
    fn value(value: impl Serialize) -> Result<Self> {
        let json = serde_json::to_string(&value).map_err(|error| Error::new(Code::Internal, error))?;
        Ok(Self { json, bytes: Vec::new() })
    }
}

struct Arguments<'a> {
    operation: &'a str,
    named: Map<String, Json>,
    bytes: &'a [u8],
}

impl<'a> Arguments<'a> {
    fn parse(operation: &'a str, json: &str, bytes: &'a [u8]) -> Result<Self> {
        let named = if json.is_empty() { Ok(Map::new()) } else { serde_json::from_str(json) };
        let complaint = |error| Error::new(Code::BadArgument, format!("the arguments are not a JSON object: {error}"));
        Ok(Self { operation, named: named.map_err(complaint)?, bytes })
    }

    fn complaint(&self, cause: String) -> Error {
        Error::new(Code::BadArgument, format!("`{}` {cause}", self.operation))
    }

    /// First of all, so that a misspelt name is reported as that.
    fn allow(&self, names: &[&str], takes_bytes: bool) -> Result<()> {
        match self.named.keys().find(|name| !names.contains(&name.as_str())) {
            Some(name) => Err(self.complaint(format!("has no argument `{name:.100}`; it has {names:?}"))),
            None if !takes_bytes && !self.bytes.is_empty() => Err(self.complaint("takes no bytes".into())),
            None => Ok(()),
        }
    }

    fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        let value = self.named.remove(name).unwrap_or_default();
        let is_missing = value.is_null();
        serde_json::from_value(value).map_err(|error| match is_missing {
            true => self.complaint(format!("needs the argument `{name}`")),
            false => self.complaint(format!("cannot use its argument `{name}`: {:.300}", error.to_string())),
        })
    }

    fn unknown(&self, kind: Kind) -> Error {
        let operation = self.operation;
        match OPERATIONS.iter().find(|(_, name)| *name == operation) {
            Some((owner, _)) => {
                Error::new(Code::WrongHandle, format!("`{operation}` is for a {owner:?}, and the handle is a {kind:?}"))
            }
            None => Error::new(Code::UnknownOperation, format!("a {kind:?} has no operation `{operation:.100}`")),
        }
    }
}

/// Makes a loader for the game at a path, or for the example game `base`.
pub fn new_loader(game: Option<&Path>) -> Result<Handle> {
    contained(|| handles::add(Loader::new(game)))
}

/// Ends an object, and makes its handle stale. The objects that were made from it go on working.
pub fn free(handle: Handle) -> Result<()> {
    contained(|| handles::remove(handle).map(|()| latest::forget(handle)))
}

/// Runs an operation. `arguments` is a JSON object or empty, and `bytes` is for an operation that takes some.
pub fn call(handle: Handle, operation: &str, arguments: &str, bytes: &[u8]) -> Result<Answer> {
    contained(|| {
        let kind = handles::kind_of(handle)?;
        let arguments = Arguments::parse(operation, arguments, bytes)?;
        match kind {
            Kind::Catalog => handles::read(handle, |catalog| call_catalog(catalog, arguments)),
            Kind::Guide => handles::read(handle, |guide| call_guide(guide, arguments)),
            Kind::Session => handles::read(handle, |session| call_session(session, arguments)),
            Kind::Loader => handles::write(handle, |loader| call_loader(loader, arguments)),
            Kind::Upload => handles::write(handle, |upload| call_upload(upload, arguments)),
            Kind::Download => handles::write(handle, |download| call_download(download, arguments)),
            Kind::View => handles::write(handle, |view| call_view(view, arguments)),
            Kind::Runtime => handles::write(handle, |runtime| {
                call_runtime(runtime, arguments).map_err(|error| runtime.content.in_language(error))
            }),
            Kind::World => handles::write(handle, |world| {
                call_world(world, arguments).map_err(|error| world.content.in_language(error))
            }),
        }
    })
}

/// One of the game's functions. It gets `{"mod_id", "actor", "arguments"}`, and gives data as JSON or a reason to refuse.
pub type Function = dyn Fn(&str) -> std::result::Result<String, String> + Send + Sync;

/// Declares a function that mods can call, for all that the loader loads from now on.
pub fn add_function(loader: Handle, id: &str, function: Box<Function>) -> Result<()> {
    let name = id.to_owned();
    let adapted = move |call: &FunctionCall<'_>| {
        let question = json!({ "mod_id": call.mod_id(), "actor": call.actor(), "arguments": call.arguments() });
        let answer = function(&question.to_string())?;
        serde_json::from_str::<Option<Data>>(&answer).map(Option::unwrap_or_default).map_err(|error| {
            let reason = format!("the game's function `{name}` did not answer with data: {error}");
            tracing::error!("{}", craftbox::printable(&reason));
            reason
        })
    };
    contained(|| {
        handles::write(loader, |loader: &mut Loader| {
            loader.functions.push((id.into(), Arc::new(adapted)));
            Ok(())
        })
    })
}
