//! Mods' own recipe types, read through mappings.

use craftbox::{Catalog, Loader, Package, Quantity, Recipe, Structure, Usage};
use craftbox_tests::packages::data_mod;

use super::{made, pack, said, vanilla};
use crate::bench::{Bench, KEY, assert_reports, diagnostics, game};

/// Such as `2 x:ore, kept x:mold, 5 fluid #c:oil each tick > 1 x:dust at 0.5 in 20`.
pub fn summary(catalog: &Catalog, id: &str) -> String {
    let recipe: &Recipe = catalog.recipe(id).unwrap_or_else(|| panic!("no {id}: {:#?}", catalog.diagnostics()));
    let mut takes = Vec::new();
    for each in recipe.ingredients() {
        let count = if each.usage() == Usage::Keep { "kept".into() } else { each.count().to_string() };
        takes.push(format!("{count} {}", each.names().collect::<Vec<_>>().join("|")));
    }
    for (demands, when) in [(recipe.needs(), ""), (recipe.draws(), " each tick")] {
        for each in demands {
            takes.push(format!("{} {} {}{when}", each.amount(), each.kind(), each.names().collect::<String>()));
        }
    }
    let mut makes = Vec::new();
    for output in recipe.outputs() {
        let choice = |(weight, stack): &(u32, craftbox::Stack)| {
            let weight = if output.choices().len() > 1 { format!(" by {weight}") } else { String::new() };
            format!("{} {}{weight}", stack.count(), catalog.name_stack(stack).item)
        };
        let chance = if output.chance() < 1.0 { format!(" at {}", output.chance()) } else { String::new() };
        makes.push(output.choices().iter().map(choice).collect::<Vec<_>>().join(" or ") + &chance);
    }
    makes.extend(recipe.yields().iter().map(|each| format!("{} {} {}", each.amount, each.kind, each.id)));
    format!("{} > {} in {}", takes.join(", "), makes.join(", "), recipe.ticks()).replace("minecraft:", "")
}

const PRESS: &str = "machines.press = { categories = ['pressing'], grid = [3, 1], automatic = true }\n";

/// `mapping` is the body of the table for `x:press`, and `recipe` that of the file for `x:p`.
fn mapped(mapping: &str, recipe: &str, more: &[(&str, &str)]) -> Loader {
    let content = format!("{PRESS}[recipe_types.'x:press']\ncategory = 'pressing'\n{mapping}");
    let file = format!("{{'type': 'x:press', {recipe}}}");
    vanilla().mods(pack("x", &[&[("x/recipe/p", &*file)], more].concat())).mods(data_mod("m", "", &content))
}

#[track_caller]
fn read(mapping: &str, recipe: &str, more: &[(&str, &str)]) -> String {
    let loader = mapped(mapping, recipe, more);
    assert!(said(&loader).is_empty(), "{:#?}", diagnostics(&loader));
    summary(&loader.load_catalog().unwrap(), "x:p")
}

#[test]
fn counts_tools_chances_and_time_are_found_where_the_mapping_says() {
    let mapping = "inputs = [{ at = 'input', item = 'basePredicate | .' }, { at = 'mold', keep = true }, 'additives[]?']
        outputs = [{ at = 'result', count = 'size' }, { at = 'extras[]', item = 'output' }, { at = 'slag?', chance = '/odds' }]
        ticks = { at = 'time', default = 7 }";
    let full = "'input': {'basePredicate': {'item': 'ore'}, 'count': 4}, 'mold': 'x:mold', 'additives': [[{'item': 'c'}, 'd']],
        'result': {'id': 'plate', 'size': 3}, 'slag': 'slag', 'odds': 0.25, 'time': 40,
        'extras': [{'output': {'item': 'dust', 'Count': 2}, 'chance': 0.5},
                   {'output': {'item': 'tin'}, 'chance': 0.1, 'conditions': [{'type': 'forge:false'}]}]";
    assert_eq!(read(mapping, full, &[]), "4 ore, kept x:mold, 1 c|d > 3 plate, 2 dust at 0.5, 1 slag at 0.25 in 40");
    let bare = "'input': {'item': 'ore'}, 'mold': 'x:mold', 'result': {'id': 'plate', 'size': 1}, 'extras': []";
    assert_eq!(read(mapping, bare, &[]), "1 ore, kept x:mold > 1 plate in 7");
}

