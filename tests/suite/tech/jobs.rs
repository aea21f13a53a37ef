//! Jobs that need, yield, draw and give, at any speed.

use craftbox::{RuntimeError, WorldError};

use super::{busy_washer, site_with};
use crate::site::{ADA, EVE, HERE};

const GENERATOR: &str = "
[machines.generator]
automatic = true
categories = ['burning']
tanks.out = { kind = 'energy', capacity = 500, role = 'output' }
[recipes.burn]
category = 'burning'
structure = 'subset'
inputs = ['base:coal']
gives = ['10 base:power']
ticks = 80";

const PUMP: &str = "
[machines.pump]
automatic = true
categories = ['pumping']
tanks.out = { kind = 'fluid', capacity = 1000000, role = 'output' }
[recipes.pump]
category = 'pumping'
structure = 'subset'
yields = ['1 base:water']
ticks = 7";

#[test]
fn a_job_takes_its_need_at_the_start_draws_as_it_goes_and_yields_at_the_end() {
    let mut site = busy_washer();
    site.tick(11);
    assert_eq!((site.levels(HERE), site.progress()), ("980 power, 300 water".into(), Some(0.5)));
    site.tick(10);
    assert_eq!((site.levels(HERE), site.outputs(HERE)), ("960 power, 200 water, 100 brine".into(), "flint".into()));
    site.tick(100);
    assert_eq!((site.levels(HERE), site.outputs(HERE)), ("840 power, 400 brine".into(), "4 flint".into()));
}

#[test]
fn a_machine_says_what_it_lacks_and_goes_on_once_it_has_it() {
    let mut site = site_with("m:washer", "");
    assert_eq!(site.stop(), "no-input: it has no input");
    site.fill(ADA, "stick", HERE);
    assert_eq!(site.stop(), "no-recipe: no recipe matches what it holds");

    let mut site = site_with("m:washer", "");
    site.fill(ADA, "gravel", HERE).pour("40 water").tick(5);
    assert_eq!(site.stop(), "no-input: needs 100 water, has 40");
    site.pour("60 water").tick(5);
    assert_eq!(site.stop(), "no-power: no power: it needs 2 power, has 0");
    site.pour("11 power").tick(100);
    assert_eq!((site.stop(), site.progress()), ("no-power: no power: it needs 2 power, has 1".into(), Some(0.25)));
    assert_eq!(site.world.state().due_machines().count(), 0);
    site.pour("29 power").tick(15);
    assert_eq!((site.levels(HERE), site.outputs(HERE)), ("100 brine".into(), "flint".into()));
}

#[test]
fn a_full_tank_stops_a_machine_before_it_takes_anything() {
    let mut site = busy_washer();
    site.world.fill(ADA, HERE, Some("waste"), &site.quantity("3950 m:brine")).unwrap();
    site.tick(50);
    assert_eq!(
        (site.inputs(HERE), site.stop()),
        ("4 gravel".into(), "no-room: there is no room for the outputs".into())
    );
    assert_eq!(site.world.drain(ADA, HERE, None, &site.quantity("50 m:brine")), Ok(50));
    site.tick(50);
    assert_eq!(site.outputs(HERE), "flint");
}

#[test]
fn a_change_of_speed_or_a_pause_only_moves_the_end() {
    let mut site = busy_washer();
    site.tick(11);
    site.world.set_paused(ADA, HERE, true).unwrap();
    site.tick(100);
    assert_eq!((site.stop(), site.levels(HERE)), ("paused: it is paused".into(), "980 power, 300 water".into()));
    site.world.set_paused(ADA, HERE, false).unwrap();
    site.world.set_speed(HERE, 2.0).unwrap();
    let status = site.world.status(HERE).unwrap();
    assert_eq!((status.progress, status.ticks_left, status.speed), (Some(0.5), Some(5), 3.0));
    site.tick(4);
    assert_eq!(site.outputs(HERE), "");
    site.tick(1);
    assert_eq!(site.outputs(HERE), "flint");

    for speed in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let error = site.refuses(|site| site.world.set_speed(HERE, speed));
        assert!(matches!(error, WorldError::Runtime(RuntimeError::BadSpeed(_))), "{error}");
    }
}

#[test]
fn a_job_of_items_alone_can_be_paused_and_sped_up() {
    let mut site = site_with(
        "m:press",
        "[machines.press]\nautomatic = true\ncategories = ['p']\n[recipes.p]\ncategory = 'p'\n\
        structure = 'subset'\ninputs = ['base:coal']\noutputs = ['base:diamond']\nticks = 100",
    );
    site.fill(ADA, "coal", HERE).tick(41);
    site.world.set_paused(ADA, HERE, true).unwrap();
    site.tick(200);
    site.world.set_speed(HERE, 4.0).unwrap();
    site.world.set_paused(ADA, HERE, false).unwrap();
    site.tick(14);
    assert_eq!(site.outputs(HERE), "");
    site.tick(1);
    assert_eq!(site.outputs(HERE), "diamond");
}

