use std::collections::BTreeSet;

use craftbox::{HandshakeError, Mismatch, OnMissing, Package, SaveTables, World};
use craftbox_tests::packages::{Files, files, write_folder, zipped};

use super::{digest_of, game, handshake, mod_files, refusal};

fn full_mod() -> Files {
    let mut all = mod_files("gems", "content = 'more'\nicon = 'art/icon.png'");
    all.extend(files([("more/a.toml", "items.jade = {}"), ("assets/a/b.txt", "b"), ("README.md", "hi")]));
    all.insert("art/icon.png".into(), b"\x89PNG\r\n\x1a\n".into());
    all
}

#[test]
fn a_folder_and_any_zip_of_it_have_one_digest() {
    let (folder, mut littered) = (tempfile::tempdir().unwrap(), full_mod());
    let litter =
        ["src/lib.rs", "tests/a.scenario", ".git/HEAD", "assets/.DS_Store", "assets/Thumbs.db", "__MACOSX/._mod.toml"];
    littered.extend(files(litter.map(|path| (path, "litter"))));
    write_folder(folder.path(), &littered);
    let renamed = |rename: fn(&str) -> String| {
        zipped(&littered.iter().map(|(path, bytes)| (rename(path), bytes.clone())).collect())
    };
    let zips = [
        zipped(&littered),
        renamed(|path| format!("gems-main/{path}")),
        renamed(|path| format!(".\\{}", path.replace('/', "\\"))),
        game().mods(folder.path()).pack("gems").unwrap(),
    ];
    let expected = digest_of(Package::from_files("gems", full_mod()));
    assert_eq!(digest_of(folder.path()), expected);
    zips.into_iter().for_each(|zip| assert_eq!(digest_of(Package::from_zip("x.zip", zip)), expected));
    assert_eq!(expected.to_string().parse(), Ok(expected));
}

#[test]
fn it_is_the_hash_that_the_docs_describe() {
    let mut hasher = blake3::Hasher::new();
    for part in full_mod().iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]) {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    assert_eq!(digest_of(Package::from_files("gems", full_mod())).to_string(), hasher.finalize().to_string());
}

#[test]
fn each_file_and_each_name_counts() {
    let mut variants = vec![full_mod()];
    for path in full_mod().keys() {
        variants.push(full_mod());
        variants.last_mut().unwrap().get_mut(path).unwrap().push(b'\n');
    }
    variants.push(full_mod().into_iter().map(|(path, bytes)| (path.replace("b.txt", "c.txt"), bytes)).collect());
    let digests: BTreeSet<_> =
        variants.iter().map(|each| digest_of(Package::from_files("gems", each.clone()))).collect();
    assert_eq!(digests.len(), variants.len());
}

#[test]
fn a_manifest_credits_its_authors() {
    let with = |rest: &str| game().mods(Package::from_files("gems", mod_files("gems", rest)));
    for spelling in ["license", "licence"] {
        let rest = format!("authors = ['Ada', 'Bo']\n{spelling} = 'MIT'\nhomepage = ' HTTPS://example.org/Gems'");
        let info = with(&rest).list_mods().unwrap().remove(1);
        assert_eq!(info.authors(), ["Ada", "Bo"]);
        assert_eq!((info.license(), info.homepage()), (Some("MIT"), Some("https://example.org/Gems")));
    }
    for (rest, words) in [
        ("homepage = 'javascript://%0aalert(1)'", "is not a web address"),
        ("homepage = 'example.org'", "is not a web address"),
        ("icon = '../secret.png'", "inside the mod"),
        ("license = 'MIT'\nlicence = 'MIT'", "one key"),
    ] {
        assert!(refusal(&with(rest)).contains(words), "{rest}");
    }
    assert!(
        with("icon = 'gone.png'").load_catalog().unwrap().diagnostics()[0].message().contains("no icon `gone.png`")
    );
    let loader = game().mods(Package::from_files("gems", full_mod()));
    assert_eq!(
        loader.assets().unwrap().mod_icon(&loader.list_mods().unwrap()[1]).as_ref(),
        full_mod().get("art/icon.png")
    );
}

fn with_readme(version: &str, readme: &str) -> craftbox::Loader {
    let manifest = format!("[mod]\nid = 'gems'\nversion = '{version}'");
    game().mods(Package::from_files("gems", files([("mod.toml", &*manifest), ("README", readme)])))
}

#[test]
fn a_handshake_tells_two_copies_of_one_version_apart() {
    let [ours, theirs] = ["ours", "theirs"].map(|readme| with_readme("1.0.0", readme).load_catalog().unwrap());
    let lenient = craftbox::Handshake::new(&ours, &SaveTables::new(&ours)).unwrap();
    assert_eq!(lenient.accept(handshake(&theirs).hello()).unwrap().differing_files(), ["gems"]);
    assert!(handshake(&ours).accept(lenient.hello()).unwrap().differing_files().is_empty());
    let error = handshake(&ours).accept(handshake(&theirs).hello()).unwrap_err();
    assert!(matches!(&error, HandshakeError::Refused(why) if matches!(why[..], [Mismatch::Files { .. }])), "{error}");
}

#[test]
fn a_save_tells_of_a_mod_that_has_changed_without_a_new_version() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.db");
    World::new(with_readme("1.0.0", "first").load().unwrap(), 0).save_as(&file).unwrap();
    let changed = |version, readme| {
        let report = World::check_save(&mut with_readme(version, readme).load().unwrap(), &file).unwrap();
        Vec::from_iter(report.changed_mods)
    };
    assert_eq!(changed("1.0.0", "second"), [("gems".into(), "1.0.0".into())]);
    assert!(changed("1.0.0", "first").is_empty() && changed("1.0.1", "second").is_empty());

    World::open(with_readme("1.0.0", "second").load().unwrap(), &file, OnMissing::Refuse)
        .unwrap()
        .world
        .save()
        .unwrap();
    assert!(changed("1.0.0", "second").is_empty());
    let lock = World::inspect_save(&file).unwrap().lock.unwrap();
    assert!(with_readme("1.0.0", "second").locked(lock).load_catalog().is_ok());
}
