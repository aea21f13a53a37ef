//! Builds a Rust mod with cargo.
//!
//! Cargo tells a workspace's own packages apart by their names and their places in the workspace. In a shared target
//! folder it therefore takes two mods of one name for one, and their copies of the SDK too. So mods are built in a
//! folder that only this file uses, one at a time, and a mod's own packages are cleaned out if another was built last.
//! What comes from registries is the same for all, and is built once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};
use serde_json::Value as Json;

use super::{WORK, tools};

const TARGET: &str = "wasm32-wasip2";
const GET_RUST: &str = "get Rust from rustup.rs";

fn tool(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdout(Stdio::piped());
    command
}

fn cargo(action: &str, folder: &Path, target_dir: &Path) -> Command {
    let mut command = tool("cargo", folder);
    command.args([action, "--quiet", "--release", "--target", TARGET, "--target-dir"]).arg(target_dir);
    // A shared `build.build-dir` would mix mods up in the same way.
    command.env("CARGO_BUILD_BUILD_DIR", target_dir);
    command
}

fn add_target(folder: &Path) -> Result<()> {
    let libraries =
        tools::output(tool("rustc", folder).args(["--print", "target-libdir", "--target", TARGET]), GET_RUST)?;
    if Path::new(libraries.trim()).exists() {
        return Ok(());
    }
    let remedy = format!("add the `{TARGET}` target in the way that you installed Rust");
    tools::run(tool("rustup", folder).args(["target", "add", TARGET]), &remedy)
}

/// The workspace's members, and what they depend on by path.
fn own_packages(metadata: &Json) -> BTreeSet<&str> {
    let members = || metadata["packages"].as_array().into_iter().flatten();
    let dependencies = members().filter_map(|member| member["dependencies"].as_array()).flatten();
    let by_path = dependencies.filter(|dependency| dependency["path"].is_string());
    members().chain(by_path).filter_map(|package| package["name"].as_str()).collect()
}

/// The path tells a mod from its copies, and the number from another mod that lay at this path before.
fn identity(folder: &Path) -> Result<String> {
    let file = folder.join(WORK).join("build-id");
    if !file.exists() {
        std::fs::write(&file, fastrand::u64(..).to_string())?;
    }
    Ok(format!("{} {:?}", std::fs::read_to_string(file)?, folder.canonicalize()?))
}

pub fn build(folder: &Path, draft: &Path) -> Result<()> {
    add_target(folder)?;
    let metadata =
        tools::output(tool("cargo", folder).args(["metadata", "--no-deps", "--format-version=1"]), GET_RUST)?;
    let metadata: Json = serde_json::from_str(&metadata).unwrap_or_default();
    let shared = metadata["target_directory"].as_str().map_or_else(|| folder.join("target"), PathBuf::from);
    let home = shared.join("craftbox-mods");
    std::fs::create_dir_all(&home).with_context(|| format!("cannot make {}", home.display()))?;
    // Held until the component has been copied out.
    let lock = std::fs::File::create(home.join("lock"))?;
    lock.lock()?;

    let (target_dir, last_built, identity) = (home.join("target"), home.join("last-built"), identity(folder)?);
    if std::fs::read_to_string(&last_built).ok().as_ref() != Some(&identity) {
        // A clean that fails halfway leaves the folder nobody's.
        std::fs::write(&last_built, "")?;
        if target_dir.exists() {
            let packages = own_packages(&metadata).into_iter().flat_map(|name| ["--package", name]);
            tools::run(cargo("clean", folder, &target_dir).args(packages), GET_RUST)?;
        }
        std::fs::write(&last_built, identity)?;
    }

    eprintln!("compiling with cargo; the first time takes a minute");
    let mut build = cargo("build", folder, &target_dir);
    let messages = tools::output(build.args(["--message-format", "json-render-diagnostics"]), GET_RUST)?;
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Json>(line).ok());
    let files = artifacts.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let built = files.filter_map(|file| file.as_str().map(String::from)).rfind(|file| file.ends_with(".wasm"));
    let built =
        built.context("cargo made no .wasm file; Cargo.toml needs `crate-type = [\"cdylib\"]` under `[lib]`")?;
    Ok(std::fs::write(draft, std::fs::read(built)?)?)
}
