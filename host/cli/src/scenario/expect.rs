//! The `expect` lines of a scenario.

use anyhow::{Context as _, Result, bail, ensure};
use craftbox::{Fault, Position, Stack};
use serde_json::Value as Json;

use super::{Miss, faults};
use crate::console::{Console, Reply, STATUSES};
use crate::input::first_word;
use crate::supplies::find_named;
use crate::{show, stacks};

/// The words that may follow `expect`, other than odds.
pub const WORDS: [&str; 9] = ["error", "fault", "json", "inventory", "inputs", "outputs", "group", "tank", "status"];

/// `last` is what the latest command gave, and `faults` are those of the latest step.
pub fn check(claim: &str, console: &mut Console, last: &Result<Reply>, faults: &[Fault]) -> Result<(), Miss> {
    match compare(claim, console, last, faults) {
        Ok(None) => Ok(()),
        Ok(Some(miss)) => Err(miss),
        Err(error) => Err(Miss::because("a line that can be checked", &error)),
    }
}

fn compare(claim: &str, console: &mut Console, last: &Result<Reply>, faults: &[Fault]) -> Result<Option<Miss>> {
    let catalog = &console.world().catalog().clone();
    let slots = |text: &str, actual: &[Option<Stack>]| {
        Ok((!stacks::agree(catalog, text, actual)?)
            .then(|| Miss::new(text, show::stacks(catalog, actual.iter().flatten()))))
    };
    match (first_word(claim), last) {
        (("error", words), Ok(reply)) => {
            Ok(Some(Miss::new(format!("an error with \"{words}\""), format!("it worked: {}", reply.text))))
        }
        (("error", words), Err(error)) => {
            Ok((!error.to_string().contains(words))
                .then(|| Miss::because(&format!("an error with \"{words}\""), error)))
        }
        (("fault", words), _) => Ok(faults::check(catalog, words, faults)),
        (("json", text), last) => {
            let expected: Json = serde_json::from_str(text).context("what follows `expect json` is not JSON")?;
            let actual = last.as_ref().map_or(&Json::Null, |reply| &reply.json);
            Ok(first_difference(&expected, actual, String::new()))
        }
        (("inventory", text), _) => slots(text, console.carried()?),
        ((which @ ("inputs" | "outputs"), text), _) => {
            let (position, text) = position_in(text, &format!("{which} X Y Z STACKS"))?;
            let block = console.world().require_block(position)?;
            slots(text, if which == "inputs" { block.inputs() } else { block.outputs() })
        }
        (("group", text), _) => {
            let (position, text) = position_in(text, "group X Y Z NAME STACKS")?;
            let ((name, text), groups) = (first_word(text), console.world().slot_groups(position)?);
            slots(text, &groups[find_named("slot group", name, groups.iter().map(|(name, _)| &**name))?].1)
        }
        (("tank", text), _) => tank(text, console),
        (("status", text), _) => status(text, console),
        _ => bail!(
            "`expect` is followed by `{}`, or odds such as `flint 40% of 1,000 runs of MACHINE on gravel`",
            WORDS.join("`, `")
        ),
    }
}

/// The position that `text` starts with, and the rest.
fn position_in<'a>(mut text: &'a str, form: &str) -> Result<(Position, &'a str)> {
    let mut position = [0; 3];
    for coordinate in &mut position {
        let (word, rest) = first_word(text);
        (*coordinate, text) = (word.parse().with_context(|| format!("write `expect {form}`"))?, rest);
    }
    Ok((position, text))
}

fn tank(text: &str, console: &Console) -> Result<Option<Miss>> {
    const FORM: &str = "tank X Y Z NAME AMOUNT [ID]";
    let (position, text) = position_in(text, FORM)?;
    let (name, expected) = first_word(text);
    let (amount, id) = if expected == "nothing" { ("0", "") } else { first_word(expected) };
    let amount: u64 = amount.parse().with_context(|| format!("write `expect {FORM}`"))?;
    let level = console.tank(position, name)?;
    let catalog = console.world().catalog();
    let parse = || catalog.parse_quantity(&format!("1 {} {id}", level.kind));
    let thing = (!id.is_empty()).then(parse).transpose()?;
    let held = show::held(&level);
    let is_other = held.as_ref().zip(thing).is_some_and(|(held, thing)| !held.mixes_with(&thing));
    let actual = held.map_or("nothing".into(), |held| held.to_string());
    Ok((level.amount != amount || is_other).then(|| Miss::new(expected, actual)))
}

fn status(text: &str, console: &mut Console) -> Result<Option<Miss>> {
    let (position, expected) = position_in(text, "status X Y Z STATUS [WORDS]")?;
    let (word, words) = first_word(expected);
    ensure!(STATUSES.contains(&word), "a status is one of `{}`", STATUSES.join("`, `"));
    let condition = console.condition(position)?;
    let cause = condition.stall.map(|stall| stall.cause).unwrap_or_default();
    let actual = if cause.is_empty() { condition.status.into() } else { format!("{}: {cause}", condition.status) };
    Ok((condition.status != word || !cause.contains(words)).then(|| Miss::new(expected, actual)))
}

/// An object may have more keys than were expected; all else must be equal.
fn first_difference(expected: &Json, actual: &Json, path: String) -> Option<Miss> {
    match (expected, actual) {
        (Json::Object(fields), Json::Object(_)) => {
            fields.iter().find_map(|(key, field)| first_difference(field, &actual[key], format!("{path}.{key}")))
        }
        (Json::Array(list), Json::Array(other)) if list.len() == other.len() => {
            (0..list.len()).find_map(|place| first_difference(&list[place], &other[place], format!("{path}[{place}]")))
        }
        _ if expected == actual => None,
        _ if path.is_empty() => Some(Miss::new(expected.to_string(), actual.to_string())),
        _ => Some(Miss::new(format!("{expected} at {path}"), actual.to_string())),
    }
}
