//! `craftbox play`: the console, at a terminal or on a pipe.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use craftbox::{OnMissing, World, printable};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};
use serde_json::json;

use crate::console::{Completion, Console, Reply};
use crate::scenario::Recorder;
use crate::watch::Watcher;
use crate::{Out, Verdict, input, language, load, saves};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Missing {
    /// Keep their things, inert, until they return
    #[default]
    Keep,
    /// Do not open the world
    Refuse,
    /// Make a backup, and delete their things
    Purge,
}

#[derive(clap::Args)]
pub struct Args {
    /// The world's file, made if it is not there; it is saved by `save`, and on leaving
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// The seed of a new world [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// What to do about mods that the world was saved with, and that are not loaded
    #[arg(long, value_enum, default_value_t, requires = "world")]
    missing: Missing,
    /// Swap in the mods' files whenever they have changed, before the next command
    #[arg(long)]
    watch: bool,
    /// Write the run to a new file, as a scenario for `craftbox test`; not with --world or --watch
    #[arg(long, value_name = "FILE", conflicts_with_all = ["world", "watch"])]
    record: Option<PathBuf>,
    #[command(flatten)]
    language: language::Args,
    #[command(flatten)]
    load: load::Args,
}

/// The console, and what goes on around each command.
struct Play {
    console: Console,
    watcher: Option<Watcher>,
    recorder: Option<Recorder>,
}

impl Play {
    /// Says whether the command went well.
    fn step(&mut self, line: &str, out: &mut Out) -> Verdict {
        self.watcher.iter_mut().for_each(|watcher| watcher.catch_up(&mut self.console));
        let result = match &mut self.recorder {
            Some(recorder) => recorder.run(line, &mut self.console)?,
            None => self.console.run(line),
        };
        let went_well = result.is_ok();
        let translated = result.as_ref().err().and_then(|error| self.console.translate(error));
        show(result, translated, out)?;
        Ok(went_well)
    }
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    // First, so that it misses no change that is made while the mods load.
    let watcher = args.watch.then(|| Watcher::new(args.load.or_examples(), args.language.clone()));
    let mut console = Console::new(world(args)?, args.world.is_some())?;
    console.translations = args.language.read(&args.load.or_examples(), console.world().catalog())?;
    let recorder = args.record.as_ref().map(|path| Recorder::create(path, console.world())).transpose()?;
    let mut play = Play { console, watcher, recorder };
    let verdict = if io::stdin().is_terminal() { converse(&mut play, out) } else { read_pipe(&mut play, out) };
    play.console.close()?;
    verdict
}

fn world(args: &Args) -> anyhow::Result<World> {
    let runtime = args.load.or_examples().load()?;
    let Some(path) = args.world.as_ref().filter(|path| path.symlink_metadata().is_ok()) else {
        let mut world = World::new(runtime, args.seed.unwrap_or(0));
        args.world.as_ref().map(|path| world.save_as(path)).transpose()?;
        return Ok(world);
    };
    let on_missing = match args.missing {
        Missing::Keep => OnMissing::Keep,
        Missing::Refuse => OnMissing::Refuse,
        Missing::Purge => OnMissing::Purge,
    };
    let opened = World::open(runtime, path, on_missing)?;
    saves::summary(&opened.report, opened.backup.as_deref()).iter().for_each(|line| eprintln!("{line}"));
    if args.seed.is_some_and(|seed| seed != opened.world.state().seed()) {
        tracing::warn!("the world keeps its own seed, {}", opened.world.state().seed());
    }
    Ok(opened.world)
}

fn show(result: anyhow::Result<Reply>, translated: Option<String>, out: &mut Out) -> io::Result<()> {
    match result {
        Ok(reply) if out.json => out.json_line(&reply.json),
        Ok(reply) => out.line(reply.text),
        Err(error) if out.json => {
            let mut json = json!({ "error": error.to_string() });
            translated.into_iter().for_each(|text| json["translated"] = text.into());
            out.json_line(&json)
        }
        Err(error) => {
            out.line(format_args!("error: {}", printable(&translated.unwrap_or_else(|| error.to_string()))))?;
            crate::faults::fault_in(&error)
                .into_iter()
                .flat_map(crate::faults::details)
                .try_for_each(|line| out.line(line))
        }
    }
}

fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('#')
}

fn read_pipe(play: &mut Play, out: &mut Out) -> Verdict {
    let mut all_well = true;
    for (_, line) in input::lines(io::stdin().lock()) {
        all_well &= match line? {
            Ok(line) => is_comment(&line) || play.step(&line, out)?,
            Err(error) => show(Err(error), None, out).map(|()| false)?,
        };
        if play.console.is_over() {
            break;
        }
    }
    Ok(all_well)
}

fn converse(play: &mut Play, out: &mut Out) -> Verdict {
    let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
    let mut editor = Editor::<Completion, FileHistory>::with_config(config)?;
    let folder = dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("craftbox"));
    // Playing goes on without a history file.
    let history = folder.filter(|folder| std::fs::create_dir_all(folder).is_ok()).map(|folder| folder.join("history"));
    history.iter().for_each(|file| _ = editor.load_history(file));
    eprintln!("Type `help` for the commands. Tab completes ids, and Ctrl-D leaves.");
    while !play.console.is_over() {
        editor.set_helper(Some(play.console.completion()));
        match editor.readline(&play.console.prompt()) {
            Ok(line) if is_comment(line.trim()) => {}
            Ok(line) => _ = play.step(line.trim(), out)?,
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            Err(error) => return Err(error.into()),
        }
    }
    history.iter().for_each(|file| _ = editor.append_history(file));
    Ok(true)
}
