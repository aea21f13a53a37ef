//! Taking a state's changes without holding the game up.

use std::collections::BTreeMap;

use craftbox::State;
use fastrand::Rng;

use super::{Game, loader};

#[test]
fn changes_that_are_written_later_are_those_of_their_moment_and_none_is_lost() {
    let (mut game, mut rng) = (Game::new(&loader()), Rng::with_seed(1));
    let (mut database, mut pending, mut away) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    for step in 0..1500 {
        let key = rng.u64(..150);
        match (game.state.machine(&key.into()).is_some(), away.remove(&key)) {
            (false, Some(machine)) => game.runtime.attach(&mut game.state, key, &machine).unwrap(),
            (false, None) => _ = game.add(key, "m:mill", "900 m:ore, 900 m:sand"),
            (true, _) if rng.bool() => _ = away.insert(key, game.detach(key)),
            (true, _) if rng.bool() => _ = game.state.remove_machine(&key.into()).unwrap(),
            (true, _) => _ = game.tick(1),
        }
        if step % 7 == 0 {
            pending.push((game.state.take_changes(), game.state.changes(), game.state.records()));
        }
        // Sometimes many are under way, and some writes fail.
        if step % 500 > 200 && step % 3 == 0 && !pending.is_empty() {
            let (changes, at_once, all) = pending.remove(0);
            let (revision, records) = (changes.revision(), changes.into_records());
            assert_eq!(records, at_once);
            if rng.u8(..4) > 0 {
                for (name, bytes) in records {
                    database.remove(&name);
                    database.extend(bytes.map(|bytes| (name, bytes)));
                }
                game.state.mark_saved_up_to(revision);
                assert_eq!(State::from_records(database.clone()).unwrap().records(), all);
            }
        }
    }
}

#[test]
fn only_the_machines_that_have_changed_are_taken() {
    let mut game = Game::new(&loader());
    (0..200).for_each(|key| _ = game.add(key, "m:mill", if key == 70 { "9 m:ore" } else { "_" }));
    game.tick(1);
    game.state.mark_saved();
    game.tick(5);
    let names: Vec<_> = game.state.take_changes().into_records().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["header", "machine/70"]);
}
