//! Finding and reading packages, as people really save them.

use craftbox::{Loader, Package};
use craftbox_tests::packages::{Files, files, manifest, write_folder, zipped};

use crate::bench::{assert_reports, diagnostics, game};

const CONTENT: &str = "[items.wire]\nname = \"Провод 电线\"\n";

fn wires(prefix: &str) -> Files {
    files([(&*format!("{prefix}mod.toml"), &*manifest("wires", "")), (&format!("{prefix}content.toml"), CONTENT)])
}

#[track_caller]
fn assert_loads(loader: &Loader) {
    let catalog = loader.load_catalog().unwrap();
    assert_eq!(catalog.registry("item").unwrap().get("wires:wire").unwrap().name(), Some("Провод 电线"));
    assert_eq!(catalog.diagnostics().len(), 0, "{:?}", catalog.diagnostics());
}

#[test]
fn a_mod_is_a_folder_a_zip_or_one_of_several_in_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path| folder.path().join(path);
    write_folder(&at("plain/wires"), &wires(""));
    write_folder(&at("unzipped/wires-1.0"), &wires("wires/"));
    write_folder(
        &at("zipped"),
        &[
            ("Wires 1.0.ZIP".into(), zipped(&wires(""))),
            ("README.txt".into(), vec![]),
            ("._Wires 1.0.ZIP".into(), vec![0]),
        ]
        .into(),
    );
    for path in ["plain/wires", "plain/wires/", "plain", "unzipped", "zipped", "zipped/Wires 1.0.ZIP"] {
        assert_loads(&game("").mods(at(path)));
    }
    std::fs::create_dir(at("empty")).unwrap();
    assert!(diagnostics(&game("").mods(at("empty"))).is_empty());
}

#[test]
fn a_zip_may_have_a_top_folder_backslashes_and_litter() {
    for prefix in ["wires/", "wires\\", "./"] {
        let mut all = wires(prefix);
        all.extend(files([("__MACOSX/wires/._mod.toml", "\0\u{5}"), (".DS_Store", "\0")]));
        assert_loads(&game("").mods(Package::from_zip("wires.zip", zipped(&all))));
    }
}

#[test]
fn a_byte_order_mark_and_crlf_make_no_difference() {
    let windows = |bytes: Vec<u8>| format!("\u{feff}{}", String::from_utf8(bytes).unwrap().replace('\n', " \r\n"));
    assert_loads(
        &game("").mods(Package::from_files("wires", wires("").into_iter().map(|(path, bytes)| (path, windows(bytes))))),
    );
}

#[test]
fn what_is_not_a_package_says_why() {
    let with = |all: Files| game("").mods(Package::from_files("x", all));
    assert_reports(&with(files([("content.toml", "")])), "not-a-package", "has `content.toml` but no `mod.toml`");
    assert_reports(&with(files([("notes.txt", "")])), "not-a-package", "no mod or data pack");
    assert_reports(&with([("mod.toml".into(), b"\xff\xfe[\0".into())].into()), "unreadable", "not UTF-8");
    assert_reports(
        &with(files([("mod.toml", &*manifest("a", "")), ("content.toml.txt", "")])),
        "misnamed-file",
        "rename it",
    );
    assert_reports(
        &with(files([("mod.toml", &*manifest("a", "component = 'a.wasm'"))])),
        "unreadable",
        "has to be built first",
    );
    assert_reports(&with(files([("mod.toml", "[mod]\nid = 'My Mod'\nversion = '1.0.0'")])), "bad-id", "write `my_mod`");
    assert_reports(&with(files([("mod.toml", "[mod]\nid = 'a'\nversion = '1.0'")])), "bad-value", "three numbers");
    assert_reports(
        &game("").mods(Package::from_zip("x.zip", &b"PK\x03\x04 cut short"[..])),
        "unreadable",
        "not a readable zip",
    );
    assert_reports(&game("").mods("no/such/path"), "unreadable", "no/such/path");
}

#[test]
fn a_toml_file_that_nothing_reads_is_named() {
    let with = |path: &str| {
        let mut all = wires("");
        all.extend(files([(path, ""), ("guest/Cargo.toml", "")]));
        game("").mods(Package::from_files("wires", all))
    };
    for path in ["recipes.toml", "contents.toml", "content/items.TOML"] {
        assert_reports(&with(path), "unread-file", &format!("`wires/{path}` is not read"));
    }
    for path in
        ["Cargo.toml", "pyproject.toml", "ruff.toml", ".rustfmt.toml", "assets/a.toml", "target/a.toml", "guest/a.toml"]
    {
        assert_loads(&with(path));
    }
}

#[test]
fn an_archive_that_cannot_be_used_says_why() {
    let rooted = game("").mods(Package::from_zip("wires.zip", zipped(&wires("/"))));
    assert_reports(&rooted, "not-a-package", "entries such as `/content.toml` are not read");

    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), &files([("gems.RAR", "Rar!"), ("notes.txt", "")]));
    assert_reports(&game("").mods(folder.path()), "not-a-package", "gems.RAR` is an archive of a kind");
    assert_reports(&game("").mods(folder.path().join("gems.RAR")), "not-a-package", "error");
}

#[test]
fn a_setting_of_the_wrong_type_is_told_in_words() {
    let settings = Package::from_files("a", [("mod.toml", manifest("a", "[settings]\ncost = 200"))]);
    let loader = game("").mods(settings).setting("a", "cost", 2.0);
    assert_reports(&loader, "bad-setting", "it gives the decimal number 2.0, and the default is the whole number 200");
}
