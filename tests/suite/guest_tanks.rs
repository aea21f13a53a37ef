//! Processors and handlers that use tanks and slot groups, wait, and pass.

use craftbox::{Data, Holder, RuntimeError, Stop, TickEvent, WorldError};
use craftbox_tests::guests::{base, component, example};
use craftbox_tests::packages::manifest;

use crate::site::{ADA, HERE, Site, text_of};

const CONTENT: &str = r#"
entries.fluid.steam = {}
items.peat.fuel = { category = "solid", gives = "10 base:power" }

[recipes]
salt = { category = "c", structure = "shapeless", inputs = ["base:gravel"], outputs = ["base:salt"], needs = ["10 base:water"], handler = "first", priority = 1 }
flint = { category = "c", structure = "shapeless", inputs = ["base:gravel"], outputs = ["base:flint"] }

[machines.still]
categories = ["c"]
processor = "processor"
handler = "last"
tanks.water = { kind = "fluid", capacity = 100, role = "input" }
tanks.steam = { kind = "fluid", capacity = 50, role = "output", filter = ["steam"] }
slot_groups.fuel = { role = "fuel", slots = 2 }
"#;

/// A still with 60 water. `orders` are its parameters, which tell the guest in `tests/guests/plumber` what to do.
fn still(is_automatic: bool, orders: &str) -> Site {
    let files = [
        ("mod.toml", manifest("p", "component = 'plumber.wasm'").into_bytes()),
        ("content.toml", format!("{CONTENT}automatic = {is_automatic}\nparameters = {{ {orders} }}").into_bytes()),
        ("plumber.wasm", component("plumber")),
    ];
    let mut site = Site::new(&base().mods(craftbox::Package::from_files("p", files)));
    site.build(ADA, "p:still", HERE);
    pour(&mut site, "60 water");
    site
}

fn pour(site: &mut Site, amount: &str) -> u64 {
    site.world.fill(ADA, HERE, None, &site.catalog.parse_quantity(amount).unwrap()).unwrap()
}

fn levels(site: &Site) -> Vec<u64> {
    site.world.tanks(HERE).unwrap().iter().map(|level| level.amount).collect()
}

/// What the host told one of the guest's functions.
fn answers(site: &Site, function: &str) -> Option<String> {
    let machine = site.world.state().machine(&site.world.block(HERE)?.machine_key()?)?;
    machine.storage("p").find(|(key, _)| *key == function).map(|(_, value)| text_of(value))
}

fn craft(site: &mut Site, input: &str) -> Result<u32, WorldError> {
    site.fill(ADA, input, HERE).world.craft(ADA, HERE, 1)
}

#[test]
fn what_is_drained_goes_at_the_start_and_what_is_filled_comes_at_the_end() {
    let orders = "names; get steam; drain water 25; get water; fill steam steam 30; get steam; fill steam steam 30";
    let mut site = still(false, &format!("processor = '{orders}'"));
    assert_eq!(craft(&mut site, "stone"), Ok(1));
    let expected = "water steam; 0 fluid, room for 50; 25; 35 base:water, room for 65; 30; 0 p:steam, room for 20; 20";
    assert_eq!(answers(&site, "processor").unwrap(), expected);
    site.tick(4);
    assert_eq!(levels(&site), [35, 0]);
    site.tick(1);
    assert_eq!((levels(&site), site.outputs(HERE)), (vec![35, 50], "gravel".into()));
}

#[test]
fn a_tank_gives_and_takes_only_what_it_can() {
    let most = u64::MAX;
    let orders = format!("get oil; group oil; fill steam base:water 5; fill steam steam {most}; drain water {most}");
    let mut site = still(false, &format!("processor = '{orders}; drain water 1'"));
    assert_eq!(craft(&mut site, "stone"), Ok(1));
    assert_eq!(answers(&site, "processor").unwrap(), "none; none; 0; 50; 60; 0");
}

#[test]
fn a_fault_a_refusal_and_a_wait_leave_the_tanks_as_they_were() {
    for (ending, cause) in [("fault", "as ordered"), ("refuse", "refused by p"), ("wait dry", "p is waiting: dry")] {
        let changes = "drain water 20; fill steam steam 5";
        for orders in [format!("first = '{changes}; {ending}'"), format!("first = '{changes}', last = '{ending}'")] {
            let mut site = still(false, &orders);
            let error = site.fill(ADA, "gravel", HERE).refuses(|site| site.world.craft(ADA, HERE, 1));
            assert!(error.to_string().contains(cause), "{orders}: {error}");
            assert_eq!(levels(&site), [60, 0], "{orders}");
        }
    }
}

