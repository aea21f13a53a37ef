//! The save file itself: what is written, who may, and what is refused.

use std::path::{Path, PathBuf};

use craftbox::{OnMissing, SaveProblem, State, World};
use craftbox_tests::guests::base;
use rusqlite::Connection;

use crate::site::{ADA, HERE, Site};

fn saved() -> (tempfile::TempDir, PathBuf, Site) {
    let (folder, mut site) = (tempfile::tempdir().unwrap(), Site::new(&base()));
    (0..40).for_each(|x| _ = site.build(ADA, "furnace", [x, 0, 0]).fill(ADA, "2 iron_ore", [x, 0, 0]));
    site.tick(1);
    // In a URI, these would mean something else. Windows allows no question mark.
    let path = folder.path().join(if cfg!(windows) { "my wörld#%41.db" } else { "my wörld?.db" });
    site.world.save_as(&path).unwrap();
    (folder, path, site)
}

/// Every way of opening fails alike, and leaves the file and its folder as they were.
#[track_caller]
fn refusal(path: &Path) -> String {
    let folder = || craftbox_tests::packages::read_folder(path.parent().unwrap());
    let (before, mut runtime) = (folder(), base().load().unwrap());
    let problem = World::inspect_save(path).unwrap_err().problem;
    assert_eq!(World::check_save(&mut runtime, path).unwrap_err().problem, problem);
    assert_eq!(World::open(runtime, path, OnMissing::Purge).unwrap_err().problem, problem);
    assert!(folder() == before);
    problem.to_string()
}

#[test]
fn a_save_writes_only_what_changed() {
    let (_folder, _, mut site) = saved();
    site.tick(5);
    site.fill(ADA, "iron_ore", HERE).world.break_block(ADA, [1, 0, 0]).unwrap();
    let changes = site.world.state().changes();
    assert_eq!(
        changes.iter().map(|(name, bytes)| (name.as_str(), bytes.is_some())).collect::<Vec<_>>(),
        [("header", true), ("machine/1", false)]
    );
}

#[test]
fn a_save_without_changes_leaves_the_file_as_it_is() {
    let (_folder, path, site) = saved();
    drop(site);
    let before = std::fs::read(&path).unwrap();
    Site::open(&base(), &path).world.save().unwrap();
    assert!(std::fs::read(&path).unwrap() == before);
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1, "a save is one file");
}

#[test]
fn there_is_one_writer_at_a_time_and_no_overwriting() {
    let (_folder, path, site) = saved();
    assert_eq!(World::open(base().load().unwrap(), &path, OnMissing::Keep).unwrap_err().problem, SaveProblem::InUse);
    let mut other = Site::new(&base());
    assert_eq!(other.world.save().unwrap_err().problem, SaveProblem::NoFile);
    assert_eq!(other.world.save_as(&path).unwrap_err().problem, SaveProblem::Exists);
    let snapshot = site.snapshot();
    drop(site);
    assert_eq!(Site::open(&base(), &path).snapshot(), snapshot);
}

#[test]
fn a_foreign_newer_or_damaged_file_is_refused_and_left_untouched() {
    let (_folder, path, site) = saved();
    drop(site);
    let whole = std::fs::read(&path).unwrap();
    for (sql, words) in [
        ("PRAGMA application_id = 0", "not a craftbox save"),
        ("PRAGMA user_version = 2", "format 2, and this craftbox reads format 1"),
        ("DELETE FROM records WHERE name = 'block/3,0,0'", "records are missing"),
        ("UPDATE records SET bytes = x'00' WHERE name = 'tables'", "`tables`: it does not match its checksum"),
        ("CREATE TRIGGER t AFTER INSERT ON records BEGIN SELECT 1; END", "not a save's"),
    ] {
        std::fs::write(&path, &whole).unwrap();
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        assert!(refusal(&path).contains(words), "{sql}");
    }
    for (bytes, words) in [
        (&b"some text of a user's own"[..], "not a craftbox save"),
        (&[], "empty"),
        (&whole[..whole.len() / 2], "damaged"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert!(refusal(&path).contains(words), "{words}");
    }
    assert!(matches!(World::inspect_save(path.with_extension("absent")).unwrap_err().problem, SaveProblem::Io(_)));
}

#[test]
fn a_flipped_bit_is_noticed_or_makes_no_difference() {
    let (_folder, path, site) = saved();
    let (snapshot, loader) = (site.snapshot(), base());
    drop(site);
    let (whole, mut rng, mut noticed) = (std::fs::read(&path).unwrap(), fastrand::Rng::with_seed(2), 0);
    for _ in 0..300 {
        let mut flipped = whole.clone();
        flipped[rng.usize(..whole.len())] ^= 1 << rng.u8(..8);
        std::fs::write(&path, flipped).unwrap();
        match World::open(loader.load().unwrap(), &path, OnMissing::Keep) {
            Ok(opened) => assert!(Site::in_world(opened.world).snapshot() == snapshot),
            Err(_) => noticed += 1,
        }
    }
    assert!(noticed > 30, "{noticed}");
}

#[test]
fn a_state_from_elsewhere_is_validated() {
    let (_folder, _, site) = saved();
    let json = serde_json::to_string(site.world.state()).unwrap();
    for (right, wrong, words) in [
        (r#""format":1"#, r#""format":3"#, "format 3, and this craftbox reads formats 1 to 2"),
        (r#""serial":1,"#, r#""serial":0,"#, "another's key or serial"),
        (r#""next_serial":40"#, r#""next_serial":3"#, "another's key or serial"),
        (r#""tick":1,"#, r#""tick":18446744073709551615,"#, "impossibly large"),
    ] {
        assert!(
            serde_json::from_str::<State>(&json.replace(right, wrong)).unwrap_err().to_string().contains(words),
            "{wrong}"
        );
    }
}

#[test]
fn a_record_under_anothers_name_is_refused() {
    let mut site = Site::new(&base().mods(craftbox_tests::guests::hooked("a", &["after-place"], "")));
    let records = site.build(ADA, "furnace", HERE).world.state().records();
    State::from_records(records.clone()).unwrap();
    for kind in ["identity/", "machine/", "mod/"] {
        let mut renamed = records.clone();
        renamed.iter_mut().find(|(name, _)| name.starts_with(kind)).unwrap().0.push('7');
        assert!(State::from_records(renamed).unwrap_err().to_string().contains("belongs to another"), "{kind}");
    }
}
