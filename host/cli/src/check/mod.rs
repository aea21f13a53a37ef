//! `craftbox check`.

mod allow;

use std::io::IsTerminal;
use std::path::PathBuf;

use craftbox::{Catalog, Diagnostic, Finding, Severity};
use serde_json::{Value as Json, json};

use crate::show::{self, counted};
use crate::{Out, Verdict, diagnostics, load};
use allow::Allowed;

/// Past this many, a finding's grid is left to `--json`.
const MOST_GRIDS: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// Exit with 1 if there are warnings, too
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    /// A file of known warnings to leave out: on each line a code, and the ids that it may be about
    #[arg(long, value_name = "FILE")]
    allow: Vec<PathBuf>,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let mut allowed = Allowed::read(&args.allow)?;
    args.load.warn_of_unbuilt_sources();
    let loader = args.load.loader()?;
    let loaded = loader.load_catalog();
    let (found, load_order): (_, Vec<&str>) = match &loaded {
        Ok(catalog) => (catalog.diagnostics(), catalog.mods().iter().map(|info| info.id()).collect()),
        Err(error) => (error.diagnostics(), error.load_order().iter().map(String::as_str).collect()),
    };
    let catalog = loaded.as_ref().ok();
    let (mut found, mut findings) = (found.to_vec(), catalog.map(Catalog::analyze).unwrap_or_default());
    if let Some(catalog) = catalog {
        found.extend(loader.assets()?.check_translations(catalog));
    }
    let total = found.len() + findings.len();
    found.retain(|diagnostic| !allowed.covers(diagnostic, &[]));
    findings.retain(|finding| !allowed.covers(finding.diagnostic(), finding.subjects()));
    let left_out = total - found.len() - findings.len();

    let all = || found.iter().chain(findings.iter().map(Finding::diagnostic));
    let count = |severity| all().filter(|diagnostic| diagnostic.severity() == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let is_fine = errors == 0 && (warnings == 0 || args.deny.is_none());
    let unused: Vec<_> = allowed.unused().filter(|_| catalog.is_some()).collect();
    if out.json {
        let findings = catalog.iter().flat_map(|catalog| findings.iter().map(|finding| finding_json(catalog, finding)));
        let all: Vec<_> = found.iter().map(diagnostic_json).chain(findings).collect();
        out.json_line(
            &json!({ "load_order": load_order, "diagnostics": all, "allowed": left_out, "unused_allows": unused }),
        )?;
        return Ok(is_fine);
    }

    if let Some(catalog) = catalog {
        for (number, finding) in findings.iter().enumerate() {
            out.line(finding.diagnostic())?;
            if let Some((machine, grid)) = finding.example().filter(|_| number < MOST_GRIDS) {
                out.line(show::grid(catalog, grid, machine.width(), None))?;
            }
            out.line(format_args!("  to allow it: {}\n", allow::line_for(finding.diagnostic(), finding.subjects())))?;
        }
    }
    diagnostics::draw(&found, out.stdout.is_terminal(), &mut out.stdout)?;
    unused.iter().try_for_each(|place| {
        out.line(format_args!("note: {} allows nothing: no warning has its code and ids", craftbox::printable(place)))
    })?;
    if let Some(catalog) = catalog {
        let (items, recipes) = (counted(catalog.items().len(), "item"), counted(catalog.recipes().len(), "recipe"));
        out.line(format_args!("loaded {}", load_order.join(", ")))?;
        out.line(format_args!("{items}, {}, {recipes}", counted(catalog.machines().len(), "machine")))?;
    }
    let left_out = if left_out > 0 { format!(", {left_out} allowed") } else { String::new() };
    out.line(format_args!("{}, {}{left_out}", counted(errors, "error"), counted(warnings, "warning")))?;
    Ok(is_fine)
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Json {
    let mut json = diagnostics::to_json(diagnostic);
    if diagnostic.severity() == Severity::Warning {
        json["allow"] = allow::line_for(diagnostic, &[]).into();
    }
    json
}

fn finding_json(catalog: &Catalog, finding: &Finding<'_>) -> Json {
    let mut json = diagnostics::to_json(finding.diagnostic());
    json["allow"] = allow::line_for(finding.diagnostic(), finding.subjects()).into();
    json["subjects"] = json!(finding.subjects());
    if let Some((machine, grid)) = finding.example() {
        json["machine"] = json!(machine.id());
        json["grid"] =
            grid.iter().map(|slot| json!(slot.as_ref().map(|stack| show::stack_json(catalog, stack)))).collect();
    }
    if !finding.steps().is_empty() {
        json["steps"] =
            finding.steps().iter().map(|(recipe, times)| json!({ "recipe": recipe.id(), "times": times })).collect();
    }
    json
}
