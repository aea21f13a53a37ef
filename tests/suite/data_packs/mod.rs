//! Minecraft data packs, on small packs of our own making.

mod conditions;
mod filters;
mod flawed_files;
mod ingredients;
mod jars;
pub mod mappings;
mod tag_cycles;
mod versions;

use craftbox::{Catalog, Loader, Package, Value};
use craftbox_tests::packages::{data_mod, padded};

use crate::bench::{Bench, assert_reports, codes, diagnostics, game};

/// Paths that do not say otherwise are under `data/`, and end in `.json`. JSON is written with `'`.
fn pack(name: &str, files: &[(&str, &str)]) -> Package {
    let file = |&(path, json): &(&str, &str)| {
        (if path.contains('.') { path.into() } else { format!("data/{path}.json") }, json.replace('\'', "\""))
    };
    Package::from_files(name, [("pack.mcmeta", "{'pack': {'pack_format': 48}}")].iter().chain(files).map(file))
}

fn shapeless(input: &str, result: &str, more: &str) -> String {
    format!("{{'type': 'crafting_shapeless', 'ingredients': [{input}], 'result': {{'id': '{result}'}} {more}}}")
}

fn made(catalog: &Catalog, machine: &str, grid: &str) -> Option<(String, u32)> {
    let machine = catalog.parse_machine(machine).unwrap();
    let grid = padded(catalog, grid, machine.input_slots());
    let stack = catalog.name_stack(&catalog.find(machine, &grid).unwrap()?.recipe().outputs()[0].choices()[0].1);
    Some((stack.item.name().into(), stack.count.get()))
}

/// A game whose only recipe, `x:r`, makes `b` from `a`.
fn vanilla() -> Loader {
    Loader::new(pack("vanilla", &[("x/recipe/r", &shapeless("'a'", "b", ""))]))
}

/// Each recipe's id and result, as in `x:r>b`.
#[track_caller]
fn recipes(loader: &Loader) -> String {
    let catalog = loader.load_catalog().unwrap_or_else(|error| panic!("{error}"));
    let result = |recipe: &craftbox::Recipe| catalog.name_stack(&recipe.outputs()[0].choices()[0].1).item;
    let all: Vec<_> = catalog.recipes().iter().map(|each| format!("{}>{}", each.id(), result(each).name())).collect();
    all.join(" ")
}

fn members(catalog: &Catalog, tag: &str) -> String {
    let items = catalog.tag(tag).unwrap().iter();
    let mut names: Vec<_> = items.map(|&item| catalog.item(item).unwrap().entry().id().name()).collect();
    names.sort_unstable();
    names.join(" ")
}

/// Each diagnostic's severity and code, as in `error syntax`.
fn said(loader: &Loader) -> Vec<String> {
    diagnostics(loader).iter().map(|found| format!("{} {}", found.severity(), found.code())).collect()
}

