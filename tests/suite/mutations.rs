//! Saves and components that somebody has tampered with: each is refused or works, and none panics.

use std::path::Path;

use craftbox::{Data, Holder, Loader, OnMissing, Region, TimeAway, World};
use craftbox_tests::guests::{base, hooked};
use craftbox_tests::wat::{component, import, with_component};
use fastrand::Rng;
use rusqlite::Connection;

use crate::site::{ADA, BOB, HERE, Site, THERE};

/// `CRAFTBOX_MUTATIONS` asks for a longer search.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CRAFTBOX_MUTATIONS").map_or(300, |count| count.parse().unwrap())
}

pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    match rng.u8(..6) {
        0 => bytes[at] ^= 1 << rng.u8(..8),
        1 => bytes[at] = rng.u8(..4),
        2 => bytes[at] = bytes[at].wrapping_add(1),
        3 => _ = bytes.remove(at),
        // Both formats write numbers in seven bits a byte; these are the largest of 32 and 64 bits.
        4 => _ = bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f]),
        _ => _ = bytes.splice(at..=at, [0xff; 9].into_iter().chain([1])),
    }
}

/// Changes one record, and its checksums to suit.
fn forge(path: &Path, rng: &mut Rng) {
    let mut file = Connection::open(path).unwrap();
    file.execute_batch("PRAGMA synchronous = OFF").unwrap();
    let file = file.transaction().unwrap();
    let count: u32 = file.query_row("SELECT count(*) FROM records", [], |row| row.get(0)).unwrap();
    let (name, mut bytes, old): (String, Vec<u8>, i64) =
        file.query_row("SELECT * FROM records LIMIT 1 OFFSET ?", [rng.u32(..count)], |row| row.try_into()).unwrap();
    mutate(&mut bytes, rng);
    let hash = blake3::hash(&[&(name.len() as u64).to_le_bytes(), name.as_bytes(), &bytes].concat());
    let new = i64::from_le_bytes(*hash.as_bytes().first_chunk().unwrap());
    let sum: i64 = file.query_row("SELECT checksums FROM summary", [], |row| row.get(0)).unwrap();
    file.execute("REPLACE INTO records VALUES (?, ?, ?)", (name, bytes, new)).unwrap();
    file.execute("UPDATE summary SET checksums = ?", [sum.wrapping_sub(old).wrapping_add(new)]).unwrap();
    file.commit().unwrap();
}

fn save_a_busy_world(loader: &Loader, path: &Path) {
    let mut site = Site::new(loader);
    site.build(ADA, "furnace", HERE).fill(ADA, "3 iron_ore", HERE).build(BOB, "chest", THERE);
    site.put(BOB, &site.order(2, "nothing"), Holder::Block(THERE));
    site.build(ADA, "crafting_table", [1, 0, 0]).fill(ADA, "2 oak_log", [1, 0, 0]);
    site.world.set_faction(ADA, Some("red")).unwrap();
    site.world.give(ADA, &site.stack("5 coal")).unwrap();
    site.build(ADA, "furnace", [0, 50, 0]).fill(ADA, "9 iron_ore", [0, 50, 0]).tick(150);
    site.world.unload_region(Region::around([0, 50, 0], 1)).unwrap();
    site.tick(49);
    site.world.save_as(path).unwrap();
}

fn use_everything(world: &mut World) {
    _ = world.load_region(Region::ALL, TimeAway::CatchUp);
    let blocks: Vec<_> = world.blocks().map(|block| (block.position(), block.ownership().builder())).collect();
    (0..4).for_each(|_| _ = world.tick());
    _ = world.emit("player_joined", &Data::new(), Some(ADA));
    for &(at, who) in &blocks {
        _ = world.craft(who, at, 2);
        _ = world.move_items(who, Holder::Inventory, Holder::Block(at), None, 1);
        _ = world.move_items(who, Holder::Block(at), Holder::Inventory, None, u32::MAX);
    }
    _ = world.build(ADA, world.catalog().clone().parse_block("furnace").unwrap(), [9, 9, 9], None);
    _ = blocks.first().map(|&(at, who)| world.break_block(who, at));
    world.tick();
}

#[test]
fn a_forged_save_is_refused_or_can_be_played_and_saved_again() {
    let loader = base().mods(hooked("a", &["after-place", "after-craft", "base:player_joined"], ""));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    save_a_busy_world(&loader, &path);
    let (whole, mut played) = (std::fs::read(&path).unwrap(), 0);
    for seed in seeds() {
        println!("seed {seed}");
        std::fs::write(&path, &whole).unwrap();
        forge(&path, &mut Rng::with_seed(seed));
        if World::inspect_save(&path).is_ok()
            && let Ok(mut opened) = World::open(loader.load().unwrap(), &path, OnMissing::Keep)
        {
            use_everything(&mut opened.world);
            opened.world.save().unwrap();
            drop(opened);
            World::open(loader.load().unwrap(), &path, OnMissing::Keep).unwrap();
            played += 1;
        }
    }
    assert!((seeds().end / 20..seeds().end * 19 / 20).contains(&played), "{played} were played");
}

