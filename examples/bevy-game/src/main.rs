//! Plays one day on a farm, and saves it.

mod content;
mod day;
mod farm;
mod save;

use std::path::PathBuf;
use std::process::ExitCode;

use bevy_app::{App, Startup, Update};
use bevy_ecs::prelude::*;

const TICKS_A_DAY: u64 = 100;

fn play() -> Result {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [mods, file] = &paths[..] else { return Err("usage: bevy-game MODS SAVE".into()) };

    let mut app = App::new();
    save::open(app.world_mut(), content::load(mods)?, file)?;
    app.add_systems(Startup, (day::build, day::dawn, day::feed).chain()).add_systems(Update, day::work);
    (0..TICKS_A_DAY).for_each(|_| app.update());
    let world = app.world_mut();
    world.run_system_cached::<(), _, _>(day::collect)?;
    world.run_system_cached::<(), _, _>(day::report)?;
    Ok(world.run_system_cached_with(save::write, file.clone())?)
}

fn main() -> ExitCode {
    play().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
