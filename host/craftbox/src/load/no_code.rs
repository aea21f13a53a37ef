//! Stands in for `code` in a build without the `runtime` feature, where no guest can run.

use super::Loader;
use super::candidate::Candidate;
use crate::source::definitions::Definitions;
use crate::value::{ModInfo, Report};

pub(super) type Started = std::convert::Infallible;

pub(super) struct Code;

impl Code {
    pub fn compile(_: &Loader, mut candidates: Vec<Candidate>, _: &mut Report) -> Option<(Self, Vec<Candidate>)> {
        for Candidate { manifest, report, .. } in &mut candidates {
            if let Some(code) = manifest.component.as_ref().or(manifest.script.as_ref().map(|(name, _)| name)) {
                let diagnostic = report.error("bad-component", "it has code, and this game runs none");
                diagnostic.at(&code.origin).remedy("build the game with craftbox's `runtime` feature");
            }
        }
        Some((Self, candidates))
    }

    pub fn start(
        &self,
        _: &Loader,
        mods: &[(&Candidate, ModInfo)],
        _: &mut Report,
    ) -> Vec<Option<(Started, Definitions)>> {
        mods.iter().map(|_| None).collect()
    }
}
