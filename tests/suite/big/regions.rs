//! Regions of a world that are unloaded, and loaded again.

use craftbox::{Face, Holder, OnMissing, Position, Region, SaveProblem, TimeAway, Value, View, World, WorldError};
use craftbox_tests::guests::base;
use fastrand::Rng;

use super::{STARTS_TIMER, loader, pan, script};
use crate::site::{ADA, HERE, Site, THERE};

fn around(position: Position) -> Region {
    Region::around(position, 2)
}

fn mills() -> Site {
    let mut site = Site::new(&loader());
    for at in [HERE, THERE] {
        site.build(ADA, "m:mill", at).fill(ADA, "80 m:ore", at);
    }
    site.world.turn(ADA, HERE, Face::East).unwrap();
    site.tick(2);
    site
}

#[test]
fn an_unloaded_region_stands_still_or_is_caught_up_and_cannot_be_touched() {
    for (time_away, made) in [(TimeAway::Skip, ""), (TimeAway::CatchUp, "50 dust")] {
        let mut site = mills();
        let before = site.world.block(HERE).unwrap().clone();
        assert_eq!((site.world.unload_region(around(HERE)), site.world.state().machines().len()), (Ok(1), 1));
        assert_eq!(site.refuses(|site| site.try_build(ADA, "stone", HERE)), WorldError::Unloaded(HERE));
        assert_eq!(site.refuses(|site| site.world.break_block(ADA, HERE)), WorldError::Unloaded(HERE));
        assert_eq!([HERE, [2, 2, 2], [3, 0, 0]].map(|at| site.world.is_loaded(at)), [false, false, true]);
        site.tick(100);

        let loaded = site.world.load_region(around(HERE), time_away).unwrap();
        assert_eq!(
            (loaded.blocks, loaded.behind, site.outputs(HERE), site.outputs(THERE)),
            (1, vec![], made.into(), "50 dust".into())
        );
        let after = site.world.block(HERE).unwrap();
        assert_eq!((after.facing(), after.grid(), after.ownership()), (Face::East, before.grid(), before.ownership()));
        assert_eq!(site.world.load_region(Region::ALL, time_away).unwrap().blocks, 0);
    }
}

#[test]
fn a_network_across_the_edge_is_cut_and_then_whole_again() {
    let mut site = Site::new(&loader());
    site.build(ADA, "m:well", [-1, 0, 0]).build(ADA, "m:washer", [40, 0, 0]).build(ADA, "m:washer", [1, 1, 0]);
    (0..40).for_each(|x| _ = site.build(ADA, "pipe", [x, 0, 0]));
    let water = |site: &mut Site| {
        site.tick(30);
        [[1, 1, 0], [40, 0, 0]].map(|at| site.world.drain(ADA, at, None, &site.quantity("9999 water")).is_ok())
    };
    assert_eq!(water(&mut site), [true, true]);
    let middle = Region::new([10, -9, -9], [29, 9, 9]);
    assert_eq!(site.world.unload_region(middle), Ok(20));
    assert_eq!((water(&mut site), site.world.network([20, 0, 0]).is_some()), ([true, false], false));
    site.world.load_region(middle, TimeAway::CatchUp).unwrap();
    assert_eq!(water(&mut site), [true, true]);
    assert_eq!(site.world.network(HERE), site.world.network([39, 0, 0]));
}

#[test]
fn unloaded_regions_are_in_every_save_and_are_read_from_the_file() {
    let (folder, mut site) = (tempfile::tempdir().unwrap(), mills());
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    site.world.unload_region(around(HERE)).unwrap();
    site.world.save_as(&first).unwrap();
    site.world.unload_region(around(THERE)).unwrap();
    drop(site.world.begin_save().unwrap());
    site.tick(10);
    site.world.save().unwrap();
    site.world.swap(loader().load().unwrap()).unwrap();
    site.world.save_as(&second).unwrap();
    drop(site);

    for path in [first, second] {
        let mut site = Site::open(&loader(), &path);
        assert_eq!((site.world.blocks().count(), site.world.is_loaded(HERE)), (0, false));
        site.world.load_region(Region::ALL, TimeAway::CatchUp).unwrap();
        site.world.save().unwrap();
        drop(site);
        let site = Site::open(&loader(), &path);
        assert_eq!(
            (site.outputs(HERE), site.outputs(THERE), site.world.is_loaded(HERE)),
            ("5 dust".into(), "5 dust".into(), true)
        );
    }
}

