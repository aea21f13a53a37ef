//! The examples that end each command's help.

const EXAMPLES: &[(&str, &[&str])] = &[
    ("demo", &["demo"]),
    ("new", &["new mill --lang rust", "new \"My Mill\" --lang data --id mill"]),
    ("build", &["build mill"]),
    ("test", &["test mill", "test mill --swap mill=mill-in-c"]),
    (
        "diff",
        &["diff mill-1.0.0.zip mill", "diff old new other-mods --world world.db", "diff old-pack new-pack --costs"],
    ),
    ("pack", &["pack mill", "pack mill-addon mill --game my-game"]),
    ("keygen", &["keygen --out ada.key"]),
    ("sign", &["sign mill-1.0.0.zip --key ada.key"]),
    ("lock", &["lock mods --out server.lock", "check mods --locked server.lock"]),
    ("wit", &["wit my-sdk/wit"]),
    ("check", &["check mods", "check --game vanilla.jar create.zip --json"]),
    (
        "match",
        &[
            "match --machine crafting_table --grid \"coal / stick\"",
            "match --examples --machine ore_works:crusher --grid iron_ore --tank \"500 power\"",
        ],
    ),
    ("why", &["why --machine crafting_table --grid \"stick / coal\""]),
    ("plan", &["plan iron_pickaxe 2"]),
    (
        "rates",
        &[
            "rates --examples --want \"60 iron_ingot\" --verify",
            "rates factorio.json --want \"1 steel-plate\" --input \"900 iron-ore\" --most",
        ],
    ),
    ("guide", &["guide mods --out site"]),
    ("list", &["list recipes --examples"]),
    ("play", &["play", "play mill --world world.db --watch"]),
    ("save", &["save inspect world.db", "save check world.db mods", "save purge world.db mods"]),
    ("completions", &["completions bash", "completions fish"]),
];

fn append(command: clap::Command, lines: &[&str]) -> clap::Command {
    let notes = command.get_after_help().map(|notes| format!("{notes}\n\n")).unwrap_or_default();
    let lines: String = lines.iter().map(|line| format!("\n  craftbox {line}")).collect();
    command.after_help(format!("{notes}Examples:{lines}"))
}

pub fn add_to(command: clap::Command) -> clap::Command {
    let command = append(command, &["demo", "new mill --lang python", "check mods", "test --help"]);
    EXAMPLES.iter().fold(command, |command, (name, lines)| command.mut_subcommand(name, |each| append(each, lines)))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::Cli;

    #[test]
    fn every_command_has_examples_that_parse() {
        for command in Cli::command().get_subcommands() {
            let (_, lines) = EXAMPLES.iter().find(|(name, _)| *name == command.get_name()).expect("examples for each");
            for line in *lines {
                let parts = line.split('"').enumerate();
                let words =
                    parts.flat_map(|(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
                Cli::command().try_get_matches_from(["craftbox"].into_iter().chain(words)).expect(line);
            }
        }
    }
}
