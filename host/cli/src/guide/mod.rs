//! `craftbox guide`.

mod amounts;
mod data;
mod examples;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use craftbox::{Assets, Runtime, Translations};
use serde_json::json;

use crate::project::kit;
use crate::show::counted;
use crate::{Out, Verdict, language, load};

/// How `data.js` starts, which also tells a folder that holds a guide.
const DATA_START: &str = "window.CRAFTBOX_GUIDE = ";
/// `host/planner/build` makes it.
const PLANNER: &[u8] = include_bytes!("../../embedded/planner.wasm");

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write `index.html` and its files into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    language: language::Args,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let (mut runtime, assets) = (args.load.load()?, args.load.loader()?.assets()?);
    let (catalog, index) = (runtime.catalog().clone(), args.out.join("index.html"));
    let translations = args.language.read_or_english(&args.load, &catalog)?;
    write(&mut runtime, &assets, &translations, &args.out)
        .with_context(|| format!("cannot write the guide to {}", args.out.display()))?;
    let (items, recipes) = (catalog.items().len(), catalog.recipes().len());
    let text = format!("wrote {}: {}, {}", index.display(), counted(items, "item"), counted(recipes, "recipe"));
    out.result(&json!({ "index": index.to_string_lossy(), "items": items, "recipes": recipes }), text)
}

fn write(runtime: &mut Runtime, assets: &Assets, translations: &Translations, folder: &Path) -> anyhow::Result<()> {
    let catalog = &runtime.catalog().clone();
    let mut site = kit::files("site")?;
    site.retain(|(name, _)| !name.ends_with(".d.ts") && name != "tsconfig.json");
    if !fs::read(folder.join("data.js")).is_ok_and(|data| data.starts_with(DATA_START.as_bytes())) {
        for name in site.iter().map(|(name, _)| name.as_str()).chain(["data.js", "planner.js", "icons"]) {
            ensure!(!folder.join(name).exists(), "it has an `{name}` that is not a guide's; choose another folder");
        }
    }
    let mut items: Vec<_> = catalog.items().iter().map(|item| (item, None)).collect();
    items.sort_by_key(|(item, _)| item.entry().id());
    let registries = catalog.registries().iter().filter(|registry| registry.is_measured());
    let mut things: Vec<_> =
        registries.flat_map(|all| all.entries().iter().map(|entry| ((all.kind(), entry), None))).collect();
    things.sort_by_key(|&((kind, entry), _)| (kind, entry.id()));
    fs::create_dir_all(folder)?;
    // First of all, so that a run that is cut short leaves a folder that the next one knows.
    fs::write(folder.join("data.js"), DATA_START)?;
    let icon_path = |number| folder.join(format!("icons/{number}.png"));
    fs::create_dir_all(folder.join("icons"))?;
    let mut icons = 0;
    let of_things = things.iter_mut().map(|((_, entry), icon)| (*entry, icon));
    for (entry, icon) in items.iter_mut().map(|(item, icon)| (item.entry(), icon)).chain(of_things) {
        if let Some(bytes) = assets.icon(entry) {
            fs::write(icon_path(icons), bytes)?;
            (*icon, icons) = (Some(icons), icons + 1);
        } else if assets.read(entry.mod_id(), &format!("icons/{}.png", entry.id().name()), 64 << 20).is_some() {
            tracing::warn!("the icon of {} is left out: it must be a PNG of at most 1 MiB", entry.id());
        }
    }
    (icons..).map(icon_path).take_while(|stale| stale.exists()).try_for_each(fs::remove_file)?;
    site.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))?;
    // A page that is opened from a folder can load a script, and no other file.
    let planner = json!({ "code": BASE64_STANDARD.encode(PLANNER), "catalog": BASE64_STANDARD.encode(catalog.to_planning_bytes()) });
    fs::write(folder.join("planner.js"), format!("window.CRAFTBOX_PLANNER = {planner};\n"))?;
    // A string, since browsers read JSON far faster than a script of that size.
    let text =
        json!(data::of(catalog, translations, &items, &things, &examples::outcomes(runtime, catalog)).to_string());
    Ok(fs::write(folder.join("data.js"), format!("{DATA_START}JSON.parse({text});\n"))?)
}
