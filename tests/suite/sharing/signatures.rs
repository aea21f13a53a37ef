use craftbox::{Package, Permission, PublicKey};
use craftbox_tests::packages::{write_folder, zipped};

use super::{Author, game, ids, mod_files, refusal};

#[test]
fn only_what_a_trusted_key_has_signed_loads() {
    let (ada, eve, files) = (Author::new(), Author::new(), mod_files("gems", ""));
    let trusting = game().trust(Author::new().key()).trust(ada.key());
    let catalog = trusting.clone().mods(ada.package(&files)).load_catalog().unwrap();
    assert_eq!(catalog.mods()[1].signer(), Some(&ada.key()));

    let (zip, other) = (zipped(&files), zipped(&mod_files("gems", "name = 'Evil'")));
    for (package, words) in [
        (eve.package(&files), "is signed with a key that is not trusted"),
        (Package::from_zip("gems.zip", zip.clone()), "`gems.zip` is not signed"),
        (Package::from_files("gems", files.clone()), "is not signed"),
        (Package::from_signed_zip("gems.zip", other, &ada.sign(&zip)), "has been changed since it was signed"),
        (
            Package::from_signed_zip("gems.zip", zip.clone(), &ada.sign(&zip).replace("timestamp", "timestomp")),
            "has been changed",
        ),
        (Package::from_signed_zip("gems.zip", zip.clone(), "hello"), "not an Ed25519 signature"),
    ] {
        let beside = trusting.clone().mods(package.clone());
        assert!(refusal(&beside).contains(words), "{}", refusal(&beside));
        assert_eq!(ids(&beside.skip_failed_mods().load_catalog().unwrap()), ["base"]);
        assert!(refusal(&trusting.clone().mods(ada.package(&files)).swap("gems", package)).contains(words));
    }
}

#[test]
fn other_code_cannot_be_swapped_into_a_signed_mod() {
    let (ada, probe) = (Author::new(), craftbox_tests::guests::probe_files("p", ""));
    let loader = craftbox_tests::guests::base().mods(ada.package(&probe));
    let swapped = loader.swap_component("p", craftbox_tests::guests::component("probe"));
    assert!(refusal(&swapped.clone().trust(ada.key())).contains("the component that is swapped in is not signed"));
    assert_eq!(swapped.grant_to_key(ada.key(), Permission::Act).load_catalog().unwrap().mods()[1].signer(), None);
}

#[test]
fn a_permission_can_go_with_a_key() {
    let (ada, eve) = (Author::new(), Author::new());
    let asking = |id| mod_files(id, "permissions = ['act', 'veto']");
    let loader = game().mods(ada.package(&asking("a"))).mods(eve.package(&asking("e")));
    let loader = loader
        .mods(Package::from_files("u", asking("u")))
        .refuse(Permission::Veto)
        .grant_to_key(ada.key(), Permission::Act);
    let granted = |loader: &craftbox::Loader, permission| {
        loader.load_catalog().unwrap().mods()[1..].iter().map(|info| info.may(permission)).collect::<Vec<_>>()
    };
    assert_eq!(granted(&loader, Permission::Act), [true, false, false]);
    assert_eq!(granted(&loader, Permission::Veto), [false; 3]);
    assert_eq!(granted(&loader.permit("a", Permission::Act, false), Permission::Act), [false; 3]);
}

#[test]
fn a_signature_lies_beside_its_zip_and_what_it_verifies_is_what_is_read() {
    let (ada, folder, mut files) = (Author::new(), tempfile::tempdir().unwrap(), mod_files("gems", ""));
    files.insert("assets/note".into(), "signed".into());
    let zip = zipped(&files);
    let as_saved_on_windows = format!("\u{feff}{}", ada.sign(&zip).replace('\n', "\r\n"));
    write_folder(
        folder.path(),
        &[("gems.zip".into(), zip), ("gems.zip.minisig".into(), as_saved_on_windows.into())].into(),
    );
    let loader = game().mods(folder.path()).trust(ada.key());
    let assets = loader.assets().unwrap();
    files.insert("assets/note".into(), "forged".into());
    std::fs::write(folder.path().join("gems.zip"), zipped(&files)).unwrap();
    assert_eq!(assets.read("gems", "note", 100).unwrap(), b"signed");
    assert!(refusal(&loader).contains("does not hold"));
}

#[test]
fn a_key_is_read_as_people_paste_it() {
    let ada = Author::new();
    let (file, line) = (ada.0.pk.to_box().unwrap().into_string(), ada.0.pk.to_base64());
    for text in [format!("\u{feff}{}", file.replace('\n', "\r\n")), format!("  {line} \n\n"), ada.key().to_string()] {
        assert_eq!(text.parse(), Ok(ada.key()));
    }
    let secret = ada.0.sk.to_box(None).unwrap().into_string();
    for (text, words) in
        [(&*secret, "it is a secret key"), ("", "no key"), (&line[1..], "not an Ed25519"), (&file.repeat(2), "several")]
    {
        assert!(text.parse::<PublicKey>().unwrap_err().to_string().contains(words), "{words}");
    }
}
