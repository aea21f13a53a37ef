//! Subset recipes, in two categories: the Improvised Smeltery has only the first.

use craftbox_sdk::prelude::*;

const DUSTS: [(&str, &str, &str); 4] = [
    ("iron_dust", "Iron Dust", "base:iron_ingot"),
    ("gold_dust", "Gold Dust", "base:gold_ingot"),
    ("copper_dust", "Copper Dust", "base:copper_ingot"),
    ("tin_dust", "Tin Dust", "tin_ingot"),
];

craftbox_sdk::init!(|| {
    category("dust_smelting", "Dust Smelting");
    category("alloy_smelting", "Alloy Smelting");
    machine("smeltery").name("Smeltery").grid(3, 3).category("dust_smelting").category("alloy_smelting");
    machine("improvised_smeltery").name("Improvised Smeltery").grid(3, 3).category("dust_smelting");

    for (dust, name, ingot) in DUSTS {
        item(dust).name(name);
        recipe(dust, "dust_smelting", Structure::Subset).row([dust]).output(ingot);
    }

    item("carbon").name("Carbon");
    item("tin_ingot").name("Tin Ingot");
    item("steel_ingot").name("Steel Ingot");
    item("bronze_ingot").name("Bronze Ingot");
    tag("c:ingots", ["tin_ingot", "steel_ingot", "bronze_ingot"]);
    recipe("carbon", "base:crafting", Structure::Shapeless).row(["8 base:coal"]).output("carbon");

    // With more ingredients, these win over the plain dusts that they contain.
    recipe("steel_ingot", "alloy_smelting", Structure::Subset)
        .row(["iron_dust", "carbon", "base:iron_ingot"])
        .output("steel_ingot");
    recipe("bronze_ingot", "alloy_smelting", Structure::Subset)
        .row(["copper_dust", "tin_dust", "base:copper_ingot"])
        .output("bronze_ingot");
});
