//! Saves that are written while the game goes on, and that may fail.

use std::collections::{BTreeMap, VecDeque};

use craftbox::{IdentityKind, OnMissing, SaveProblem, State, World};
use craftbox_tests::guests::base;
use fastrand::Rng;

use crate::bench::Bench;
use crate::model;
use crate::site::{ADA, HERE, Site};

type Database = BTreeMap<String, Vec<u8>>;

fn write(database: &mut Database, changes: Vec<(String, Option<Vec<u8>>)>) {
    for (name, bytes) in changes {
        match bytes {
            Some(bytes) => database.insert(name, bytes),
            None => database.remove(&name),
        };
    }
}

fn change(bench: &mut Bench, rng: &mut Rng) {
    let (key, furnace) = (rng.u64(1..4), bench.catalog.parse_machine("furnace").unwrap());
    match rng.u8(..5) {
        0 => _ = bench.state.add_machine(key, furnace),
        1 => _ = bench.state.remove_machine(&key.into()),
        2 => _ = bench.state.add_identity(IdentityKind::Player, "ann", None),
        3 => _ = bench.fill("iron_ore"),
        _ => _ = bench.tick(rng.u32(1..150)),
    }
}

#[test]
fn a_state_loses_nothing_whenever_its_writes_end_or_fail() {
    let loader = base();
    for seed in 0..40 {
        let (mut bench, mut rng, keeps_revisions) =
            (Bench::new(&loader, "furnace", 0), Rng::with_seed(seed), seed % 2 == 0);
        let (mut database, mut under_way) = (Database::new(), VecDeque::new());
        for _ in 0..60 {
            match rng.u8(..6) {
                0 if keeps_revisions || under_way.is_empty() => {
                    under_way.push_back((keeps_revisions.then(|| bench.state.revision()), bench.state.changes()));
                }
                1 if rng.bool() => _ = under_way.pop_front(),
                2 => {
                    let Some((revision, changes)) = under_way.pop_front() else { continue };
                    write(&mut database, changes);
                    State::from_records(database.clone()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                    match revision {
                        Some(revision) => bench.state.mark_saved_up_to(revision),
                        None => bench.state.mark_saved(),
                    }
                }
                _ => change(&mut bench, &mut rng),
            }
        }
        let revision = bench.state.revision();
        write(&mut database, bench.state.changes());
        bench.state.mark_saved_up_to(revision);
        assert_eq!(bench.state.changes().len(), 1, "seed {seed}: only the header is always written");
        assert!(database == bench.state.records().into_iter().collect(), "seed {seed}");
    }
}

#[test]
fn a_worlds_file_always_holds_the_latest_save_that_was_written() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), model::loader());
    let (path, copy) = (folder.path().join("world"), folder.path().join("copy"));
    let (mut site, mut rng) = (Site::new(&loader), Rng::with_seed(2));
    site.world.save_as(&path).unwrap();
    let (mut pending, mut latest, mut checked) = (Vec::new(), (0, site.snapshot()), 0);
    for step in 1..1500 {
        model::act(&mut site, &mut rng, &mut BTreeMap::new());
        match rng.u8(..60) {
            0..3 => pending.push((site.world.begin_save().unwrap(), (step, site.snapshot()))),
            3 if !pending.is_empty() => _ = pending.remove(rng.usize(..pending.len())),
            4 if rng.u8(..4) == 0 => {
                _ = site.world.swap(loader.load().unwrap()).map(|_| site.catalog = site.world.catalog().clone())
            }
            5 | 6 if !pending.is_empty() => {
                let (save, moment) = pending.remove(rng.usize(..pending.len()));
                let writer = std::thread::spawn(move || save.write());
                site.tick(1);
                writer.join().unwrap().unwrap();
                latest = latest.max(moment);
                std::fs::copy(&path, &copy).unwrap();
                assert!(Site::open(&loader, &copy).snapshot() == latest.1, "step {step}");
                checked += 1;
            }
            _ => {}
        }
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn a_pending_save_outlives_its_world() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), base());
    let (path, mut site) = (folder.path().join("world"), Site::new(&loader));
    assert_eq!(site.world.begin_save().unwrap_err().problem, SaveProblem::NoFile);
    site.world.save_as(&path).unwrap();
    let (pending, snapshot) = (site.build(ADA, "chest", HERE).world.begin_save().unwrap(), site.snapshot());
    drop(site);
    pending.write().unwrap();
    assert_eq!(Site::open(&loader, &path).snapshot(), snapshot);
}

#[test]
fn a_failed_open_gives_the_mods_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world");
    let failed = World::try_open(base().load().unwrap(), &path, OnMissing::Keep).unwrap_err();
    assert!(matches!(failed.error.problem, SaveProblem::Io(_)));
    World::new(failed.runtime, 5).save_as(&path).unwrap();
    assert_eq!(World::inspect_save(&path).unwrap().state.seed(), 5);
}
