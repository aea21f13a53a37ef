//! One mod cannot get another blamed, or take what is another's.

use craftbox::{Data, Holder, Loader, ModStatus, RuntimeError, Value};
use craftbox_tests::guests::{base, example};
use craftbox_tests::packages::data_mod;

use crate::bench::{assert_reports, game};
use crate::site::{ADA, HERE, Site};

fn survivors(loader: Loader) -> Vec<String> {
    loader.skip_failed_mods().load_catalog().unwrap().mods().iter().map(|info| info.id().into()).collect()
}

#[test]
fn an_absent_mods_ids_are_not_there_for_the_taking() {
    assert_reports(
        &game("").mods(data_mod("a", "", "items.dirt.renamed_from = 'gems:ruby'")),
        "bad-rename",
        "`edit` permission",
    );
}

#[test]
fn a_cycle_through_anothers_tags_takes_down_the_intruder() {
    let owner = data_mod("z", "", "items.tin = {}\ntags = { metals = ['tin'], all = ['#metals'] }");
    assert_eq!(survivors(game("").mods(owner).mods(data_mod("a", "", "tags.'z:metals' = ['#z:all']"))), ["g", "z"]);
}

#[test]
fn swelling_anothers_tags_takes_down_the_intruder() {
    let nesting: String = (0..900).map(|n| format!("n{n} = ['#inner']\n")).collect();
    let items: Vec<_> = (0..24_000).map(|n| format!("i{n}")).collect();
    let fat = format!("tags.'g:inner' = {items:?}\n[items]\n{} = {{}}", items.join(" = {}\n"));
    assert_eq!(
        survivors(game(&format!("items.x = {{}}\n[tags]\ninner = ['x']\n{nesting}")).mods(data_mod("a", "", &fat))),
        ["g"]
    );
}

fn heavy(site: &Site, text: &str) -> craftbox::Stack {
    site.stack(text).with_data(Data::new().with("x:list", Value::List(vec![Value::Flag(true); 15_000])).unwrap())
}

#[test]
fn items_that_are_costly_to_read_get_no_mod_quarantined() {
    let mut site = Site::new(&base().mods(example("backpack")));
    site.world.give(ADA, &heavy(&site, "16 cake")).unwrap();
    (0..12).for_each(|_| site.world.give(ADA, &site.stack("coal")).unwrap());
    let stats = site.stats("backpack");
    assert!(stats.faults > 10 && stats.status == ModStatus::Running, "{stats:?}");
}

#[test]
fn the_data_in_one_inventory_or_container_is_limited() {
    let mut site = Site::new(&base());
    let cakes = heavy(&site, "17 cake");
    site.build(ADA, "chest", HERE).put(ADA, &cakes, Holder::Block(HERE)).world.give(ADA, &cakes).unwrap();
    assert_eq!(site.refuses(|site| site.world.give(ADA, &heavy(site, "cake"))), RuntimeError::InventoryFull.into());
    site.refuses(|site| site.world.move_items(ADA, Holder::Inventory, Holder::Block(HERE), None, 1));
}
