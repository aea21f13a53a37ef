//! Brings the checked-in copies up to date: each crate's WIT and licences, and what the CLI embeds.

use craftbox_tests::packages::{write_folder, zipped};
use craftbox_tests::{copies, guests, root};

fn main() {
    // Or a file that has left the WIT would stay in its copies.
    copies::WIT_FOLDERS.iter().for_each(|folder| _ = std::fs::remove_dir_all(root().join(folder)));
    write_folder(root(), &copies::files());
    let embedded =
        [("base.zip".into(), zipped(&guests::base_files())), ("examples.zip".into(), zipped(&guests::example_files()))];
    write_folder(&root().join("host/cli/embedded"), &embedded.into());
    std::fs::write(root().join("host/cli/embedded/kit.zip"), zipped(&craftbox_tests::kit::files())).unwrap();
}
