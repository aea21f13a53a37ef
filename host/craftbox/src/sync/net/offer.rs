//! The mods that a server is ready to send.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hello::{self, malformed};
use super::pieces::{PIECE_BYTES, Place, TransferError};
use crate::source::package::SharedBytes;
use crate::value::{ModDigest, ModInfo, Permission, Side, Value, encode, excerpt, quoted};

/// One of the mods that a server runs and its clients need. Its texts are safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OfferedMod {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// What players call it, if it says.
    pub name: Option<String>,
    /// The digest of its files.
    pub digest: ModDigest,
    /// What it asks for. A mod that turns out to ask for anything else is refused.
    pub permissions: Vec<Permission>,
    /// Whether it has a script or a component.
    pub has_code: bool,
    /// Whether it comes with a signature. Whose that is can be told only when it has come.
    pub is_signed: bool,
    /// The size of its zip.
    pub bytes: u64,
    /// How much of that is still to come. It is 0 if the client has the mod.
    pub bytes_lacking: u64,
}

/// What the hello says of one zip.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parcel {
    pub id: String,
    name: Option<String>,
    permissions: Vec<String>,
    has_code: bool,
    pub bytes: u64,
    /// Of the zip itself, since one mod can be zipped in many ways.
    pub hash: [u8; 32],
    pub signature: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// In the order in which they are to be loaded.
    pub parcels: Vec<Parcel>,
    /// By mod, for the game too.
    pub settings: BTreeMap<String, BTreeMap<String, Value>>,
}

/// A server's hello, as a client that has loaded nothing reads it.
pub(crate) struct Invitation {
    /// The id and the version.
    pub game: (String, String),
    pub terms: Terms,
    /// One for each parcel.
    pub mods: Vec<OfferedMod>,
}

impl Invitation {
    pub fn read(hello: &[u8]) -> Result<Self, TransferError> {
        let hello = hello::read(hello)?;
        let terms: Terms = postcard::from_bytes(&hello.offer.ok_or(TransferError::NoOffer)?).map_err(malformed)?;
        let (game, others) = hello.mods.split_first().ok_or_else(|| malformed("it names no game"))?;
        let mut listed: BTreeMap<_, _> =
            others.iter().filter(|entry| entry.side == Side::Both).map(|entry| (&entry.id, entry)).collect();
        let mut offered = |parcel: &Parcel| {
            let entry = listed.remove(&parcel.id).and_then(|entry| Some((entry, entry.digest?)));
            let (entry, digest) = entry
                .ok_or_else(|| malformed(format!("it offers {} twice, or does not run it", quoted(&parcel.id))))?;
            let permission = |name: &String| {
                let known =
                    Permission::NAMES.iter().find(|(known, _)| known == name).map(|(_, permission)| *permission);
                known.ok_or_else(|| {
                    malformed(format!("`{}` asks for the unknown permission {}", entry.id, quoted(name)))
                })
            };
            Ok::<_, TransferError>(OfferedMod {
                id: entry.id.clone(),
                version: excerpt(&entry.version, 300),
                name: parcel.name.as_deref().map(|name| excerpt(name, 300)),
                digest,
                permissions: Vec::from_iter(
                    parcel.permissions.iter().map(permission).collect::<Result<BTreeSet<_>, _>>()?,
                ),
                has_code: parcel.has_code,
                is_signed: parcel.signature.is_some(),
                bytes: parcel.bytes,
                bytes_lacking: parcel.bytes,
            })
        };
        let mods = terms.parcels.iter().map(&mut offered).collect::<Result<_, _>>()?;
        Ok(Self { game: (game.id.clone(), excerpt(&game.version, 300)), terms, mods })
    }
}

/// The zips of the mods that a server's clients need, in memory. Make it with [`Loader::offer`](crate::Loader::offer).
/// A clone shares them.
#[derive(Clone, Default)]
pub struct Offer {
    terms: Arc<Terms>,
    zips: Arc<Vec<SharedBytes>>,
}

impl Offer {
    /// `asked` has the permissions that the mod asks for, whether or not this server grants them.
    pub(crate) fn add(&mut self, asked: &ModInfo, zip: SharedBytes, signature: Option<String>) {
        Arc::make_mut(&mut self.terms).parcels.push(Parcel {
            id: asked.id().into(),
            name: asked.name().map(|name| excerpt(name, 200)),
            permissions: asked.permissions.iter().map(ToString::to_string).collect(),
            has_code: asked.has_code(),
            bytes: zip.as_ref().len() as u64,
            hash: blake3::hash(zip.as_ref()).into(),
            signature,
        });
        Arc::make_mut(&mut self.zips).push(zip);
    }

    pub(crate) fn add_settings(&mut self, loaded: &ModInfo) {
        if !loaded.settings.is_empty() {
            Arc::make_mut(&mut self.terms).settings.insert(loaded.id().into(), loaded.settings.clone());
        }
    }

    pub(super) fn terms(&self) -> Vec<u8> {
        encode(&*self.terms)
    }

    /// Starts to serve one client.
    pub fn upload(&self) -> Upload {
        let pieces: u64 = self.terms.parcels.iter().map(|parcel| parcel.bytes.div_ceil(PIECE_BYTES)).sum();
        Upload { zips: self.zips.clone(), pieces_left: 2 * pieces }
    }
}

impl fmt::Debug for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.terms.parcels.iter().map(|parcel| &parcel.id)).finish()
    }
}

/// The server's side of one client's [`Download`](crate::Download).
pub struct Upload {
    zips: Arc<Vec<SharedBytes>>,
    pieces_left: u64,
}

impl Upload {
    /// The longest message that [`answer`](Self::answer) gives.
    pub const MAX_PIECE_BYTES: usize = PIECE_BYTES as usize + 32;

    /// The piece that a client's request asks for. The request may come from anybody. One connection gets at most twice
    /// what all mods come to.
    pub fn answer(&mut self, request: &[u8]) -> Result<Vec<u8>, TransferError> {
        let place = Place::of_request(request)?;
        let zip = self.zips.get(place.zip as usize).map(SharedBytes::as_ref);
        let rest = zip.and_then(|zip| zip.get(usize::try_from(place.offset).ok()?..)).filter(|rest| !rest.is_empty());
        let rest = rest.ok_or_else(|| TransferError::Malformed("it asks for something that is not offered".into()))?;
        self.pieces_left = self.pieces_left.checked_sub(1).ok_or(TransferError::TooManyRequests)?;
        Ok(place.piece(&rest[..rest.len().min(PIECE_BYTES as usize)]))
    }
}

impl fmt::Debug for Upload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Upload").finish_non_exhaustive()
    }
}
