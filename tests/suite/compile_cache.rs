//! The cache of compiled guests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use craftbox_tests::guests::base;
use craftbox_tests::wat::{component, with_component};

/// Loads two guests, and checks by their memories that each runs its own code.
fn load(cache: &Path) {
    let sized = |id, pages| with_component(id, component("", &format!("(memory {pages})"), ""));
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let loader = base()
        .cache(cache)
        .mods(sized("a", 1))
        .mods(sized("b", 2))
        .on_progress(move |done, of| record.lock().unwrap().push((done, of)));
    assert_eq!(loader.load().unwrap().stats().map(|(_, stats)| stats.memory_bytes >> 16).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(*seen.lock().unwrap(), [(0, 2), (1, 2), (2, 2)]);
}

fn entries(cache: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_second_load_uses_the_entries_as_they_are() {
    let cache = tempfile::tempdir().unwrap();
    load(cache.path());
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    entries(cache.path())
        .iter()
        .for_each(|entry| std::fs::File::options().write(true).open(entry).unwrap().set_modified(long_ago).unwrap());
    load(cache.path());
    assert_eq!(
        entries(cache.path()).iter().map(|entry| entry.metadata().unwrap().modified().unwrap()).collect::<Vec<_>>(),
        [long_ago; 2]
    );
}

#[test]
fn a_damaged_or_swapped_entry_is_compiled_again() {
    let cache = tempfile::tempdir().unwrap();
    load(cache.path());
    let [first, second] = &entries(cache.path())[..] else { panic!("not two entries") };
    let whole = std::fs::read(first).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [Vec::new(), whole[..whole.len() - 1].into(), flipped, std::fs::read(second).unwrap()] {
        std::fs::write(first, damaged).unwrap();
        load(cache.path());
        assert!(std::fs::read(first).unwrap() == whole);
    }
}

#[cfg(unix)]
#[test]
fn the_folder_is_private_or_goes_unused() {
    use std::os::unix::fs::PermissionsExt;
    let parent = tempfile::tempdir().unwrap();
    let (new, open) = (parent.path().join("new"), parent.path().join("open"));
    load(&new);
    assert_eq!(new.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    std::fs::create_dir(&open).unwrap();
    std::fs::set_permissions(&open, PermissionsExt::from_mode(0o777)).unwrap();
    load(&open);
    assert!(entries(&open).is_empty());
}
