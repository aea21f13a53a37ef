//! Running toolchains, and installing the pinned ones.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, anyhow, bail};

/// Runs a tool with its output on standard error. `if_missing` says how to get it.
pub fn run(command: &mut Command, if_missing: &str) -> Result<()> {
    output(command.stdout(io::stderr()), if_missing).map(drop)
}

/// The same, but gives what it writes to standard output.
pub fn output(command: &mut Command, if_missing: &str) -> Result<String> {
    let name = Path::new(command.get_program()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    finish(&name, command, if_missing)
}

/// Like [`run`], for a tool that another program starts.
pub fn run_as(name: &str, command: &mut Command, if_missing: &str) -> Result<()> {
    finish(name, command.stdout(io::stderr()), if_missing).map(drop)
}

fn finish(name: &str, command: &mut Command, if_missing: &str) -> Result<String> {
    let output =
        command.stdin(Stdio::null()).stderr(Stdio::inherit()).output().map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!("`{name}` is not installed: {if_missing}"),
            _ => anyhow!("cannot run `{name}`: {error}"),
        })?;
    if !output.status.success() {
        bail!("`{name}` failed; its messages are above");
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The folder of one pinned tool. `install` fills it, once, however many builds ask at the same time.
pub fn installed(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let tools = std::env::var_os("CRAFTBOX_TOOLS")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("craftbox").join("tools")));
    let tools = std::path::absolute(tools.context("there is no cache folder for tools; set CRAFTBOX_TOOLS to one")?)?;
    std::fs::create_dir_all(&tools).with_context(|| format!("cannot make {}", tools.display()))?;
    let lock = std::fs::File::create(tools.join(format!("{name}.lock")))?;
    lock.lock()?;
    let folder = tools.join(name);
    if !folder.join("complete").exists() {
        eprintln!("installing {name} in {}", folder.display());
        std::fs::remove_dir_all(&folder).ok();
        install(&folder).with_context(|| format!("cannot install {name}"))?;
        std::fs::write(folder.join("complete"), "")?;
    }
    Ok(folder)
}

/// The folder of programs of a virtual environment that has one package from PyPI.
pub fn from_pypi(package: &str, version: &str) -> Result<PathBuf> {
    const GET_PYTHON: &str = "get Python 3 from python.org or your system's packages";
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let folder = installed(&format!("{package}-{version}"), |folder| {
        run(Command::new(python).args(["-m", "venv"]).arg(folder), GET_PYTHON)
            .context("it needs Python with its `venv` module")?;
        let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"];
        run(
            Command::new(folder.join(programs).join("python")).args(install).arg(format!("{package}=={version}")),
            GET_PYTHON,
        )
    })?;
    Ok(folder.join(programs))
}

/// What to do if a tool that we installed is gone.
pub const REINSTALL: &str = "delete craftbox's `tools` cache folder, and build again";
