//! A saved world, opened with other mods.

use std::path::PathBuf;

use craftbox::{Data, Holder, IdChangeKind, Loader, OnMissing, Package, SaveProblem, SaveReport, World, WorldError};
use craftbox_tests::guests::{base, probe, probe_files};
use craftbox_tests::packages::data_mod;
use fastrand::Rng;

use crate::bench::assert_reports;
use crate::model;
use crate::site::{ADA, HERE, Site, THERE};

const GEMS: &str = r#"
items.ruby = {}
blocks.safe.slots = 2
machines.press = { grid = [2, 2], output_slots = 2, automatic = true, categories = ["c"] }
recipes.ruby = { category = "c", structure = "subset", inputs = ["base:coal"], outputs = ["ruby"], ticks = 10 }
recipes.baked = { category = "base:smelting", structure = "shapeless", inputs = ["base:flint"], outputs = ["ruby"], ticks = 10 }
"#;
const CHEST: [i32; 3] = [5, 0, 0];
const FURNACE: [i32; 3] = [6, 0, 0];
const PROBE: [i32; 3] = [7, 0, 0];

fn gems(content: &str) -> Loader {
    base().mods(data_mod("gems", "", content)).mods(probe("p", ""))
}

/// A world in the middle of two jobs, with stacks, blocks, storage and a timer of two mods.
fn saved() -> (tempfile::TempDir, PathBuf) {
    let (folder, mut site) = (tempfile::tempdir().unwrap(), Site::new(&gems(GEMS)));
    let engraved = site.stack("3 gems:ruby").with_data(Data::new().with("gems:cut", "oval").unwrap());
    site.build(ADA, "gems:press", HERE)
        .fill(ADA, "2 coal", HERE)
        .build(ADA, "gems:safe", THERE)
        .fill(ADA, "diamond", THERE);
    site.build(ADA, "chest", CHEST)
        .put(ADA, &engraved, Holder::Block(CHEST))
        .build(ADA, "furnace", FURNACE)
        .fill(ADA, "flint", FURNACE);
    site.build(ADA, "p:manual", PROBE).ask(PROBE, "count");
    site.ask(PROBE, "timer 20");
    site.world.give(ADA, &site.stack("70 gems:ruby")).unwrap();
    site.tick(3);
    let path = folder.path().join("world");
    site.world.save_as(&path).unwrap();
    (folder, path)
}

fn findings(report: &SaveReport, mod_id: &str) -> Vec<String> {
    let line = |each: &craftbox::EntryReport| {
        format!("{} {} {:?} {} {}", each.entry.kind, each.entry.id.name(), each.entry.change, each.stacks, each.blocks)
    };
    report.entries.get(mod_id).into_iter().flatten().map(line).collect()
}

/// Opens the save, and checks that a dry run says the same and that neither writes.
fn open(loader: &Loader, path: &PathBuf) -> (Site, SaveReport) {
    let (before, mut runtime) = (std::fs::read(path).unwrap(), loader.load().unwrap());
    let dry = World::check_save(&mut runtime, path).unwrap();
    assert_eq!(World::open(runtime, path, OnMissing::Keep).unwrap().report, dry);
    assert!(std::fs::read(path).unwrap() == before);
    (Site::open(loader, path), dry)
}

#[test]
fn the_report_says_by_mod_what_differs_and_how_much_it_affects() {
    let (_folder, path) = saved();
    assert_eq!(open(&gems(GEMS), &path).1, SaveReport::default());
    let (_, report) = open(&base().mods(data_mod("a", "", "items.new = {}")).mods(probe("p", "")), &path);
    assert_eq!(findings(&report, "a"), ["item new Added 0 0"]);
    let missing = [
        "item ruby Missing 3 0",
        "item safe Missing 0 0",
        "item press Missing 0 0",
        "block safe Missing 0 1",
        "block press Missing 0 1",
    ];
    assert_eq!(findings(&report, "gems"), missing);
    let moved = report.entries["p"].iter().filter(|each| matches!(each.entry.change, IdChangeKind::Moved(_)));
    assert_eq!(moved.map(|each| each.blocks).collect::<Vec<_>>(), [0, 0, 1, 0]);
    assert_eq!(report.missing_mods, [("gems".into(), "1.0.0".into())].into());
}

