//! Data that came after the first release, in named sections. A reader skips one that it does not know, or refuses
//! it by name if it is marked as required.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::StateError;
use crate::value::{encode, quoted};

/// Whether a reader that does not know a section may go on without it.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Need {
    Optional,
    Required,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sections(BTreeMap<String, (Need, Vec<u8>)>);

impl Sections {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn first_required(&self) -> Option<&str> {
        self.0.iter().find(|(_, (need, _))| *need == Need::Required).map(|(name, _)| name.as_str())
    }

    pub fn has_required(&self) -> bool {
        self.first_required().is_some()
    }

    /// A default value is left out, so that what uses nothing new is stored as it always was.
    pub fn put<T: Serialize + Default + PartialEq>(&mut self, name: &str, need: Need, value: &T) {
        if *value != T::default() {
            self.0.insert(name.into(), (need, encode(value)));
        }
    }

    pub fn take<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T, StateError> {
        let Some((_, bytes)) = self.0.remove(name) else { return Ok(T::default()) };
        postcard::from_bytes(&bytes).map_err(|error| StateError(format!("the section `{name}` is damaged: {error}")))
    }

    /// For when all known sections have been taken.
    pub fn finish(self) -> Result<(), StateError> {
        match self.first_required() {
            Some(name) => Err(StateError(format!("it has the section {}, which needs a newer craftbox", quoted(name)))),
            None => Ok(()),
        }
    }
}
