//! The authority checks each request as its sender.

use craftbox::{ClientId, Holder, Phrase, Request, RequestError, Target};
use craftbox_tests::guests::example;

use super::{Player, Server, loader};

fn take() -> Request {
    Request::MoveItems { source: Holder::Block([0; 3]), target: Holder::Inventory, only: None, most: 1 }
}

fn with_chest() -> Server {
    let mut server = Server::new(&loader(), 2);
    server.build("chest", [0; 3], Some("64 coal"));
    server.send();
    server
}

#[test]
fn a_client_acts_as_nobody_but_itself() {
    let mut server = with_chest();
    let (owner, Player { id, client, .. }) = (server.players[0].id, &server.players[1]);
    let error = server.world.serve(*client, &take().to_bytes(owner, 0), |_| Ok(())).unwrap_err();
    assert!(matches!(error, RequestError::Forged { actual, claimed, .. } if (actual, claimed) == (*id, owner)));
    assert_eq!(
        server.world.serve(ClientId(99), &take().to_bytes(owner, 0), |_| Ok(())),
        Err(RequestError::UnknownClient)
    );
    assert!(server.send().is_empty());

    assert!(server.ask(1, &take()).unwrap_err().contains("may not take from"));
    assert_eq!(server.ask(0, &take()), Ok(String::new()));
    assert_eq!(server.world.block([0; 3]).unwrap().inputs()[0].as_ref().unwrap().count(), 63);
}

#[test]
fn the_region_the_game_and_the_catalog_can_each_refuse() {
    let mut server = with_chest();
    server.build("chest", [500, 0, 0], None);
    assert_eq!(server.ask(0, &Request::BreakBlock { position: [500, 0, 0] }), Err("that is too far away".into()));
    let far =
        Request::MoveItems { source: Holder::Block([0; 3]), target: Holder::Slot([500, 0, 0], 0), only: None, most: 1 };
    assert_eq!(server.ask(0, &far), Err("that is too far away".into()));
    assert!(
        server
            .ask(0, &Request::Place { block: "base:chets".parse().unwrap(), position: [1, 0, 0] })
            .unwrap_err()
            .contains("chets")
    );
    assert!(
        server
            .ask(0, &Request::Place { block: "base:chest".parse().unwrap(), position: [1, 0, 0] })
            .unwrap_err()
            .contains("not enough")
    );

    let (Player { id, client, .. }, refusal) = (&server.players[0], Phrase::new("base", "asleep", "you are asleep"));
    server.world.serve(*client, &take().to_bytes(*id, 5), |_| Err(refusal.clone())).unwrap();
    server.send();
    assert_eq!(server.players[0].view.replies()[0].outcome, Err(refusal));
    assert!(server.players[0].view.inventory().iter().all(Option::is_none));
}

#[test]
fn a_mods_command_answers_the_client() {
    let mut server = Server::new(&loader().mods(example("cargo_net")), 1);
    let catalog = server.world.catalog().clone();
    let command = catalog.commands().next().unwrap();
    let direct = server.world.run_command(server.players[0].id, command, &[], Target::Place([0; 3]));
    let request =
        Request::RunCommand { command: command.id().clone(), words: Vec::new(), target: Target::Place([0; 3]) };
    assert_eq!(server.ask(0, &request), direct.map_err(|error| error.to_string()));
}

#[test]
fn a_flood_is_cut_off_and_the_others_are_still_served() {
    let mut server = with_chest();
    let Player { id, client, .. } = server.players[1];
    let flood = |server: &mut Server, message: &[u8]| {
        let outcomes = (0..1000).map(|_| server.world.serve(client, message, |_| Ok(())));
        outcomes.filter(|outcome| *outcome != Err(RequestError::TooMany)).count()
    };
    assert_eq!(flood(&mut server, &take().to_bytes(id, 0)), 200);
    assert!(server.ask(0, &take()).is_ok());
    server.tick();
    assert_eq!(flood(&mut server, b"junk counts too"), 5);
    (0..100).for_each(|_| drop(server.tick()));
    assert_eq!(flood(&mut server, &Request::Craft { position: [0; 3], times: u32::MAX }.to_bytes(id, 0)), 3);
}

#[test]
fn a_damaged_request_is_an_error() {
    let mut server = with_chest();
    let Player { id, client, .. } = server.players[0];
    let whole = take().to_bytes(id, 0);
    let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
    for message in cut.chain([[&whole[..], &[0]].concat(), vec![2], vec![1; Request::MAX_BYTES + 1]]) {
        assert!(matches!(server.world.serve(client, &message, |_| Ok(())), Err(RequestError::Malformed(_))));
    }
    assert!(server.send().is_empty());
}
