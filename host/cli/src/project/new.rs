//! `craftbox new`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::bail;
use serde_json::json;

use super::{Language, Project, WORK, kit};
use crate::{Out, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make; it may be there if it is empty
    dir: PathBuf,
    /// The language of its code
    #[arg(long, value_enum)]
    lang: Language,
    /// With `--lang js`, make a script, which needs no toolchain and no build
    #[arg(long)]
    script: bool,
    /// The mod's id [default: from the folder's name]
    #[arg(long)]
    id: Option<String>,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let folder = std::path::absolute(&args.dir)?;
    let from_name = || folder.file_name().unwrap_or_default().to_string_lossy().trim().to_lowercase().replace(' ', "_");
    let id = args.id.clone().unwrap_or_else(from_name);
    if format!("{id}:x").parse::<craftbox::Id>().is_err() || matches!(&*id, "base" | "craftbox") {
        bail!("`{id}` cannot be a mod's id, which is of a-z 0-9 _ - . and is not the game's; give one with --id");
    }
    // A fresh repository is as good as empty.
    if folder.exists() && std::fs::read_dir(&folder)?.flatten().any(|entry| entry.file_name() != ".git") {
        bail!("{} is not empty", args.dir.display());
    }

    let mut layers = vec!["all", args.lang.name()];
    match args.lang {
        Language::Js if args.script => layers.push("js-script"),
        Language::Js | Language::Lua => {}
        _ if args.script => bail!("only a mod in Lua or JavaScript can be a script; leave out --script"),
        _ => {}
    }
    let templates = layers.iter().map(|name| kit::files(&format!("templates/{name}")));
    let templates: BTreeMap<_, _> = templates.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    // A cargo package's name has no dots, and starts with a letter.
    let package = format!("mod-{}", id.replace('.', "_"));
    for (path, text) in templates {
        // Under their real names, cargo and git would act on these in our own source.
        let path = path.strip_suffix(".in").unwrap_or(&path);
        let schema = ["mod", "content"].into_iter().find(|name| path == format!("{name}.toml"));
        let text = schema.map(|name| format!("#:schema ./{WORK}/schemas/{name}.json\n")).unwrap_or_default() + &text;
        kit::write(&folder.join(path), text.replace("MOD_ID", &id).replace("PACKAGE_NAME", &package).as_bytes())?;
    }
    match args.lang {
        Language::Data => kit::install_schemas(&folder)?,
        language => kit::install_sdk(language, &folder)?,
    }
    let dir = args.dir.to_string_lossy();
    let dir = shlex::try_quote(&dir)?;
    let is_script = Project::open(&folder)?.script.is_some();
    let build = if is_script { String::new() } else { format!("`craftbox build {dir}` and ") };
    out.result(
        &json!({ "mod": id, "dir": args.dir.to_string_lossy() }),
        format!("made the mod `{id}` in {dir}; next, {build}`craftbox test {dir}`"),
    )
}
