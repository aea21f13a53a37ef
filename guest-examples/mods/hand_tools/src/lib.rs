//! Items that do something when they are used. The pan is also an add-on, which calls the mod that it depends on.

mod pan;
mod wrench;

use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    item("wrench").name("Wrench").max_damage(wrench::USES);
    recipe("wrench", "base:crafting", Structure::Shaped)
        .row(["base:copper_ingot", "", "base:copper_ingot"])
        .row(["", "base:stick", ""])
        .output("wrench");
    hooks::on_use(&["wrench"], wrench::on_use);

    item("pan").name("Hand-held Gold Pan").max_stack(1);
    recipe("pan", "base:crafting", Structure::Shapeless).row(["base:bowl", "base:stick"]).output("pan");
    hooks::on_use(&["pan"], |_| pan::on_use());
});
