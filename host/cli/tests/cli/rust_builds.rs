//! Rust mods that are built in one target folder each get their own code.

use std::time::{Duration, SystemTime};

use crate::{Folder, craftbox};

#[test]
fn a_new_mods_package_is_named_after_it() {
    let folder = Folder::new();
    craftbox(&["new", &folder.path("m"), "--lang", "rust", "--id", "3.mill"], "");
    assert!(std::fs::read_to_string(folder.path("m/Cargo.toml")).unwrap().contains("name = \"mod-3_mill\"\n"));
}

/// A mod like those of the first release, with a package `guest`. Its code and its copy of the SDK each leave a mark.
fn mod_naming(folder: &Folder, name: &str) -> String {
    craftbox(&["new", &folder.path(name), "--lang", "rust", "--id", "same"], "");
    folder.edit(&format!("{name}/Cargo.toml"), "mod-same", "guest");
    // `build` puts the SDK's Rust files back, so the mark is in a build script, which it leaves alone.
    let script = format!(
        r#"fn main() {{ std::fs::write("built-for", "{name}").unwrap(); println!("cargo::rerun-if-changed=build.rs"); }}"#
    );
    folder.write(&format!("{name}/.craftbox/build.rs"), script);
    folder.edit(&format!("{name}/src/lib.rs"), "Stone Dust", &format!("Dust of {name}"));
    // Cargo takes sources that are older than the last build for built.
    for path in craftbox_tests::packages::read_folder(folder.path(name).as_ref()).keys() {
        let file = std::fs::File::options().write(true).open(folder.path(&format!("{name}/{path}"))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }
    folder.path(name)
}

#[test]
#[ignore = "needs toolchains"]
fn two_mods_of_one_id_and_package_keep_their_own_code_and_sdk() {
    let folder = Folder::new();
    let mods = ["first", "second"].map(|name| (name, mod_naming(&folder, name)));
    for (name, dir) in [&mods[0], &mods[1], &mods[0]] {
        let run = craftbox(&["build", dir], "");
        assert_eq!(run.status, 0, "{}", run.stderr);
        assert!(craftbox(&["list", "ids", dir], "").stdout.contains(&format!("Dust of {name}")), "{name}");
        assert_eq!(std::fs::read_to_string(format!("{dir}/.craftbox/built-for")).unwrap(), *name);
    }
}
