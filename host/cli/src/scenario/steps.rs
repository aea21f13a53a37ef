//! Runs one scenario, line by line.

use std::io::BufReader;
use std::path::Path;

use anyhow::{Context as _, Result};
use craftbox::{Fault, Loader, World};
use serde_json::json;

use super::faults::{self, Claims};
use super::{Miss, expect, odds};
use crate::console::{Console, Reply};
use crate::faults::fault_in;
use crate::input::{self, first_word};

pub struct Failure {
    pub number: usize,
    pub line: String,
    pub miss: Miss,
}

pub struct Loaders {
    pub world: Loader,
    /// Its mods are never quarantined, since a fault that a scenario expects may come in many runs.
    pub odds: Loader,
}

struct Run<'a> {
    loaders: &'a Loaders,
    console: Console,
    /// What the latest command gave.
    last: Result<Reply>,
    /// Those of the latest step: a command, or a line of odds.
    faults: Vec<Fault>,
}

/// What a line expects of the step before it; `None` if it is a step itself.
fn claim_of(line: &str) -> Option<&str> {
    let (word, claim) = first_word(line);
    (word == "expect" && !odds::is_odds(claim)).then_some(claim)
}

impl Run<'_> {
    fn command(&mut self, line: &str, claims: &Claims<'_>) -> Result<(), Miss> {
        self.last = self.console.run(line);
        self.faults = self.console.faults().to_vec();
        let is_named = |fault: &Fault| claims.name(self.console.world().catalog(), fault);
        if let Err(error) = &self.last
            && !claims.expect_an_error()
            && !fault_in(error).is_some_and(is_named)
        {
            return Err(Miss::because("the command to work", error));
        }
        match self.faults.iter().find(|fault| !is_named(fault) && !claims.expect_in(&self.last, fault)) {
            Some(fault) => Err(faults::unexpected(fault)),
            None => Ok(()),
        }
    }

    fn line(&mut self, line: &str, later: &[(usize, String)]) -> Result<(), Miss> {
        if let Some(claim) = claim_of(line) {
            return expect::check(claim, &mut self.console, &self.last, &self.faults);
        }
        let claims = Claims(later.iter().map_while(|(_, line)| claim_of(line)).collect());
        match first_word(line) {
            ("expect", claim) => {
                self.faults = odds::check(claim, &self.console, &self.loaders.odds, &claims)?;
                Ok(())
            }
            ("seed", _) => Err(Miss::new("`seed` before all else", "it comes later")),
            _ => self.command(line, &claims),
        }
    }
}

/// Stops at the first line that fails, since the world is then not what the others assume.
pub fn run_file(path: &Path, loaders: &Loaders) -> Result<Option<Failure>> {
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (number, line) in input::lines(BufReader::new(file)) {
        let line: String = line?.with_context(|| format!("{}:{number}", path.display()))?;
        lines.extend((!line.starts_with('#')).then_some((number, line)));
    }
    let fail = |(number, line): &(usize, String), miss| Ok(Some(Failure { number: *number, line: line.clone(), miss }));
    let (seed, lines) = match lines.split_first().map(|(first, rest)| (first, first_word(&first.1), rest)) {
        None => return fail(&(1, String::new()), Miss::new("commands", "an empty scenario")),
        Some((first, ("seed", number), rest)) => match number.parse() {
            Ok(seed) => (seed, rest),
            Err(_) => return fail(first, Miss::new("a whole number", number)),
        },
        Some(_) => (0, &lines[..]),
    };

    let console = Console::new(World::new(loaders.world.load()?, seed), false)?;
    let last = Ok(Reply { json: json!(null), text: String::new() });
    let mut run = Run { loaders, console, last, faults: Vec::new() };
    for (place, line) in lines.iter().enumerate() {
        if let Err(miss) = run.line(&line.1, &lines[place + 1..]) {
            return fail(line, miss);
        }
    }
    Ok(None)
}