#[test]
fn each_versions_spelling_gives_the_same_recipes() {
    for (recipes, tags, plank, log, axe, slab, coal) in [
        (
            "recipes",
            "items",
            "{'tag': 'planks'}",
            "[{'item': 'log'}]",
            "{'item': 'axe', 'count': 2}",
            "'slab', 'count': 2",
            "'coal'",
        ),
        (
            "recipe",
            "item",
            "{'tag': 'minecraft:planks'}",
            "{'item': 'log'}",
            "{'id': 'axe', 'count': 2}",
            "{'id': 'slab', 'count': 2}",
            "{'id': 'coal'}",
        ),
        (
            "recipe",
            "item",
            "'#minecraft:planks'",
            "['minecraft:log']",
            "{'id': 'axe', 'count': 2}",
            "{'id': 'slab', 'count': 2}",
            "{'id': 'coal'}",
        ),
    ] {
        let shaped = format!(
            "{{'type': 'minecraft:crafting_shaped', 'key': {{'#': {plank}, 'é': {log}}}, 'pattern': ['   ', ' ##', ' é '], 'result': {axe}}}"
        );
        let catalog = Loader::new(pack(
            "vanilla",
            &[
                (&format!("minecraft/{recipes}/tools/axe"), &shaped),
                (
                    &format!("minecraft/{recipes}/slab"),
                    &format!("{{'type': 'stonecutting', 'ingredient': {log}, 'result': {slab}}}"),
                ),
                (
                    &format!("minecraft/{recipes}/coal"),
                    &format!("{{'type': 'blasting', 'ingredient': {log}, 'result': {coal}}}"),
                ),
                (&format!("minecraft/tags/{tags}/planks"), "{'values': ['oak', 'minecraft:birch']}"),
            ],
        ))
        .load_catalog()
        .unwrap();
        assert_eq!(catalog.game(), "minecraft");
        assert_eq!(made(&catalog, "crafting_table", "oak, birch, _, log"), Some(("axe".into(), 2)));
        assert_eq!(
            made(&catalog, "crafting_table", "oak, oak, _, _, log"),
            Some(("axe".into(), 2)),
            "shaped recipes mirror"
        );
        assert_eq!(made(&catalog, "stonecutter", "log"), Some(("slab".into(), 2)));
        assert_eq!(
            [made(&catalog, "blast_furnace", "log"), made(&catalog, "furnace", "log")],
            [Some(("coal".into(), 1)), None]
        );
        assert_eq!(["minecraft:coal", "minecraft:tools/axe"].map(|id| catalog.recipe(id).unwrap().ticks()), [100, 0]);
    }
}

#[test]
fn smithing_keeps_the_bases_data_under_the_results_components() {
    let recipe = "{'type': 'smithing_transform', 'base': 'sword', 'addition': 'ingot', 'result': {'id': 'best', 'components': {'rarity': 'epic'}}}";
    let mut bench =
        Bench::new(&Loader::new(pack("vanilla", &[("minecraft/recipe/best", recipe)])), "smithing_table", 0);
    assert_eq!(bench.fill("_, ingot, sword").craft(), Ok(None));
    bench.fill("_, sword, ingot");
    bench.inputs[1] = bench.inputs[1].take().map(|sword| sword.with_data(craftbox::Data::new().with_damage(9)));
    bench.craft().unwrap();
    let data = bench.outputs[0].as_ref().unwrap().data();
    assert_eq!((data.damage(), data.get("minecraft:rarity")), (9, Some(&Value::from("epic"))));
}

#[test]
fn a_later_pack_overrides_an_earlier_one_whatever_their_names() {
    let yielding = |name, result| pack(name, &[("x/recipe/r", &shapeless("'a'", result, ""))]);
    let result = |loader: Loader| made(&loader.load_catalog().unwrap(), "crafting_table", "a").map(|(item, _)| item);
    let vanilla = || Loader::new(yielding("vanilla", "first"));
    assert_eq!(result(vanilla().mods(yielding("z", "zed")).mods(yielding("b", "bee"))).unwrap(), "bee");
    assert_eq!(result(vanilla().mods(yielding("b", "bee")).mods(yielding("z", "zed"))).unwrap(), "zed");
    let switched_off = pack(
        "off",
        &[
            ("x/recipe/r", &shapeless("'a'", "b", ", 'conditions': [{'type': 'forge:false'}]")),
            ("x/tags/item/t", "{'values': ['a']}"),
        ],
    );
    assert_eq!(result(vanilla().mods(switched_off)), None);
}

#[test]
fn tags_merge_replace_and_remove() {
    let members = |later: &str| {
        let vanilla = pack(
            "vanilla",
            &[("c/tags/item/t", "{'values': ['a', '#c:inner']}"), ("c/tags/item/inner", "{'values': ['b']}")],
        );
        let catalog = Loader::new(vanilla).mods(pack("later", &[("c/tags/item/t", later)])).load_catalog().unwrap();
        assert!(catalog.diagnostics().is_empty());
        catalog
            .tag("c:t")
            .unwrap()
            .iter()
            .map(|&item| catalog.item(item).unwrap().entry().id().name().to_owned())
            .collect::<String>()
    };
    assert_eq!(members("{'values': ['c', {'id': 'x', 'required': false}, {'id': '#c:x', 'required': false}]}"), "abc");
    assert_eq!(members("{'replace': true, 'values': [{'id': 'b', 'required': false}, {'id': 'c'}]}"), "bc");
    assert_eq!(members("{'values': [], 'remove': ['b']}"), "a");
    assert_eq!(members("{'values': [], 'fabric:remove': ['#c:inner']}"), "a");
}