#[test]
fn a_flag_can_depend_on_the_file_and_a_map_can_hold_the_inputs() {
    let mapping = "inputs = [{ at = 'in.top', keep = 'mode = inscribe' }, 'rest.*']\noutputs = ['result']";
    for (mode, top) in [("inscribe", "kept"), ("press", "1")] {
        let recipe = format!("'mode': '{mode}', 'in': {{'top': 'die'}}, 'rest': {{'low': 'gold'}}, 'result': 'chip'");
        assert_eq!(read(mapping, &recipe, &[]), format!("{top} die, 1 gold > 1 chip in 0"));
    }
}

#[test]
fn a_tag_as_an_output_gives_the_recipes_own_item() {
    let mapping = "inputs = ['input']\noutputs = ['result']";
    let recipe = "'input': 'ore', 'result': {'tag': 'c:dusts'}";
    assert_eq!(
        read(mapping, recipe, &[("c/tags/item/dusts", "{'values': ['a:dust', 'x:dust']}")]),
        "1 ore > 1 x:dust in 0"
    );
    assert_reports(&mapped(mapping, recipe, &[]), "bad-recipe", "`result` is a tag that holds no item");
}

#[test]
fn a_list_may_mix_items_and_fluids_and_the_recipe_crafts() {
    let mapping = "inputs = ['in[]']\noutputs = ['out[]']\nticks = 4
        needs = [{ at = 'in[]', kind = 'fluid' }, { at = 'energy', kind = 'energy', of = 'flux', per_tick = true }]
        yields = [{ at = 'out[]', kind = 'fluid' }]
        [entries.energy.flux]
        [machines.vat]
        categories = ['pressing']\nautomatic = true
        tanks.in = { kind = 'fluid', capacity = 500, role = 'input' }
        tanks.power = { kind = 'energy', capacity = 500, role = 'input' }
        tanks.out = { kind = 'fluid', capacity = 500, role = 'output' }";
    let recipe = "'in': [{'item': 'seed'}, {'tag': 'c:oil', 'amount': 100}], 'energy': 5,
        'out': [{'id': 'x:fuel', 'amount': 30}, {'id': 'husk'}]";
    let tags = [("c/tags/fluid/oil", "{'values': ['x:olive_oil']}")];
    let wanted = "1 seed, 100 fluid #c:oil, 5 energy m:flux each tick > 1 husk, 30 fluid x:fuel in 4";
    assert_eq!(read(mapping, recipe, &tags), wanted);

    let mut bench = Bench::new(&mapped(mapping, recipe, &tags), "m:vat", 0);
    bench.fill("seed").tick(10);
    bench.assert_slots("seed", "_");
    for (kind, id, amount) in [("fluid", "x:olive_oil", 150), ("energy", "m:flux", 21)] {
        let thing = Quantity::new(kind, id.parse().unwrap(), amount);
        bench.runtime.fill(&mut bench.state, &KEY, None, &thing).unwrap();
    }
    bench.tick(10);
    bench.assert_slots("_", "husk");
    let tanks = bench.runtime.tanks(&bench.state, &KEY).unwrap();
    let level = |name| tanks.iter().find(|tank| &*tank.name == name).unwrap().amount;
    assert_eq!(["in", "power", "out"].map(level), [50, 1, 30]);
}

#[test]
fn a_file_that_does_not_fit_its_mapping_is_skipped_and_the_mapping_is_pointed_at() {
    let mapping = "inputs = ['in[0]']\noutputs = ['out']";
    for (recipe, words, line) in [
        ("'in': ['a', 'c'], 'out': 'b'", "does not read `in[]`", 2),
        ("'in': ['a'], 'out': 'b', 'fuel': {'item': 'coal'}", "does not read `fuel.item`", 2),
        ("'in': [{'item': 'a', 'nbt': {'k': 1}}], 'out': 'b'", "does not read `in[].nbt.k`", 2),
        ("'in': [{'tag': 'water', 'amount': 5}], 'out': 'b'", "an amount stands where an item should", 2),
        ("'input': 'a', 'out': 'b'", "`in[0]` is missing", 4),
        ("'in': ['a'], 'out': {'id': 'b', 'chance': 30}", "`chance` is not a number from 0 to 1", 5),
    ] {
        let loader = mapped(mapping, recipe, &[]);
        assert_reports(&loader, "bad-recipe", words);
        let catalog = loader.load_catalog().unwrap();
        assert!(catalog.recipe("x:p").is_none() && catalog.skipped_recipes().len() == 1);
        let place = catalog.diagnostics()[0].location().unwrap();
        assert_eq!(place.line(), line, "{words}");
    }
    let ignoring = format!("{mapping}\nignore = ['sound']");
    assert_eq!(read(&ignoring, "'in': ['a'], 'out': 'b', 'sound': {'id': 'clang'}", &[]), "1 a > 1 b in 0");
}

