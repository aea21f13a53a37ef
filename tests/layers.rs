//! Imports point only backwards along the flow of data.

// Level 3 is built on level 2's public API alone, and out here nothing else is in reach.
#[path = "../host/craftbox/src/world/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only a little of it is called here")]
mod world;

use craftbox::*;

#[test]
fn the_world_works_outside_the_library() {
    let runtime = craftbox_tests::guests::base().load().unwrap();
    let (catalog, mut world) = (runtime.catalog().clone(), world::World::new(runtime, 0));
    let ada = world.add_identity(IdentityKind::Player, "ada", None).unwrap();
    world.build(ada, catalog.parse_block("chest").unwrap(), [0; 3], None).unwrap();
    assert_eq!(world.block([0; 3]).unwrap().ownership().owner(), Some(ada));
}

/// A module may import those of its own group, and of the groups before it.
const GROUPS: &[&[&str]] = &[
    &["text", "format", "id", "data", "stack", "limits", "diagnostic", "structure", "mod_info"],
    &["definitions"],
    &["package"],
    &["minecraft"],
    &["catalog", "matcher", "slots"],
    &["freeze"],
    &["tables"],
    &["net"],
    &["analysis"],
    &["guide"],
    &["state", "error"],
    &["sandbox"],
    &["runtime"],
    &["load"],
    &["world", "lib"],
];

#[test]
fn no_module_imports_a_later_one_and_only_one_imports_wasmtime() {
    let group = |module: &str| GROUPS.iter().position(|group| group.contains(&module));
    for (path, bytes) in craftbox_tests::packages::read_folder(&craftbox_tests::root().join("host/craftbox/src")) {
        let (module, text) = (path.split(['/', '.']).next().unwrap(), String::from_utf8(bytes).unwrap());
        let own = group(module).unwrap_or_else(|| panic!("`{module}` is in no group"));
        for imported in text.split("crate::").filter_map(|rest| Some(rest.split_once("::")?.0)) {
            assert!(group(imported) <= Some(own), "{path} imports `{imported}`");
        }
        assert!(module == "sandbox" || !text.contains("wasmtime::"), "{path} imports wasmtime");
    }
}
