//! Guests in each language: loading them, and how many crafts they make in a tick.

use std::process::{Command, Stdio};

use craftbox::{Context, Limits, Loader, MachineKey, Package, State};
use craftbox_tests::packages::{read_folder, write_folder};
use craftbox_tests::timing::{race, show, timed};
use craftbox_tests::{guests, root, scratch};

use crate::Target::Faster;
use crate::row;

/// The `craftbox` command, optimised.
pub fn craftbox() -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root()).args(["run", "--quiet", "--release", "--bin", "craftbox"]);
    // With other features, cargo would build everything again.
    command.args(cfg!(feature = "luau").then_some("--features=craftbox-tests/luau"));
    command.args(cfg!(feature = "lua54").then_some("--features=craftbox-tests/lua54"));
    command.arg("--");
    command
}

/// The Gold Pan in another language, built by the command.
pub fn port(language: &str) -> Package {
    let folder = scratch("ports").join(language);
    write_folder(&folder, &read_folder(&root().join("guest-examples").join(language).join("gold_pan")));
    assert!(craftbox().arg("build").arg(&folder).stdout(Stdio::null()).status().unwrap().success());
    folder.into()
}

/// The source of the Gold Pan in Lua or JavaScript, as a script mod with any id.
pub fn script_pan(language: &str, id: &str) -> Package {
    let source = read_folder(&root().join("guest-examples").join(language).join("gold_pan"));
    let as_script = |(path, bytes): (String, Vec<u8>)| {
        let text = String::from_utf8(bytes).unwrap().replace("component = \"gold_pan.wasm\"", "script = \"main.js\"");
        let text = text.replace("id = \"gold_pan\"", &format!("id = \"{id}\"")).replace("gold_pan:", &format!("{id}:"));
        (path, text.into_bytes())
    };
    Package::from_files(id, source.into_iter().map(as_script))
}

pub fn loading() {
    let game = Loader::new(root().join("guest-examples/base")).mods(port("python"));
    let loader = (1..50).fold(game, |loader, number| loader.mods(guests::renamed_pan(&format!("pan{number}"))));
    let (mut cold, mut warm) = (f64::MAX, f64::MAX);
    for _ in 0..2 {
        let folder = tempfile::tempdir().unwrap();
        let loader = loader.clone().cache(folder.path().join("cache"));
        let load = || {
            let (seconds, runtime) = timed(|| loader.load().unwrap());
            assert_eq!(runtime.stats().count(), 50);
            seconds
        };
        cold = cold.min(load());
        (0..5).for_each(|_| warm = warm.min(load()));
    }
    row("Loading 50 mods, one of them Python, cache warm", warm, "cache cold", cold, Faster(30.0));
}

pub fn crafts_in_a_tick() {
    println!("\n| Guest | A craft | In 50 ms | Fuel a craft | In one mod's default budget |\n|---|---|---|---|---|");
    for (language, package) in [
        ("Rust", guests::example("gold_pan")),
        ("C", port("c")),
        ("Lua", script_pan("lua", "gold_pan")),
        ("JavaScript, as a script", script_pan("js", "gold_pan")),
        ("JavaScript, built", port("js")),
        ("Python", port("python")),
    ] {
        let (mut runtime, mut state, key) =
            (guests::base().mods(package).load().unwrap(), State::new(1), MachineKey::from(0));
        let catalog = runtime.catalog().clone();
        state.add_machine(key.clone(), catalog.machine("gold_pan:gold_pan").unwrap()).unwrap();
        let gravel = catalog.parse_stack("64 gravel").unwrap();
        let [seconds] = race([&mut || {
            let (mut inputs, mut outputs) = ([Some(gravel.clone())], [const { None }; 9]);
            runtime.craft_many(&mut state, &key, &mut inputs, &mut outputs, &Context::new(), 64).unwrap();
            assert_eq!(outputs.iter().flatten().map(|stack| stack.count()).sum::<u32>(), 64);
        }])
        .map(|seconds| seconds / 64.0);
        let ((_, stats), limits) = (runtime.stats().next().unwrap(), Limits::default());
        // A call starts only while the longest would still fit.
        let (fuel, budget) = (stats.fuel / stats.calls, limits.fuel_per_tick - limits.fuel_per_call);
        println!("| {language} | {} | {:.0} | {fuel} | {} |", show(seconds), 0.05 / seconds, budget / fuel + 1);
    }
}
