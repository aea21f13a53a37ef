//! Answers the inventory-full check: whoever holds a backpack has more slots.

use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    item("backpack").name("Backpack").max_stack(1);
    recipe("backpack", "base:crafting", Structure::Shapeless)
        .row(["4 base:leather", "base:string", "base:chest"])
        .output("backpack");

    let extra_slots = environment::setting("extra_slots").and_then(|slots| slots.as_integer()).unwrap_or(0);
    hooks::check_inventory(move |pickup| {
        let has_backpack = pickup.slots.find("backpack:backpack").is_some();
        let is_within_reach = i64::from(pickup.needed) <= i64::from(pickup.capacity).saturating_add(extra_slots);
        if has_backpack && is_within_reach { Carry::CanCarryMore } else { Carry::Default }
    });
});
