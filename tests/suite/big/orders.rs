//! Queues of crafts, what an inventory can afford, cancelling, and the game's veto.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use craftbox::{Context, Holder, Phrase, RuntimeError, State, Stop, TickEvent, WorldError};
use craftbox_tests::guests::base;
use craftbox_tests::packages::{data_mod, slots};
use fastrand::Rng;

use super::{CONTENT, Game, loader, script, text};
use crate::site::{ADA, BOB, HERE, Site};

impl Game {
    /// A player's hands, whose only slots are an inventory that is lent as the outputs.
    fn hands(&mut self, key: u64, inventory: &str) -> &mut Self {
        self.add(key, "m:hands", inventory).slots.0.get_mut(&key).unwrap().1 = 0;
        self
    }

    fn order(&mut self, key: u64, times: u32, recipe: &str) -> Result<(), RuntimeError> {
        let recipe = self.catalog.parse_recipe(recipe).unwrap();
        self.runtime.order(&mut self.state, &key.into(), recipe, times, &Context::new())
    }

    fn queue(&self, key: u64) -> Vec<String> {
        let orders = self.state.machine(&key.into()).unwrap().orders();
        orders.iter().map(|order| format!("{} {}", order.times, order.recipe.name())).collect()
    }
}

#[test]
fn orders_are_made_in_turn_from_anywhere_in_an_inventory_and_are_saved() {
    let mut game = Game::new(&loader());
    game.hands(1, "m:ore, oak_log, m:sand, 3 m:ore, 3 iron_ingot, m:sand");
    for (times, recipe) in [(2, "m:plate"), (1, "oak_planks"), (1, "stick"), (1, "iron_pickaxe")] {
        game.order(1, times, recipe).unwrap();
    }
    game.tick(4);
    game.state = State::from_records(game.state.records()).unwrap();
    assert_eq!(game.queue(1), ["1 oak_planks", "1 stick", "1 iron_pickaxe"]);
    assert_eq!(game.text(1), "1 plate, 1 oak_log, 3 iron_ingot");
    game.tick(9);
    assert_eq!((game.queue(1).len(), game.text(1)), (0, "2 plate, 2 oak_planks, 2 stick, 1 iron_pickaxe".into()));
}

#[test]
fn an_order_waits_for_what_it_lacks_until_that_comes_or_it_is_cancelled() {
    let mut game = Game::new(&loader());
    game.hands(1, "5 m:ore");
    [(3, "m:plate"), (1, "m:dust")].into_iter().for_each(|(times, recipe)| game.order(1, times, recipe).unwrap());
    assert_eq!(game.tick(5), [TickEvent::Stalled(1.into(), Stop::NoInput(None).into())]);
    game.set(1, 3, "m:sand");
    game.tick(1);
    assert_eq!(text(game.state.cancel_job(&1.into()).unwrap()), "2 ore, 1 sand");
    assert_eq!(game.state.cancel_order(&1.into(), 0).unwrap().map(|order| order.times.get()), Some(2));
    assert_eq!(game.state.cancel_order(&1.into(), 1), Ok(None));
    game.tick(5);
    assert_eq!(game.text(1), "2 ore, 1 dust");

    assert!(matches!(game.order(1, 1, "m:wash"), Err(RuntimeError::ForeignRecipe(_))));
    assert_eq!((0..=1000).find_map(|_| game.order(1, 1, "m:plate").err()), Some(RuntimeError::QueueFull));
}

#[test]
fn hooks_have_their_say_in_an_order_and_a_refusal_loses_nothing() {
    let refuses = "craftbox.hooks.before_craft(function(recipe) if recipe == 'm:cast' then return false, 'no' end end)";
    let mut game = Game::new(&loader().mods(script("p", "1.0.0", refuses)));
    game.hands(1, "5 m:sand, m:mould").order(1, 1, "m:cast").unwrap();
    assert!(matches!(game.tick(1)[..], [TickEvent::Stalled(_, RuntimeError::Vetoed { .. })]));
    assert_eq!(game.text(1), "5 sand, 1 mould");
    game.runtime.disable("p").unwrap();
    game.tick(25);
    assert_eq!(game.text(1), "4 sand, 1 mould, 1 plate, 1 dust");
}

const OVERLAPPING: &str = "
either = { category = 'milling', structure = 'shapeless', inputs = ['ore | sand', 'ore'], outputs = ['base:coal'] }
chain = { category = 'milling', structure = 'shapeless', inputs = ['ore | sand', 'sand | gem', 'gem | ore'], outputs = ['base:coal'] }";

