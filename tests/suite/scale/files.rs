//! Content in several files.

use craftbox::{Loader, Package};
use craftbox_tests::packages::{Files, data_mod, files, manifest, write_folder, zipped};

use super::load;
use crate::bench::{assert_reports, codes, diagnostics, game};

fn split(listed: &str, contents: &[(&str, &str)]) -> Files {
    files(contents.iter().copied().chain([("mod.toml", &*manifest("m", listed))]))
}

fn with(listed: &str, contents: &[(&str, &str)]) -> Loader {
    game("").mods(Package::from_files("m", split(listed, contents)))
}

#[test]
fn files_are_read_once_each_and_in_one_order_from_a_folder_a_zip_or_memory() {
    let contents = [
        ("content.toml", "items.first = {}\ntags.all = ['last']"),
        ("z.toml", "items.second = {}"),
        ("parts/b.toml", "\u{feff}items.last = {}\r\ntags.all = ['first']\r\n"),
        ("parts/a/deep.toml", "items.third = {}"),
        ("parts/notes.txt", "not content"),
        ("parts/._b.toml", "\0"),
    ];
    let files = split(r"content = ['z.toml', './parts/', 'parts\b.toml', 'content.toml']", &contents);
    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), &files);
    for package in [folder.path().into(), Package::from_zip("m.zip", zipped(&files)), Package::from_files("m", files)] {
        let catalog = load(&game("").mods(package));
        let names: Vec<_> = catalog.items().iter().map(|item| item.entry().id().name()).collect();
        assert_eq!(names, ["first", "second", "third", "last"]);
        assert_eq!((catalog.tag("m:all").unwrap().len(), catalog.diagnostics().len()), (2, 0));
    }
}

#[test]
fn a_folder_that_the_manifest_does_not_list_stays_unread() {
    let loader = with("", &[("content.toml", "items.a = {}"), ("content/more.toml", "items.b = {}")]);
    assert_reports(&loader, "unread-file", "`m/content/more.toml` is not read");
    assert_eq!(load(&loader).items().len(), 1);
}

#[test]
fn a_mistake_is_reported_in_its_own_file() {
    let report = |text| with("content = 'c'", &[("c/a.toml", "\n\nitems.a = {}"), ("c/b.toml", text)]);
    assert_reports(&report("\ntags.t = ['b']"), "unknown-item", "m/c/b.toml:2:11");
    assert_reports(&report("items.a = {}"), "duplicate-id", "m/c/b.toml:1:7");
    assert_reports(&report("items.a = {}"), "duplicate-id", "the first is at m/c/a.toml:3:7");
    // What the broken file defines is not also called unknown.
    let broken = with("content = 'c'", &[("c/a.toml", "tags.t = ['b']"), ("c/b.toml", "items.b = {")]);
    assert_eq!(codes(&broken), ["syntax"]);
    assert_eq!(diagnostics(&broken)[0].location().unwrap().file(), "m/c/b.toml");
}

#[test]
fn a_listed_path_must_lead_to_content_inside_the_mod() {
    let cases = [
        ("absent", "no such file"),
        ("../other", "not inside"),
        ("/etc", "not inside"),
        (".", "not inside"),
        ("c/*.toml", "name the folder"),
        ("mod.toml", "the manifest"),
        ("c/a.txt", "no `.toml` file"),
    ];
    for (path, words) in cases {
        let loader = with(&format!("content = ['{path}']"), &[("c/a.txt", "")]);
        assert_reports(&loader, "unreadable", words);
        assert_reports(&loader, "unreadable", "m/mod.toml:4");
    }
}

#[test]
fn a_condition_guards_only_its_own_file() {
    // Both references start at the same byte.
    let contents =
        [("c/a.toml", "tags.a = { members = ['o:x'], if_mod = 'o' }"), ("c/b.toml", "tags.b = { members = ['o:y'] }")];
    let catalog = load(&with("content = 'c'", &contents).mods(data_mod("o", "", "items = { x = {}, y = {} }")));
    let findings: Vec<_> = catalog.analyze().iter().map(|finding| finding.diagnostic().message().to_owned()).collect();
    assert_eq!(findings, ["it uses `o:y`, but has no dependency on `o`"]);
}
