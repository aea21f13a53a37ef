//! Plain recipes: shaped, shapeless and identical, and two for one item.

use craftbox_sdk::prelude::*;

craftbox_sdk::init!(|| {
    item("copper_wire").name("Copper Wire");
    recipe("copper_wire", "base:crafting", Structure::Shaped).row(["#base:copper"; 3]).output("8 copper_wire");
    recipe("copper_wire_by_hammer", "base:crafting", Structure::Shapeless)
        .row([Ingredient::from("#base:copper"), Ingredient::from("base:hammer").worn(1)])
        .output("2 copper_wire");

    item("monster_jerky").name("Monster Jerky");
    recipe("monster_jerky", "base:crafting", Structure::Shapeless)
        .row(["base:rotten_flesh", "base:salt"])
        .output("monster_jerky");

    item("walking_stick").name("Walking Stick").max_stack(1);
    recipe("walking_stick", "base:crafting", Structure::Identical)
        .row(["", "#base:logs", ""])
        .row(["", "#base:logs", ""])
        .row(["", "#base:logs", ""])
        .output("walking_stick");
});
