//! Files that a published crate has to carry itself.

use crate::packages::{Files, read_folder};
use crate::root;

pub const WIT_FOLDERS: [&str; 2] = ["host/craftbox/wit", "sdk/rust/wit"];

/// Each copy's path in the checkout, and what it should hold.
pub fn files() -> Files {
    let mut copies = Files::new();
    for folder in WIT_FOLDERS {
        let wit = read_folder(&root().join("wit"));
        copies.extend(wit.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
    }
    for package in ["host/craftbox", "host/cli", "sdk/rust"] {
        for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
            copies.insert(format!("{package}/{name}"), std::fs::read(root().join(name)).unwrap());
        }
    }
    copies
}
