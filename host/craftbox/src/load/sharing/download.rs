//! Fetching the mods that a client lacks.

use std::collections::VecDeque;
use std::fmt;

use super::parcel;
use super::store::{ModStore, Name};
use crate::load::Loader;
use crate::source::package::{Found, Package};
use crate::sync::net::offer::{OfferedMod, Parcel};
use crate::sync::net::pieces::{PIECE_BYTES, Place, TransferError};

/// With several requests under way, the line does not wait for each round trip.
const MAX_UNANSWERED: usize = 8;

pub(super) struct Wanted {
    pub offered: OfferedMod,
    pub parcel: Parcel,
    pub found: Option<Found>,
}

/// A client's side of fetching mods. The game carries each [`request`](Self::request) to the server's
/// [`Upload`](crate::Upload), and each answer back to [`receive`](Self::receive), in order.
///
/// Each piece goes into the store as it comes, so after a lost connection the next download goes on from there.
pub struct Download {
    loader: Loader,
    store: ModStore,
    mods: Vec<Wanted>,
    unasked: VecDeque<Place>,
    unanswered: VecDeque<Place>,
    /// After a bad mod there is no going on.
    failure: Option<TransferError>,
}

impl Download {
    pub(super) fn new(loader: Loader, store: ModStore, mods: Vec<Wanted>) -> Self {
        let places = |(zip, Wanted { offered, .. }): (u32, &Wanted)| {
            let offsets = (offered.bytes - offered.bytes_lacking..offered.bytes).step_by(PIECE_BYTES as usize);
            offsets.map(move |offset| Place { zip, offset })
        };
        let unasked = (0..).zip(&mods).flat_map(places).collect();
        Self { loader, store, mods, unasked, unanswered: VecDeque::new(), failure: None }
    }

    /// The next message to send. It is `None` when all has been asked for, and while 8 requests wait for their answers.
    pub fn request(&mut self) -> Option<Vec<u8>> {
        if self.failure.is_some() || self.unanswered.len() == MAX_UNANSWERED {
            return None;
        }
        let place = self.unasked.pop_front()?;
        self.unanswered.push_back(place);
        Some(place.request())
    }

    /// How much is still to come. At 0, [`finish`](Self::finish).
    pub fn bytes_lacking(&self) -> u64 {
        self.mods.iter().map(|wanted| wanted.offered.bytes_lacking).sum()
    }

    /// Takes the server's answer to the oldest request. Anything but just the piece that was asked for is refused, and
    /// changes nothing. With a mod's last piece, the mod is checked against its digest.
    pub fn receive(&mut self, piece: &[u8]) -> Result<(), TransferError> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let (place, bytes) = Place::of_piece(piece)?;
        if self.unanswered.front() != Some(&place) {
            return Err(TransferError::Malformed(
                "it is a piece that has not been asked for, or is out of turn".into(),
            ));
        }
        let Wanted { offered, parcel, .. } = &mut self.mods[place.zip as usize];
        let expected = offered.bytes_lacking.min(PIECE_BYTES);
        if bytes.len() as u64 != expected {
            let cause = format!("a piece of `{}` has {} bytes, and not {expected}", offered.id, bytes.len());
            return Err(TransferError::Malformed(cause));
        }
        if place.offset == 0 && self.store.size(Name::Part(parcel.hash)) > parcel.bytes {
            self.store.remove(Name::Part(parcel.hash));
        }
        self.store.write_at(Name::Part(parcel.hash), place.offset, bytes)?;
        self.unanswered.pop_front();
        offered.bytes_lacking -= expected;
        if offered.bytes_lacking == 0 {
            self.failure = self.take_in(place.zip as usize).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Checks a zip whose last piece has come, and files it under its digest.
    fn take_in(&mut self, number: usize) -> Result<(), TransferError> {
        let Wanted { offered, parcel, found } = &mut self.mods[number];
        let (part, whole) = (Name::Part(parcel.hash), Name::Whole(offered.digest));
        // Another client on this store may have finished the same zip meanwhile.
        let mut copies =
            [part, whole].into_iter().filter_map(|name| Some((name, self.store.read(name, parcel.bytes)?)));
        let checked = match copies.find(|(_, zip)| blake3::hash(zip) == parcel.hash) {
            Some((name, zip)) => parcel::open(&self.loader, offered, zip, parcel.signature.as_deref())
                .and_then(|opened| parcel::check(&self.loader, offered, opened))
                .map(|checked| (name, checked)),
            None => Err("its bytes do not have the digest that the server announced".into()),
        };
        if let Ok((Name::Part(_), _)) = checked {
            self.store.rename(part, whole)?;
        }
        self.store.remove(part);
        *found = Some(checked.map_err(|cause| TransferError::BadMod { id: offered.id.clone(), cause })?.1);
        Ok(())
    }

    /// The loader that [`join`](Loader::join) was called on, set up for this server. It has exactly the server's mods with
    /// the server's settings, and the client's own client-only mods.
    ///
    /// The server's mods are held in memory, so what was checked is what loads.
    pub fn finish(self) -> Result<Loader, TransferError> {
        let lacking = TransferError::Unfinished(self.bytes_lacking());
        let Self { mut loader, mods, failure, .. } = self;
        failure.map_or(Ok(()), Err)?;
        let packages = mods.into_iter().map(|wanted| wanted.found.map(Package::opened));
        loader.mods.splice(..0, packages.collect::<Option<Vec<_>>>().ok_or(lacking)?);
        Ok(loader)
    }
}

impl fmt::Debug for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Download").field("bytes_lacking", &self.bytes_lacking()).finish_non_exhaustive()
    }
}
