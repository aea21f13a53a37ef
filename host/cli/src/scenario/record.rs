//! `play --record`: a run, written down as a scenario that expects what happened.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};
use craftbox::World;
use serde_json::json;

use crate::console::{Reply, fault_in};
use crate::input::first_word;

pub struct Recorder(File);

impl Recorder {
    pub fn create(path: &Path, world: &World) -> Result<Self> {
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| File::create_new(path));
        let mut file = made.with_context(|| format!("cannot make {}", path.display()))?;
        let mods: Vec<_> = world.catalog().mods().iter().map(|info| info.id()).collect();
        writeln!(file, "# Recorded with {}.\nseed {}", mods.join(", "), world.state().seed())?;
        Ok(Self(file))
    }

    pub fn add(&mut self, line: &str, result: &Result<Reply>) -> Result<()> {
        // These say nothing about the world, or something else each time.
        if matches!(first_word(line).0, "help" | "stats" | "save" | "quit" | "exit") {
            return Ok(());
        }
        let expectation = match result {
            Ok(reply) if reply.json == json!({ "ok": true }) => String::new(),
            Ok(reply) => format!("expect json {}\n", reply.json),
            // The rest of a fault's text differs from one build to the next.
            Err(error) => match fault_in(error) {
                Some(fault) => format!("expect error failed in {}\n", fault.call()),
                None => format!("expect error {}\n", error.to_string().lines().next().unwrap_or_default()),
            },
        };
        Ok(write!(self.0, "\n{}\n{expectation}", line.replace(['\n', '\r'], " "))?)
    }
}
