//! Every example in the README and the docs is run by a test.

mod code;
mod commands;
mod content;
mod transcripts;

use craftbox_tests::manual::all_blocks;
use craftbox_tests::packages::read_folder;
use craftbox_tests::root;
pub use transcripts::Transcript;

/// Each page with the languages of its blocks. The tests are in this folder, unless a comment says otherwise.
const TESTED: [(&str, &str); 33] = [
    ("README.md", "lua sh console rust"), // and the library's `manual` and `scripts`; `.ci/run` does what the `sh` says
    ("acting.md", "rust"),
    ("automation.md", "toml"), // the library's `logistics`
    ("c-host.md", "c sh"),     // `.ci/hosts`
    ("c.md", "sh c"),          // and `languages`
    ("cli.md", "console text"),
    ("csharp.md", "csharp"), // `.ci/hosts`
    ("data-packs.md", "sh json"),
    ("edits.md", "toml"),
    ("embedding.md", "toml"), // the library's `manual`
    ("factoriolab.md", "sh text"),
    ("formats.md", "sql"),    // the library's `manual`
    ("godot.md", "gdscript"), // `.ci/hosts`
    ("hosts.md", "sh"),       // `.ci/hosts`
    ("javascript.md", "sh js text"),
    ("lua.md", "sh lua text"),    // and `scripts`
    ("machines.md", "text toml"), // and the library's `tech`
    ("mappings.md", "sh json toml"),
    ("mods.md", "toml"),
    ("multiplayer.md", "rust"), // the library's `manual`
    ("packs.md", "text console"),
    ("performance.md", "sh"),        // not a test: it is how the page's figures are made
    ("python-host.md", "sh python"), // `.ci/hosts`
    ("python.md", "sh python"),      // and `languages`
    ("rates.md", "console text"),
    ("recipes.md", "toml"),
    ("renames.md", "toml rust"),
    ("rust.md", "sh rust"),            // and `languages`
    ("security.md", "sh"),             // not a test: it is how to fuzz for longer than the tests do
    ("sharing.md", "console sh rust"), // and the library's `manual`
    ("showcase.md", "sh toml lua"),    // and the library's `manual`
    ("testing.md", "text"),
    ("translations.md", "ftl console rust"), // and the library's `manual`
];

#[test]
fn no_page_has_a_kind_of_example_that_is_not_tested() {
    let in_docs = read_folder(&root().join("docs")).into_keys().filter(|name| name.ends_with(".md"));
    // `scripts` follows the whole tutorial.
    let pages = in_docs.filter(|name| name != "tutorial.md").map(|name| format!("docs/{name}"));
    for page in pages.chain(["README.md".into()]) {
        let tested = TESTED.iter().find(|(name, _)| page == *name || page == format!("docs/{name}"));
        for (language, code) in all_blocks(&page) {
            assert!(tested.is_some_and(|(_, all)| all.split(' ').any(|each| each == language)), "{page}:\n{code}");
        }
    }
}

/// As GitHub makes it of a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let in_docs = read_folder(&root().join("docs")).into_keys().filter(|name| name.ends_with(".md"));
    let others = ["README.md", "ARCHITECTURE.md", "examples/bevy-game/README.md", "tests/frozen/README.md"];
    for page in in_docs.map(|name| format!("docs/{name}")).chain(others.map(String::from)) {
        let page = root().join(page);
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (path, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.parent().unwrap().join(path) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !wanted.is_empty() {
                let file = if target.is_dir() { target.join("README.md") } else { target };
                let linked = std::fs::read_to_string(file).unwrap();
                let mut headings = linked.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|heading| anchor(heading) == wanted), "{}: {link}", page.display());
            }
        }
    }
}
