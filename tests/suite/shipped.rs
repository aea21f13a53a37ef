//! The checked-in copies equal their sources. `cargo run --example refresh` mends them.

use craftbox_tests::packages::read_folder;
use craftbox_tests::root;

#[test]
fn each_crates_wit_equals_the_contract() {
    for copy in ["host/craftbox/wit", "sdk/rust/wit"] {
        assert!(read_folder(&root().join(copy)) == read_folder(&root().join("wit")), "{copy} is out of date");
    }
}

#[test]
fn the_embedded_examples_register_what_their_sources_do() {
    let embedded = root().join("host/cli/embedded");
    let shipped =
        craftbox::Loader::new(embedded.join("base.zip")).mods(embedded.join("examples.zip")).load_catalog().unwrap();
    let built = craftbox_tests::guests::examples().load_catalog().unwrap();
    let all = |c: &craftbox::Catalog| {
        format!("{:?}", (c.mods(), c.items(), c.machines(), c.recipes(), c.tags().collect::<Vec<_>>()))
    };
    assert!(all(&shipped) == all(&built), "the embedded examples are out of date");
}

#[test]
fn the_embedded_sdks_and_templates_equal_their_sources() {
    let embedded = std::fs::read(root().join("host/cli/embedded/kit.zip")).unwrap();
    assert!(embedded == craftbox_tests::packages::zipped(&craftbox_tests::kit::files()), "kit.zip is out of date");
}