#[test]
fn the_loaders_conditions_decide_what_loads() {
    let forge = |id| format!("{{'type': 'forge:mod_loaded', 'modid': '{id}'}}");
    for (conditions, loads) in [
        (format!("'conditions': [{}]", forge("wires")), true),
        (format!("'conditions': [{}, {}]", forge("wires"), forge("absent")), false),
        (format!("'conditions': [{{'type': 'forge:not', 'value': {}}}]", forge("absent")), true),
        (format!("'conditions': [{{'type': 'forge:or', 'values': [{}, {}]}}]", forge("absent"), forge("create")), true),
        ("'neoforge:conditions': [{'type': 'neoforge:mod_loaded', 'modid': 'farmersdelight'}]".into(), true),
        ("'neoforge:conditions': [{'type': 'neoforge:mod_loaded', 'modid': 'compat'}]".into(), false),
        (
            "'fabric:load_conditions': [{'condition': 'fabric:all_mods_loaded', 'values': ['wires', 'absent']}]".into(),
            false,
        ),
        (
            "'fabric:load_conditions': [{'condition': 'fabric:any_mods_loaded', 'values': ['wires', 'absent']}]".into(),
            true,
        ),
    ] {
        let loader =
            Loader::new(pack("vanilla", &[("compat/recipe/r", &shapeless("'a'", "b", &format!(", {conditions}")))]))
                .mods(data_mod("wires", "", ""))
                .mods(pack("Farmers-Delight.zip", &[]))
                .mods(pack("create-0.5.jar", &[("META-INF/mods.toml", "[[mods]]\nmodId = 'create'")]));
        assert_eq!(loader.load_catalog().unwrap().recipes().len(), usize::from(loads), "{conditions}");
        assert_eq!(codes(&loader), if loads { vec![] } else { vec!["recipe-left-out"] });
    }
    let undecided = Loader::new(pack(
        "vanilla",
        &[("x/recipe/r", &shapeless("'a'", "b", ", 'conditions': [{'type': 'x:enabled'}]"))],
    ));
    assert_reports(&undecided, "unknown-condition", "loaded 1 file whose condition `x:enabled`");
}

#[test]
fn nothing_is_dropped_silently() {
    let custom = shapeless("{'type': 'x:fluid'}", "b", "");
    let files = [
        ("x/recipe/a", "{'type': 'x:mill'}"),
        ("x/recipe/b", "{'type': 'x:mill'}"),
        ("x/recipe/c", "{'type': 'x:saw'}"),
        ("x/recipe/d", &custom),
        ("x/recipe/Up", "{}"),
    ];
    let found = diagnostics(&Loader::new(pack("vanilla", &files)));
    let expected = [
        "`data/x/recipe/Up.json` is ignored",
        "1 recipe of ingredient type `x:fluid`",
        "2 recipes of type `x:mill`",
        "1 recipe of type `x:saw`",
    ];
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(d, words)| assert!(d.to_string().starts_with("warning") && d.message().contains(words), "{d}"));
}

#[test]
fn a_missing_tag_is_one_warning_and_a_broken_file_an_error() {
    let using = shapeless("'#c:eggs'", "b", "");
    assert_reports(
        &Loader::new(pack("v", &[("x/recipe/a", &using), ("x/recipe/b", &using)])),
        "missing-tag",
        "warning",
    );
    assert_reports(
        &Loader::new(pack("v", &[("x/recipe/a", "{\n'type': 'x',\n}")])),
        "syntax",
        "v/data/x/recipe/a.json:2:12",
    );
    assert_reports(
        &Loader::new(pack("v", &[("x/recipe/a", "{'type': 'crafting_shaped', 'key': {}, 'pattern': ['X']}")])),
        "bad-recipe",
        "'X'",
    );
}