#[test]
fn a_mutated_component_is_refused_or_loads() {
    let before = import("wasi:sockets/tcp@0.2.3", "f") + "(component (core module (func)))";
    let fields = r#"(import "host" "f" (func)) (memory 1) (table 2 funcref) (data (i32.const 8) "ab")"#;
    let whole = component(&before, fields, "(local i32) (block (br_if 0 (i32.load (local.get 0))))");
    let loader = || Loader::new(craftbox::Package::empty("g", "1.0.0"));
    loader().mods(with_component("m", whole.clone())).load().unwrap();
    let loads = |seed: &u64| {
        println!("seed {seed}");
        let mut bytes = whole.clone();
        mutate(&mut bytes, &mut Rng::with_seed(*seed));
        loader().mods(with_component("m", bytes)).load().is_ok()
    };
    let loaded = seeds().filter(loads).count() as u64;
    assert!((1..seeds().end / 2).contains(&loaded), "{loaded} loaded");
}

/// A world with a running machine and a client, and that client's first packet.
fn watched_world() -> (craftbox::World, craftbox::ClientId, Vec<u8>) {
    let runtime = craftbox_tests::guests::base().mods(craftbox_tests::guests::example("ore_works")).load().unwrap();
    let (catalog, mut world) = (runtime.catalog().clone(), craftbox::World::new(runtime, 1));
    world.add_identity(craftbox::IdentityKind::Player, "ada", Some(ADA)).unwrap();
    world.build(ADA, catalog.parse_block("ore_works:crusher").unwrap(), HERE, None).unwrap();
    world
        .give(ADA, &catalog.parse_stack("9 iron_ore").unwrap().with_data(craftbox::Data::new().with_damage(3)))
        .unwrap();
    world.move_items(ADA, craftbox::Holder::Inventory, craftbox::Holder::Block(HERE), None, 3).unwrap();
    world.fill(ADA, HERE, None, &craftbox::Quantity::new("energy", "base:power".parse().unwrap(), 999)).unwrap();
    world.tick();
    let client = world.connect_client(ADA, craftbox::Region::ALL).unwrap();
    let (_, packet) = world.updates().remove(0);
    (world, client, packet)
}

#[test]
fn a_servers_update_with_any_bytes_is_read_or_refused() {
    let (world, _, packet) = watched_world();
    for seed in seeds() {
        let (mut rng, mut bytes, mut view) =
            (Rng::with_seed(seed), packet.clone(), craftbox::View::new(world.catalog()));
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut rng));
        match view.receive(&bytes) {
            Ok(_) => view.tick(),
            Err(error) => {
                assert_eq!(craftbox::printable(&error.to_string()), error.to_string());
                assert_eq!(view.receive(&packet).unwrap(), [HERE], "seed {seed}");
            }
        }
        let jobs = view.positions().filter_map(|position| view.block(position).unwrap().contents?.job);
        jobs.for_each(|job| assert!((0.0..=1.0).contains(&job.progress), "seed {seed}"));
    }
}

#[test]
fn a_clients_request_with_any_bytes_is_served_or_refused() {
    use craftbox::{Holder, Request, Target};
    let (mut world, client, packet) = watched_world();
    let mut view = craftbox::View::new(world.catalog());
    view.receive(&packet).unwrap();
    let requests = [
        Request::MoveItems { source: Holder::Inventory, target: Holder::Slot(HERE, 0), only: None, most: 1 },
        Request::MoveItems { source: Holder::Group(HERE, 0), target: Holder::Block(HERE), only: None, most: 1 },
        Request::Craft { position: HERE, times: 1 },
        Request::Lock { position: HERE, recipe: "ore_works:crushed_iron".parse().unwrap() },
        Request::UseItem { slot: 0, target: Target::Face(HERE, craftbox::Face::Up) },
        Request::Place { block: "ore_works:crusher".parse().unwrap(), position: HERE },
    ];
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = rng.choice(&requests).unwrap().to_bytes(ADA, 0);
        (0..rng.u8(1..3)).for_each(|_| mutate(&mut bytes, &mut rng));
        let is_served = world.serve(client, &bytes, |_| Ok(())).is_ok();
        world.tick();
        let replies = world
            .updates()
            .iter()
            .map(|(_, packet)| view.receive(packet).map(|_| view.replies().len()).unwrap())
            .sum::<usize>();
        assert_eq!(replies, usize::from(is_served), "seed {seed}");
    }
}
