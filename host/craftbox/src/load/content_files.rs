//! Which files hold a mod's content.

use crate::source::definitions::Name;
use crate::source::package::{CONTENT, Files, MANIFEST, tidy_path};
use crate::value::{HashSet, Report, quoted};

/// `content.toml`, then what the manifest lists, each file once. `None` if something that it lists is not there.
pub(super) fn find(files: &Files, listed: &[Name], report: &mut Report) -> Option<Vec<String>> {
    let mut paths = Vec::from_iter(files.has(CONTENT).then(|| CONTENT.to_owned()));
    let (mut seen, mut is_whole) = (0, true);
    for name in listed {
        let (cause, remedy) = match tidy_path(&name.text).filter(|path| !path.is_empty()) {
            None => ("it is not inside the mod's folder", "write a path such as \"content\" or \"ores/tin.toml\""),
            Some(path) if path.contains('*') => ("a path cannot hold `*`", "name the folder, and all of it is read"),
            Some(path) if path == MANIFEST => ("that is the manifest", "leave it out"),
            Some(path) if files.has(&path) && !is_toml(&path) => ("it is no `.toml` file", "rename it"),
            Some(path) if files.has(&path) => {
                paths.push(path);
                continue;
            }
            Some(folder) => match files.walk(&folder, &mut seen) {
                Ok(found) if found.iter().any(|path| is_toml(path)) => {
                    paths.extend(found.into_iter().filter(|path| is_toml(path)));
                    continue;
                }
                Ok(_) => ("there is no such file, and no such folder with a `.toml` file", "check the name"),
                Err(error) => {
                    error.report(&format!("{}/{folder}", files.label), report).at(&name.origin);
                    return None;
                }
            },
        };
        let message = format!("cannot read the content in {}: {cause}", quoted(&name.text));
        report.error("unreadable", message).at(&name.origin).remedy(remedy);
        is_whole = false;
    }
    let mut known = HashSet::default();
    paths.retain(|path| known.insert(path.clone()));
    is_whole.then_some(paths)
}

fn is_toml(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".toml")
}
