//! The example mods inside the binary, against their sources. `cargo run --example refresh` mends them.

use craftbox_tests::packages::{Files, read_folder, write_folder};
use craftbox_tests::{guests, root};

use crate::Folder;
use crate::diff::diff;

fn extract(name: &str, folder: &Folder) -> Files {
    let file = std::fs::File::open(root().join("host/cli/embedded").join(name).with_extension("zip")).unwrap();
    zip::ZipArchive::new(file).unwrap().extract(folder.path(name)).unwrap();
    read_folder(folder.path(name).as_ref())
}

/// Components are not compared by their bytes, which change with the compiler.
#[test]
fn they_have_the_files_and_the_behaviour_of_their_sources() {
    let (folder, built) = (Folder::new(), guests::example_files());
    assert!(extract("base", &folder) == guests::base_files(), "base.zip is out of date");
    let without_code =
        |files: Files| files.into_iter().map(|(path, bytes)| (!path.ends_with(".wasm")).then_some(bytes).ok_or(path));
    assert!(without_code(extract("examples", &folder)).eq(without_code(built.clone())), "examples.zip is out of date");

    write_folder(folder.path("built").as_ref(), &built);
    let names: Vec<_> = built.keys().filter_map(|path| path.strip_suffix("/mod.toml")).collect();
    for name in &names {
        let others = names.iter().filter(|other| *other != name).map(|other| format!("built/{other}"));
        let paths = [format!("examples/{name}"), format!("built/{name}")].into_iter().chain(others);
        let paths: Vec<_> = paths.map(|path| folder.path(&path)).collect();
        let found = diff(&paths.iter().map(String::as_str).chain(["--inputs", "1000"]).collect::<Vec<_>>());
        assert_eq!(found["same"], true, "the embedded {name} is out of date: {found}");
    }
}
