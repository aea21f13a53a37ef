use craftbox::{Loader, Lock, Package, Side};
use craftbox_tests::packages::{files, write_folder};

use super::{game, mod_files, refusal};

const SETTINGS: &str = "[settings]\nodds = 0.5\nores = [{ id = 'tin', veins = [1, 2] }]\n'a \"b\"' = \"x\\ny\"";

fn gems() -> Package {
    Package::from_files("gems", mod_files("gems", SETTINGS))
}

fn lock_of(loader: &Loader) -> Lock {
    let lock = Lock::new(&loader.load_catalog().unwrap());
    assert_eq!(lock.to_string().parse().as_ref(), Ok(&lock));
    lock
}

#[test]
fn each_difference_is_refused_and_named() {
    let lock = lock_of(&game().mods(gems()).setting("gems", "odds", 1));
    let as_locked = game().mods(gems()).setting("gems", "odds", 1.0);
    assert!(as_locked.clone().locked(lock.clone()).load_catalog().is_ok());
    let other_files = Package::from_files("gems", mod_files("gems", &format!("{SETTINGS}\n# a comment")));
    for (loader, words) in [
        (game(), "`gems` 1.0.0 is locked, and is not there"),
        (as_locked.clone().mods(Package::empty("more", "2.0.0")), "`more` 2.0.0 is not in the lock"),
        (game().mods(Package::empty("gems", "1.1.0")), "`gems` is 1.1.0, and 1.0.0 is locked"),
        (as_locked.clone().swap("gems", other_files), "the files of `gems` 1.0.0 are not the locked ones"),
        (game().mods(gems()), "the setting `odds` of `gems` is 0.5, and is locked as 1.0"),
        (as_locked.clone().setting("base", "hard", true), "the setting `hard` of `base` is true"),
    ] {
        let loader = loader.locked(lock.clone()).skip_failed_mods();
        assert!(refusal(&loader).contains(words), "{}", refusal(&loader));
        assert!(loader.assets().is_err());
    }
}

#[test]
fn a_swapped_component_is_a_difference() {
    let loader = craftbox_tests::guests::base().mods(craftbox_tests::guests::example("gold_pan"));
    let swapped = loader.clone().swap_component("gold_pan", craftbox_tests::guests::component("auto_anvil"));
    assert!(refusal(&swapped.locked(lock_of(&loader))).contains("the files of `gold_pan`"));
}

#[test]
fn one_lock_serves_both_sides() {
    let sided = |side: &str| {
        Package::from_files(side, [("mod.toml", craftbox_tests::packages::manifest(side, &format!("side = '{side}'")))])
    };
    let lock = lock_of(&game().mods(sided("client")).mods(sided("server")));
    assert!(game().mods(sided("server")).side(Side::Server).locked(lock.clone()).load_catalog().is_ok());
    assert!(
        refusal(&game().mods(sided("server")).side(Side::Client).locked(lock)).contains("`client` 1.0.0 is locked")
    );
}

#[test]
fn the_order_of_data_packs_is_locked_too() {
    let [a, b] =
        ["a", "b"].map(|name| Package::from_files(name, [("pack.mcmeta", r#"{"pack": {"pack_format": 48}}"#)]));
    let lock = lock_of(&game().mods(b.clone()).mods(a.clone()));
    assert!(game().mods(b.clone()).mods(a.clone()).locked(lock.clone()).load_catalog().is_ok());
    assert!(refusal(&game().mods(a).mods(b).locked(lock)).contains("the pack `b` comes after `a`"));
}

#[test]
fn what_was_compared_is_what_is_read_later() {
    let (folder, mut all) = (tempfile::tempdir().unwrap(), mod_files("gems", ""));
    all.extend(files([("assets/note", "locked"), ("assets/.hidden", "in no digest")]));
    write_folder(folder.path(), &all);
    let loader = game().mods(folder.path());
    let assets = loader.clone().locked(lock_of(&loader)).assets().unwrap();
    write_folder(folder.path(), &files([("assets/note", "changed")]));
    assert_eq!(assets.read("gems", "note", 100).unwrap(), b"locked");
    assert_eq!(assets.read("gems", ".hidden", 100), None);
}

#[test]
fn a_file_as_editors_save_it_is_the_same_and_a_bad_one_says_why() {
    let lock = lock_of(&game().mods(Package::from_files("gems", mod_files("gems", "[settings]\nodds = 2"))));
    let text = lock.to_string();
    assert_eq!(format!("\u{feff}{}", text.replace('\n', "\r\n")).parse().as_ref(), Ok(&lock));
    let twice = format!("{text}\n[[mods]]\nid = 'gems'\nversion = '1.0.0'");
    for (bad, words) in [
        (text.replace("format = 1", "format = 2\nnew = 1"), "it has format 2"),
        (text.replace("digest = \"", "digest = \"x"), "is not a digest"),
        (text.replace("version", "verison"), "unknown field `verison`"),
        (format!("<<<<<<< HEAD\n{text}"), "line 1"),
        (twice, "`gems` is in it twice"),
        (String::new(), "missing field `format`"),
    ] {
        let error = bad.parse::<Lock>().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