#[test]
fn a_region_outlasts_its_mods_absence_unless_the_save_is_purged() {
    for (on_missing, blocks) in [(OnMissing::Keep, 2), (OnMissing::Purge, 1)] {
        let (folder, mut site) = (tempfile::tempdir().unwrap(), mills());
        let path = folder.path().join("save");
        site.build(ADA, "chest", [1, 0, 0]).fill(ADA, "m:gem", [1, 0, 0]).fill(ADA, "coal", [1, 0, 0]);
        site.world.unload_region(Region::ALL).unwrap();
        site.world.save_as(&path).unwrap();
        drop(site);
        let mut world = World::open(base().load().unwrap(), &path, on_missing).unwrap().world;
        assert_eq!(world.load_region(around(HERE), TimeAway::CatchUp).unwrap().blocks, blocks);
        world.unload_region(around(HERE)).unwrap();
        world.save().unwrap();
        drop(world);

        let mut site = Site::open(&loader(), &path);
        site.world.load_region(Region::ALL, TimeAway::Skip).unwrap();
        site.tick(1);
        let mill = site.world.block(HERE).map(|_| site.outputs(HERE));
        let expected = if blocks == 2 { ("gem, coal", Some("dust".into())) } else { ("coal", None) };
        assert_eq!((site.inputs([1, 0, 0]).as_str(), mill), expected);
    }
}

#[test]
fn loading_migrates_the_items_in_a_region_and_a_failure_leaves_it_stored() {
    let version = |version: &str, body: &str| {
        loader().mods(script(
            "p",
            version,
            &format!("craftbox.item('gear')\ncraftbox.hooks.on_migrate_item(function(from, item, data) {body} end)"),
        ))
    };
    let mut site = Site::new(&version("1.0.0", ""));
    site.build(ADA, "chest", HERE).fill(ADA, "p:gear", HERE).world.unload_region(Region::ALL).unwrap();
    site.world.swap(version("2.0.0", "error('no')").load().unwrap()).unwrap();
    assert!(matches!(site.world.load_region(Region::ALL, TimeAway::Skip), Err(SaveProblem::Runtime(_))));
    site.world.swap(version("3.0.0", "data['p:from'] = from").load().unwrap()).unwrap();
    site.world.load_region(Region::ALL, TimeAway::Skip).unwrap();
    let gear = site.world.extract_items(Holder::Block(HERE), |_| true, 1).unwrap();
    assert_eq!(gear[0].data().get("p:from"), Some(&Value::from("1.0.0")));
}

#[test]
fn a_jobs_items_are_migrated_though_their_mod_was_missing_when_the_region_was_unloaded() {
    let migrates = "craftbox.hooks.on_migrate_item(function(from, item, data) data['p:from'] = from end)";
    let version = |version: &str| loader().mods(script("p", version, migrates)).load().unwrap();
    let mut site = Site::in_world(World::new(version("1.0.0"), 0));
    let ore = site.stack("m:ore").with_data(craftbox::Data::new().with("p:mark", 1).unwrap());
    site.build(ADA, "m:mill", HERE).put(ADA, &ore, Holder::Block(HERE)).tick(1);
    site.world.swap(loader().load().unwrap()).unwrap();
    site.world.unload_region(Region::ALL).unwrap();
    site.world.swap(version("2.0.0")).unwrap();
    site.world.load_region(Region::ALL, TimeAway::Skip).unwrap();
    assert_eq!(site.world.cancel_job(ADA, HERE).unwrap()[0].data().get("p:from"), Some(&Value::from("1.0.0")));
}