#[test]
fn a_bad_mapping_is_an_error_at_its_line() {
    let parts = "category = 'pressing', inputs = ['a'], outputs = ['b']";
    for (mapping, code, words) in [
        ("'crafting_shapd'".into(), "bad-value", "cannot be like `minecraft:crafting_shapd`"),
        ("{ like = 'smelting', padded = true }".into(), "bad-value", "only a shaped recipe"),
        ("{ category = 'presing', inputs = ['a'], outputs = ['b'] }".into(), "unknown-category", "m:presing"),
        ("{ category = 'pressing', inputs = ['a[x]'], outputs = ['b'] }".into(), "bad-value", "not a path"),
        ("{ category = 'pressing', outputs = ['b'] }".into(), "bad-value", "reads no inputs"),
        ("{ inputs = ['a'], outputs = ['b'] }".into(), "missing-key", "`category`"),
        (format!("{{ {parts}, tick = 5 }}"), "unknown-key", "`tick`"),
        (format!("{{ {parts}, ticks = 'times[]' }}"), "bad-value", "one value"),
        (format!("{{ {parts}, needs = ['c'] }}"), "missing-key", "`kind`"),
        (format!("{{ {parts}, needs = [{{ at = 'c', kind = 'item' }}] }}"), "unknown-kind", "`item`"),
        (format!("{{ {parts}, needs = [{{ at = 'c', kind = 'mana', of = 'blue' }}] }}"), "unknown-measured", "m:blue"),
        (format!("{{ {parts}, needs = [{{ at = 'c', kind = 'mana', per_tick = true }}] }}"), "bad-value", "no time"),
        (format!("[{{ {parts} }}, {{ {parts} }}]"), "bad-value", "one id"),
    ] {
        let loader = vanilla().mods(data_mod("m", "", &format!("{PRESS}recipe_types.'x:press' = {mapping}")));
        assert_reports(&loader, code, words);
        assert_eq!(diagnostics(&loader)[0].location().unwrap().line(), 2, "{mapping}");
        assert!(loader.load_catalog().is_err());
    }
    let alias = |id, kind| data_mod(id, "", &format!("recipe_types.'{kind}' = 'crafting_shaped'"));
    assert_reports(&vanilla().mods(alias("m", "smelting")), "bad-value", "by itself");
    assert_reports(&vanilla().mods(alias("m", "x:t")).mods(alias("n", "x:t")), "duplicate-id", "mapped by `m`");
    let mana = format!("{PRESS}recipe_types.'x:t' = {{ {parts}, needs = [{{ at = 'c', kind = 'mana' }}] }}");
    assert_reports(&game("").mods(data_mod("m", "", &mana)), "unknown-kind", "`mana`");
    let on_client = data_mod("m", "side = 'client'", "recipe_types.'x:t' = 'crafting_shaped'");
    assert_reports(&vanilla().mods(on_client), "wrong-side", "recipe types");
}

#[test]
fn a_shaped_recipe_under_another_name_takes_one_line() {
    let file = "{'type': 'x:t', 'pattern': [' a', ' c'], 'key': {'a': 'a', 'c': 'c'}, 'result': {'id': 'd'}}";
    let load = |mapping: &str| {
        let mapping = data_mod("m", "", &format!("recipe_types.'x:t' = {mapping}"));
        vanilla().mods(pack("x", &[("x/recipe/p", file)])).mods(mapping).load_catalog().unwrap()
    };
    let plain = load("'crafting_shaped'");
    assert_eq!(made(&plain, "crafting_table", "a, _, _, c"), Some(("d".into(), 1)));
    let padded = load("{ like = 'crafting_shaped', padded = true }");
    assert_eq!(padded.recipe("x:p").unwrap().structure(), Structure::Identical);
    assert_eq!(made(&padded, "crafting_table", "a, _, _, c"), None);
    assert_eq!(made(&padded, "crafting_table", "_, a, _, _, c"), Some(("d".into(), 1)));
}

