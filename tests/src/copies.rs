//! Files that a published crate has to carry itself.

use crate::packages::{Files, read_folder};
use crate::root;

/// Each copy's path in the checkout, and what it should hold.
pub fn files() -> Files {
    let mut copies = Files::new();
    for package in ["host/craftbox", "sdk/rust"] {
        let wit = read_folder(&root().join("wit"));
        copies.extend(wit.into_iter().map(|(name, bytes)| (format!("{package}/wit/{name}"), bytes)));
    }
    for package in ["host/craftbox", "host/cli", "sdk/rust"] {
        for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
            copies.insert(format!("{package}/{name}"), std::fs::read(root().join(name)).unwrap());
        }
    }
    copies
}