#[test]
fn an_inventory_affords_as_many_crafts_as_a_queue_makes_of_it() {
    let mut game = Game::new(&base().mods(data_mod("m", "", &format!("{CONTENT}{OVERLAPPING}"))));
    let catalog = game.catalog.clone();
    let affords = |recipe: &str, inventory: &str| {
        catalog.affordable(catalog.parse_recipe(recipe).unwrap(), &slots(&catalog, inventory))
    };
    assert_eq!(affords("m:either", "10 m:ore, 10 m:sand"), 10);
    assert_eq!(affords("m:chain", "2 m:ore, m:sand"), 1);
    assert_eq!(affords("m:filed", "99 m:sand, 2 m:file"), 14);
    assert_eq!(
        [affords("m:cast", "99 m:sand, m:mould"), affords("m:cast", "99 m:sand"), affords("m:pump", "_")],
        [99, 0, u32::MAX]
    );

    let mut rng = Rng::with_seed(4);
    for key in 0..60 {
        let recipe = rng.choice(["m:either", "m:chain", "m:filed", "m:cast", "m:plate"]).unwrap();
        let mut stack = || match rng.choice(["ore", "sand", "sand", "file", "mould", "gem"]).unwrap() {
            "file" => format!("{} m:file", rng.u32(1..3)),
            item => format!("{} m:{item}", rng.u32(1..15)),
        };
        let inventory = [(); 5].map(|()| stack()).join(", ");
        game.hands(key, &inventory).order(key, 999, recipe).unwrap();
        game.tick(150);
        assert_eq!(game.crafts(key), u64::from(affords(recipe, &inventory)), "{recipe} of {inventory}");
    }
}

#[test]
fn cancelling_gives_back_items_and_fluids_and_earns_no_bonus() {
    let mut site = Site::new(&loader());
    site.build(ADA, "m:washer", HERE);
    site.put(ADA, &site.stack("m:sieve"), Holder::Group(HERE, 0));
    for amount in ["9000 power", "10 water"] {
        site.world.fill(ADA, HERE, None, &site.quantity(amount)).unwrap();
    }
    for _ in 0..12 {
        site.fill(ADA, "m:ore", HERE).tick(4);
        assert!(matches!(
            site.refuses(|site| site.world.cancel_job(BOB, HERE)),
            WorldError::Runtime(RuntimeError::Denied { .. })
        ));
        let held = site.world.cancel_job(ADA, HERE).unwrap();
        assert_eq!((site.text(&held), site.inventory(ADA)), ("ore".into(), "ore".into()));
        site.world.withdraw(ADA, held[0].item(), 1).unwrap();
    }
    assert_eq!(site.world.cancel_job(ADA, HERE), Ok(vec![]));
    site.fill(ADA, "m:ore", HERE).tick(9);
    assert_eq!(site.outputs(HERE), "gem");
}

#[test]
fn a_vetoed_recipe_is_passed_over_and_asked_about_again() {
    let (mut site, is_night) = (Site::new(&loader()), Arc::new(AtomicBool::new(false)));
    let night = is_night.clone();
    site.world.set_veto(move |attempt| {
        assert_eq!((attempt.actor, attempt.position, attempt.machine.name()), (Some(ADA), Some(HERE), "mill"));
        let is_allowed = attempt.recipe.id().name() != "bulk" && !night.load(Relaxed);
        if is_allowed { Ok(()) } else { Err(Phrase::new("base", "dark", "it is too dark")) }
    });
    site.build(ADA, "m:mill", HERE).fill(ADA, "100 m:ore", HERE).tick(7);
    is_night.store(true, Relaxed);
    // It outlasts a swap, and stops a machine that was only repeating itself.
    site.world.swap(loader().load().unwrap()).unwrap();
    site.tick(10);
    assert_eq!(
        (site.outputs(HERE), site.world.status(HERE).unwrap().stop.unwrap().to_string()),
        ("4 dust".into(), "it is too dark".into())
    );
    is_night.store(false, Relaxed);
    site.tick(20);
    assert_eq!(site.outputs(HERE), "8 dust");
}

#[test]
fn a_plan_is_stale_once_the_game_would_veto_it() {
    let mut game = Game::new(&loader());
    game.add(1, "m:hands", "m:dust");
    let (inputs, outputs) = game.slots.0.get_mut(&1).unwrap().0.split_at_mut(9);
    let plan = game.runtime.plan(&game.state, &1.into(), inputs, &Context::new()).unwrap().unwrap();
    game.runtime.set_veto(|_| Err(Phrase::new("base", "no", "no")));
    assert_eq!(game.runtime.commit(&mut game.state, plan, inputs, outputs), Err(RuntimeError::Stale));
    let refusal = game.runtime.craft(&mut game.state, &1.into(), inputs, outputs, &Context::new());
    assert!(matches!(refusal, Err(RuntimeError::Stopped(Stop::Refused(_)))));
    assert!(matches!(game.order(1, 1, "m:instant"), Err(RuntimeError::Stopped(Stop::Refused(_)))));
}
