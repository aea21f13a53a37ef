//! Mods' jars, the jars inside them, and folders of them.

use craftbox::{Limits, Loader, Package};
use craftbox_tests::packages::{Files, files, write_folder, zipped};

use super::{recipes, said, shapeless, vanilla};
use crate::bench::{assert_reports, game};

fn recipe(result: &str) -> Vec<u8> {
    shapeless("'a'", result, "").into()
}

/// A Fabric mod whose recipe `ID:r` makes `vVERSION`.
fn fabric(id: &str, version: &str, nested: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut all: Files = nested.iter().map(|(name, jar)| (format!("META-INF/jars/{name}"), jar.clone())).collect();
    let listed: Vec<_> = all.keys().map(|path| format!("{{'file': '{path}'}}")).collect();
    let metadata = format!("{{'id': '{id}', 'version': '{version}', 'jars': [{}]}}", listed.join(","));
    all.insert("fabric.mod.json".into(), metadata.into());
    all.insert(format!("data/{id}/recipe/r.json"), recipe(&format!("v{version}")));
    zipped(&all)
}

fn jar(bytes: Vec<u8>) -> Package {
    Package::from_zip("mod.jar", bytes)
}

#[test]
fn a_jar_of_code_alone_counts_as_loaded() {
    let needing = shapeless("'a'", "c", ", 'conditions': [{'type': 'forge:mod_loaded', 'modid': 'gears'}]");
    for metadata in [
        ("fabric.mod.json", "{\"id\": \"gears\", \"description\": \"One\ntwo\"}"),
        ("fabric.mod.json", r#"{"id": "cogs", "provides": ["gears"]}"#),
        ("quilt.mod.json", r#"{"quilt_loader": {"id": "gears"}}"#),
        ("META-INF/mods.toml", "[[mods]]\nmodId = 'gears'"),
        ("META-INF/neoforge.mods.toml", "[[mods]]\nmodId = 'gears'"),
    ] {
        let code = jar(zipped(&files([metadata, ("org/Main.class", "")])));
        let loader = vanilla().mods(super::pack("p", &[("y/recipe/r", &needing)])).mods(code);
        assert_eq!((&*recipes(&loader), said(&loader)), ("x:r>b y:r>c", vec![]), "{metadata:?}");
    }
}

#[test]
fn nested_jars_load_before_the_jar_that_lists_them() {
    let library = zipped(&files([("org/Library.class", "")]));
    let middle = fabric("middle", "1", &[("inner.jar", fabric("inner", "1", &[])), ("library.jar", library)]);
    let mut outer = files([("META-INF/jarjar/metadata.json", r#"{"jars": [{"path": "META-INF/jarjar/middle.jar"}]}"#)]);
    outer
        .extend([("META-INF/jarjar/middle.jar".into(), middle), ("data/middle/recipe/r.json".into(), recipe("outer"))]);
    let loader = vanilla().mods(jar(zipped(&outer)));
    assert_eq!((&*recipes(&loader), said(&loader)), ("x:r>b inner:r>v1 middle:r>outer", vec![]));
    let mods = loader.list_mods().unwrap();
    assert_eq!(mods.iter().map(|info| info.id()).collect::<Vec<_>>(), ["minecraft", "inner", "middle", "mod"]);

    outer.insert("META-INF/jarjar/stray.jar".into(), fabric("stray", "1", &[]));
    assert_reports(&vanilla().mods(jar(zipped(&outer))), "unread-file", "stray.jar");
}

#[test]
fn of_several_copies_of_a_mod_one_loads() {
    let holding = |id, version| jar(fabric(id, "1", &[("lib.jar", fabric("lib", version, &[]))]));
    for versions in [["1.9", "1.10"], ["1.10", "1.9"], ["1.10", "1.10-rc.1"], ["1.10", "1.10"]] {
        let loader = vanilla().mods(holding("a", versions[0])).mods(holding("b", versions[1]));
        assert!(recipes(&loader).contains("lib:r>v1.10 "), "{versions:?}");
        assert_eq!(loader.list_mods().unwrap().len(), 4);
    }
    let loader = vanilla().mods(jar(fabric("lib", "1", &[]))).mods(holding("a", "2"));
    assert_eq!(recipes(&loader), "x:r>b lib:r>v1 a:r>v1");
}

#[test]
fn a_nested_jar_that_is_damaged_or_past_a_limit_costs_only_itself() {
    let damaged = vanilla().mods(jar(fabric("a", "1", &[("cut.jar", b"PK".into())])));
    assert_eq!(recipes(&damaged), "x:r>b a:r>v1");
    assert_reports(&damaged, "unreadable", "mod.jar/META-INF/jars/cut.jar");

    let deep = (0..6).fold(fabric("m", "1", &[]), |inner, n| fabric(&format!("m{n}"), "1", &[("in.jar", inner)]));
    let deep = vanilla().mods(jar(deep));
    assert_eq!(recipes(&deep), "x:r>b m1:r>v1 m2:r>v1 m3:r>v1 m4:r>v1 m5:r>v1");
    assert_reports(&deep, "limit-exceeded", "4 deep");

    let mut limits = Limits::default();
    limits.package_files = 5;
    let three = ["b", "c", "d"].map(|id| (id, fabric(id, "1", &[])));
    let crowded = vanilla().mods(jar(fabric("a", "1", &three))).limits(limits);
    assert_eq!(recipes(&crowded), "x:r>b b:r>v1 c:r>v1 a:r>v1");
    assert_reports(&crowded, "limit-exceeded", "package_files");
}

#[test]
fn a_server_jar_is_the_game_that_it_wraps() {
    let mut inner = files([("version.json", r#"{"pack_version": {"data": 15}}"#)]);
    inner.extend([("data/x/recipes/r.json".into(), recipe("old")), ("data/x/recipe/r.json".into(), recipe("new"))]);
    let mut outer = files([("META-INF/versions.list", "0a1b\t1.20.1\t1.20.1/server-1.20.1.jar\n")]);
    assert_reports(&Loader::new(jar(zipped(&outer))), "unreadable", "server-1.20.1.jar");
    outer.insert("META-INF/versions/1.20.1/server-1.20.1.jar".into(), zipped(&inner));
    assert_eq!(recipes(&Loader::new(jar(zipped(&outer)))), "x:r>old");
}

#[test]
fn a_folder_of_jars_loads_whatever_else_lies_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut all = files([("cut.jar", ""), ("notes.txt", ""), ("pack.7z", ""), ("data/cache/state.bin", "")]);
    all.extend([("a.jar".into(), fabric("a", "1", &[])), ("b.jar.disabled".into(), fabric("b", "1", &[]))]);
    write_folder(folder.path(), &all);
    assert_eq!(recipes(&game("").mods(folder.path())), "a:r>v1");

    write_folder(folder.path(), &files([("cut.zip", "")]));
    let loader = vanilla().mods(folder.path());
    assert_eq!(recipes(&loader), "x:r>b a:r>v1");
    assert_eq!(
        said(&loader),
        ["error unreadable", "error unreadable", "warning not-a-package", "warning not-a-package"]
    );
    assert!(game("").mods(folder.path()).load_catalog().is_err(), "the zip may be a craftbox mod");
}
