//! The checked-in copies equal their sources. `cargo run --example refresh` mends them.

use craftbox_tests::packages::read_folder;
use craftbox_tests::root;

#[test]
fn each_crates_wit_equals_the_contract() {
    for copy in craftbox_tests::copies::WIT_FOLDERS {
        assert!(read_folder(&root().join(copy)) == read_folder(&root().join("wit")), "{copy} is out of date");
    }
}

#[test]
fn each_crate_carries_the_licences() {
    for (path, bytes) in craftbox_tests::copies::files() {
        assert!(std::fs::read(root().join(&path)).is_ok_and(|copy| copy == bytes), "{path} is out of date");
    }
}

#[test]
fn the_embedded_sdks_and_templates_equal_their_sources() {
    let embedded = std::fs::read(root().join("host/cli/embedded/kit.zip")).unwrap();
    assert!(embedded == craftbox_tests::packages::zipped(&craftbox_tests::kit::files()), "kit.zip is out of date");
}
