//! `craftbox lock`.

use std::path::PathBuf;

use anyhow::{Context as _, bail};
use craftbox::Lock;
use serde_json::json;

use crate::{Out, Verdict, load, show};

#[derive(clap::Args)]
pub struct Args {
    /// The lock file to write
    #[arg(long, value_name = "FILE", default_value = "craftbox.lock")]
    out: PathBuf,
    #[command(flatten)]
    load: load::Args,
}

pub fn run(args: &Args, out: &mut Out) -> Verdict {
    let lock = Lock::new(args.load.load()?.catalog());
    if let Some((id, ..)) = lock.mods().find(|(.., digest)| digest.is_none()) {
        bail!("the files of `{id}` cannot all be read within the limits of a package, so it cannot be locked");
    }
    std::fs::write(&args.out, lock.to_string()).with_context(|| format!("cannot write {}", args.out.display()))?;
    let mods: Vec<_> =
        lock.mods().map(|(id, version, digest)| json!({ "id": id, "version": version, "digest": digest })).collect();
    let text = format!("locked the game and {} in {}", show::counted(mods.len() - 1, "mod"), args.out.display());
    out.result(&json!({ "lock": args.out.to_string_lossy(), "mods": mods }), text)
}
