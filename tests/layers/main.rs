//! Imports point only backwards along the flow of data.

// Level 3 is built on level 2's public API alone, and out here nothing else is in reach.
#[path = "../../host/craftbox/src/world/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only a little of it is called here")]
mod world;

mod imports;

use std::collections::BTreeSet;

use craftbox::*;
use imports::{Imports, Module};

#[test]
fn the_world_works_outside_the_library() {
    let runtime = craftbox_tests::guests::base().load().unwrap();
    let (catalog, mut world) = (runtime.catalog().clone(), world::World::new(runtime, 0));
    let ada = world.add_identity(IdentityKind::Player, "ada", None).unwrap();
    world.build(ada, catalog.parse_block("chest").unwrap(), [0; 3], None).unwrap();
    assert_eq!(world.block([0; 3]).unwrap().ownership().owner(), Some(ada));
}

/// A room may import itself and the rooms before it.
const ROOMS: [&str; 9] = ["value", "source", "catalog", "translation", "sync", "analysis", "runtime", "world", "load"];

fn library() -> Imports {
    Imports::read(&craftbox_tests::root().join("host/craftbox/src"))
}

#[test]
fn rooms_import_one_way() {
    let room = |module: &Module| {
        let place = ROOMS.iter().position(|room| *room == module[0]);
        place.unwrap_or_else(|| panic!("{module:?} is in no room"))
    };
    let imports = library().all();
    assert!(imports.len() > 1000, "only {} imports were found", imports.len());
    for import in imports.iter().filter(|import| !import.from.is_empty()) {
        assert!(room(&import.to) <= room(&import.from), "{import:?} goes the wrong way");
        // The root's re-exports hide where a name comes from. The world has nothing else to use.
        assert!(!import.is_through_root || import.from[0] == "world", "{import:?} goes through the root");
    }
}

#[test]
fn no_files_import_each_other() {
    let mut imports = library().all();
    // A folder's `mod.rs` and the files below it make up one thing.
    imports.retain(|import| !import.from.starts_with(&import.to) && !import.to.starts_with(&import.from));
    let mut links: BTreeSet<_> = imports.into_iter().map(|import| (import.from, import.to)).collect();
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = links.iter().cloned().unzip();
        let before = links.len();
        links.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        if links.len() == before {
            break;
        }
    }
    assert!(links.is_empty(), "these imports form a cycle: {links:?}");
}

#[test]
fn only_the_sandbox_imports_wasmtime() {
    for (path, bytes) in craftbox_tests::packages::read_folder(&craftbox_tests::root().join("host/craftbox/src")) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(path.starts_with("runtime/sandbox/") || !text.contains("wasmtime::"), "{path} imports wasmtime");
    }
}
