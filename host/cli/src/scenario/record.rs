//! `play --record`: a run, written down as a scenario that expects what happened.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};
use craftbox::{Fault, PlacedBlock, World};
use serde_json::json;

use super::faults::line_for;
use crate::console::{Console, Reply, spot};
use crate::faults::{fault_in, strip_wording};
use crate::input::first_word;
use crate::{show, stacks};

pub struct Recorder(File);

/// What each machine and tank holds, as expectations.
fn contents(world: &World) -> BTreeSet<String> {
    let machines = world.blocks().filter(|block| block.machine_key().is_some());
    let lines = machines.flat_map(|block| {
        let [x, y, z] = block.position();
        [("inputs", block.inputs()), ("outputs", block.outputs())]
            .map(|(which, slots)| format!("expect {which} {x} {y} {z} {}\n", stacks::exactly(world.catalog(), slots)))
    });
    let mut lines: BTreeSet<_> = lines.collect();
    for position in world.blocks().map(PlacedBlock::position) {
        for (name, slots) in world.slot_groups(position).unwrap_or_default() {
            lines.insert(format!(
                "expect group {} {name} {}\n",
                spot(position),
                stacks::exactly(world.catalog(), &slots)
            ));
        }
        for level in world.tanks(position).unwrap_or_default() {
            let held = show::held(&level).map_or("nothing".into(), |held| held.to_string());
            lines.insert(format!("expect tank {} {} {held}\n", spot(position), level.name));
        }
    }
    lines
}

impl Recorder {
    pub fn create(path: &Path, world: &World) -> Result<Self> {
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| File::create_new(path));
        let mut file = made.with_context(|| format!("cannot make {}", path.display()))?;
        let mods: Vec<_> = world.catalog().mods().iter().map(|info| info.id()).collect();
        writeln!(file, "# Recorded with {}.\nseed {}", mods.join(", "), world.state().seed())?;
        Ok(Self(file))
    }

    /// Runs a command and writes it down. The outer error is the file's.
    pub fn run(&mut self, line: &str, console: &mut Console) -> Result<Result<Reply>> {
        // The answers of these two do not say what the machines made.
        let before = matches!(first_word(line).0, "use" | "tick").then(|| contents(console.world()));
        let result = console.run(line);
        self.add(line, &result, console.faults())?;
        if let Some(before) = before {
            contents(console.world()).difference(&before).try_for_each(|line| self.0.write_all(line.as_bytes()))?;
        }
        Ok(result)
    }

    fn add(&mut self, line: &str, result: &Result<Reply>, faults: &[Fault]) -> Result<()> {
        // These say nothing about the world, or something else each time.
        if matches!(first_word(line).0, "help" | "stats" | "save" | "quit" | "exit") {
            return Ok(());
        }
        let mut expectation = match result {
            Ok(reply) if reply.json == json!({ "ok": true }) => String::new(),
            Ok(reply) => {
                let mut json = reply.json.clone();
                strip_wording(&mut json);
                format!("expect json {json}\n")
            }
            // The rest of a fault's text differs from one build to the next.
            Err(error) => match fault_in(error) {
                Some(fault) => format!("expect error failed in {}\n", fault.call()),
                None => format!("expect error {}\n", error.to_string().lines().next().unwrap_or_default()),
            },
        };
        expectation.extend(faults.iter().map(|fault| line_for(fault) + "\n").collect::<BTreeSet<_>>());
        Ok(write!(self.0, "\n{}\n{expectation}", line.replace(['\n', '\r'], " "))?)
    }
}
