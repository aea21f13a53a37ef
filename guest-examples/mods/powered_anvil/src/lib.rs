//! Two machines that borrow the Auto Anvil's processor, and add a battery and a draw to it.

use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    let tiers = [("powered_anvil", "Powered Anvil", 10, 12, 128), ("powered_anvil_2", "Powered Anvil II", 25, 16, 256)];
    for (id, name, factor, draw, capacity) in tiers {
        machine(id)
            .name(name)
            .grid(2, 1)
            .output_slots(2)
            .automatic()
            .processor("auto_anvil:repair")
            .parameter("repair_factor", factor)
            .tank("power", Tank::input("energy", capacity))
            .draws(&format!("{draw} base:power"));
    }
});
