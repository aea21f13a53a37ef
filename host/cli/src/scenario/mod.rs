//! `craftbox test`: files of console commands, with what to expect of them.

mod expect;
mod faults;
mod odds;
mod record;
mod steps;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use craftbox::{Fault, printable};
pub use record::Recorder;
use serde_json::json;

use crate::faults::fault_in;
use crate::project::files_below;
use crate::{Out, Verdict, load};
use steps::{Failure, Loaders, run_file};

const EXTENSION: &str = "scenario";

#[derive(clap::Args)]
#[command(
    after_help = "The first PATH is the mod whose tests/*.scenario are run; by default, this folder. Any others load beside it."
)]
pub struct Args {
    /// Run these scenarios, or folders of them, instead
    #[arg(long, value_name = "FILE")]
    scenario: Vec<PathBuf>,
    #[command(flatten)]
    load: load::Args,
}

/// Why a line failed.
pub struct Miss {
    expected: String,
    actual: String,
    details: Vec<String>,
    help: Option<String>,
}

impl Miss {
    fn new(expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: expected.into(), actual: actual.into(), details: Vec::new(), help: None }
    }

    fn because(expected: &str, error: &anyhow::Error) -> Self {
        let miss = Self::new(expected, format!("error: {error:#}"));
        fault_in(error).into_iter().fold(miss, Self::caused_by)
    }

    fn caused_by(self, fault: &Fault) -> Self {
        let help = format!("if the mod is meant to fail here, add the line `{}`", faults::line_for(fault));
        Self { details: crate::faults::details(fault), help: Some(help), ..self }
    }
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let load = if args.load.paths.is_empty() && args.scenario.is_empty() {
        args.load.with(Path::new("."))
    } else {
        args.load.or_examples()
    };
    let own = load.paths.first().filter(|_| args.scenario.is_empty()).map(|path| tests_of(path)).transpose()?;
    let files = scenario_files(own.iter().chain(&args.scenario))?;
    load.load()?;
    let loaders = Loaders { world: load.loader()?, odds: load.clone().without_quarantine().loader()? };
    let mut results = Vec::new();
    for file in &files {
        let (failure, name) = (run_file(file, &loaders)?, file.to_string_lossy());
        let mut result = json!({ "file": name, "passed": failure.is_none() });
        let mut lines = vec![format!("ok      {name}")];
        if let Some(Failure { number, line, miss: Miss { expected, actual, details, help } }) = failure {
            lines = vec![
                format!("FAILED  {name}:{number}: {line}"),
                format!("  expected: {expected}"),
                format!("  actual:   {actual}"),
            ];
            lines.extend(details);
            lines.extend(help.iter().map(|help| format!("  help:     {help}")));
            result["help"] = json!(help);
            (result["line"], result["text"], result["expected"], result["actual"]) =
                (json!(number), json!(line), json!(expected), json!(actual));
        }
        if !out.json {
            lines.iter().try_for_each(|line| out.line(printable(line)))?;
        }
        results.push(result);
    }
    let passed = results.iter().filter(|result| result["passed"] == true).count();
    let failed = results.len() - passed;
    out.result(
        &json!({ "passed": passed, "failed": failed, "scenarios": results }),
        format!("{passed} passed, {failed} failed"),
    )?;
    Ok(failed == 0)
}

fn tests_of(path: &Path) -> Result<PathBuf> {
    if !path.metadata().with_context(|| format!("cannot read {}", path.display()))?.is_dir() {
        bail!("{} is not a mod's folder, which has its tests; name scenarios with --scenario", path.display());
    }
    Ok(path.join("tests"))
}

fn scenario_files<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let is_wanted = |file: &PathBuf| {
            file == path || file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        };
        let before = files.len();
        files.extend(files_below(path).flatten().map(walkdir::DirEntry::into_path).filter(is_wanted));
        if files.len() == before {
            bail!("there is no *.{EXTENSION} file at {}; `craftbox play --record FILE` makes one", path.display());
        }
    }
    Ok(files)
}
