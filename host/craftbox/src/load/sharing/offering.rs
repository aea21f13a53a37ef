//! Zipping mods, for their author or for a server.

use std::collections::BTreeMap;

use crate::catalog::Catalog;
use crate::load::candidate::Candidate;
use crate::load::finding;
use crate::load::{LoadError, Loader};
use crate::source::package::FileError;
use crate::sync::net::offer::Offer;
use crate::value::{ModInfo, Report, Side, quoted};

impl Loader {
    /// A zip of one mod, with just the files that its [digest](ModInfo::digest) covers. The same files give the same bytes.
    ///
    /// This does not load the mod, so it does not show that the mod works.
    pub fn pack(&self, mod_id: &str) -> Result<Vec<u8>, LoadError> {
        let mut report = Report::default();
        let Some(candidates) = finding::find(self, &mut report) else { return Err(LoadError::of(report)) };
        let Some(candidate) = candidates.iter().find(|candidate| candidate.manifest.info.id() == mod_id) else {
            report.error("unknown-mod", format!("there is no mod {} to pack", quoted(mod_id)));
            return Err(LoadError::of(report));
        };
        let mut label = candidate.files.label.clone();
        let packed = candidate.contents(&self.limits).and_then(|contents| match contents.links.first() {
            Some(link) => {
                label = format!("{label}/{link}");
                Err(FileError::NotPlain)
            }
            None => contents.zip(),
        });
        packed.map_err(|error| {
            error.report(&label, &mut report);
            LoadError::of(report)
        })
    }

    /// Gets the mods of `catalog`, which this loader has loaded, ready to be sent to clients.
    ///
    /// The game and one-sided mods are left out, and so are the settings of those mods. A signed zip is sent as it is, with
    /// its signature, unless it holds several mods. It fails if a mod's files have changed since the load.
    pub fn offer(&self, catalog: &Catalog) -> Result<Offer, LoadError> {
        let (mut loader, mut report, mut offer) = (self.clone(), Report::default(), Offer::default());
        loader.keys.keeps_all = true;
        // Mods that the load has skipped may be among them, and are none of the clients' concern.
        let found = finding::find(&loader, &mut Report::default()).unwrap_or_default();
        let found: BTreeMap<_, _> = found.iter().map(|candidate| (candidate.manifest.info.id(), candidate)).collect();
        for (place, loaded) in catalog.mods().iter().enumerate().filter(|(_, info)| info.side() == Side::Both) {
            offer.add_settings(loaded);
            let added = match found.get(loaded.id()) {
                Some(candidate) if place > 0 => self.add_to_offer(&mut offer, candidate, loaded),
                found => Ok(place == 0 || found.is_some()),
            };
            match added {
                Ok(true) => {}
                Ok(false) => {
                    let message = "its files are not those that were loaded, so they cannot be sent";
                    report.about(&loaded.id).error("changed-since-load", message).remedy("load the mods again");
                }
                Err(error) => _ = error.report(loaded.id(), report.about(&loaded.id)),
            }
        }
        if report.diagnostics.is_empty() { Ok(offer) } else { Err(LoadError::of(report)) }
    }

    /// Says whether it is still what was loaded.
    fn add_to_offer(&self, offer: &mut Offer, candidate: &Candidate, loaded: &ModInfo) -> Result<bool, FileError> {
        let Some(package) = &candidate.package else { return Ok(true) };
        let contents = candidate.contents(&self.limits)?.sealed()?;
        if Some(contents.digest()?) != loaded.digest() {
            return Ok(false);
        }
        match package.signed.as_ref().filter(|signed| signed.is_own_zip) {
            Some(signed) => offer.add(&candidate.manifest.info, signed.bytes.clone(), Some(signed.signature.clone())),
            None => offer.add(&candidate.manifest.info, contents.zip()?.into(), None),
        }
        Ok(true)
    }
}