#[test]
fn a_processor_that_answers_nothing_changes_no_tank() {
    let mut site = still(true, "processor = 'drain water 20; fill steam steam 5; refuse'");
    site.fill(ADA, "stone", HERE).tick(10);
    assert_eq!((levels(&site), site.inputs(HERE)), (vec![60, 0], "stone".into()));
}

#[test]
fn a_pass_undoes_the_recipe_and_its_handler_and_lets_the_next_match_run() {
    let changes = "drain water 20; fill steam steam 5";
    let mut site = still(false, &format!("first = '{changes}'"));
    assert_eq!(craft(&mut site, "gravel"), Ok(1));
    assert_eq!((levels(&site), site.outputs(HERE)), (vec![30, 5], "salt".into()));

    let mut site = still(false, &format!("first = '{changes}; pass'"));
    assert_eq!(craft(&mut site, "gravel"), Ok(1));
    assert_eq!((levels(&site), site.outputs(HERE), answers(&site, "first")), (vec![60, 0], "flint".into(), None));
}

#[test]
fn a_machines_handler_has_a_say_in_every_recipe_after_the_recipes_own() {
    let mut site = still(false, "first = 'drain water 45', last = 'get water; drain water 1'");
    assert_eq!(craft(&mut site, "gravel"), Ok(1));
    assert_eq!(answers(&site, "last").unwrap(), "5 base:water, room for 95; 1");
    assert_eq!(answers(&site, "first").unwrap(), "45");
    assert_eq!(craft(&mut site, "gravel"), Ok(1));
    assert_eq!((levels(&site), site.outputs(HERE)), (vec![3, 0], "salt, flint".into()));
}

/// The machine costs no call, in spite of a change that it did not read, and makes `output` after `change`.
#[track_caller]
fn assert_sleeps_until(orders: &str, [input, output]: [&str; 2], change: impl FnOnce(&mut Site)) {
    let mut site = still(true, orders);
    assert!(matches!(site.fill(ADA, input, HERE).tick(1)[..], [TickEvent::Stalled(..)]));
    site.world.set_storage("p", None, "other", Some(true.into())).unwrap();
    let calls = site.stats("p").calls;
    assert_eq!((site.tick(100), site.stats("p").calls), (vec![], calls));
    change(&mut site);
    site.tick(6);
    assert_eq!(site.outputs(HERE), output);
}

const GRINDING: [&str; 2] = ["stone", "gravel"];

#[test]
fn a_waiting_processor_wakes_when_its_tank_changes() {
    assert_sleeps_until("processor = 'until water 70'", GRINDING, |site| _ = pour(site, "10 water"));
}

#[test]
fn a_waiting_processor_wakes_when_a_key_that_it_read_changes() {
    let orders = "processor = 'until key base:go'";
    assert_sleeps_until(orders, GRINDING, |site| {
        site.world.set_storage("p", None, "base:go", Some(true.into())).unwrap();
    });
    assert_sleeps_until(orders, GRINDING, |site| {
        site.world.emit("base:player_joined", &Data::new().with("base:go", true).unwrap(), None).unwrap();
    });
    assert_sleeps_until("processor = 'until note go'", GRINDING, |site| {
        site.world.set_storage("p", Some(HERE), "go", Some(true.into())).unwrap();
    });
}

#[test]
fn a_waiting_processor_wakes_when_its_slots_change() {
    assert_sleeps_until("processor = 'until fuel p:peat'", GRINDING, |site| _ = site.fill(ADA, "p:peat", HERE));
    assert_sleeps_until("processor = 'wait ever'", ["stone", "salt"], |site| {
        site.world.move_items(ADA, Holder::Slot(HERE, 0), Holder::Inventory, None, 1).unwrap();
        site.fill(ADA, "gravel", HERE);
    });
}

#[test]
fn a_machine_whose_every_match_is_passed_over_sleeps_too() {
    assert_sleeps_until("last = 'unless key go'", ["gravel", "salt"], |site| {
        site.world.set_storage("p", None, "go", Some(true.into())).unwrap();
    });
}

#[test]
fn one_that_waits_for_a_time_is_asked_again_now_and_then() {
    for orders in ["processor = 'until tick 40'", "processor = 'until second 2'"] {
        let mut site = still(true, orders);
        let calls = site.stats("p").calls;
        site.fill(ADA, "stone", HERE).tick(41);
        assert_eq!((site.inputs(HERE), site.stats("p").calls - calls), (String::new(), 3), "{orders}");
    }
}

