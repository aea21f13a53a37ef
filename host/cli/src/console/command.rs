//! The console's grammar.

use anyhow::anyhow;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use craftbox::{Catalog, Face, Position};

/// About six days of a game at 20 ticks a second.
const MOST_TICKS: i64 = 10_000_000;

#[derive(clap::Args, Clone, Copy)]
pub struct At {
    x: i32,
    y: i32,
    z: i32,
}

impl From<At> for Position {
    fn from(At { x, y, z }: At) -> Self {
        [x, y, z]
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Mode {
    Nobody,
    Faction,
    Everybody,
}

fn count() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..)
}

fn face() -> impl TypedValueParser<Value = Face> {
    PossibleValuesParser::new(Face::ALL.map(Face::name)).map(|name| Face::from_name(&name).unwrap_or_default())
}

#[derive(Parser)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
pub enum Command {
    /// Add an agent, with a generated id unless one is given
    Agent { name: String, id: Option<u64> },
    /// Act as another agent
    As { name: String },
    /// List the agents
    Agents,
    /// Join a faction, or `none`
    Faction { name: String },
    /// Make items appear in the inventory; DATA is a JSON object
    Give {
        #[arg(value_parser = count())]
        count: u32,
        item: String,
        data: Option<String>,
    },
    /// Throw items away
    Drop {
        #[arg(value_parser = count())]
        count: u32,
        item: String,
        #[command(flatten)]
        with: With,
    },
    /// Show the inventory
    Inventory,
    /// Place a block from the inventory or, if there is none, a new one
    Place {
        block: String,
        #[command(flatten)]
        at: At,
        /// Join this grid, which the block must touch
        #[arg(long)]
        grid: Option<u64>,
        #[command(flatten)]
        with: With,
    },
    /// Break a block, and pick up all that it holds
    Break(At),
    /// Turn a block to face another way
    Turn {
        #[command(flatten)]
        at: At,
        #[arg(value_parser = face())]
        face: Face,
    },
    /// Show a block, its owner, its slots, its tanks, its job and why it has stalled
    Inspect(At),
    /// Put items in a block, or in one of its slots
    Insert {
        #[arg(value_parser = count())]
        count: u32,
        item: String,
        #[command(flatten)]
        at: At,
        slot: Option<usize>,
        /// Put them in this slot group, such as a machine's fuel or upgrades
        #[arg(long, value_name = "NAME", conflicts_with = "slot")]
        group: Option<String>,
        #[command(flatten)]
        with: With,
    },
    /// Empty a container, a machine's outputs, or one slot
    Take {
        #[command(flatten)]
        at: At,
        slot: Option<usize>,
        /// Empty this slot group instead
        #[arg(long, value_name = "NAME", conflicts_with = "slot")]
        group: Option<String>,
        #[command(flatten)]
        only: Only,
    },
    /// Move items from one block to another
    Move {
        #[command(flatten)]
        at: At,
        to_x: i32,
        to_y: i32,
        to_z: i32,
        #[command(flatten)]
        only: Only,
        /// Let this block do it, as automation with its owner's rights
        #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], action = clap::ArgAction::Set)]
        by: Option<Vec<i32>>,
    },
    /// Make a fluid, energy or the like appear in a block's tanks, as far as it fits
    Fill(Flow),
    /// Throw away up to so much of what a block's tanks hold
    Drain(Flow),
    /// Craft with a machine, once or up to so many times
    Use {
        #[command(flatten)]
        at: At,
        #[arg(value_parser = count().range(..=1_000_000))]
        times: Option<u32>,
    },
    /// Use an item from the inventory, alone or on a block
    UseItem {
        item: String,
        #[arg(num_args = 3, value_names = ["X", "Y", "Z"], action = clap::ArgAction::Set)]
        on: Option<Vec<i32>>,
        /// Touch this face of the block
        #[arg(long, requires = "on", value_parser = face())]
        face: Option<Face>,
        #[command(flatten)]
        with: With,
    },
    /// Run a command that a mod has added, or with no name list those
    Run {
        #[arg(value_name = "COMMAND")]
        mod_command: Option<String>,
        /// Its arguments. In double quotes one may have spaces, and after `--` it may start with a dash
        words: Vec<String>,
        /// Point at this block, or stand at this place
        #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], action = clap::ArgAction::Set)]
        at: Option<Vec<i32>>,
    },
    /// Set the recipe that a machine prefers when several match, or `none`
    Choose {
        #[command(flatten)]
        at: At,
        recipe: String,
    },
    /// Say why a machine is not working, and which recipes it nearly makes
    Why(At),
    /// Have a machine make this recipe and nothing else
    Lock {
        #[command(flatten)]
        at: At,
        recipe: String,
    },
    /// Let a locked machine make any recipe again
    Unlock(At),
    /// Multiply a machine's speed, in place of any earlier factor
    Speed {
        #[command(flatten)]
        at: At,
        factor: f64,
    },
    /// Stop a machine, even in the middle of a job
    Pause(At),
    /// Let a paused machine go on
    Resume(At),
    /// Let yourself or another agent make a closed recipe
    Open {
        #[arg(value_name = "RECIPE")]
        closed_recipe: String,
        name: Option<String>,
    },
    /// Close a recipe that was opened for you or another agent
    Close {
        #[arg(value_name = "RECIPE")]
        closed_recipe: String,
        name: Option<String>,
    },
    /// Let time pass
    Tick {
        #[arg(value_parser = clap::value_parser!(u32).range(..=MOST_TICKS))]
        n: Option<u32>,
    },
    /// Share a block with nobody, your faction or everybody
    Share {
        #[command(flatten)]
        at: At,
        mode: Mode,
    },
    /// Give a block to another agent, or to `none`
    Transfer {
        #[command(flatten)]
        at: At,
        name: String,
        /// Give its whole grid
        #[arg(long)]
        grid: bool,
    },
    /// Become the owner of a block that has none, or accept one that was given to you
    Claim(At),
    /// List the blocks that you, another agent or `none` own
    Owned { name: Option<String> },
    /// List the blocks that you or another agent built
    Built { name: Option<String> },
    /// Send one of the game's events to the mods; DATA is a JSON object
    Emit { event: String, data: Option<String> },
    /// Show what a mod keeps in this world
    Storage {
        #[arg(value_name = "MOD")]
        mod_id: String,
    },
    /// Set a value in a mod's storage; VALUE is JSON or else text, and `null` removes the key
    Store {
        #[arg(value_name = "MOD")]
        mod_id: String,
        key: String,
        value: String,
        /// Set it in the mod's storage on this machine
        #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], action = clap::ArgAction::Set)]
        at: Option<Vec<i32>>,
    },
    /// Show each mod's calls, time, fuel, memory and faults
    Stats,
    /// Stop calling a mod's code
    Disable {
        #[arg(value_name = "MOD")]
        mod_id: String,
    },
    /// Call a disabled or quarantined mod's code again
    Enable {
        #[arg(value_name = "MOD")]
        mod_id: String,
    },
    /// List the commands, or explain one
    Help { command: Option<String> },
    /// Write the world to its file
    Save,
    /// Leave, saving the world if it has a file
    #[command(alias = "exit")]
    Quit {
        /// Do not save
        #[arg(long)]
        discard: bool,
    },
}

