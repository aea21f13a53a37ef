//! News of what machines make, and of when they start and stop.

use craftbox::{Activity, Context};

use super::{Game, loader, text};

impl Game {
    fn watched() -> Self {
        let mut game = Self::new(&loader());
        assert_eq!(game.state.take_activity(), []);
        game
    }

    /// What is reported after each of so many ticks, with its tick.
    fn news(&mut self, ticks: u64) -> Vec<String> {
        let mut news = Vec::new();
        for _ in 0..ticks {
            self.tick(1);
            for (_, activity) in self.state.take_activity() {
                let words = match activity {
                    Activity::Made { products, .. } => {
                        let amounts =
                            products.amounts.iter().map(|thing| format!(" + {} {}", thing.amount, thing.id.name()));
                        text(products.items.clone()) + &amounts.collect::<String>()
                    }
                    Activity::Stopped(stop) => stop.code().into(),
                    other => format!("{other:?}"),
                };
                news.push(format!("{}: {words}", self.state.current_tick()));
            }
        }
        news
    }
}

#[test]
fn a_machine_that_goes_from_job_to_job_starts_once_and_runs_dry_once() {
    let mut game = Game::watched();
    game.add(1, "m:mill", "6 m:ore, 9 m:sand").add(2, "m:mill", "_");
    assert_eq!(game.news(20), ["1: Working", "4: 1 plate", "7: 1 plate", "10: 1 plate", "10: RanDry"]);
    game.set(1, 0, "m:ore");
    assert_eq!(game.news(5), [""; 0]);
    game.set(1, 1, "_");
    assert_eq!(game.news(5), ["26: Working", "28: 1 dust", "28: RanDry"]);
}

#[test]
fn each_reason_to_stop_is_reported_once() {
    let mut game = Game::watched();
    game.add(1, "m:washer", "9 m:ore").pour(1, "8 power").pour(1, "900 water");
    assert_eq!(game.news(9), ["1: Working", "4: 1 gem + 10 brine", "5: no-power"]);
    game.set(1, 0, "20 m:ore");
    assert_eq!(game.news(3), [""; 0]);
    game.runtime.set_paused(&mut game.state, &1.into(), true).unwrap();
    assert_eq!(game.pour(1, "500 power").news(3), ["13: paused"]);
    game.runtime.set_paused(&mut game.state, &1.into(), false).unwrap();
    [1, 2].into_iter().for_each(|slot| game.set(1, slot, "m:dust"));
    assert_eq!(game.news(9), ["16: Working", "17: 1 gem + 10 brine", "17: no-room"]);
}

#[test]
fn a_machine_that_gets_just_enough_power_in_each_tick_does_not_flicker() {
    let mut game = Game::watched();
    game.add(1, "m:washer", "90 m:ore").pour(1, "2 power").pour(1, "900 water");
    let mut changes = Vec::new();
    for _ in 0..30 {
        game.tick(1);
        let news = game.pour(1, "2 power").state.take_activity();
        changes.extend(
            news.into_iter().map(|(_, activity)| activity).filter(|each| !matches!(each, Activity::Made { .. })),
        );
    }
    assert_eq!((changes, game.crafts(1) > 5), (vec![Activity::Working], true));
}

#[test]
fn crafts_by_hand_and_what_generators_give_are_reported_too() {
    let mut game = Game::watched();
    game.add(1, "m:hands", "3 m:dust").add(2, "m:generator", "m:ore");
    let (inputs, outputs) = game.slots.0.get_mut(&1).unwrap().0.split_at_mut(9);
    game.runtime.craft(&mut game.state, &1.into(), inputs, outputs, &Context::new()).unwrap();
    assert_eq!(game.news(9), ["1: Working", "1: 1 sand", "7:  + 18 power", "7: RanDry"]);
}