#[test]
fn names_come_from_the_language_file_and_the_id_from_the_files_name() {
    let files = [
        ("x/recipe/r", &*shapeless("'x:a/b'", "x:c", "")),
        ("assets/x/lang/en_us.json", "{'item.x.a.b': 'Ay', 'block.x.c': 'Cee'}"),
    ];
    let catalog = game("")
        .mods(pack("My Pack.zip", &files))
        .mods(pack("包.jar", &[]))
        .mods(pack("My Pack", &[]))
        .load_catalog()
        .unwrap();
    assert_eq!(
        ["x:a/b", "x:c"].map(|id| catalog.registry("item").unwrap().get(id).unwrap().name()),
        [Some("Ay"), Some("Cee")]
    );
    assert_eq!(catalog.mods().iter().map(|info| info.id()).collect::<Vec<_>>(), ["g", "my_pack", "u5305", "my_pack-2"]);
    assert!(catalog.machine("minecraft:crafting_table").is_some());
}

#[test]
fn overlays_apply_by_the_games_format() {
    let meta = "{'overlays': {'entries': [{'directory': 'now', 'formats': [40, 50]}, {'directory': 'next', 'min_format': [82, 0], 'max_format': 101}]}}";
    let [old, now, next] = ["old", "now", "next"].map(|result| shapeless("'a'", result, ""));
    let files = [
        ("pack.mcmeta", meta),
        ("x/recipe/r", &old),
        ("now/data/x/recipe/r.json", &now),
        ("next/data/x/recipe/r.json", &next),
    ];
    let catalog = Loader::new(pack("vanilla", &[])).mods(pack("p", &files)).load_catalog().unwrap();
    assert_eq!(made(&catalog, "crafting_table", "a").unwrap().0, "now");
}

#[test]
fn a_pack_cannot_define_or_undo_a_mods_content() {
    let with = |files: &[(&str, &str)]| game("items.x = {}\ntags.t = ['x']").mods(pack("p", files));
    assert_reports(&with(&[("p/recipe/r", &shapeless("'g:x'", "g:y", ""))]), "unknown-item", "`g:y`");
    assert_reports(&with(&[("g/recipe/r", &shapeless("'g:x'", "g:x", ""))]), "reserved-prefix", "`g:r`");
    let catalog =
        with(&[("g/tags/item/t", "{'replace': true, 'values': ['a'], 'remove': ['g:x']}")]).load_catalog().unwrap();
    assert_eq!(catalog.tag("g:t").unwrap().len(), 2);
}

#[test]
fn switching_a_recipe_off_leaves_its_items() {
    let yielding = |name, result| pack(name, &[("x/recipe/r", &shapeless("'plank'", result, ""))]);
    let catalog = Loader::new(yielding("vanilla", "jukebox")).mods(yielding("off", "air")).load_catalog().unwrap();
    assert!(catalog.recipes().is_empty() && catalog.item_id("minecraft:jukebox").is_some());
}

#[test]
fn a_packs_mention_of_a_former_id_follows_the_rename() {
    let mentioning = || game("").mods(pack("p", &[("c/tags/item/gems", "{'values': ['gems:ruby']}")]));
    for (manifest, content) in
        [("renamed_from = 'gems'", "items.ruby = {}"), ("", "items.ruby.renamed_from = 'gems:ruby'")]
    {
        let catalog = mentioning()
            .mods(data_mod("jewels", &format!("permissions = ['edit']\n{manifest}"), content))
            .load_catalog()
            .unwrap();
        assert_eq!(catalog.tag("c:gems").unwrap(), [catalog.item_id("jewels:ruby").unwrap()]);
    }
}
