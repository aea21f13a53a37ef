//! Checks that a package is the mod that a server has offered.

use crate::load::contents::FACTORY_DATA;
use crate::load::{Loader, finding, vouching};
use crate::source::package::{Files, Found, Package};
use crate::sync::net::offer::OfferedMod;
use crate::value::{Report, quoted};

fn first_problem(report: &Report) -> String {
    report.diagnostics.first().map_or("it is not one mod".into(), |found| found.message().into())
}

/// The mod in a zip, which nothing has vouched for yet.
pub(super) fn open(
    loader: &Loader,
    offered: &OfferedMod,
    zip: Vec<u8>,
    signature: Option<&str>,
) -> Result<Found, String> {
    let (id, limits, mut report) = (&offered.id, &loader.limits, Report::default());
    let files = Files::zip_in_memory(zip.clone().into(), id.clone(), limits).map_err(|error| error.to_string())?;
    if let Some(entry) = &files.escaping_entry {
        return Err(format!("the path {} leads out of its zip", quoted(entry)));
    }
    let package = match signature {
        Some(signature) => Package::from_signed_zip(id, zip, signature),
        None if files.children("").is_ok_and(|top| top.keys().eq([FACTORY_DATA])) => {
            let data = files.read(FACTORY_DATA, "text_file_bytes", limits.text_file_bytes);
            Package::from_files(id, [(format!("{id}.json"), data.map_err(|error| error.to_string())?)])
        }
        None => Package::from_zip(id, zip),
    };
    match <[Found; 1]>::try_from(package.discover(&loader.keys, limits, &mut report)) {
        Ok([found]) if vouching::is_trusted(loader, &found, &mut report) => Ok(found),
        _ => Err(first_problem(&report)),
    }
}

/// The package with only the files that the digest covers, if it is all that the offer says.
pub(super) fn check(loader: &Loader, offered: &OfferedMod, mut found: Found) -> Result<Found, String> {
    // A data pack's id comes from its name.
    found.name.clone_from(&offered.id);
    finding::seal(&mut found, &loader.limits).map_err(|error| error.to_string())?;
    let mut report = Report::default();
    let candidate =
        finding::identify(found.clone(), None, loader, &mut report).ok_or_else(|| first_problem(&report))?;
    let digest = candidate.contents(&loader.limits).and_then(|contents| contents.digest());
    let (digest, info) = (digest.map_err(|error| error.to_string())?, &candidate.manifest.info);
    if digest != offered.digest {
        return Err(format!("its digest is {digest:.16}, and the server announced {:.16}", offered.digest));
    }
    if (info.id(), info.version()) != (&offered.id, &offered.version) {
        return Err(format!("it is `{}` {}, and not what the server announced", info.id(), info.version()));
    }
    if !info.permissions.iter().eq(&offered.permissions) || info.has_code() != offered.has_code {
        return Err("its permissions or its code are not as the server announced".into());
    }
    Ok(found)
}
