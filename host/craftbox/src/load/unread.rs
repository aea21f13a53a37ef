//! Warns of TOML files in a mod that look like content, but that nothing reads.

use crate::source::package::{CONTENT, Files, MANIFEST};
use crate::value::{HashSet, Report, quoted};

/// The names, without `.toml`, of other tools' ordinary files.
#[rustfmt::skip]
const TOOL_FILES: &[&str] = &[
    "_typos", "about", "audit", "bacon", "biome", "book", "buck", "bunfig", "cargo", "cbindgen", "cliff", "clippy",
    "committed", "componentize-py", "cross", "deny", "deps", "dist", "dist-workspace", "dprint", "fly", "foreman",
    "gitleaks", "hatch", "justfile", "lefthook", "lychee", "makefile", "mise", "mypy", "netlify", "nextest", "pdm",
    "pixi", "poetry", "prek", "pylock", "pyproject", "pyrefly", "pytest", "release", "release-plz", "reuse", "ruff",
    "rust-analyzer", "rust-toolchain", "rustfmt", "selene", "spin", "stylua", "taplo", "tarpaulin", "tombi", "tox",
    "treefmt", "trunk", "ty", "typos", "uv", "wasmcloud", "wkg", "wrangler",
];
/// Folders of files that a mod reads itself, or that tools fill.
const OTHER_FOLDERS: &[&str] =
    &["assets", "build", "dist", "env", "node_modules", "supply-chain", "target", "vendor", "venv", "wit"];
/// A folder with one of these is a project of its own.
const PROJECT_FILES: &[&str] =
    &[MANIFEST, "Cargo.toml", "pyproject.toml", "package.json", "pyvenv.cfg", "CACHEDIR.TAG"];
/// This is only a courtesy, so it does not search a large tree to its end.
const MAX_FOLDERS: usize = 200;
const MAX_WARNINGS: usize = 20;

/// `read` are the files of content that it does have.
pub(super) fn warn(files: &Files, read: &[String], report: &mut Report) {
    let read: HashSet<_> = read.iter().collect();
    let label = |path: &str| quoted(&format!("{}/{path}", files.label));
    let top = files.children("").unwrap_or_default();
    let misnamed =
        top.into_keys().find(|name| is_like_content(name) && !read.contains(name)).filter(|_| !files.has(CONTENT));
    if let Some(name) = &misnamed {
        report
            .warning("misnamed-file", format!("{} is not read", label(name)))
            .remedy(format!("rename it to `{CONTENT}`"));
    }
    let is_forgotten = |path: &&String| Some(*path) != misnamed.as_ref() && !read.contains(path);
    for path in unread(files).iter().filter(is_forgotten).take(MAX_WARNINGS) {
        let diagnostic = report.warning("unread-file", format!("{} is not read", label(path)));
        diagnostic
            .remedy("list it, or its folder, as `content` in mod.toml; a file that code reads belongs in `assets`");
    }
}

/// `Content.toml`, `contents.toml`, or the `content.toml.txt` that Notepad makes.
fn is_like_content(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(CONTENT) || strsim::osa_distance(&name, CONTENT) <= 1
}

fn unread(files: &Files) -> Vec<String> {
    let (mut unread, mut folders) = (Vec::new(), vec![String::new()]);
    for next in 0..MAX_FOLDERS {
        let Some(folder) = folders.get(next).cloned() else { break };
        let children = files.children(&folder).unwrap_or_default();
        if !folder.is_empty() && PROJECT_FILES.iter().any(|name| children.contains_key(*name)) {
            continue;
        }
        for (name, is_folder) in children {
            let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
            let name = name.to_ascii_lowercase();
            let is_unknown = name.strip_suffix(".toml").is_some_and(|stem| !TOOL_FILES.contains(&stem));
            // Where case does not matter to the file system, `Content.toml` is read.
            let is_ours = folder.is_empty() && [MANIFEST, CONTENT].contains(&name.as_str()) && files.has(&name);
            if is_folder && !OTHER_FOLDERS.contains(&name.as_str()) {
                folders.push(path);
            } else if !is_folder && is_unknown && !is_ours {
                unread.push(path);
            }
        }
    }
    unread
}
