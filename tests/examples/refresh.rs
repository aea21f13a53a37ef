//! Brings the checked-in copies up to date: each crate's WIT, and what the CLI embeds.

use craftbox_tests::packages::{read_folder, write_folder, zipped};
use craftbox_tests::{guests, root};

fn main() {
    for copy in ["host/craftbox/wit", "sdk/rust/wit"] {
        std::fs::remove_dir_all(root().join(copy)).ok();
        write_folder(&root().join(copy), &read_folder(&root().join("wit")));
    }
    let embedded =
        [("base.zip".into(), zipped(&guests::base_files())), ("examples.zip".into(), zipped(&guests::example_files()))];
    write_folder(&root().join("host/cli/embedded"), &embedded.into());
    std::fs::write(root().join("host/cli/embedded/kit.zip"), zipped(&craftbox_tests::kit::files())).unwrap();
}