#[derive(clap::Args)]
pub struct Flow {
    pub amount: u64,
    #[arg(value_name = "ID")]
    pub thing: String,
    #[command(flatten)]
    pub at: At,
    /// Only this tank
    pub tank: Option<String>,
    /// Such as `fluid`, if several measured kinds have the id
    #[arg(long)]
    pub kind: Option<String>,
}

#[derive(clap::Args)]
pub struct Only {
    /// Only this item
    #[arg(long)]
    pub item: Option<String>,
    /// At most so many
    #[arg(long, value_parser = count())]
    pub count: Option<u32>,
    #[command(flatten)]
    pub with: With,
}

#[derive(clap::Args)]
pub struct With {
    /// Only stacks with exactly this data, a JSON object; `{}` is none. The word `--data` may be left out
    #[arg(long)]
    pub data: Option<String>,
}

pub fn grammar() -> clap::Command {
    let signed = |arg: clap::Arg| if arg.get_action().takes_values() { arg.allow_negative_numbers(true) } else { arg };
    let mut grammar = Command::command().mut_subcommands(|command| command.mut_args(signed));
    grammar.build();
    grammar
}

pub fn usage(command: &clap::Command) -> String {
    command.clone().render_usage().to_string().trim_start_matches("Usage:").trim().into()
}

/// Lets data follow an item as it does in `give`.
fn name_the_data(command: &clap::Command, words: &mut Vec<&str>) {
    let takes_data = command.get_arguments().any(|arg| arg.get_long() == Some("data"));
    let Some(place) = words.iter().position(|word| takes_data && word.starts_with('{')) else { return };
    match words[place - 1] {
        "--data" => {}
        "--data=" => words[place - 1] = "--data",
        _ => words.insert(place, "--data"),
    }
}

/// How to write the count, if all that is wrong with a line is such as `2x salt` or `salt 2`.
fn count_slip(grammar: &mut clap::Command, catalog: &Catalog, words: &[&str]) -> Option<anyhow::Error> {
    let (name, given) = words.split_first()?;
    let first = grammar.find_subcommand(name)?.get_positionals().next()?;
    let is_slip = matches!(first.get_id().as_str(), "count" | "amount") && given.first()?.parse::<i128>().is_err();
    (1..=given.len().min(3)).rev().filter(|_| is_slip).find_map(|length| {
        let (stack, rest) = given.split_at(length);
        grammar.try_get_matches_from_mut([*name, "1", "item"].iter().chain(rest)).ok()?;
        let error = catalog.parse_stack(&stack.join(" ")).err()?;
        error.to_string().contains("a count is").then(|| error.into())
    })
}

pub fn parse(grammar: &mut clap::Command, catalog: &Catalog, line: &str) -> anyhow::Result<Command> {
    let mut words = super::words::split(line);
    let name = words.first().copied().unwrap_or_default();
    if let Some(command) = grammar.find_subcommand(name) {
        name_the_data(command, &mut words);
    }
    let is_known = grammar.find_subcommand(name).is_some();
    let error = match grammar.try_get_matches_from_mut(&words) {
        Ok(matches) if is_known => return Ok(clap::FromArgMatches::from_arg_matches(&matches)?),
        Ok(_) => clap::Error::new(ErrorKind::InvalidSubcommand),
        Err(error) => error,
    };
    let Some(usage) = grammar.find_subcommand(name).map(usage) else {
        let lower = name.to_lowercase();
        let names = grammar.get_subcommands().map(clap::Command::get_name);
        let (distance, nearest) =
            names.map(|known| (strsim::osa_distance(known, &lower), known)).min().unwrap_or_default();
        let hint = if distance <= 2 { format!("did you mean `{nearest}`?") } else { "`help` lists them".into() };
        return Err(anyhow!("unknown command `{name}`; {hint}"));
    };
    if let Some(hint) = count_slip(grammar, catalog, &words) {
        return Err(hint);
    }
    let text = error.render().to_string();
    let cause: Vec<_> =
        text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
    Err(anyhow!("{}; write `{usage}`", cause.join(" ")))
}
