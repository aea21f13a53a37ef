//! A package's signature. It is checked on the very bytes that are then opened.

use std::io::Read;
use std::path::Path;

use super::files::{FileError, SharedBytes};
use crate::value::PublicKey;

const MAX_SIGNATURE_BYTES: u64 = 16 << 10;

/// Whose signatures are of interest.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    pub known: Vec<PublicKey>,
    /// Signatures are to be passed on to clients, so those of unknown keys count too.
    pub keeps_all: bool,
}

#[derive(Clone)]
pub(crate) struct Signed {
    pub bytes: SharedBytes,
    pub signature: String,
    /// `None` if the key is not a known one.
    pub signer: Option<PublicKey>,
    /// Whether the bytes are a zip that holds no other mod.
    pub is_own_zip: bool,
}

pub(super) fn read_all(reader: impl Read, limit_name: &'static str, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    if reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(FileError::Limit(limit_name, limit));
    }
    Ok(bytes)
}

impl Keys {
    /// The text of `PATH.minisig`, if there is such a file and it could matter.
    pub(super) fn signature_beside(&self, path: &Path) -> Result<Option<String>, FileError> {
        let path = path.with_added_extension("minisig");
        if self.known.is_empty() && !self.keeps_all || !path.is_file() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(MAX_SIGNATURE_BYTES).read_to_end(&mut bytes)?;
        Ok(Some(String::from_utf8_lossy(&bytes).into()))
    }
}
