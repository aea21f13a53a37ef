//! `craftbox build`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::{Language, Project, WORK, c, kit, rust, tools};
use crate::{Out, Verdict};

const COMPONENTIZE_PY: &str = "0.25.1";

#[derive(clap::Args)]
pub struct Args {
    /// The mod's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let project = Project::open(&args.dir)?;
    let language = project.language().with_context(|| format!("cannot build {}", args.dir.display()))?;
    if let Some(script) = &project.script {
        kit::install_sdk(language, &project.folder)?;
        return out.result(
            &json!({ "component": null, "script": script }),
            format!("{} is a script, so there is nothing to build; its types for editors are up to date", project.id),
        );
    }
    let Some(name) = &project.component else {
        return out.result(
            &json!({ "component": null }),
            format!("{} has no code, so there is nothing to build", project.id),
        );
    };
    kit::install_sdk(language, &project.folder)?;
    let draft = project.folder.join(WORK).join("draft.wasm");
    match language {
        Language::Rust => rust::build(&project.folder, &draft),
        Language::Python => python(&project.folder, &draft),
        Language::Js => javascript(&project.folder, &draft),
        Language::C => c::build(&project.folder, &draft),
        Language::Lua | Language::Data => Ok(()),
    }
    .with_context(|| format!("{} did not build", project.id))?;

    // By renaming, so that `play --watch` never sees half of it.
    let (path, bytes) = (args.dir.join(name), draft.metadata()?.len());
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::rename(&draft, &path).with_context(|| format!("cannot write {}", path.display()))?;
    out.result(
        &json!({ "component": path.to_string_lossy(), "bytes": bytes }),
        format!("built {} ({} kB)", path.display(), bytes.div_ceil(1000)),
    )
}

fn python(folder: &Path, draft: &Path) -> Result<()> {
    let mut command = Command::new(tools::from_pypi("componentize-py", COMPONENTIZE_PY)?.join("componentize-py"));
    command.current_dir(folder).args(["--quiet", "-d"]).arg(Path::new(WORK).join("wit"));
    command.args(["-w", "guest", "componentize", "craftbox_entry", "-p", WORK, "-p", ".", "-o"]).arg(draft);
    let output = command
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run componentize-py; {}", tools::REINSTALL))?;
    // The mod's own exception comes wrapped in the tool's, and in a backtrace of the interpreter.
    let said = String::from_utf8_lossy(&output.stderr);
    let own = said.split_once("AssertionError: ").and_then(|(_, rest)| rest.split("\n\nCaused by:").next());
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .chain(own.unwrap_or(&said).lines())
        .for_each(|line| eprintln!("{}", craftbox::printable(line)));
    anyhow::ensure!(output.status.success(), "`componentize-py` failed; its messages are above");
    Ok(())
}

fn javascript(folder: &Path, draft: &Path) -> Result<()> {
    const GET_NODE: &str = "get Node.js 20 or later, with npm, from nodejs.org";
    let work = folder.join(WORK);
    let pins: BTreeMap<String, String> = serde_json::from_slice(&std::fs::read(work.join("tools.json"))?)?;
    let pins: Vec<_> = pins.iter().map(|(package, version)| format!("{package}@{version}")).collect();
    let installed = tools::installed(&pins.join("_").replace(['/', '@'], "-"), |tools| {
        std::fs::create_dir_all(tools)?;
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        tools::run(
            npm.args(["install", "--no-audit", "--no-fund", "--loglevel", "error", "--prefix"]).arg(tools).args(&pins),
            GET_NODE,
        )
    })?;
    tools::run(Command::new("node").arg(work.join("build.mjs")).args([&installed, folder, draft]), GET_NODE)
}
