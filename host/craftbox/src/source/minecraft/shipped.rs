//! The mappings and machines that craftbox ships, each written as a `content.toml`.

use std::sync::Arc;

use super::Beside;
use super::applied::Applied;
use super::conditions::Conditions;
use crate::source::definitions::Definitions;
use crate::source::package::content;
use crate::value::{Report, SourceFile};

const SETS: [(&str, &str); 3] = [
    ("create", include_str!("../../../mappings/create.toml")),
    ("farmersdelight", include_str!("../../../mappings/farmersdelight.toml")),
    ("mekanism", include_str!("../../../mappings/mekanism.toml")),
];

/// What is shipped for one Minecraft mod.
pub(super) struct Shipped {
    pub prefix: &'static str,
    /// The place of the pack whose machines these become.
    pub pack: usize,
    pub definitions: Definitions,
}

impl Shipped {
    pub fn add_to(self, pack: &mut Definitions) {
        pack.categories.extend(self.definitions.categories);
        pack.machines.extend(self.definitions.machines);
        pack.entries.extend(self.definitions.entries);
        pack.tags.extend(self.definitions.tags);
    }
}

fn uses_types_of(prefix: &str, pack: &Applied<'_>, conditions: &Conditions<'_>) -> bool {
    let documents = pack.recipes().filter_map(|(_, file)| file.as_ref().ok());
    let mut types = documents.filter_map(|document| conditions.fresh().choose_recipe(&document.json)?["type"].as_str());
    types.any(|kind| kind.split_once(':').is_some_and(|(own, _)| own == prefix))
}

/// Those for the mods that are loaded, or whose types some pack uses.
pub(super) fn wanted(
    packs: &[Applied<'_>],
    beside: &Beside<'_>,
    conditions: &Conditions<'_>,
    report: &mut Report,
) -> Vec<Shipped> {
    let kinds = || beside.definitions.iter().flat_map(|(_, definitions)| &definitions.kinds);
    let is_unmeasured = |name: &str| {
        let declared = || kinds().filter(|kind| kind.name.text == name);
        declared().next().is_some() && declared().all(|kind| !kind.is_measured)
    };
    let mut wanted = Vec::new();
    for (prefix, text) in SETS.into_iter().filter(|_| beside.reads_modded) {
        let own = packs.iter().position(|pack| pack.pack.aliases.iter().any(|alias| alias == prefix));
        let Some(pack) = own.or_else(|| packs.iter().position(|pack| uses_types_of(prefix, pack, conditions))) else {
            continue;
        };
        let file: Arc<SourceFile> = SourceFile::new(&format!("craftbox/mappings/{prefix}.toml"), text.into());
        let report = report.about(&packs[pack].pack.id);
        let Some(definitions) = content::parse(&file, prefix, &|_| false, report) else { continue };
        let obstacle = match definitions.kinds.iter().find(|kind| is_unmeasured(&kind.name.text)) {
            Some(kind) => format!("the game's kind `{}` is not measured", kind.name.text),
            None if beside.owned.contains(&prefix) => "a craftbox mod has that id".into(),
            None => {
                wanted.push(Shipped { prefix, pack, definitions });
                continue;
            }
        };
        report.warning("unsupported-pack-feature", format!("the mappings for `{prefix}` are not used: {obstacle}"));
    }
    wanted
}
