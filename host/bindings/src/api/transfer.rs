//! Sending a server's mods to a client.

use craftbox::{Handshake, Joining, SaveTables};
use serde::Serialize;

use super::{Bytes, Loader};
use crate::content::Content;
use crate::error::{Error, Result};
use crate::plain::Code;

/// One of the mods that a server would have a client run.
#[derive(Clone, Serialize)]
pub struct OfferedMod {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// What players call it.
    pub name: Option<String>,
    /// The digest of its files.
    pub digest: String,
    /// The permissions that it asks for.
    pub permissions: Vec<String>,
    /// Whether it has a script or a component.
    pub has_code: bool,
    /// Whether it comes with a signature.
    pub is_signed: bool,
    /// How much of it has to be fetched. It is 0 if the client has it.
    pub bytes_lacking: u64,
}

/// The server's side of sending its mods to one client.
pub struct Upload {
    upload: craftbox::Upload,
    hello: Bytes,
}

impl Upload {
    pub(super) fn new(content: &Content, tables: &SaveTables) -> Result<Self> {
        let offer = content.offer()?;
        Ok(Self {
            upload: offer.upload(),
            hello: Handshake::new(&content.catalog, tables)?.offering(offer)?.hello().into(),
        })
    }

    /// The server's `hello` with the offer of its mods in it. Send this in place of the plain one.
    pub fn hello(&self) -> Bytes {
        self.hello.clone()
    }

    /// The piece that a client's `request` asks for.
    pub fn answer(&mut self, request: Bytes) -> Result<Bytes> {
        Ok(self.upload.answer(&request)?)
    }
}

/// A client's side of fetching a server's mods. Nothing is fetched before the first `request`, so ask the player first.
pub struct Download {
    loader: Loader,
    mods: Vec<OfferedMod>,
    /// `None` once it is finished.
    download: Option<craftbox::Download>,
}

fn finished() -> Error {
    Error::new(Code::NotPossible, "the download has been finished")
}

impl Download {
    pub(super) fn new(loader: Loader, joining: Joining) -> Self {
        let offered = |each: &craftbox::OfferedMod| OfferedMod {
            id: each.id.clone(),
            version: each.version.clone(),
            name: each.name.clone(),
            digest: each.digest.to_string(),
            permissions: each.permissions.iter().map(ToString::to_string).collect(),
            has_code: each.has_code,
            is_signed: each.is_signed,
            bytes_lacking: each.bytes_lacking,
        };
        Self { loader, mods: joining.mods().iter().map(offered).collect(), download: Some(joining.accept()) }
    }

    /// The server's mods, with their permissions and with what was lacking of each at the start.
    pub fn mods(&self) -> Vec<OfferedMod> {
        self.mods.clone()
    }

    /// How much is still to come. At 0, call `finish`.
    pub fn bytes_lacking(&self) -> u64 {
        self.download.as_ref().map_or(0, craftbox::Download::bytes_lacking)
    }

    /// The next message for the server's `answer`. It is empty when all has been asked for, and while 8 requests wait.
    pub fn request(&mut self) -> Bytes {
        self.download.as_mut().and_then(craftbox::Download::request).unwrap_or_default()
    }

    /// Takes the server's answer to the oldest request. With a mod's last piece, the mod is checked against its digest.
    pub fn receive(&mut self, piece: Bytes) -> Result<()> {
        Ok(self.download.as_mut().ok_or_else(finished)?.receive(&piece)?)
    }

    /// A loader with exactly the server's mods and settings, and the client's own client-only mods.
    pub fn finish(&mut self) -> Result<Loader> {
        if let lacking @ 1.. = self.bytes_lacking() {
            return Err(craftbox::TransferError::Unfinished(lacking).into());
        }
        Ok(self.loader.replaced_by(self.download.take().ok_or_else(finished)?.finish()?))
    }
}
