//! The messages in which a mod's zip travels.

use serde::{Deserialize, Serialize};

use super::HandshakeError;
use crate::value::encode;

/// Each piece has this many bytes of the zip, but for the last.
pub(crate) const PIECE_BYTES: u64 = 256 << 10;
const REQUEST: &[u8] = b"CBRQ";
const PIECE: &[u8] = b"CBPC";

/// Why a client cannot get a server's mods, or a server will not send them. The text is safe to print.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransferError {
    /// The server's hello cannot be read.
    #[error(transparent)]
    Handshake(#[from] HandshakeError),
    /// The server does not offer its mods. A client that has them can still shake hands.
    #[error("the server does not offer its mods")]
    NoOffer,
    /// The server runs another game, or another version of it. The game itself is never sent.
    #[error("the server runs {there}, and this is {here}: use the same version of the game")]
    #[non_exhaustive]
    OtherGame {
        /// The id and the version here.
        here: String,
        /// Those on the server.
        there: String,
    },
    /// A mod, or all together, are over the client's limits.
    #[error("the server's mods are too large: {0}")]
    TooLarge(String),
    /// A message is damaged, cut short, out of turn or not asked for.
    #[error("the other side's message is malformed: {0}")]
    Malformed(String),
    /// What has come is not what was offered. It has been thrown away.
    #[error("the server's `{id}` is refused: {cause}")]
    #[non_exhaustive]
    BadMod {
        /// The mod.
        id: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The client has asked for far more than all mods together.
    #[error("the client has asked for the mods over and over")]
    TooManyRequests,
    /// The download was finished too soon. What has come is kept, and the next one goes on from there.
    #[error("the download has not ended: {0} bytes are still to come")]
    Unfinished(u64),
    /// The client's own game or store cannot be read or written.
    #[error("{0}")]
    Local(String),
}

/// Where a piece starts: in which of the offer's zips, and at which byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub zip: u32,
    pub offset: u64,
}

fn split<'a>(mark: &[u8], what: &str, message: &'a [u8]) -> Result<(Place, &'a [u8]), TransferError> {
    let parts = message.strip_prefix(mark).and_then(|rest| postcard::take_from_bytes(rest).ok());
    parts.ok_or_else(|| TransferError::Malformed(format!("it is not {what}")))
}

impl Place {
    pub fn request(self) -> Vec<u8> {
        [REQUEST, &encode(&self)].concat()
    }

    pub fn of_request(message: &[u8]) -> Result<Self, TransferError> {
        match split(REQUEST, "a request for a piece of a mod", message)? {
            (place, []) => Ok(place),
            _ => Err(TransferError::Malformed("bytes follow its end".into())),
        }
    }

    pub fn piece(self, bytes: &[u8]) -> Vec<u8> {
        [PIECE, &encode(&self), bytes].concat()
    }

    pub fn of_piece(message: &[u8]) -> Result<(Self, &[u8]), TransferError> {
        split(PIECE, "a piece of a mod", message)
    }
}
