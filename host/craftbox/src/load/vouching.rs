//! Refuses the mods that no trusted key has signed, and any difference from a lock.

use super::{Loader, settings};
use crate::source::package::Found;
use crate::sync::lock::{Lock, LockedMod};
use crate::value::{ModInfo, Report, quoted};

const ASK_FOR_SIGNATURE: &str = "get its zip with the `.minisig` file beside it, or trust its author's key";

/// Whether it may load, as far as signatures go.
pub(super) fn is_trusted(loader: &Loader, found: &Found, report: &mut Report) -> bool {
    if loader.trusted.is_empty() || found.signer().is_some_and(|key| loader.trusted.contains(key)) {
        return true;
    }
    let cause = if found.signed.is_some() { "is signed with a key that is not trusted" } else { "is not signed" };
    report.error("untrusted", format!("{} {cause}", quoted(&found.files.label))).remedy(ASK_FOR_SIGNATURE);
    false
}

/// Whether the mods that run on this side, with the game's settings, are just those of the lock.
pub(super) fn match_lock<'a>(
    loader: &Loader,
    lock: &Lock,
    mods: impl Iterator<Item = &'a ModInfo>,
    report: &mut Report,
) -> bool {
    let as_loaded = |info: &ModInfo| {
        let mut entry = LockedMod::new(info);
        for (name, value) in loader.mod_options.get(info.id()).iter().flat_map(|options| &options.settings) {
            // A setting that cannot be made is reported when the mod is read.
            settings::set(&mut entry.settings, name, value.clone(), &mut Report::default());
        }
        entry
    };
    let here: Vec<_> = mods.filter(|info| loader.runs(info.side)).map(as_loaded).collect();
    let differences = lock.differences(&here, |side| loader.runs(side));
    for (id, difference) in &differences {
        let diagnostic = report.about(&id.as_str().into()).error("not-as-locked", difference);
        diagnostic.remedy("put back what was locked or, if the change is meant, write the lock again");
    }
    report.current = None;
    differences.is_empty()
}
