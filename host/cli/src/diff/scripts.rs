//! Plays the same console commands under both mods, which reaches their hooks and timers.

use anyhow::Result;
use craftbox::{Runtime, RuntimeError, Stop, World};
use fastrand::Rng;
use serde_json::json;

use super::findings::{Finding, Likeness, Outcome, is_news, shrink};
use super::inputs::{Source, give};
use super::reactions::Triggers;
use super::renames::Renames;
use super::supplies;
use crate::console::Console;
use crate::faults::{fault_in, runtime_error, strip_causes, strip_wording};
use crate::supplies::Supply;

const SCENES: usize = 8;

fn generate(source: &Source<'_>, triggers: Option<&Triggers<'_>>, rng: &mut Rng) -> Vec<String> {
    let (catalog, blocks) = (&source.catalogs[0], source.blocks());
    let of_mods: Vec<_> = blocks.iter().copied().filter(|id| id.prefix() != catalog.game()).collect();
    let mut script = vec!["agent other".to_owned()];
    script.extend(triggers.into_iter().flat_map(|triggers| triggers.scene(rng)));
    for _ in 0..SCENES {
        let at = format!("{} 0 0", rng.u8(..4));
        let candidates = if of_mods.is_empty() || rng.bool() { &blocks } else { &of_mods };
        let block = rng.choice(candidates);
        script.extend(block.map(|block| format!("place {block} {at}")));
        let examples = block.map(|block| source.examples(block, rng)).unwrap_or_default();
        let grid =
            rng.choice(examples).filter(|grid| source.is_shared(grid)).unwrap_or_else(|| vec![source.stack(rng)]);
        for (slot, stack) in grid.iter().enumerate().filter_map(|(slot, stack)| Some((slot, stack.as_ref()?))) {
            script.extend([give(stack), format!("insert {} {} {at} {slot}", stack.count, stack.item)]);
        }
        for supply in block.map(|block| supplies::generate(source, block, &grid, rng)).unwrap_or_default() {
            match supply {
                Supply::Tank(_, thing) => script.push(format!("fill {thing} {at} --kind {}", thing.kind)),
                Supply::Group(name, stack) => {
                    script.extend([give(&stack), format!("insert {} {} {at} --group {name}", stack.count, stack.item)])
                }
            }
        }
        for _ in 0..3 {
            script.extend(match rng.u8(..10) {
                0 | 1 => Some(format!("use {at}")),
                2 | 3 => Some(format!("tick {}", [1, 20, 250][rng.usize(..3)])),
                4 => Some(format!("take {at}")),
                5 => Some(format!("break {at}")),
                6 => Some(format!("as {}", ["player", "other"][rng.usize(..2)])),
                7 => Some(format!("share {at} everybody")),
                // Enough to fill an inventory.
                8 => source
                    .stack(rng)
                    .map(|stack| format!("give {} {}", stack.count.get().saturating_mul(rng.u32(1..50)), stack.item)),
                _ => rng.choice(catalog.events()).map(|event| format!("emit {event}")),
            });
        }
        script.push(format!("inspect {at}"));
    }
    script.push("inventory".into());
    script.extend(catalog.mods().iter().filter(|info| info.has_code()).map(|info| format!("storage {}", info.id())));
    script
}

fn answer(console: &mut Console, renames: &Renames, line: &str) -> Outcome {
    // Former ids of blocks and items go on working, but not those of mods.
    let renamed = line.strip_prefix("storage ").map(|id| renames.of_mod(id));
    let is_loaded = |id: &String| console.world().catalog().mods().iter().any(|info| info.id() == id);
    let line = renamed.filter(is_loaded).map_or_else(|| line.to_owned(), |id| format!("storage {id}"));
    let (facts, text) = match console.run(&line) {
        Ok(mut reply) => {
            strip_wording(&mut reply.json);
            let text = reply.json.to_string();
            // These name things without their prefix, so that a rename could not be followed.
            strip_causes(&mut reply.json, &["no-input", "no-power"]);
            let by_mod = if line.starts_with("inspect ") { "storage" } else { "answers" };
            if let Some(values) = reply.json.get_mut(by_mod) {
                *values = renames.by_mod(values);
            }
            (reply.json, text)
        }
        Err(error) if fault_in(&error).is_some() => (json!({ "fault": true }), String::new()),
        Err(error) => match runtime_error(&error) {
            Some(RuntimeError::Stopped(stop @ (Stop::NoInput(_) | Stop::NoPower(_)))) => {
                (json!(stop.code()), format!("error: {error}"))
            }
            _ => (json!(error.to_string()), format!("error: {error}")),
        },
    };
    Outcome::new(renames, &facts, text, console.faults())
}

/// The old mods and the new. Each is lent to one world after another.
struct Players<'a> {
    runtimes: [Option<Runtime>; 2],
    renames: &'a Renames,
}

impl Players<'_> {
    /// Each command's two answers.
    fn play(&mut self, seed: u64, script: &[String]) -> Result<Vec<[Outcome; 2]>> {
        let mut answers = [Vec::new(), Vec::new()];
        for (runtime, answers) in self.runtimes.iter_mut().zip(&mut answers) {
            let Some(taken) = runtime.take() else { continue };
            let mut console = Console::new(World::new(taken, seed), false)?;
            answers.extend(script.iter().map(|line| answer(&mut console, self.renames, line)));
            *runtime = Some(console.into_world().into_runtime());
        }
        let [old, new] = answers;
        Ok(old.into_iter().zip(new).map(Into::into).collect())
    }

    fn first_with(&mut self, likeness: Likeness, seed: u64, script: &[String]) -> Option<[Outcome; 2]> {
        self.play(seed, script).ok()?.into_iter().find(|answers| Likeness::of(answers) == likeness)
    }

    /// Cuts down a script whose last command gave `answers`.
    fn finding(&mut self, seed: u64, script: &[String], answers: [Outcome; 2]) -> Finding {
        let likeness = Likeness::of(&answers);
        let shorter = |script: &Vec<String>| {
            // Long cuts come first, since most of a script has no bearing on what it found.
            let lengths = std::iter::successors(Some(script.len().div_ceil(2)), |&n| (n > 1).then(|| n.div_ceil(2)));
            let cuts = lengths.flat_map(|length| (0..script.len()).step_by(length.max(1)).map(move |at| (at, length)));
            cuts.map(|(at, length)| [&script[..at], script.get(at + length..).unwrap_or_default()].concat()).collect()
        };
        let script = shrink(script.to_vec(), shorter, |script| self.first_with(likeness, seed, script).is_some());
        let input =
            (format!("on `{}`, with seed {seed}", script.join("; ")), json!({ "commands": script, "seed": seed }));
        Finding::new("the world".into(), input, self.first_with(likeness, seed, &script).unwrap_or(answers))
    }
}

/// The shortest scripts that it finds the two to differ on, or both to fault on.
pub fn search(runtimes: [Runtime; 2], source: &Source<'_>, scripts: usize, rng: &mut Rng) -> Result<Vec<Finding>> {
    let (mut players, mut found) = (Players { runtimes: runtimes.map(Some), renames: source.renames }, Vec::new());
    let triggers = Triggers::find(source);
    for _ in 0..scripts {
        let (seed, script) = (rng.u64(..1 << 20), generate(source, triggers.as_ref(), rng));
        for (place, answers) in players.play(seed, &script)?.into_iter().enumerate() {
            let likeness = Likeness::of(&answers);
            if is_news(&found, likeness) {
                found.push(players.finding(seed, &script[..=place], answers));
            }
            if likeness == Likeness::Different {
                return Ok(found);
            }
        }
    }
    Ok(found)
}