#[test]
fn what_a_missing_mod_left_is_inert_and_returns_whole() {
    let (_folder, path) = saved();
    let (mut site, _) = open(&base(), &path);
    site.tick(100);
    assert!(matches!(site.refuses(|site| site.world.break_block(ADA, HERE)), WorldError::Missing(_)));
    assert!(matches!(site.refuses(|site| site.take(ADA, THERE)), WorldError::Missing(_)));
    assert_eq!((site.take(ADA, CHEST), site.take(ADA, FURNACE)), (Ok(3), Ok(1)), "its items can still be carried");
    site.world.save().unwrap();
    drop(site);
    assert_eq!(open(&base(), &path).1.missing().into_iter().collect::<Vec<_>>(), ["gems", "p"]);

    let (mut site, report) = open(&gems(GEMS), &path);
    assert_eq!(
        (report, site.inputs(HERE), site.outputs(HERE), site.notes("p").len()),
        (SaveReport::default(), "coal".into(), "".into(), 0)
    );
    site.tick(11);
    assert_eq!(
        (site.outputs(HERE), site.inputs(THERE), site.inventory(ADA)),
        ("2 ruby".into(), "diamond".into(), "64 ruby, 6 ruby, 3 ruby, ruby".into())
    );
    assert!(site.world.inventory(ADA).unwrap()[2].as_ref().unwrap().data().get("gems:cut").is_some());
    assert_eq!((site.ask(PROBE, "count"), site.notes("p").len()), ("2 2".into(), 1));
}

