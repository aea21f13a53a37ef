//! Plays the same console commands under both mods, which reaches their hooks and timers.

use anyhow::Result;
use craftbox::{Runtime, World};
use fastrand::Rng;
use serde_json::json;

use super::inputs::Source;
use super::{Divergence, shrink};
use crate::console::{Console, fault_in};

const SCENES: usize = 8;

fn give(stack: &craftbox::NamedStack) -> String {
    let data = if stack.data.is_empty() { String::new() } else { format!(" {}", json!(stack.data)) };
    format!("give {} {}{data}", stack.count, stack.item)
}

fn generate(source: &Source<'_>, rng: &mut Rng) -> Vec<String> {
    let (catalog, blocks) = (&source.catalogs[0], source.blocks());
    let of_mods: Vec<_> = blocks.iter().copied().filter(|id| id.prefix() != catalog.game()).collect();
    let mut script = vec!["agent other".to_owned()];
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

/// Each command's answer. A fault's wording depends on the guest's language, and is left out.
fn play(runtime: &mut Option<Runtime>, seed: u64, script: &[String]) -> Result<Vec<String>> {
    let Some(taken) = runtime.take() else { return Ok(Vec::new()) };
    let mut console = Console::new(World::new(taken, seed), false)?;
    let answer = |line: &String| match console.run(line) {
        Ok(mut reply) => {
            reply
                .json
                .get_mut("stalled")
                .and_then(|stalled| stalled.as_array_mut())
                .into_iter()
                .flatten()
                .for_each(|each| *each = each["position"].take());
            reply.json.to_string()
        }
        Err(error) => {
            fault_in(&error).map_or_else(|| format!("error: {error}"), |fault| format!("a fault in {}", fault.call()))
        }
    };
    let answers = script.iter().map(answer).collect();
    *runtime = Some(console.into_world().into_runtime());
    Ok(answers)
}

/// The shortest script that it finds the two to differ on.
pub fn search(
    runtimes: [Runtime; 2],
    source: &Source<'_>,
    scripts: usize,
    rng: &mut Rng,
) -> Result<Option<Divergence>> {
    let [mut old, mut new] = runtimes.map(Some);
    for _ in 0..scripts {
        let (seed, mut script) = (rng.u64(..1 << 20), generate(source, rng));
        let mut first_difference = |script: &[String]| -> Result<_> {
            let pairs = play(&mut old, seed, script)?.into_iter().zip(play(&mut new, seed, script)?);
            Ok(pairs.enumerate().find(|(_, (old, new))| old != new))
        };
        let Some((place, _)) = first_difference(&script)? else { continue };
        script.truncate(place + 1);
        let shorter = |script: &Vec<String>| {
            (0..script.len()).rev().map(|cut| [&script[..cut], &script[cut + 1..]].concat()).collect()
        };
        script = shrink(script, shorter, |script| matches!(first_difference(script), Ok(Some(_))));
        let outcomes = first_difference(&script)?.map(|(_, answers)| answers.into()).unwrap_or_default();
        let input =
            (format!("on `{}`, with seed {seed}", script.join("; ")), json!({ "commands": script, "seed": seed }));
        return Ok(Some(Divergence { subject: "the world".into(), input, outcomes }));
    }
    Ok(None)
}
