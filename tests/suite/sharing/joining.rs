use std::io::Read;

use craftbox::{Limits, Loader, ModStore, Package, Permission, Side, TransferError, Value};
use craftbox_tests::packages::{files, manifest, read_folder, write_folder, zipped};

use super::{Author, Server, game, handshake, ids, large_files, mod_files};

fn package(id: &str, rest: &str) -> Package {
    Package::from_files(id, mod_files(id, rest))
}

fn one_sided(id: &str, rest: &str) -> Package {
    Package::from_files(id, [("mod.toml", manifest(id, rest))])
}

#[test]
fn the_game_is_told_what_would_come_before_anything_does() {
    let server = Server::new(&game().mods(package("gems", "name = \"Gems\\u001b[2J\"\npermissions = ['act', 'edit']")));
    let folder = tempfile::tempdir().unwrap();
    let joining = game().join(server.handshake.hello(), &ModStore::in_folder(folder.path().join("store"))).unwrap();
    let [gems] = joining.mods() else { panic!("{joining:?}") };
    assert_eq!((&*gems.id, &*gems.version, gems.name.as_deref()), ("gems", "1.0.0", Some("Gems\\u{1b}[2J")));
    assert_eq!(gems.permissions, [Permission::Edit, Permission::Act]);
    assert!(gems.bytes > 100 && joining.bytes_lacking() == gems.bytes && !gems.has_code && !gems.is_signed);
    assert_eq!(
        joining.accept().finish().unwrap_err().to_string().split(':').next(),
        Some("the download has not ended")
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_client_ends_up_with_just_the_servers_mods_and_settings() {
    let loader = game().mods(package("gems", "[settings]\nodds = 1")).mods(package("same", ""));
    let loader = loader.mods(one_sided("admin", "side = 'server'\n[settings]\npassword = 'swordfish'"));
    let server = Server::new(&loader.setting("gems", "odds", 5).setting("base", "hard", true).side(Side::Server));
    let client = game().mods(Package::empty("gems", "0.9.0")).mods(package("same", "")).mods(package("extra", ""));
    let client = client.mods(one_sided("minimap", "side = 'client'")).setting("gems", "odds", 9);

    let joining = client.join(server.handshake.hello(), &ModStore::in_memory()).unwrap();
    let lacking: Vec<_> = joining.mods().iter().map(|each| (&*each.id, each.bytes_lacking > 0)).collect();
    assert_eq!(lacking, [("gems", true), ("same", false)]);
    let (catalog, _) = server.admit(&client, &ModStore::in_memory()).unwrap();
    assert_eq!(ids(&catalog), ["base", "gems", "minimap", "same"]);
    let settings: Vec<_> = catalog.mods().iter().flat_map(|info| info.settings()).collect();
    assert_eq!(settings, [("hard", &Value::Flag(true)), ("odds", &Value::Integer(5))]);

    let (_, list, _): (u32, &[u8], &[u8]) = postcard::from_bytes(&server.handshake.hello()[4..]).unwrap();
    let mut plain = Vec::new();
    flate2::read::ZlibDecoder::new(list).read_to_end(&mut plain).unwrap();
    let plain = String::from_utf8_lossy(&plain);
    assert!(plain.contains("odds") && !plain.contains("swordfish"));
}

#[test]
fn a_lost_download_goes_on_and_a_second_join_sends_nothing() {
    let server = Server::new(&game().mods(Package::from_files("big", large_files("big"))));
    let folder = tempfile::tempdir().unwrap();
    for store in [ModStore::in_folder(folder.path()), ModStore::in_memory()] {
        let join = || game().join(server.handshake.hello(), &store).unwrap();
        let whole = join().bytes_lacking();
        server.send(&mut join().accept(), 2).unwrap();
        assert_eq!(join().bytes_lacking(), whole - (512 << 10));
        assert!((1..100_000).contains(&server.admit(&game(), &store).unwrap().1));
        assert_eq!(server.admit(&game(), &store).unwrap().1, 0);
    }
    let digest = super::digest_of(Package::from_files("big", large_files("big")));
    assert_eq!(Vec::from_iter(read_folder(folder.path()).into_keys()), [format!("{digest}.zip")]);

    // Whatever spoils the store only costs the mod's being fetched again.
    std::fs::write(folder.path().join(format!("{digest}.zip")), zipped(&mod_files("big", ""))).unwrap();
    assert!(server.admit(&game(), &ModStore::in_folder(folder.path())).unwrap().1 > 600_000);
}

#[test]
fn two_clients_can_fetch_into_one_store_at_once() {
    let server = Server::new(&game().mods(Package::from_files("big", large_files("big"))));
    let folder = tempfile::tempdir().unwrap();
    let mut downloads =
        [(); 2].map(|()| game().join(server.handshake.hello(), &ModStore::in_folder(folder.path())).unwrap().accept());
    for _ in 0..3 {
        downloads.iter_mut().for_each(|download| _ = server.send(download, 1).unwrap());
    }
    downloads
        .into_iter()
        .for_each(|download| assert_eq!(ids(&download.finish().unwrap().load_catalog().unwrap()), ["base", "big"]));
    assert_eq!(read_folder(folder.path()).len(), 1);
}

#[test]
fn signatures_travel_with_their_mods() {
    let (ada, store, files) = (Author::new(), ModStore::in_memory(), mod_files("gems", "permissions = ['act']"));
    let (signed, unsigned) =
        (Server::new(&game().mods(ada.package(&files))), Server::new(&game().mods(Package::from_files("gems", files))));
    let trusting = game().trust(ada.key()).grant_to_key(ada.key(), Permission::Act);
    unsigned.admit(&game(), &store).unwrap();
    for _ in 0..2 {
        assert!(signed.admit(&trusting, &store).unwrap().0.mods()[1].may(Permission::Act));
    }
    assert_eq!(signed.admit(&trusting, &store).unwrap().1, 0);
    assert_eq!(
        unsigned.admit(&trusting, &store).unwrap_err().to_string(),
        "the server's `gems` is refused: it is not signed"
    );
    let error = signed.admit(&game().trust(Author::new().key()), &store).unwrap_err();
    assert!(error.to_string().contains("a key that is not trusted"), "{error}");
}

#[test]
fn a_signed_zip_that_also_has_a_server_only_mod_is_not_sent_as_it_is() {
    let bundle =
        files([("gems/mod.toml", &*manifest("gems", "")), ("admin/mod.toml", &manifest("admin", "side = 'server'"))]);
    let (server, folder) = (Server::new(&game().mods(Author::new().package(&bundle))), tempfile::tempdir().unwrap());
    server.admit(&game(), &ModStore::in_folder(folder.path())).unwrap();
    let stored: Vec<_> = read_folder(folder.path()).into_values().collect();
    assert!(stored.len() == 1 && !String::from_utf8_lossy(&stored[0]).contains("admin"));
}

#[test]
fn data_packs_with_their_jars_and_their_order_come_too() {
    let recipe = |count: u32| {
        let result = format!(r#""result": {{"id": "a:y", "count": {count}}}"#);
        format!(r#"{{"type": "minecraft:crafting_shapeless", "ingredients": ["a:x"], {result}}}"#)
    };
    let pack = |name, count| Package::from_files(name, [("data/a/recipe/y.json", recipe(count))]);
    let inner = zipped(&files([("fabric.mod.json", r#"{"id": "inner"}"#), ("data/a/recipe/z.json", &recipe(4))]));
    let outer = r#"{"id": "outer", "jars": [{"file": "META-INF/jars/inner.jar"}]}"#;
    let jar = [("fabric.mod.json", outer.into()), ("META-INF/jars/inner.jar", inner), ("Big.class", vec![1; 99])];
    let game = Loader::new(Package::from_files("minecraft", [("pack.mcmeta", r#"{"pack": {"pack_format": 61}}"#)]));
    let loader = game.clone().mods(pack("Zed's Pack", 2)).mods(pack("a", 3)).mods(Package::from_files("outer", jar));
    let (catalog, _) = Server::new(&loader).admit(&game, &ModStore::in_memory()).unwrap();
    assert_eq!(ids(&catalog), ids(&loader.load_catalog().unwrap()));
    assert_eq!(catalog.recipes().len(), 2);
    assert!(handshake(&catalog).accept(Server::new(&loader).handshake.hello()).unwrap().differing_recipes().is_empty());
}

#[test]
fn factory_data_comes_too() {
    let data = r#"{"categories": [], "items": [{"id": "ore", "name": "Ore", "stack": 50}], "recipes": []}"#;
    let game = craftbox_tests::guests::base();
    let server = Server::new(&game.clone().mods(Package::from_files("works", [("works.json", data)])));
    assert!(server.admit(&game, &ModStore::in_memory()).unwrap().0.item_id("works:ore").is_some());
}

#[test]
fn what_cannot_work_is_said_before_anything_is_fetched() {
    let loader = game().mods(Package::from_files("big", large_files("big")));
    let (server, store) = (Server::new(&loader), ModStore::in_memory());
    let error = |client: Loader, hello: &[u8]| client.join(hello, &store).unwrap_err().to_string();
    let mut limits = Limits::default();
    limits.package_bytes = 500_000;
    assert!(error(game().limits(limits), server.handshake.hello()).contains("the limit `package_bytes` is 500000"));
    assert!(
        error(Loader::new(Package::empty("base", "2.0.0")), server.handshake.hello())
            .contains("runs `base` 1.0.0, and this is `base` 2.0.0")
    );
    assert_eq!(error(game(), handshake(&loader.load_catalog().unwrap()).hello()), TransferError::NoOffer.to_string());
    assert!(error(game(), b"GET / HTTP/1.1").contains("not a craftbox handshake"));
}

#[test]
fn a_server_does_not_offer_files_that_have_changed_since_it_loaded_them() {
    let folder = tempfile::tempdir().unwrap();
    write_folder(folder.path(), &mod_files("gems", ""));
    let loader = game().mods(folder.path());
    let catalog = loader.load_catalog().unwrap();
    write_folder(folder.path(), &mod_files("gems", "name = 'New'"));
    assert_eq!(loader.offer(&catalog).unwrap_err().diagnostics()[0].code(), "changed-since-load");
}