#[test]
fn a_processor_cannot_use_up_a_missing_mods_items() {
    let mut site = Site::new(&base().mods(probe("p", "")));
    let take_both = site.order(1, "answer take-empty");
    let stand_in = site.catalog.resolve_stack(&serde_json::from_str(r#"{"item": "gone:gem", "count": 1}"#).unwrap());
    site.build(ADA, "p:manual", HERE).put(ADA, &take_both, Holder::Slot(HERE, 0));
    site.put(ADA, &stand_in, Holder::Slot(HERE, 1));
    assert_eq!((site.world.craft(ADA, HERE, 1), site.inputs(HERE)), (Ok(0), "stone, gem".into()));
}

#[test]
fn the_caller_may_refuse_a_save_with_missing_mods() {
    let (_folder, path) = saved();
    let error = World::open(base().mods(probe("p", "")).load().unwrap(), &path, OnMissing::Refuse).unwrap_err();
    assert!(
        matches!(&error.problem, SaveProblem::Missing(report) if report.missing_mods.len() == 1)
            && error.to_string().ends_with("of: gems")
    );
    assert!(World::open(gems(GEMS).load().unwrap(), &path, OnMissing::Refuse).is_ok());
}

#[test]
fn purging_makes_a_backup_and_leaves_no_trace() {
    let (_folder, path) = saved();
    let whole = Site::open(&gems(GEMS), &path).snapshot();
    assert_eq!(
        World::open(gems(GEMS).load().unwrap(), &path, OnMissing::Purge).unwrap().backup,
        None,
        "nothing to purge"
    );
    let mut opened = World::open(base().load().unwrap(), &path, OnMissing::Purge).unwrap();
    opened.world.save().unwrap();
    drop(opened.world);
    assert_eq!(Site::open(&gems(GEMS), &opened.backup.unwrap()).snapshot(), whole);

    assert_eq!(open(&base(), &path).1, SaveReport::default());
    let (mut site, _) = open(&gems(GEMS), &path);
    site.tick(100);
    assert_eq!(
        (site.world.blocks().count(), site.inputs(CHEST) + &site.outputs(FURNACE) + &site.inventory(ADA)),
        (2, String::new())
    );
    assert_eq!(site.world.state().mods_with_storage().count(), 0);
}

#[test]
fn renamed_items_blocks_and_machines_carry_on_even_once_the_old_names_are_forgotten() {
    let (_folder, path) = saved();
    let forgetful = GEMS.replace("ruby", "garnet").replace("press", "vice");
    let renaming = forgetful
        .replace("garnet = {}", "garnet.renamed_from = 'ruby'")
        .replace("{ grid", "{ renamed_from = 'press', grid");
    let (mut site, report) = open(&gems(&renaming), &path);
    assert_eq!(
        findings(&report, "gems"),
        [
            r#"item garnet Renamed("gems:ruby") 3 0"#,
            r#"item vice Renamed("gems:press") 0 0"#,
            r#"block vice Renamed("gems:press") 0 1"#
        ]
    );
    site.world.save().unwrap();
    drop(site);
    let (mut site, mut report) = open(&gems(&forgetful), &path);
    assert_eq!(report.changed_mods.remove("gems").as_deref(), Some("1.0.0"));
    site.tick(30);
    assert_eq!(
        (report, site.outputs(HERE), site.outputs(FURNACE)),
        (SaveReport::default(), "2 garnet".into(), "garnet".into())
    );
}

#[test]
fn a_renamed_mod_keeps_its_entries_its_storage_and_its_dependents() {
    let (_folder, path) = saved();
    let renamed = |rest: &str| format!("permissions = ['edit']\nrenamed_from = {rest}");
    let fan = data_mod("fan", "[dependencies]\ngems = '1'", "tags.t = ['gems:ruby']");
    let loader =
        base().mods(data_mod("jewels", &renamed("'gems'"), GEMS)).mods(probe("q", &renamed("['o', 'p']"))).mods(fan);
    let (mut site, report) = open(&loader, &path);
    site.world.save().unwrap();
    drop(site);
    site = Site::open(&loader, &path);
    site.tick(30);
    assert!(report.missing().is_empty() && site.world.block(HERE).unwrap().id() == "jewels:press");
    assert_eq!(
        (site.ask(PROBE, "count"), site.notes("q").len(), site.outputs(HERE)),
        ("2 2".into(), 1, "2 ruby".into())
    );

    assert_reports(&base().mods(data_mod("thief", "renamed_from = 'p'", "")), "bad-rename", "`edit` permission");
    assert_reports(&gems(GEMS).mods(data_mod("thief", &renamed("'p'"), "")), "bad-rename", "the mod `p` is there");
}

#[test]
fn a_smaller_grid_or_stack_limit_or_another_kind_of_block_loses_nothing() {
    let shrunk = GEMS
        .replace("[2, 2], output_slots = 2", "[1, 2], output_slots = 1")
        .replace("ruby = {}", "ruby.max_stack = 8")
        .replace("slots = 2", "slots = 0");
    let demoted = "items.ruby = {}\nblocks.press = {}\nmachines.safe = {}";
    for content in [&shrunk[..], demoted] {
        let (_folder, path) = saved();
        let mut site = Site::open(&gems(GEMS), &path);
        for (slot, stack) in [(1, "stick"), (2, "bowl"), (3, "salt")] {
            site.put(ADA, &site.stack(stack), Holder::Slot(HERE, slot));
        }
        site.world.save().unwrap();
        drop(site);
        open(&gems(content), &path).0.world.save().unwrap();

        let (mut site, _) = open(&gems(content), &path);
        if content == shrunk {
            assert_eq!(
                (site.inputs(HERE), site.outputs(HERE)),
                ("coal, bowl".into(), "stick, salt".into()),
                "the left column stays"
            );
        }
        [HERE, THERE].into_iter().for_each(|at| _ = site.world.break_block(ADA, at).unwrap());
        let mut held: Vec<_> = site.inventory(ADA).split(", ").map(String::from).collect();
        held.sort();
        assert_eq!(held, ["2 coal", "6 ruby", "64 ruby", "bowl", "diamond", "press", "safe", "salt", "stick"]);
    }
}

#[test]
fn an_idle_machine_starts_when_a_new_mod_gives_it_a_recipe() {
    let (folder, mut site) = (tempfile::tempdir().unwrap(), Site::new(&base()));
    site.build(ADA, "furnace", HERE).fill(ADA, "flint", HERE).tick(5);
    site.world.save_as(folder.path().join("w")).unwrap();
    drop(site);
    let mut site = Site::open(&gems(GEMS), &folder.path().join("w"));
    site.tick(11);
    assert_eq!(site.outputs(HERE), "ruby");
}

#[test]
fn storage_migrates_once_and_all_or_nothing() {
    let (_folder, path) = saved();
    let second_version = |answer: &str| {
        let mut files = probe_files("p", &format!("[settings]\nhooks = ['migrate']\nanswer = '{answer}'"));
        files
            .entry("mod.toml".into())
            .and_modify(|text| *text = String::from_utf8_lossy(text).replace("1.0.0", "2.0.0").into_bytes());
        base().mods(Package::from_files("p", files))
    };
    // It fails on the machine, after the mod's own storage has gone through.
    let (before, mut state) = (std::fs::read(&path).unwrap(), World::inspect_save(&path).unwrap().state);
    let (unmigrated, mut failing) = (serde_json::to_string(&state).unwrap(), second_version("panic").load().unwrap());
    assert!(failing.reconcile(&mut state).is_err() && serde_json::to_string(&state).unwrap() == unmigrated);
    assert!(
        World::open(failing, &path, OnMissing::Keep).unwrap_err().to_string().contains("the mod p failed in migrate")
    );
    assert!(std::fs::read(&path).unwrap() == before);

    for migrations in [1, 0] {
        let (mut site, report) = open(&second_version(""), &path);
        let state = site.world.state();
        let machine = state.machine(&site.world.block(PROBE).unwrap().machine_key().unwrap()).unwrap();
        let kept: Vec<_> =
            state.storage("p").chain(machine.storage("p")).map(|(key, value)| format!("{key} {value:?}")).collect();
        assert_eq!(
            (report.migrations.len(), kept),
            (
                migrations,
                ["count Integer(1)", "from 1.0.0 Integer(1)"].repeat(2).into_iter().map(String::from).collect()
            )
        );
        site.world.save().unwrap();
    }
}

#[test]
fn saving_and_reopening_at_every_tick_gives_the_unbroken_run() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), model::loader());
    let path = folder.path().join("world");
    let (mut unbroken, mut broken) = (Site::new(&loader), Site::new(&loader));
    let (mut one, mut other, mut ticks) = (Rng::with_seed(5), Rng::with_seed(5), 0);
    broken.world.save_as(&path).unwrap();
    for step in 0..2500 {
        let model::Step { name: action, result, .. } = model::act(&mut unbroken, &mut one, &mut Default::default());
        assert_eq!(
            model::act(&mut broken, &mut other, &mut Default::default()).result.is_ok(),
            result.is_ok(),
            "step {step}"
        );
        if action == "tick" {
            broken.world.save().unwrap();
            drop(broken);
            broken = Site::open(&loader, &path);
            assert!(broken.snapshot() == unbroken.snapshot(), "step {step}");
            ticks += 1;
        }
    }
    let drops = unbroken.notes("w").iter().filter(|note| note.contains("m:roll") || note.contains("gold_pan")).count();
    assert!(ticks > 250 && drops > 10, "{ticks} ticks, {drops} random drops");
}

#[test]
fn a_container_that_is_plain_for_a_while_stays_its_owners() {
    let (_folder, path) = saved();
    Site::open(&gems(&GEMS.replace("safe.slots = 2", "safe = {}")), &path).world.save().unwrap();
    assert_eq!(Site::open(&gems(GEMS), &path).world.block(THERE).unwrap().ownership().owner(), Some(ADA));
}

#[test]
fn a_server_does_not_miss_a_client_only_mod() {
    let (folder, loader) = (tempfile::tempdir().unwrap(), base().mods(data_mod("map", "side = 'client'", "")));
    Site::new(&loader).world.save_as(folder.path().join("w")).unwrap();
    assert!(
        World::open(loader.side(craftbox::Side::Server).load().unwrap(), folder.path().join("w"), OnMissing::Refuse)
            .is_ok()
    );
}
