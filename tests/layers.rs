//! Level 3 is built on level 2's public API alone: here its source is compiled outside the library,
//! where nothing else is in reach.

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
