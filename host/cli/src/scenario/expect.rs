//! The `expect` lines of a scenario.

use anyhow::{Context as _, Result, bail};
use craftbox::{Fault, Stack, WorldError};
use serde_json::Value as Json;

use super::{Miss, faults};
use crate::console::{Console, Reply};
use crate::input::first_word;
use crate::{show, stacks};

/// `last` is what the latest command gave, and `faults` are those of the latest step.
pub fn check(claim: &str, console: &Console, last: &Result<Reply>, faults: &[Fault]) -> Result<(), Miss> {
    match compare(claim, console, last, faults) {
        Ok(None) => Ok(()),
        Ok(Some(miss)) => Err(miss),
        Err(error) => Err(Miss::because("a line that can be checked", &error)),
    }
}

fn compare(claim: &str, console: &Console, last: &Result<Reply>, faults: &[Fault]) -> Result<Option<Miss>> {
    let catalog = console.world().catalog();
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
        ((which @ ("inputs" | "outputs"), mut text), _) => {
            let mut position = [0; 3];
            for coordinate in &mut position {
                let (word, rest) = first_word(text);
                (*coordinate, text) =
                    (word.parse().with_context(|| format!("write `expect {which} X Y Z STACKS`"))?, rest);
            }
            let block = console.world().block(position).ok_or(WorldError::NoBlock(position))?;
            slots(text, if which == "inputs" { block.inputs() } else { block.outputs() })
        }
        _ => bail!(
            "`expect` is followed by `error`, `fault`, `json`, `inventory`, `inputs`, `outputs`, or odds such as `flint 40% of 1,000 runs of MACHINE on gravel`"
        ),
    }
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