#[test]
fn a_timer_that_is_caught_up_sees_its_own_block_and_no_other() {
    let looks = "craftbox.block('post', { slots = 1, tanks = { w = { kind = 'fluid', capacity = 1, role = 'store' } } })
        craftbox.hooks.after_place(function() if craftbox.context.block() == 'p:post' then craftbox.timers.start('machine', 'look', 5) end end)
        craftbox.hooks.on_timer('look', function()
          local at, world = craftbox.context.position(), craftbox.world
          craftbox.storage.set('mod', 'saw', { craftbox.context.tick(), world.block_at(at) ~= nil, world.block_at(craftbox.step(at, 'up')) ~= nil })
        end)";
    let mut site = Site::new(&loader().mods(script("p", "1.0.0", looks)));
    site.build(ADA, "p:post", HERE)
        .build(ADA, "chest", [0, 1, 0])
        .world
        .unload_region(Region::around(HERE, 0))
        .unwrap();
    site.tick(50);
    site.world.load_region(around(HERE), TimeAway::CatchUp).unwrap();
    let saw = Value::List(vec![5.into(), true.into(), false.into()]);
    assert_eq!((site.world.state().storage("p").next(), site.world.state().current_tick()), (Some(("saw", &saw)), 50));
}

#[test]
fn a_client_sees_a_region_go_and_come() {
    let mut site = mills();
    let mut view = View::new(&site.catalog);
    site.world.connect_client(ADA, Region::ALL).unwrap();
    let mut sees = |world: &mut World| {
        world.updates().iter().for_each(|(_, packet)| _ = view.receive(packet).unwrap());
        view.block(HERE).is_some()
    };
    assert!(sees(&mut site.world));
    site.world.unload_region(around(HERE)).unwrap();
    assert!(!sees(&mut site.world));
    site.world.load_region(around(HERE), TimeAway::CatchUp).unwrap();
    assert!(sees(&mut site.world));
}

#[test]
fn a_world_whose_regions_come_and_go_ends_as_one_that_stayed_loaded() {
    let loader = loader().mods(script("p", "1.0.0", &pan(STARTS_TIMER)));
    for seed in 0..3 {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(seed));
        let (path, [mut plain, mut site]) = (folder.path().join("save"), [(); 2].map(|()| Site::new(&loader)));
        for x in -20..20 {
            let (kind, ore) =
                (rng.choice(["m:mill", "m:generator", "p:pan"]).unwrap(), format!("{} m:ore", rng.u32(1..400)));
            [&mut plain, &mut site]
                .into_iter()
                .for_each(|site| _ = site.build(ADA, kind, [x, 0, 0]).fill(ADA, &ore, [x, 0, 0]));
        }
        site.world.save_as(&path).unwrap();
        for _ in 0..40 {
            let (region, ticks) = (Region::around([rng.i32(-20..20), 0, 0], rng.u32(..12)), rng.u32(..9));
            match rng.u8(..8) {
                0..3 => _ = site.world.unload_region(region).unwrap(),
                3..6 => assert_eq!(site.world.load_region(region, TimeAway::CatchUp).unwrap().behind, []),
                6 => site.world.begin_save().unwrap().write().unwrap(),
                _ => {
                    site.world.save().unwrap();
                    drop(site);
                    site = Site::open(&loader, &path);
                }
            }
            drop((plain.tick(ticks), site.tick(ticks)));
        }
        site.world.load_region(Region::ALL, TimeAway::CatchUp).unwrap();
        let view = |site: &Site| {
            let mut machines = serde_json::to_value(site.world.state().machines()).unwrap();
            machines.as_array_mut().unwrap().iter_mut().for_each(|machine| _ = machine["wake_at"].take());
            let blocks = site.world.blocks().map(|block| (block.clone(), site.world.tanks(block.position())));
            (machines, blocks.collect::<Vec<_>>())
        };
        assert_eq!(view(&site), view(&plain), "seed {seed}");
    }
}
