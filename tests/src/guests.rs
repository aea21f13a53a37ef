//! Builds the guests from source.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use craftbox::{Loader, Package, Permission};

use crate::packages::{Files, manifest, read_folder};
use crate::{root, scratch};

const TARGET: &str = "wasm32-wasip2";

static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    if crate::prepared_target().is_none() {
        build();
    }
    scratch("guests").join(TARGET).join("release")
});

fn build() {
    // Test programs may run side by side, and rustup has no lock of its own.
    std::fs::create_dir_all(scratch("guests")).unwrap();
    let lock = std::fs::File::create(scratch("guests/lock")).unwrap();
    lock.lock().unwrap();
    let libraries = output(Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]));
    if !PathBuf::from(libraries.trim()).exists() {
        output(Command::new("rustup").args(["target", "add", TARGET]));
    }
    // Panic messages hold source paths, and the examples are shipped.
    let cargo_home =
        std::env::var_os("CARGO_HOME").map_or_else(|| std::env::home_dir().unwrap().join(".cargo"), PathBuf::from);
    let registries =
        std::fs::read_dir(cargo_home.join("registry/src")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let flags: Vec<_> =
        registries.chain([root().into()]).map(|path| format!("--remap-path-prefix={}=.", path.display())).collect();
    output(
        Command::new(env!("CARGO"))
            .current_dir(root().join("guest-examples"))
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .args(["build", "--release", "--locked", "--target", TARGET, "--target-dir"])
            .arg(scratch("guests")),
    );
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// The component that the crate `name` builds.
pub fn component(name: &str) -> Vec<u8> {
    std::fs::read(BUILT.join(format!("{name}.wasm"))).unwrap()
}

pub fn base_files() -> Files {
    read_folder(&root().join("guest-examples/base"))
}

/// The example mods as they are shipped, each in its folder.
pub fn example_files() -> Files {
    let mut files = read_folder(&root().join("guest-examples/mods"));
    let crates: Vec<String> =
        files.keys().filter_map(|path| path.strip_suffix("/Cargo.toml")).map(Into::into).collect();
    files.retain(|path, _| !path.contains("/src/") && !path.contains("/tests/") && !path.ends_with("Cargo.toml"));
    files.extend(crates.iter().map(|name| (format!("{name}/{name}.wasm"), component(name))));
    files
}

/// The `base` game, with a compile cache that all tests share. It lets mods act.
pub fn base() -> Loader {
    Loader::new(root().join("guest-examples/base")).cache(scratch("guests/compiled")).grant(Permission::Act)
}

pub fn example(name: &str) -> Package {
    let files = example_files()
        .into_iter()
        .filter_map(|(path, bytes)| Some((path.strip_prefix(&format!("{name}/"))?.to_owned(), bytes)));
    Package::from_files(name, files)
}

/// The `base` game and all example mods.
pub fn examples() -> Loader {
    base().mods(Package::from_files("examples", example_files()))
}

/// The files of the test guest in `tests/guests/probe`, under any id. `rest` ends its `mod.toml`.
pub fn probe_files(id: &str, rest: &str) -> Files {
    let manifest = manifest(id, &format!("component = 'probe.wasm'\n{rest}"));
    [("mod.toml".into(), manifest.into()), ("probe.wasm".into(), component("probe"))].into()
}

pub fn probe(id: &str, rest: &str) -> Package {
    Package::from_files(id, probe_files(id, rest))
}

/// A probe that gives `answer` at each of `hooks`, and may veto.
pub fn hooked(id: &str, hooks: &[&str], answer: &str) -> Package {
    probe(id, &format!("permissions = ['veto']\n[settings]\nhooks = {hooks:?}\nanswer = '{answer}'"))
}

/// The Gold Pan under another id, with a component that no other has.
pub fn renamed_pan(id: &str) -> Package {
    let manifest = std::fs::read_to_string(root().join("guest-examples/mods/gold_pan/mod.toml")).unwrap();
    let manifest = manifest.replace("\"gold_pan\"", &format!("\"{id}\"")).replace("gold_pan:", &format!("{id}:"));
    let custom_section = [&[0, id.len() as u8 + 1, id.len() as u8], id.as_bytes()].concat();
    Package::from_files(
        id,
        [("mod.toml", manifest.into()), ("gold_pan.wasm", [component("gold_pan"), custom_section].concat())],
    )
}

/// The test guest in `tests/guests/meddler`, under any id. `rest` ends its `mod.toml`.
pub fn meddler(id: &str, rest: &str) -> Package {
    let manifest = manifest(id, &format!("component = 'meddler.wasm'\n{rest}"));
    Package::from_files(id, [("mod.toml", manifest.into()), ("meddler.wasm", component("meddler"))])
}
