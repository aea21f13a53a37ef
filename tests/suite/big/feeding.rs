//! What a machine wants.

use craftbox::{RuntimeError, Stack};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;
use fastrand::Rng;

use super::{CONTENT, Game, loader, pan, script};
use crate::site::{ADA, HERE, Site};

impl Game {
    /// Such as `2 in 0`, or `nothing`.
    fn wants(&mut self, key: u64, offer: &str) -> String {
        let (slots, inputs) = &self.slots.0[&key];
        let want = self.runtime.wants(&self.state, &key.into(), &slots[..*inputs], &self.stack(offer)).unwrap();
        want.map_or("nothing".into(), |want| {
            format!("{} in {}{}", want.count, want.group.as_deref().unwrap_or(""), want.slot)
        })
    }

    /// Gives how many are left over.
    fn feed(&mut self, key: u64, offer: &str) -> u32 {
        let (stack, (slots, inputs)) = (self.stack(offer), self.slots.0.get_mut(&key).unwrap());
        let rest = self.runtime.feed(&mut self.state, &key.into(), &mut slots[..*inputs], &stack).unwrap();
        rest.as_ref().map_or(0, Stack::count)
    }
}

#[test]
fn a_machine_keeps_a_slot_for_what_its_recipe_still_lacks() {
    let mut game = Game::new(&loader());
    game.add(1, "m:mill", "_").add(2, "m:mill", "_");
    assert_eq!(game.feed(1, "6000 m:gem"), 1000);
    let wants = ["m:gem", "m:ore", "coal", "9 m:sand"].map(|offer| game.wants(1, offer));
    assert_eq!(wants, ["nothing", "nothing", "nothing", "1 in 1"]);
    assert_eq!(
        (game.feed(1, "9 m:sand"), game.tick(5).len(), game.text(1)),
        (0, 3, "4998 gem, 7 sand, 2 plate".into())
    );

    // Ore alone is a recipe, which sand would turn into another.
    assert_eq!(
        (game.feed(2, "9 m:ore"), game.wants(2, "m:sand"), game.wants(2, "5 m:ore")),
        (0, "nothing".into(), "5 in 0".into())
    );
    game.state.choose(&2.into(), game.catalog.parse_recipe("m:plate").ok()).unwrap();
    assert_eq!(game.wants(2, "m:sand"), "1 in 1");
    game.state.lock(&2.into(), game.catalog.parse_recipe("m:plate").unwrap()).unwrap();
    assert_eq!((game.wants(2, "m:sand"), game.wants(2, "m:oil")), ("1 in 1".into(), "nothing".into()));
}

#[test]
fn a_recipe_that_a_machine_may_be_unable_to_make_does_not_keep_out_the_items_of_another() {
    let closed = CONTENT.replace("outputs = [\"dust\"], ticks = 2", "outputs = [\"dust\"], ticks = 2, closed = true");
    let mut game = Game::new(&base().mods(data_mod("m", "", &closed)));
    assert_eq!(game.add(1, "m:mill", "2 m:ore").wants(1, "m:sand"), "1 in 1");
}

#[test]
fn a_locked_machine_gets_a_shaped_recipe_laid_out_evenly() {
    let mut game = Game::new(&loader());
    game.add(1, "m:assembler", "_");
    game.state.lock(&1.into(), game.catalog.parse_recipe("iron_pickaxe").unwrap()).unwrap();
    assert_eq!([game.feed(1, "6 stick"), game.feed(1, "200 iron_ingot"), game.feed(1, "coal")], [0, 8, 1]);
    assert_eq!(game.text(1), "64 iron_ingot, 64 iron_ingot, 64 iron_ingot, 3 stick, 3 stick");
    game.tick(9);
    assert!(game.crafts(1) > 0);
}

#[test]
fn whatever_comes_by_in_whatever_order_a_machine_that_gets_what_it_wants_never_jams() {
    let mut game = Game::new(&loader());
    let items: Vec<_> = game.catalog.items().iter().map(|item| format!("2 {}", item.entry().id())).collect();
    let mut rng = Rng::with_seed(3);
    for key in 0..40 {
        game.add(key, if key % 2 == 0 { "m:mill" } else { "m:assembler" }, "_");
        (0..1200).for_each(|_| _ = game.feed(key, rng.choice(&items).unwrap()));
        let (slots, inputs) = &game.slots.0[&key];
        let kind = game.catalog.machine(game.state.machine(&key.into()).unwrap().machine_id().as_str()).unwrap();
        assert!(game.catalog.find(kind, &slots[..*inputs]).unwrap().is_some(), "{}", game.text(key));
    }
}

#[test]
fn fuel_goes_to_its_group_and_a_processor_takes_one_slot_of_anything() {
    let mut game = Game::new(&loader().mods(script("p", "1.0.0", &pan(""))));
    game.add(1, "m:kiln", "_").add(2, "p:pan", "_").add(3, "m:washer", "_");
    assert_eq!(
        [game.wants(1, "70 m:peat"), game.wants(2, "70 coal"), game.wants(3, "m:turbo")],
        ["64 in fuel0", "64 in 0", "nothing"]
    );
    assert_eq!([game.feed(1, "70 m:peat"), game.feed(1, "3 m:ore")], [6, 0]);
    game.tick(5);
    assert_eq!(game.text(1), "3 dust, 1 ash");
    let error = game.runtime.wants(&game.state, &1.into(), &[], &game.stack("coal")).unwrap_err();
    assert!(matches!(error, RuntimeError::Grid(_)));
}

#[test]
fn a_hopper_with_the_items_of_two_recipes_does_not_jam_a_machine() {
    let mut site = Site::new(&loader());
    site.build(ADA, "m:mill", HERE).build(ADA, "hopper", [0, 1, 0]);
    ["3 m:gem", "3 m:oil", "6 m:sand"].into_iter().for_each(|stack| _ = site.fill(ADA, stack, [0, 1, 0]));
    site.tick(30);
    assert!(site.outputs(HERE).starts_with("6 plate"), "{}", site.outputs(HERE));
}
