//! What a client has of a server's mods, and what it lacks.

use std::collections::BTreeMap;
use std::fmt;

use super::download::{Download, Wanted};
use super::parcel;
use super::store::{ModStore, Name};
use crate::load::{LoadError, Loader, finding};
use crate::source::package::{Found, Package};
use crate::sync::net::offer::{Invitation, OfferedMod, Parcel, Terms};
use crate::sync::net::pieces::TransferError;
use crate::value::{Report, Side};

/// All of a server's mods may come to this many times the limit of one package.
const MAX_PACKAGES: u64 = 4;

/// What it would take to join a server, for the game or the player to decide on. Dropping it declines.
///
/// ```
/// use craftbox::{Handshake, Loader, ModStore, Package, SaveTables};
///
/// let game = Loader::new(Package::empty("base", "1.0.0"));
/// let server = game.clone().mods(Package::empty("gems", "1.2.0"));
/// let catalog = server.load_catalog()?;
/// let offer = server.offer(&catalog)?;
/// let handshake = Handshake::new(&catalog, &SaveTables::new(&catalog))?.offering(&offer)?;
///
/// let joining = game.join(handshake.hello(), &ModStore::in_memory())?;
/// assert!(joining.mods()[0].id == "gems" && joining.bytes_lacking() > 0);
/// let (mut download, mut upload) = (joining.accept(), offer.upload());
/// while let Some(request) = download.request() {
///     download.receive(&upload.answer(&request)?)?;
/// }
/// assert_eq!(download.finish()?.load_catalog()?.mods()[1].version(), "1.2.0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Joining {
    loader: Loader,
    store: ModStore,
    terms: Terms,
    mods: Vec<OfferedMod>,
    /// For each of the mods, its package if the client has it.
    present: Vec<Option<Found>>,
}

fn check_sizes(mods: &[OfferedMod], limit: u64) -> Result<(), TransferError> {
    if let Some(large) = mods.iter().find(|offered| offered.bytes > limit) {
        let cause = format!("`{}` has {} bytes, and the limit `package_bytes` is {limit}", large.id, large.bytes);
        return Err(TransferError::TooLarge(cause));
    }
    let total = mods.iter().fold(0u64, |total, offered| total.saturating_add(offered.bytes));
    if total > limit.saturating_mul(MAX_PACKAGES) {
        return Err(TransferError::TooLarge(format!(
            "they have {total} bytes, over {MAX_PACKAGES} times the limit `package_bytes`"
        )));
    }
    match mods.iter().find(|offered| offered.bytes == 0) {
        Some(empty) => Err(TransferError::Malformed(format!("it offers `{}` as an empty file", empty.id))),
        None => Ok(()),
    }
}

impl Loader {
    /// Reads a server's [offer](crate::Handshake::offering) in its hello, and finds out which of its mods are here already:
    /// among this loader's, or in `store`. Nothing is written, and no guest runs.
    ///
    /// If this loader [trusts](Self::trust) any key, the server's mods must be signed like any others.
    pub fn join(&self, hello: &[u8], store: &ModStore) -> Result<Joining, TransferError> {
        let Invitation { game, terms, mut mods } = Invitation::read(hello)?;
        check_sizes(&mods, self.limits.package_bytes)?;
        if let Some(unsigned) = mods.iter().find(|offered| !offered.is_signed && !self.trusted.is_empty()) {
            return Err(TransferError::BadMod { id: unsigned.id.clone(), cause: "it is not signed".into() });
        }
        // The server decides what runs, so the client's own swaps and lock do not count.
        let mut loader = Self { lock: None, side: Side::Client, ..self.clone() };
        loader.mod_options.values_mut().for_each(|options| (options.replacement, options.component) = (None, None));

        let mut report = Report::default();
        let Some(mut own) = finding::find(&loader, &mut report) else {
            return Err(TransferError::Local(LoadError::of(report).to_string().replace('\n', "")));
        };
        let own_game = own.remove(0).manifest.info;
        if (own_game.id(), own_game.version()) != (&game.0, &game.1) {
            let (here, there) =
                (format!("`{}` {}", own_game.id(), own_game.version()), format!("`{}` {}", game.0, game.1));
            return Err(TransferError::OtherGame { here, there });
        }
        let own = own
            .into_iter()
            .filter_map(|each| Some((each.manifest.info.id.clone(), (each.manifest.info.side, each.package?))));
        let mut own: BTreeMap<_, _> = own.collect();

        let mut present = Vec::new();
        for (offered, parcel) in mods.iter_mut().zip(&terms.parcels) {
            let installed =
                own.remove(offered.id.as_str()).and_then(|(_, found)| parcel::check(&loader, offered, found).ok());
            let found = installed.or_else(|| stored(&loader, store, offered, parcel));
            // A part that is as long as the whole would have been checked, so it is spoilt.
            let begun = Some(store.size(Name::Part(parcel.hash))).filter(|&size| size < parcel.bytes);
            offered.bytes_lacking = if found.is_some() { 0 } else { parcel.bytes - begun.unwrap_or(0) };
            present.push(found);
        }
        let client_only = own.into_values().filter(|(side, _)| *side == Side::Client);
        loader.mods = client_only.map(|(_, found)| Package::opened(found)).collect();
        Ok(Joining { loader, store: store.clone(), terms, mods, present })
    }
}

fn stored(loader: &Loader, store: &ModStore, offered: &OfferedMod, parcel: &Parcel) -> Option<Found> {
    let zip = store.read(Name::Whole(offered.digest), loader.limits.package_bytes)?;
    // Another zip of the same files will do, unless its signature matters.
    let is_same_zip = blake3::hash(&zip) == parcel.hash;
    if !is_same_zip && offered.is_signed && !loader.keys.known.is_empty() {
        return None;
    }
    let found = parcel::open(loader, offered, zip, parcel.signature.as_deref().filter(|_| is_same_zip)).ok()?;
    parcel::check(loader, offered, found).ok()
}

impl Joining {
    /// All mods that the server would have this client run, with their sizes and permissions.
    pub fn mods(&self) -> &[OfferedMod] {
        &self.mods
    }

    /// How much would have to be fetched. It is 0 if the client has everything.
    pub fn bytes_lacking(&self) -> u64 {
        self.mods.iter().map(|offered| offered.bytes_lacking).sum()
    }

    /// Agrees to fetch and to run those mods.
    pub fn accept(self) -> Download {
        let Self { mut loader, store, terms, mods, present } = self;
        for (id, settings) in terms.settings {
            loader.options(&id).settings = settings;
        }
        let each = mods.into_iter().zip(terms.parcels).zip(present);
        Download::new(loader, store, each.map(|((offered, parcel), found)| Wanted { offered, parcel, found }).collect())
    }
}

impl fmt::Debug for Joining {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Joining").field("mods", &self.mods).finish_non_exhaustive()
    }
}
