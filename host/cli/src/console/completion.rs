//! What Tab offers.

use craftbox::{Block, Catalog, Machine, Registry};
use rustyline::completion::Completer;

pub struct Completion {
    pub(super) grammar: clap::Command,
    pub(super) catalog: Catalog,
    pub(super) agents: Vec<String>,
}

impl Completion {
    /// All that can stand after `words`, going by the name of the argument that comes next.
    fn candidates(&self, words: &[&str]) -> Vec<String> {
        let commands = || self.grammar.get_subcommands().map(|command| command.get_name().into()).collect();
        let Some((name, given)) = words.split_first() else { return commands() };
        let Some(command) = self.grammar.find_subcommand(name) else { return Vec::new() };
        let option = given.last().and_then(|last| {
            command.get_arguments().find(|arg| arg.get_long().is_some_and(|long| last.strip_prefix("--") == Some(long)))
        });
        let Some(argument) = option.or_else(|| command.get_positionals().nth(given.len())) else { return Vec::new() };
        let catalog = &self.catalog;
        let measured = || catalog.registries().iter().filter(|registry| registry.is_measured());
        match argument.get_id().as_str() {
            kind @ ("item" | "block") => {
                catalog.registry(kind).into_iter().flat_map(|r| r.entries()).map(|e| e.id().to_string()).collect()
            }
            "recipe" => catalog.recipes().iter().map(|recipe| recipe.id().to_string()).collect(),
            "closed_recipe" => {
                catalog.recipes().iter().filter(|it| it.is_closed()).map(|recipe| recipe.id().to_string()).collect()
            }
            "thing" => measured().flat_map(Registry::entries).map(|entry| entry.id().to_string()).collect(),
            "kind" => measured().map(|registry| registry.kind().into()).collect(),
            "tank" => {
                let blocks = catalog.registry("block").into_iter().flat_map(Registry::entries);
                let blocks = blocks.filter_map(|entry| catalog.block(entry.id().as_str()));
                blocks.flat_map(Block::tanks).map(|tank| tank.name().into()).collect()
            }
            "group" => catalog.machines().iter().flat_map(Machine::slot_groups).map(|it| it.name().into()).collect(),
            "mod_command" => catalog.commands().map(|command| command.id().to_string()).collect(),
            "event" => catalog.events().iter().map(ToString::to_string).collect(),
            "mod_id" => catalog.mods().iter().map(|info| info.id().into()).collect(),
            "name" => self.agents.clone(),
            "command" => commands(),
            _ => argument.get_possible_values().iter().map(|value| value.get_name().into()).collect(),
        }
    }

    /// Where the last word starts, and what it may become. An id completes from its name too.
    fn offer(&self, line: &str) -> (usize, Vec<String>) {
        let word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
        let start = line.len() - word.len();
        let mut offers = self.candidates(&line[..start].split_whitespace().collect::<Vec<_>>());
        offers.retain(|offer| {
            offer.starts_with(word) || offer.split_once(':').is_some_and(|(_, name)| name.starts_with(word))
        });
        offers.sort();
        offers.dedup();
        (start, offers)
    }
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.offer(&line[..cursor]))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_offers_measured_things_tanks_and_slot_groups() {
        let ore_works = concat!(env!("CARGO_MANIFEST_DIR"), "/../../guest-examples/mods/ore_works");
        let catalog = crate::load::Args::default().with(ore_works.as_ref()).load().unwrap().catalog().clone();
        let completion = Completion { grammar: super::super::command::grammar(), catalog, agents: Vec::new() };
        for (line, offers) in [
            ("fill 5 ", &["base:power", "base:water"][..]),
            ("drain 5 power 0 0 0 ", &["charge", "power", "water"]),
            ("drain 5 power 0 0 0 --kind f", &["fluid"]),
            ("take 0 0 0 --group ", &["upgrades"]),
            ("lock 0 0 0 washed", &["ore_works:washed_iron"]),
            ("open ", &[]),
        ] {
            assert_eq!(completion.offer(line).1, offers, "{line}");
        }
    }

    #[test]
    fn it_offers_what_fits_the_argument() {
        let catalog = crate::load::Args::default().load().unwrap().catalog().clone();
        let completion = Completion { grammar: super::super::command::grammar(), catalog, agents: vec!["ada".into()] };
        for (line, start, offers) in [
            ("ins", 0, &["insert", "inspect"][..]),
            ("give 3 sti", 7, &["base:stick"]),
            ("place st", 6, &["base:stone"]),
            ("take 0 0 0 --item base:bu", 18, &["base:bucket"]),
            ("share 0 0 0 f", 12, &["faction"]),
            ("as ", 3, &["ada"]),
            ("give st", 5, &[]),
        ] {
            assert_eq!(
                completion.offer(line),
                (start, offers.iter().map(|offer| offer.to_string()).collect()),
                "{line}"
            );
        }
    }
}
