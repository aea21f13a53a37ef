//! `play --watch`. Time in a console passes only by command, so looking before each is enough.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use craftbox::{LoadError, SaveReport, printable};

use crate::console::Console;
use crate::project::{files_below, is_script};
use crate::{diagnostics, language, load, saves};

pub struct Watcher {
    load: load::Args,
    language: language::Args,
    seen: Vec<(PathBuf, u64, Option<SystemTime>)>,
}

impl Watcher {
    pub fn new(load: load::Args, language: language::Args) -> Self {
        Self { seen: Self::look(&load), load, language }
    }

    /// Of source code only scripts count. The rest matters once it has been built.
    fn look(load: &load::Args) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
        let is_loaded = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            ["toml", "wasm", "json", "mcmeta", "zip", "jar"].iter().any(|known| extension == *known)
                || path.iter().any(|part| part == "assets")
                || is_script(path)
        };
        // A folder of mods may hold links to them.
        let linked = |path: &PathBuf| {
            std::fs::read_dir(path)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .filter(|path| path.is_symlink())
        };
        let roots = load.sources().flat_map(|path| linked(path).chain([path.clone()]).collect::<Vec<_>>());
        let files = roots
            .flat_map(|root| files_below(&root).flatten().map(walkdir::DirEntry::into_path).collect::<Vec<_>>())
            .filter(is_loaded);
        files
            .filter_map(|path| path.metadata().ok().map(|metadata| (path, metadata.len(), metadata.modified().ok())))
            .collect()
    }

    fn swap(&self, console: &mut Console) -> anyhow::Result<SaveReport> {
        let runtime = self.load.load()?;
        let translations = self.language.read(&self.load, runtime.catalog())?;
        let report = console.swap(runtime)?;
        console.translations = translations;
        Ok(report)
    }

    pub fn catch_up(&mut self, console: &mut Console) {
        let now = Self::look(&self.load);
        if std::mem::replace(&mut self.seen, now) == self.seen {
            return;
        }
        match self.swap(console) {
            Ok(report) => saves::summary(&report, None)
                .iter()
                .chain([&"swapped in the changed mods".into()])
                .for_each(|line| eprintln!("{line}")),
            Err(error) => {
                match error.downcast_ref::<LoadError>() {
                    Some(failed) => {
                        _ = diagnostics::draw_failure(failed, io::stderr().is_terminal(), &mut io::stderr())
                    }
                    None => eprintln!("error: {}", printable(&format!("{error:#}"))),
                }
                eprintln!("the swap failed, and the mods go on as they were");
            }
        }
    }
}
