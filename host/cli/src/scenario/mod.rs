//! `craftbox test`: files of console commands, with what to expect of them.

mod expect;
mod odds;
mod record;

use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use craftbox::{Loader, World, printable};
pub use record::Recorder;
use serde_json::json;

use crate::console::{Console, Reply, fault_in};
use crate::project::files_below;
use crate::{Out, Verdict, input, load};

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
    backtrace: Vec<String>,
}

impl Miss {
    fn new(expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self { expected: expected.into(), actual: actual.into(), backtrace: Vec::new() }
    }

    fn because(expected: &str, error: &anyhow::Error) -> Self {
        let backtrace = fault_in(error).map(|fault| fault.backtrace().to_vec()).unwrap_or_default();
        Self { backtrace, ..Self::new(expected, format!("error: {error:#}")) }
    }
}

struct Failure {
    number: usize,
    line: String,
    miss: Miss,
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
    let (loader, mut results) = (load.loader()?, Vec::new());
    for file in &files {
        let (failure, name) = (run_file(file, &loader)?, file.to_string_lossy());
        let mut result = json!({ "file": name, "passed": failure.is_none() });
        let mut lines = vec![format!("ok      {name}")];
        if let Some(Failure { number, line, miss: Miss { expected, actual, backtrace } }) = failure {
            lines = vec![
                format!("FAILED  {name}:{number}: {line}"),
                format!("  expected: {expected}"),
                format!("  actual:   {actual}"),
            ];
            lines.extend(backtrace.iter().map(|frame| format!("    in {frame}")));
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

/// Stops at the first line that fails, since the world is then not what the others assume.
fn run_file(path: &Path, loader: &Loader) -> Result<Option<Failure>> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (number, line) in input::lines(BufReader::new(file)) {
        let line: String = line?.with_context(|| format!("{}:{number}", path.display()))?;
        lines.extend((!line.starts_with('#')).then_some((number, line)));
    }
    let fail = |(number, line): &(usize, String), miss| Ok(Some(Failure { number: *number, line: line.clone(), miss }));
    let (seed, lines) = match lines.split_first().map(|(first, rest)| (first, input::first_word(&first.1), rest)) {
        None => return fail(&(1, String::new()), Miss::new("commands", "an empty scenario")),
        Some((first, ("seed", number), rest)) => match number.parse() {
            Ok(seed) => (seed, rest),
            Err(_) => return fail(first, Miss::new("a whole number", number)),
        },
        Some(_) => (0, &lines[..]),
    };

    let mut console = Console::new(World::new(loader.load()?, seed), false)?;
    let mut last: Result<Reply> = Ok(Reply { json: json!(null), text: String::new() });
    for (place, line) in lines.iter().enumerate() {
        let checked = match input::first_word(&line.1) {
            ("expect", claim) => expect::check(claim, &console, &last, loader),
            ("seed", _) => Err(Miss::new("`seed` before all else", "it comes later")),
            _ => {
                last = console.run(&line.1);
                let next = lines.get(place + 1).map(|(_, next)| input::first_word(next));
                match (&last, next.map(|(word, claim)| (word, input::first_word(claim).0))) {
                    (Ok(_), _) | (_, Some(("expect", "error"))) => Ok(()),
                    (Err(error), _) => Err(Miss::because("the command to work", error)),
                }
            }
        };
        if let Err(miss) = checked {
            return fail(line, miss);
        }
    }
    Ok(None)
}