#[test]
fn no_work_is_lost_to_a_speed_that_does_not_divide_the_time() {
    for speed in [0.3, 1.0, 2.5, 6.9, 50.0] {
        let mut site = site_with("m:pump", PUMP);
        site.world.set_speed(HERE, speed).unwrap();
        site.tick(701);
        let pumped = site.world.tanks(HERE).unwrap()[0].amount;
        assert!((pumped as f64 - 100.0 * speed).abs() <= 1.0, "{pumped} at a speed of {speed}");
    }
}

#[test]
fn speed_changes_how_soon_a_recipe_gives_and_not_how_much() {
    for speed in [0.7, 1.0, 3.0, 33.0] {
        let (mut site, mut total) = (site_with("m:generator", GENERATOR), 0);
        site.world.set_speed(HERE, speed).unwrap();
        site.fill(ADA, "3 coal", HERE);
        for _ in 0..60 {
            site.tick(7);
            total += site.world.drain(ADA, HERE, None, &site.quantity("500 power")).unwrap_or(0);
        }
        assert_eq!(total, 2400, "at a speed of {speed}");
    }
}

#[test]
fn a_full_generator_waits_and_breaking_it_refunds_no_fuel() {
    let mut site = site_with("m:generator", GENERATOR);
    site.fill(ADA, "2 coal", HERE).tick(200);
    assert_eq!((site.levels(HERE), site.progress()), ("500 power".into(), Some(0.625)));
    site.world.break_block(ADA, HERE).unwrap();
    assert_eq!(site.inventory(ADA), "generator, coal");
}

#[test]
fn tanks_take_only_what_suits_them_and_only_from_those_who_may() {
    let mut site = site_with("m:washer", "[entries.fluid.oil]");
    let (water, oil) = (site.quantity("5000 water"), site.quantity("5 m:oil"));
    site.refuses(|site| site.world.fill(EVE, HERE, None, &water));
    site.refuses(|site| site.world.fill(ADA, HERE, None, &oil));
    site.refuses(|site| site.world.fill(ADA, HERE, Some("power"), &water));
    let unknown = site.refuses(|site| site.world.fill(ADA, HERE, Some("wat"), &water));
    assert_eq!(unknown.to_string(), "the block has no tank `wat`");
    assert_eq!(site.try_pour("5000 water"), Ok(4000));
    site.refuses(|site| site.try_pour("5 m:brine"));
    site.refuses(|site| site.world.drain(EVE, HERE, None, &water));
}

#[test]
fn a_locked_machine_keeps_its_items_for_its_recipe() {
    let recipes = "
        [machines.assembler]
        automatic = true
        grid = [2, 1]
        categories = ['a']
        [recipes.gear]
        category = 'a'
        structure = 'subset'
        inputs = ['base:iron_ingot']
        outputs = ['base:iron_nugget']
        [recipes.circuit]
        category = 'a'
        structure = 'subset'
        inputs = ['base:iron_ingot', 'base:coal']
        outputs = ['base:diamond']";
    let mut site = site_with("m:assembler", recipes);
    site.world.lock(ADA, HERE, &site.recipe("m:circuit")).unwrap();
    site.fill(ADA, "2 iron_ingot", HERE).tick(10);
    assert_eq!(site.stop(), "no-input: it has no input");
    site.fill(ADA, "coal", HERE).tick(10);
    assert_eq!((site.inputs(HERE), site.outputs(HERE)), ("iron_ingot".into(), "diamond".into()));

    site.refuses(|site| site.world.lock(ADA, HERE, &site.recipe("m:wash")));
    site.refuses(|site| site.world.lock(EVE, HERE, &site.recipe("m:gear")));
    site.take(ADA, HERE).unwrap();
    site.world.choose(ADA, HERE, None).unwrap();
    site.tick(10);
    assert_eq!(site.outputs(HERE), "iron_nugget");
}

#[test]
fn an_automatic_machine_wakes_when_its_owner_unlocks_its_recipe() {
    let mut site = site_with("m:pump", &format!("{PUMP}\nclosed = true"));
    site.world.set_unlocked(EVE, &site.recipe("m:pump"), true).unwrap();
    site.tick(50);
    assert_eq!(site.stop(), "closed: the recipe `m:pump` is not unlocked");
    site.world.set_unlocked(ADA, &site.recipe("m:pump"), true).unwrap();
    site.tick(15);
    assert_eq!(site.levels(HERE), "2 water");
}
