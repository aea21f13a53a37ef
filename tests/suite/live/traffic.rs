//! How much is sent, and what a view makes of packets that are wrong.

use craftbox::{Region, Share, View, ViewError};

use super::{Server, loader, thing};

fn sent_in(server: &mut Server, ticks: usize) -> Vec<usize> {
    (0..ticks).flat_map(|_| server.tick()).collect()
}

#[test]
fn a_job_takes_one_small_packet_and_its_progress_none() {
    let mut server = Server::new(&loader(), 1);
    server.build("furnace", [-90, 64, 90], Some("3 iron_ore"));
    sent_in(&mut server, 250);
    let progress =
        |server: &Server| server.players[0].view.block([-90, 64, 90]).unwrap().contents.unwrap().job.unwrap().progress;
    let before = progress(&server);
    assert!(sent_in(&mut server, 100).is_empty());
    assert!((progress(&server) - before - 0.5).abs() < 1e-9);
    let packets = sent_in(&mut server, 1000);
    assert!(packets.len() == 2 && packets.iter().all(|&bytes| bytes < 50), "{packets:?}");
}

#[test]
fn a_job_that_drains_a_tank_takes_one_packet_too() {
    let mut server = Server::new(&loader(), 1);
    server.build("works:mill", [0; 3], Some("2 stone"));
    server.world.fill(server.players[0].id, [0; 3], None, &thing("energy", "base:power", 200)).unwrap();
    sent_in(&mut server, 2);
    let packets = sent_in(&mut server, 100);
    assert!(packets.len() == 2 && packets.iter().all(|&bytes| bytes < 100), "{packets:?}");
}

#[test]
fn a_machine_on_a_cable_needs_no_packet_in_each_tick_and_a_settled_factory_none() {
    let (loader, row) =
        (loader(), [("works:dynamo", Some("20 coal")), ("cable", None), ("works:mill", Some("12 stone"))]);
    let (mut server, mut judge) = (Server::new(&loader, 1), loader.load().unwrap());
    (0..).zip(row).for_each(|(x, (block, stack))| server.build(block, [x, 0, 0], stack));
    server.build("hopper", [2, -1, 0], None);
    server.build("chest", [2, -2, 0], None);
    // The client is shown the mill alone.
    server.players[0].region = Region::around([2, 0, 0], 0);
    server.world.set_region(server.players[0].client, server.players[0].region).unwrap();
    sent_in(&mut server, 100);
    let packets = sent_in(&mut server, 200);
    server.check_views(&mut judge);
    assert!((7..50).contains(&packets.len()) && packets.iter().all(|&bytes| bytes < 100), "{packets:?}");

    server.players[0].region = Region::ALL;
    server.world.set_region(server.players[0].client, Region::ALL).unwrap();
    sent_in(&mut server, 500);
    assert!(sent_in(&mut server, 500).is_empty());
    server.check_views(&mut judge);
}

#[test]
fn a_stranger_hears_nothing_of_what_goes_on_inside() {
    let mut server = Server::new(&loader(), 2);
    server.build("furnace", [0; 3], Some("3 iron_ore"));
    server.tick();
    let stranger = server.players[1].client;
    for _ in 0..700 {
        server.world.tick();
        assert!(server.world.updates().iter().all(|(client, _)| *client != stranger));
    }
}

#[test]
fn a_large_snapshot_comes_in_bounded_packets() {
    let mut server = Server::new(&loader(), 1);
    Region::new([0; 3], [39, 39, 29]).positions().for_each(|position| server.build("stone", position, None));
    let packets = sent_in(&mut server, 5);
    assert!(packets.len() > 1 && packets.iter().all(|&bytes| bytes < 260 << 10), "{packets:?}");
    assert_eq!(server.players[0].view.positions().count(), 48_000);
}

#[test]
fn a_damaged_packet_is_refused_whole_or_read_and_never_a_panic() {
    let mut server = Server::new(&loader(), 1);
    server.build("works:mill", [0; 3], Some("2 stone"));
    server.world.fill(server.players[0].id, [0; 3], None, &thing("energy", "base:power", 200)).unwrap();
    server.world.share(server.players[0].id, [0; 3], Share::Everybody).unwrap();
    server.tick();
    server.world.disconnect_client(server.players[0].client);
    server.world.connect_client(server.players[0].id, Region::ALL).unwrap();
    let (_, packet) = server.world.updates().remove(0);
    let fresh = || View::new(server.world.catalog());
    for place in 0..packet.len() {
        assert!(matches!(fresh().receive(&packet[..place]), Err(ViewError::Malformed(_))));
        for byte in [0, 1, 0x7f, 0xff] {
            let (mut view, mut damaged) = (fresh(), packet.clone());
            damaged[place] = byte;
            if view.receive(&damaged).is_err() {
                view.receive(&packet).unwrap();
                assert_eq!(view.block([0; 3]), server.players[0].view.block([0; 3]));
            }
            view.tick();
            assert!(view.positions().all(|position| view.block(position).is_some()));
        }
    }
    let mut view = fresh();
    view.receive(&packet).unwrap();
    assert_eq!(view.receive(&packet).unwrap_err().to_string(), "the server's update 0 has come in place of update 1");
    assert_eq!(view.receive(&vec![1; View::MAX_PACKET_BYTES + 1]), Err(ViewError::TooLarge));
    assert!(view.receive(&[2]).unwrap_err().to_string().contains("it has format 2"));
}
