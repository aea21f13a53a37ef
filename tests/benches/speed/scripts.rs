//! Script mods: how soon a saved change shows, and what many of them cost to load.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use craftbox::Loader;
use craftbox_tests::guests::base;
use craftbox_tests::timing::{resident_bytes, timed};

use crate::Target::Within;
use crate::guests::{craftbox, script_pan};
use crate::row;

const SAVES: u32 = 21;
const MODS: u64 = 200;

/// From the start of saving a script to the console's answer to a craft that the new code has planned.
pub fn watching() {
    for (language, flags) in [("lua", &[][..]), ("js", &["--script"])] {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().join("mill");
        let made = craftbox().args(["new", "--lang", language]).args(flags).arg(&folder).output().unwrap();
        assert!(made.status.success());
        let main = folder.join(format!("main.{language}"));
        let source = std::fs::read_to_string(&main).unwrap();

        let mut play = craftbox();
        play.args(["play", "--watch", "--json"]).arg(&folder);
        let mut child = play.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut ask = |line: &str| {
            writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
            serde_json::from_str::<serde_json::Value>(&answers.next().unwrap().unwrap()).unwrap()
        };
        for line in ["place mill:mill 0 0 0", "give 64 stone", "insert 64 stone 0 0 0"] {
            ask(line);
        }

        let (mut times, mut dust) = (Vec::new(), 0);
        for count in 4..4 + SAVES {
            let roll = if language == "lua" { "math.random(3)" } else { "1 + context.random(3)" };
            let (seconds, _) = timed(|| {
                std::fs::write(&main, source.replace(roll, &count.to_string())).unwrap();
                ask("use 0 0 0")
            });
            times.push(seconds);
            dust += u64::from(count);
            let outputs = ask("inspect 0 0 0")["outputs"].as_array().unwrap().clone();
            assert_eq!(outputs.iter().filter_map(|stack| stack["count"].as_u64()).sum::<u64>(), dust);
        }
        drop(child.stdin.take());
        child.wait().unwrap();
        let longest = times.into_iter().fold(0.0, f64::max);
        row(
            &format!("A saved main.{language} shows in `play --watch`, at worst"),
            longest,
            "the goal",
            0.2,
            Within(1.0),
        );
    }
}

pub fn loading() {
    for language in ["lua", "js"] {
        let pans =
            |count| (0..count).map(|number| script_pan(language, &format!("pan{number}"))).fold(base(), Loader::mods);
        // This compiles the interpreter, or fetches it from the cache.
        let (first, _) = timed(|| pans(1).load().unwrap());
        let (loader, before) = (pans(MODS), resident_bytes().unwrap_or(0));
        let (seconds, runtime) = timed(|| loader.load().unwrap());
        let resident = resident_bytes().unwrap_or(0).saturating_sub(before) / MODS;
        let counted = runtime.stats().map(|(_, stats)| stats.memory_bytes).max().unwrap();
        assert_eq!(runtime.stats().count() as u64, MODS);
        let work = format!(
            "Loading {MODS} mods in {language}; each {} kB resident, {} kB by its limit",
            resident / 1000,
            counted / 1000
        );
        row(&work, first + seconds, "the goal", 1.0, Within(1.0));
    }
}
