//! The crates' public items equal the listings in `tests/api`, so that a change shows in review.

use std::process::Command;

use craftbox_tests::{root, scratch};

fn listing(package: &str) -> String {
    // rustdoc's JSON is unstable, which is why the plain test run leaves this out.
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root()).env("RUSTDOC", root().join("tests/api/rustdoc"));
    command.args(["rustdoc", "--locked", "--lib", "-p", package, "--", "-Zunstable-options", "--output-format=json"]);
    assert!(command.status().unwrap().success());
    let json = scratch("doc").join(package.replace('-', "_")).with_extension("json");
    public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .omit_auto_trait_impls(true)
        .build()
        .unwrap()
        .to_string()
}

#[test]
#[ignore = "needs rustdoc's JSON"]
fn the_listings_are_current() {
    let is_stale = |package: &&str| {
        let (path, current) = (root().join("tests/api").join(package).with_extension("txt"), listing(package));
        let listed = std::fs::read_to_string(&path).unwrap_or_default();
        std::fs::write(path, &current).unwrap();
        listed != current
    };
    let stale: Vec<_> = ["craftbox", "craftbox-sdk"].into_iter().filter(is_stale).collect();
    assert!(stale.is_empty(), "the API of {stale:?} has changed; review `git diff tests/api`, and commit it");
}

#[test]
fn no_dependency_but_serde_is_a_part_of_it() {
    for package in ["craftbox", "craftbox-sdk"] {
        let listed = std::fs::read_to_string(root().join("tests/api").join(package).with_extension("txt")).unwrap();
        let paths = listed.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        let mut crates = paths.filter_map(|path| Some(path.split_once("::")?.0));
        let allowed = ["alloc", "core", "std", "serde_core", "craftbox", "craftbox_sdk"];
        assert_eq!(crates.find(|name| !allowed.contains(name) && name.starts_with(char::is_lowercase)), None);
    }
}
