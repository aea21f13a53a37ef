//! A bee comes each dawn, and a hive makes as much honey as there are bees.

use craftbox_sdk::prelude::*;

fn bees() -> i64 {
    storage::get(Scope::Mod, "bees").and_then(|bees| bees.as_integer()).unwrap_or(0)
}

craftbox_sdk::init!(|| {
    item("honey");
    entry("creature", "bee");
    machine("hive").automatic().processor("forage");
    processor("forage", |slots| {
        Some(Craft::new().consume(slots.find("farm:wheat")?, 1).produce(Stack::new("honey", bees() as u32)).ticks(70))
    });
    hooks::on_event("farm:dawn", |_| {
        storage::set(Scope::Mod, "bees", bees() + 1);
        Data::from([("farm:spawn".into(), "bees:bee".into())])
    });
});