#[test]
fn players_see_the_reason_cut_short_and_safe_to_print() {
    let mut site = still(true, &format!("processor = \"wait \\u001b[2J{}\"", "é".repeat(5000)));
    let stop = site.fill(ADA, "stone", HERE).world.status(HERE).unwrap().stop;
    let Some(Stop::Waiting { mod_id, reason, .. }) = stop else { panic!("{stop:?}") };
    assert_eq!((mod_id, reason), ("p".into(), format!("\\u{{1b}}[2J{}…", "é".repeat(498))));
}

#[test]
fn a_reason_to_wait_may_have_a_key_and_a_flood_of_arguments_is_cut() {
    let flood = format!("\\u001fn={}", "9".repeat(1000)).repeat(100);
    let mut site = still(true, &format!("processor = \"wait thirsty\\u001fdry{flood}\""));
    let stop = site.fill(ADA, "stone", HERE).world.status(HERE).unwrap().stop;
    let Some(Stop::Waiting { reason, phrase, .. }) = stop else { panic!("{stop:?}") };
    assert_eq!((&*reason, phrase.key()), ("thirsty", Some("dry")));
    assert!((4800..6000).contains(&postcard::to_stdvec(&phrase).unwrap().len()));
}

#[test]
fn a_hook_reads_tanks_and_a_processor_reads_slot_groups() {
    let mut site = still(false, "placed = 'names; get water; group fuel', processor = 'group fuel'");
    assert_eq!(answers(&site, "placed").unwrap(), "water steam; 0 fluid, room for 100; _ _");
    assert_eq!(craft(site.fill(ADA, "p:peat", HERE), "stone"), Ok(1));
    assert_eq!(answers(&site, "processor").unwrap(), "p:peat _");
}

#[test]
fn misuse_of_a_tank_is_a_fault_that_names_the_cause() {
    for (order, cause) in [
        ("drain oil 1", "`drain` for the tank `oil`, and the machine has `water`, `steam`"),
        ("fill oil steam 1", "`fill` for the tank `oil`"),
        ("drain steam 1", "drained the tank `steam`, which is an output"),
        ("fill water base:water 1", "filled the tank `water`, which is an input"),
        ("fill steam base:power 1", "with `base:power`, which is no fluid"),
        ("fill steam staem 1", "did you mean `p:steam`?"),
        ("fill steam Steam! 1", "Steam!"),
    ] {
        let error = craft(&mut still(false, &format!("processor = '{order}'")), "stone").unwrap_err();
        let is_fault = matches!(error, WorldError::Runtime(RuntimeError::Fault(_)));
        assert!(is_fault && error.to_string().contains(cause), "{order}: {error}");
    }
}

#[test]
fn a_hook_may_not_change_tanks_wait_or_pass() {
    for order in ["drain water 1", "fill steam steam 1", "wait dry", "pass"] {
        let site = still(false, &format!("placed = '{order}'"));
        let (fault, function) = (site.stats("p").last_fault.unwrap(), order.split(' ').next().unwrap());
        assert!(fault.to_string().contains(&format!("`{function}`, which is for processors and handlers")), "{fault}");
        assert_eq!(levels(&site), [60, 0]);
    }
}

#[test]
fn the_powered_anvils_mend_as_the_plain_ones_do_and_stand_still_without_power() {
    let loader = base().mods(example("auto_anvil")).mods(example("powered_anvil"));
    for (tier, draw, capacity, damage) in [("powered_anvil", 12, 128, 844), ("powered_anvil_2", 16, 256, 610)] {
        let mut site = Site::new(&loader);
        let worn = site.stack("diamond_pickaxe").with_data(Data::new().with_damage(1000));
        site.build(ADA, &format!("powered_anvil:{tier}"), HERE).put(ADA, &worn, Holder::Block(HERE));
        site.fill(ADA, "auto_anvil:duct_tape", HERE).tick(100);
        let mut poured = 0;
        for _ in 0..100 {
            assert!(matches!(site.world.status(HERE).unwrap().stop, Some(Stop::NoPower(_))));
            let amount = pour(&mut site, "1000 power");
            assert!(amount > capacity - draw && amount <= capacity);
            poured += amount;
            site.tick(100);
            if !site.outputs(HERE).is_empty() {
                break;
            }
        }
        let mended = site.world.block(HERE).unwrap().outputs()[0].clone().unwrap();
        assert_eq!((mended.data().damage(), poured - levels(&site)[0]), (damage, 60 * draw));
    }
}
