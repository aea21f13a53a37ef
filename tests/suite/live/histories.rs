//! After every step of a random history, each view equals the part of the world that its player may see.

use craftbox::{Face, Holder, Position, Region, Request, Share};
use craftbox_tests::guests::example;
use fastrand::Rng;

use super::{Server, loader, thing};

const BLOCKS: [&str; 9] = [
    "works:mill",
    "works:mill",
    "works:dynamo",
    "base:cable",
    "works:battery",
    "base:hopper",
    "base:chest",
    "base:furnace",
    "base:stone",
];
const ITEMS: [&str; 5] = ["base:stone", "base:coal", "base:gravel", "base:iron_ore", "works:gear"];

fn anywhere(random: &mut Rng) -> Position {
    [random.i32(0..4), random.i32(0..3), 0]
}

fn random_request(server: &mut Server, player: usize, random: &mut Rng) -> Request {
    let position = anywhere(random);
    match random.u32(..20) {
        0..5 => {
            let block = if random.u32(..12) == 0 { "land_claim:claim_stone" } else { random.choice(BLOCKS).unwrap() };
            server.give(player, block);
            Request::Place { block: block.parse().unwrap(), position }
        }
        5..11 => {
            let item = random.choice(ITEMS).unwrap();
            server.give(player, &format!("3 {item}"));
            Request::MoveItems {
                source: Holder::Inventory,
                target: Holder::Block(position),
                only: item.parse().ok(),
                most: 3,
            }
        }
        11 => Request::MoveItems {
            source: Holder::Slot(position, random.usize(..3)),
            target: Holder::Inventory,
            only: None,
            most: 2,
        },
        12 => Request::BreakBlock { position },
        13 => Request::Turn { position, facing: random.choice(Face::ALL).unwrap() },
        14 | 15 => Request::Share {
            position,
            share: random.choice([Share::Nobody, Share::Faction, Share::Everybody]).unwrap(),
        },
        16 => Request::Transfer { position, owner: server.players.get(random.usize(..4)).map(|player| player.id) },
        17 => Request::SetPaused { position, is_paused: random.u32(..3) == 0 },
        18 if random.bool() => Request::Lock { position, recipe: "works:dust".parse().unwrap() },
        18 => Request::Choose { position, recipe: None },
        _ => Request::Claim { position },
    }
}

/// What the game does on its own authority.
fn intervene(server: &mut Server, player: usize, random: &mut Rng, loader: &craftbox::Loader) {
    let (id, at) = (server.players[player].id, anywhere(random));
    match random.u32(..40) {
        0..12 => drop(server.world.fill(id, at, None, &thing("energy", "base:power", random.u64(1..150)))),
        12..20 => drop(server.world.fill(id, at, None, &thing("fluid", "base:water", random.u64(1..99)))),
        20..24 => drop(server.world.drain(id, at, None, &thing("energy", "base:power", 30))),
        24..27 => drop(server.world.set_speed(at, 0.3 + 9.0 * random.f64())),
        27..31 => server.world.set_faction(id, random.choice([None, Some("red"), Some("red")]).unwrap()).unwrap(),
        31..36 => {
            server.players[player].region = Region::around(at, random.u32(1..5));
            server.world.set_region(server.players[player].client, server.players[player].region).unwrap();
        }
        36..39 => {
            server.world.disconnect_client(server.players[player].client);
            server.players[player] = server.connect(id, Region::ALL);
        }
        _ => drop(server.world.swap(loader.load().unwrap()).unwrap()),
    }
}

#[test]
fn every_view_equals_what_its_player_may_see() {
    let loader = loader().mods(example("land_claim"));
    let mut judge = loader.load().unwrap();
    let (mut granted, mut running, mut hidden) = (0, 0, 0);
    for seed in 0..30 {
        let (mut random, mut server) = (Rng::with_seed(seed), Server::new(&loader, 3));
        server.build("works:dynamo", [0, 1, 0], Some("9 coal"));
        server.build("cable", [1, 1, 0], None);
        server.build("works:mill", [2, 1, 0], Some("30 stone"));
        server.build("works:mill", [1, 2, 0], Some("30 gravel"));
        server.build("hopper", [2, 0, 0], None);
        for _ in 0..200 {
            // One player does the most, so that machines get what they need.
            let player = random.usize(..8).saturating_sub(5);
            match random.u32(..10) {
                0..5 => {
                    let request = random_request(&mut server, player, &mut random);
                    granted += usize::from(server.ask(player, &request).is_ok());
                }
                5..7 => intervene(&mut server, player, &mut random, &loader),
                _ => {
                    for _ in 0..random.u32(..6) {
                        server.tick();
                        server.check_views(&mut judge);
                    }
                }
            }
            server.send();
            server.check_views(&mut judge);
            let view = &server.players[player].view;
            for block in view.positions().filter_map(|position| view.block(position)) {
                hidden += usize::from(block.contents.is_none() && block.id.as_str() == "works:mill");
                running += usize::from(
                    block.contents.and_then(|inside| inside.job).is_some_and(|job| job.progress_per_tick > 0.0),
                );
            }
        }
    }
    assert!(
        granted > 500 && running > 300 && hidden > 300,
        "the histories are too tame: {granted}, {running}, {hidden}"
    );
}

#[test]
fn a_claim_hides_what_its_owner_has_shared() {
    let mut server = Server::new(&loader().mods(example("land_claim")), 2);
    let is_open = |server: &Server| server.players[1].view.block([0; 3]).unwrap().contents.is_some();
    server.build("chest", [0; 3], Some("coal"));
    server.ask(0, &Request::Share { position: [0; 3], share: Share::Everybody }).unwrap();
    assert!(is_open(&server));
    server.build("land_claim:claim_stone", [2, 0, 0], None);
    server.tick();
    assert!(!is_open(&server));
    server.world.set_mod_enabled("land_claim", false).unwrap();
    server.send();
    assert!(is_open(&server));
}
