//! The examples of the pages on multiplayer, signatures and translations, with what they need around them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::error::Error;

use craftbox::{Handshake, ModStore, Permission, RuntimeError, TransferError, World};
use craftbox_tests::guests::{base, probe};
use craftbox_tests::packages::data_mod;

#[test]
#[rustfmt::skip]
fn a_client_fetches_a_servers_mods() -> Result<(), Box<dyn Error>> {
    let loader = base().mods(data_mod("gems", "", "items.ruby = {}"));
    let world = World::new(loader.load()?, 0);
    let offer = loader.offer(world.catalog())?;
    let handshake = Handshake::new(world.catalog(), world.tables())?.exact().offering(&offer)?;

    let (hello, mut upload, pieces) = (handshake.hello().to_vec(), offer.upload(), RefCell::new(VecDeque::new()));
    let mut send = |request: &Vec<u8>| upload.answer(request).map(|piece| pieces.borrow_mut().push_back(piece));
    let receive = || pieces.borrow_mut().pop_front().ok_or(TransferError::NoOffer);
    let (loader, store) = (base(), tempfile::tempdir()?);
    let folder = store.path();

    let joining = loader.join(&hello, &ModStore::in_folder(folder))?;
    // Show `joining.mods()` to the player: each has its size and its permissions. To decline, stop here.
    let mut download = joining.accept();
    while download.bytes_lacking() > 0 {
        while let Some(request) = download.request() {
            send(&request)?; // the server answers each with `upload.answer(&request)`, where `upload` is `offer.upload()`
        }
        download.receive(&receive()?)?;
    }
    let catalog = download.finish()?.load_catalog()?;
    assert!(catalog.item_id("gems:ruby").is_some());
    Ok(())
}

#[test]
fn a_permission_for_a_key_is_not_for_an_unsigned_mod() -> Result<(), Box<dyn Error>> {
    let ada_key = std::fs::read_to_string(craftbox_tests::root().join("tests/frozen/0.1.1/signed/ada.key.pub"))?;
    let loader = base().refuse(Permission::Act);
    let loader = loader.grant_to_key(ada_key.parse()?, Permission::Act);
    let catalog = loader.mods(probe("p", "permissions = ['act']")).load_catalog()?;
    assert!(catalog.diagnostics().iter().any(|found| found.to_string().contains("`act`")));
    Ok(())
}

#[rustfmt::skip]
fn greet(loader: &craftbox::Loader, catalog: &craftbox::Catalog, refusal: &craftbox::RuntimeError) -> Result<String, Box<dyn std::error::Error>> {
    let german = loader.assets()?.translations(catalog, &"de-AT".parse()?);
    let name = german.name("item", "base:stick").unwrap_or_default();
    Ok(format!("{name}: {}", german.say(&refusal.phrase())))
}

#[test]
fn a_game_greets_in_german() {
    let said = greet(&base(), &base().load_catalog().unwrap(), &RuntimeError::NoBlock([1, 2, 3])).unwrap();
    assert_eq!(said, "Stock: bei 1 2 3 steht kein Block");
}
