//! The `craftbox` command. It uses only the library's public API, and is a library so that the Python wheel can hold it.

mod check;
mod console;
mod demo;
mod diagnostics;
mod diff;
mod drops;
mod examples;
mod faults;
mod goal;
mod grids;
mod guide;
mod input;
mod language;
mod list;
mod load;
mod lock;
mod matching;
mod misses;
mod plan;
mod play;
mod project;
mod rates;
mod saves;
mod scenario;
mod show;
mod signing;
mod skipped;
mod stacks;
mod supplies;
mod trial;
mod watch;
mod why;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Check, try and inspect craftbox mods.
///
/// Exit status: 0 fine, warnings included; 1 errors; 2 wrong usage.
#[derive(Parser)]
#[command(name = "craftbox", version)]
struct Cli {
    /// Print only JSON on standard output
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Load the example mods and show what they do
    Demo(demo::Args),
    /// Make a mod to start from, with a passing test
    New(project::new::Args),
    /// Compile a mod's code, installing its language's tools if need be
    Build(project::build::Args),
    /// Run a mod's scenarios
    Test(scenario::Args),
    /// Show what differs between two versions of a mod, in definitions, saves and behaviour
    Diff(diff::Args),
    /// Load a mod, and make the zip to hand out; the same files give the same bytes
    Pack(project::pack::Args),
    /// Make a pair of keys to sign mods with
    Keygen(signing::KeygenArgs),
    /// Sign a mod's zip, for games that load only what they --trust
    Sign(signing::SignArgs),
    /// Record the mods' versions, digests and settings, for --locked
    Lock(lock::Args),
    /// Write out the contract, to make a mod in any other language
    Wit(project::WitArgs),
    /// Load mods, and report every problem, conflict and loop
    Check(check::Args),
    /// Read grids as JSON lines, and say what a machine makes of each
    Match(matching::Args),
    /// Say what is off when a grid gives nothing, or the wrong thing
    Why(why::Args),
    /// Show the crafting tree for an item, with its raw materials and leftovers
    Plan(plan::Args),
    /// Plan a factory that makes things at given rates: its recipes, machines, power and raw inputs
    Rates(rates::Args),
    /// Write the recipe guide, a web page that needs no server
    Guide(guide::Args),
    /// List the mods, ids or recipes that load
    List(list::Args),
    /// Play in a world from a console; with no PATH, on the example mods
    Play(play::Args),
    /// Look into a saved world, check it against mods, or purge it
    #[command(subcommand)]
    Save(saves::Command),
    /// Print a shell's completion script
    Completions {
        /// The shell that is to load it
        shell: clap_complete::Shell,
    },
}

/// Where a command's results go, and in which form.
struct Out {
    json: bool,
    stdout: io::StdoutLock<'static>,
}

impl Out {
    fn line(&mut self, text: impl std::fmt::Display) -> io::Result<()> {
        writeln!(self.stdout, "{text}")
    }

    /// The one line of a command that went well.
    fn result(&mut self, json: &serde_json::Value, text: String) -> Verdict {
        if self.json { self.json_line(json) } else { self.line(craftbox::printable(&text)) }?;
        Ok(true)
    }

    /// JSON escapes only the lowest control characters, and a terminal obeys others too.
    fn json_line(&mut self, value: &serde_json::Value) -> io::Result<()> {
        let text = value.to_string();
        let is_safe =
            |c: char| c.is_ascii_graphic() || craftbox::printable(c.encode_utf8(&mut [0; 4])).len() == c.len_utf8();
        let mut safe = String::with_capacity(text.len());
        for c in text.chars() {
            if is_safe(c) { safe.push(c) } else { safe += &format!("\\u{:04x}", u32::from(c)) }
        }
        self.line(safe)
    }
}

/// Whether a command that ran to its end found everything in order.
type Verdict = anyhow::Result<bool>;

/// Runs the command, once in a process, and gives its exit status. The first argument is its name.
///
/// This is for the wheel alone, and may change in any release.
#[doc(hidden)]
pub fn run(arguments: Vec<OsString>) -> u8 {
    let matches = examples::add_to(Cli::command()).get_matches_from(arguments);
    let Cli { json, command } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    tracing_subscriber::fmt().with_writer(io::stderr).with_ansi(false).without_time().with_target(false).init();
    let out = &mut Out { json, stdout: io::stdout().lock() };
    let verdict = match command {
        Command::Demo(args) => demo::run(&args, out),
        Command::New(args) => project::new::run(&args, out),
        Command::Build(args) => project::build::run(&args, out),
        Command::Test(args) => scenario::run(&args, out),
        Command::Diff(args) => diff::run(&args, out),
        Command::Pack(args) => project::pack::run(&args, out),
        Command::Keygen(args) => signing::keygen(&args, out),
        Command::Sign(args) => signing::sign(&args, out),
        Command::Lock(args) => lock::run(&args, out),
        Command::Wit(args) => project::write_wit(&args, out),
        Command::Check(args) => check::run(&args, out),
        Command::Match(args) => matching::run(&args, out),
        Command::Why(args) => why::run(&args, out),
        Command::Plan(args) => plan::run(&args, out),
        Command::Rates(args) => rates::run(&args, out),
        Command::Guide(args) => guide::run(&args, out),
        Command::List(args) => list::run(&args, out),
        Command::Play(args) => play::run(&args, out),
        Command::Save(command) => saves::run(&command, out),
        Command::Completions { shell } => completions(shell, out),
    };
    match verdict {
        Ok(true) => 0,
        Ok(false) => 1,
        // Whoever reads has seen enough.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            report(&error, out).ok();
            1
        }
    }
}

fn completions(shell: clap_complete::Shell, out: &mut Out) -> Verdict {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "craftbox", &mut script);
    let script = String::from_utf8(script)?;
    if out.json { out.json_line(&serde_json::json!({ "script": script })) } else { out.line(script.trim_end()) }?;
    Ok(true)
}

fn report(error: &anyhow::Error, out: &mut Out) -> io::Result<()> {
    let mut stderr = io::stderr();
    let mut json = serde_json::json!({ "error": format!("{error:#}") });
    match error.downcast_ref::<craftbox::LoadError>() {
        Some(failed) => {
            json["diagnostics"] = failed.diagnostics().iter().map(diagnostics::to_json).collect();
            diagnostics::draw_failure(failed, stderr.is_terminal(), &mut stderr)?;
            writeln!(stderr, "error: the mods did not load")?;
            error
                .chain()
                .take_while(|cause| !cause.is::<craftbox::LoadError>())
                .try_for_each(|context| writeln!(stderr, "{context}"))?;
        }
        None => writeln!(stderr, "error: {}", craftbox::printable(&format!("{error:#}")))?,
    }
    if out.json { out.json_line(&json) } else { Ok(()) }
}