fn three_mods() -> Package {
    pack(
        "some-pack",
        &[
            (
                "x/recipe/tea",
                "{'type': 'create:mixing', 'heatRequirement': 'heated', 'results': [{'fluid': 'x:tea', 'amount': 9}],
                  'ingredients': [{'item': 'leaf'}, {'fluidTag': 'minecraft:water', 'amount': 5}]}",
            ),
            (
                "x/recipe/bark",
                "{'type': 'farmersdelight:cutting', 'ingredients': [{'item': 'log'}], 'tool': {'action': 'axe_strip'},
                  'result': [{'item': {'id': 'bark', 'count': 2}, 'chance': 0.5}]}",
            ),
            (
                "x/recipe/mist",
                "{'type': 'mekanism:rotary', 'chemical_input': {'tag': 'x:gas', 'amount': 1},
                  'fluid_output': {'id': 'x:mist', 'amount': 2}, 'fluid_input': {'fluid': 'x:mist', 'amount': 3},
                  'chemical_output': {'id': 'x:mist', 'amount': 4}}",
            ),
            ("x/tags/mekanism/chemical/gas", "{'values': ['x:mist']}"),
            ("minecraft/tags/item/axes", "{'values': ['axe']}"),
        ],
    )
}

#[test]
fn the_shipped_mappings_are_used_only_when_asked_for() {
    let loader = vanilla().mods(three_mods());
    let without = loader.load_catalog().unwrap();
    assert_eq!((without.skipped_recipes().len(), without.machines().len()), (3, 7));
    assert!(without.registry("fluid").is_none());

    let catalog = loader.modded_recipes().load_catalog().unwrap();
    assert!(catalog.diagnostics().is_empty(), "{:#?}", catalog.diagnostics());
    assert_eq!(summary(&catalog, "x:tea"), "1 leaf, 5 fluid #water > 9 fluid x:tea in 100");
    assert_eq!(catalog.recipe("x:tea").unwrap().property("heat"), Some(&"heated".into()));
    assert_eq!(summary(&catalog, "x:bark"), "1 log, kept #axes > 2 bark at 0.5 in 0");
    assert_eq!(summary(&catalog, "x:mist"), "1 chemical #x:gas > 2 fluid x:mist in 1");
    assert_eq!(summary(&catalog, "x:mist/to_chemical"), "3 fluid x:mist > 4 chemical x:mist in 1");
    assert_eq!(catalog.recipe("x:mist").unwrap().needs()[0].ids().len(), 1);
    assert_eq!(vanilla().modded_recipes().load_catalog().unwrap().machines().len(), 7);
}

#[test]
fn a_pack_makers_mapping_takes_the_place_of_a_shipped_one() {
    let own = "[recipe_types.'farmersdelight:cutting']\ncategory = 'farmersdelight:cutting'
        inputs = ['ingredients[]']\noutputs = [{ at = 'result[]', item = 'item' }]\nignore = ['tool']";
    let loader = vanilla().mods(three_mods()).mods(data_mod("m", "", own)).modded_recipes();
    assert_eq!(summary(&loader.load_catalog().unwrap(), "x:bark"), "1 log > 2 bark at 0.5 in 0");
}

#[test]
fn the_shipped_mappings_share_a_games_own_fluids_unless_those_are_not_measured() {
    let measured = game("kinds.fluid.measured = true\n[entries.fluid.oil]").mods(three_mods()).modded_recipes();
    let catalog = measured.load_catalog().unwrap();
    assert!(["g:oil", "x:tea"].iter().all(|id| catalog.registry("fluid").unwrap().get(id).is_some()));

    let catalog = game("[kinds.fluid]").mods(three_mods()).modded_recipes().load_catalog().unwrap();
    assert!(catalog.recipe("x:tea").is_none() && catalog.recipe("x:bark").is_some());
    assert!(catalog.diagnostics().iter().any(|each| each.message().contains("`fluid` is not measured")));
}
