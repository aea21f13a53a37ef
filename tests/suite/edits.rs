//! Mods that change each other's content, and conditions on what they define.

use craftbox::{Catalog, Definitions, Loader, Permission, Value};
use craftbox_tests::packages::{data_mod, slots};

use crate::bench::{Bench, assert_reports, codes, game};

const GAME: &str = r##"
    items = { coal = {}, charcoal = {}, stick = {}, torch = {}, flint = {}, clay = {}, gravel = {}, lamp = {} }
    tags = { fuel = ["coal", "charcoal"] }
    machines.bench = { grid = [2, 1], categories = ["crafting"] }
    machines.pan = { categories = ["panning"] }
    recipes.torch = { category = "crafting", structure = "shaped", inputs = [["2 coal", "stick"]], outputs = ["4 torch"] }
    recipes.lamp = { category = "crafting", structure = "shaped", inputs = [["#fuel", "torch"]], outputs = ["lamp"] }
    [recipes.pan]
    category = "panning"
    structure = "shapeless"
    inputs = ["gravel"]
    outputs = [{ pool = [{ item = "flint", weight = 3 }, { item = "clay", weight = 1 }] }]
"##;
const MAY_EDIT: &str = "permissions = ['edit']";

fn with_edit(edit: &str) -> Loader {
    game(GAME).mods(data_mod("tweaks", MAY_EDIT, &format!("[[edits]]\n{edit}")))
}

fn edited(edit: &str) -> Catalog {
    let catalog = with_edit(edit).load_catalog().unwrap();
    assert!(catalog.diagnostics().is_empty(), "{:?}", catalog.diagnostics());
    catalog
}

fn names(catalog: &Catalog) -> Vec<&str> {
    catalog.recipes().iter().map(|recipe| recipe.id().name()).collect()
}

fn inputs(catalog: &Catalog, recipe: &str) -> Vec<String> {
    catalog.parse_recipe(recipe).unwrap().ingredients().iter().map(ToString::to_string).collect()
}

fn yields(catalog: &Catalog, recipe: &str) -> Vec<String> {
    let choices = catalog.parse_recipe(recipe).unwrap().outputs()[0].choices().iter();
    choices.map(|(weight, stack)| format!("{weight}: {} {}", stack.count(), catalog.name_stack(stack).item)).collect()
}

#[test]
fn recipes_are_selected_by_id_mod_category_input_or_output() {
    for (selector, left) in [
        ("id = 'g:torch'", &["lamp", "pan"][..]),
        ("id = ['g:torch', 'g:pan']", &["lamp"]),
        ("mod = 'g'", &[]),
        ("category = 'g:crafting'", &["pan"]),
        ("input = 'g:charcoal'", &["torch", "pan"]),
        ("input = '#g:fuel'", &["pan"]),
        ("output = 'g:clay'", &["torch", "lamp"]),
        ("input = 'g:coal', output = 'g:torch'", &["lamp", "pan"]),
    ] {
        assert_eq!(names(&edited(&format!("recipes = {{ {selector} }}\nremove = true"))), left, "{selector}");
    }
}

#[test]
fn replacing_an_item_keeps_counts_and_leaves_tags_alone() {
    let catalog = edited("recipes = {}\nreplace_input = { 'g:coal' = 'g:flint' }");
    assert_eq!(inputs(&catalog, "torch"), ["2 g:flint", "g:stick"]);
    assert_eq!(inputs(&catalog, "lamp"), ["#g:fuel", "g:torch"]);
    let matches =
        |grid| catalog.find(catalog.parse_machine("bench").unwrap(), &slots(&catalog, grid)).unwrap().is_some();
    assert_eq!(
        ["2 flint, stick", "flint, stick", "2 coal, stick", "coal, torch"].map(matches),
        [true, false, false, true]
    );
    assert_eq!(catalog.recipe("g:lamp").unwrap().edited_by().count(), 0);
}

#[test]
fn two_inputs_can_trade_places() {
    let catalog =
        edited("recipes = { id = 'g:torch' }\nreplace_input = { 'g:coal' = 'g:stick', 'g:stick' = 'g:coal' }");
    assert_eq!(inputs(&catalog, "torch"), ["2 g:stick", "g:coal"]);
}

#[test]
fn outputs_weights_and_chances_change() {
    assert_eq!(yields(&edited("recipes = {}\nreplace_output = { 'g:torch' = 'g:lamp' }"), "torch"), ["1: 4 g:lamp"]);
    assert_eq!(
        yields(&edited("recipes = {}\nreplace_output = { 'g:torch' = '1 g:torch' }"), "torch"),
        ["1: 1 g:torch"]
    );
    assert_eq!(yields(&edited("recipes = {}\nset_weight = { 'g:clay' = 9 }"), "pan"), ["3: 1 g:flint", "9: 1 g:clay"]);
    assert_eq!(yields(&edited("recipes = {}\nset_weight = { 'g:clay' = 0 }"), "pan"), ["3: 1 g:flint"]);
    let catalog = edited("recipes = {}\nset_chance = { 'g:lamp' = 0.25 }");
    assert_eq!(catalog.recipe("g:lamp").unwrap().outputs()[0].chance(), 0.25);
}

#[test]
fn a_recipes_time_changes() {
    let times = |catalog: &Catalog| {
        catalog.recipes().iter().map(|recipe| (recipe.ticks(), recipe.edited_by().count())).collect::<Vec<_>>()
    };
    assert_eq!(times(&edited("recipes = { category = 'g:crafting' }\nset_ticks = 40")), [(40, 1), (40, 1), (0, 0)]);
    assert_eq!(times(&edited("recipes = {}\nset_ticks = 0")), [(0, 0); 3]);
    let both = edited("recipes = {}\nset_ticks = 5\nset_weight = { 'g:clay' = 9 }");
    assert_eq!(times(&both), [(5, 1); 3], "the weight does not narrow the selection");

    let mut own = Definitions::new();
    own.edit_recipes().with_id("torch").set_ticks(3);
    let mut bench = Bench::new(&game(GAME).define(own), "bench", 0);
    bench.fill("2 coal, stick").craft().unwrap();
    bench.tick(2);
    bench.assert_slots("_", "_");
    bench.tick(1);
    bench.assert_slots("_", "4 torch");
}

#[test]
fn machines_and_items_change() {
    let catalog = edited("machine = 'g:bench'\nadd_categories = ['g:panning']");
    let grid = slots(&catalog, "_, gravel");
    assert_eq!(catalog.find(catalog.machine("g:bench").unwrap(), &grid).unwrap().unwrap().recipe().id(), "g:pan");

    let catalog = edited("item = 'g:coal'\nname = 'Coke'\nmax_stack = 8\nproperties = { heat = 3 }");
    let coal = catalog.item(catalog.item_id("g:coal").unwrap()).unwrap();
    assert_eq!((coal.entry().name(), coal.max_stack()), (Some("Coke"), 8));
    assert_eq!(catalog.registry("item").unwrap().get("g:coal").unwrap().property("heat"), Some(&Value::from(3)));
}

#[test]
fn a_recipe_remembers_who_made_it_and_who_changed_it_in_load_order() {
    let swap =
        |old, new| format!("[[edits]]\nrecipes = {{ id = 'g:torch' }}\nreplace_input = {{ 'g:{old}' = 'g:{new}' }}");
    let first = data_mod("z", MAY_EDIT, &swap("coal", "flint"));
    let second = data_mod("a", &format!("{MAY_EDIT}\n[dependencies]\nz = '*'"), &swap("flint", "clay"));
    let catalog = game(GAME).mods(second).mods(first).load_catalog().unwrap();
    let torch = catalog.recipe("g:torch").unwrap();
    assert_eq!((torch.mod_id(), torch.edited_by().collect::<Vec<_>>()), ("g", vec!["z", "a"]));
    assert_eq!(inputs(&catalog, "torch"), ["2 g:clay", "g:stick"]);
}

#[test]
fn an_edit_that_matches_nothing_warns() {
    for (edit, words) in [
        ("recipes = { id = 'g:troch' }\nremove = true", "g:torch"),
        ("recipes = { id = 'g:pan' }\nreplace_input = { 'g:coal' = 'g:clay' }", "matches no recipe"),
        ("recipes = { input = 'g:charcoal' }\nreplace_input = { 'g:charcoal' = 'g:clay' }", "inside tags"),
        ("recipes = { id = 'g:pam' }\nset_ticks = 5", "g:pan"),
        ("item = 'g:cole'\nmax_stack = 1", "no item `g:cole`"),
        ("machine = 'g:coal'\nadd_categories = ['g:panning']", "no machine `g:coal`"),
    ] {
        assert_reports(&with_edit(edit), "edit-matches-nothing", words);
        assert_eq!(names(&with_edit(edit).load_catalog().unwrap()).len(), 3);
    }
}

#[test]
fn so_does_a_part_of_one_unless_it_names_an_absent_optional_dependency() {
    let remove = |selector| format!("recipes = {{ {selector} }}\nremove = true");
    let change = |keys| format!("recipes = {{ id = 'g:torch' }}\nset_chance = {{ 'g:torch' = 0.5 }}\n{keys}");
    for (edit, words) in [
        (remove("id = ['g:torch', 'g:lmap']"), "`g:lamp`"),
        (remove("mod = ['g', 'h']"), "no recipe of the mod `h`"),
        (remove("category = ['g:crafting', 'g:paning']"), "`g:panning`"),
        (remove("input = ['g:stick', '#g:feul']"), "`g:fuel`"),
        (remove("output = ['g:torch', 'g:caly']"), "`g:clay`"),
        (change("replace_input = { 'g:coal' = 'g:clay', 'g:stik' = 'g:clay' }"), "`g:stick`"),
        (change("replace_input = { 'g:gravel' = 'g:clay' }"), "has `g:gravel` there"),
        (change("set_weight = { 'g:torch' = 5 }"), "only pools have weights"),
        (change("replace_output = { 'g:coal' = 'g:clay' }"), "has `g:coal` there"),
    ] {
        assert_reports(&with_edit(&edit), "edit-matches-nothing", words);
        assert!(with_edit(&edit).load_catalog().unwrap().recipe("g:torch").is_none_or(|r| r.edited_by().count() == 1));
    }
    let manifest = format!("{MAY_EDIT}\n[dependencies]\nh = {{ version = '*', optional = true }}");
    for edit in [remove("mod = ['g', 'h']"), change("replace_input = { 'h:tin' = 'g:clay' }")] {
        let loader = game(GAME).mods(data_mod("tweaks", &manifest, &format!("[[edits]]\n{edit}")));
        assert!(loader.load_catalog().unwrap().diagnostics().is_empty(), "{edit}");
    }
}

#[test]
fn a_malformed_edit_says_why() {
    for (edit, code, words) in [
        ("remove = true", "bad-value", "exactly one of"),
        ("recipes = { id = 'g:pan' }", "bad-value", "what to change"),
        ("recipes = { ouptut = 'g:clay' }\nremove = true", "unknown-key", "output"),
        ("recipes = { id = [] }\nremove = true", "bad-value", "empty list"),
        ("recipes = {}\nreplace_input = { 'g:coal' = '3 g:clay' }", "bad-value", "keeps the old counts"),
        ("recipes = {}\nreplace_input = { 'g:coal' = 'g:caly' }", "unknown-item", "g:clay"),
        ("recipes = {}\nset_ticks = -1", "bad-value", "out of range"),
        ("recipes = {}\nset_chance = { 'g:clay' = 2.0 }", "bad-value", "from 0 to 1"),
        ("recipes = {}\nset_weight = { 'g:clay' = 0, 'g:flint' = 0 }", "bad-value", "nothing to draw"),
    ] {
        assert_reports(&with_edit(edit), code, words);
    }
}

#[test]
fn editing_another_mod_needs_the_permission() {
    for edit in [
        "recipes = { id = 'g:torch' }\nremove = true",
        "recipes = { id = 'g:torch' }\nset_ticks = 5",
        "item = 'g:coal'\nmax_stack = 1",
        "machine = 'g:pan'\nadd_categories = ['g:crafting']",
    ] {
        let unasked = game(GAME).mods(data_mod("tweaks", "", &format!("[[edits]]\n{edit}")));
        assert_reports(&unasked, "missing-permission", "permissions = [\"edit\"]");
        assert!(unasked.load_catalog().is_err());

        let refused = with_edit(edit).refuse(Permission::Edit);
        assert!(codes(&refused).iter().all(|code| code == "permission-refused") && !codes(&refused).is_empty());
        let content =
            |loader: Loader| loader.load_catalog().map(|c| format!("{:?}", (c.recipes(), c.items(), c.machines())));
        assert_eq!(content(refused).unwrap(), content(game(GAME)).unwrap());
    }
    assert_eq!(codes(&game(GAME).mods(data_mod("m", "", "items.x = {}\n[[edits]]\nitem = 'x'\nname = 'X'"))), [""; 0]);
}

#[test]
fn a_client_only_mod_changes_no_recipe() {
    let client = data_mod("m", &format!("side = 'client'\n{MAY_EDIT}"), "[[edits]]\nrecipes = {}\nremove = true");
    assert_eq!(codes(&game(GAME).mods(client)), ["wrong-side"]);
}

#[test]
fn conditions_turn_on_a_mod_being_present_or_absent() {
    let content = "items.own_tin = { unless_mod = 'metals' }\ntags.ores = { members = ['metals:tin'], if_mod = 'metals' }\n\
                   [[edits]]\nif_mod = 'metals'\nrecipes = { id = 'g:pan' }\nremove = true";
    let alone = game(GAME).mods(data_mod("m", MAY_EDIT, content));
    let seen = |loader: &Loader| {
        let catalog = loader.load_catalog().unwrap();
        assert!(catalog.diagnostics().is_empty());
        (catalog.item_id("m:own_tin").is_some(), catalog.tag("m:ores").is_some(), catalog.recipe("g:pan").is_some())
    };
    assert_eq!(seen(&alone), (true, false, true));
    assert_eq!(seen(&alone.mods(data_mod("metals", "", "items.tin = {}"))), (false, true, false));
}

#[test]
fn the_game_can_edit_from_rust() {
    let mut own = Definitions::new();
    own.edit_recipes().with_output("lamp").remove();
    own.edit_recipes().with_category("crafting").replace_input("stick", "flint | #fuel");
    let catalog = game(GAME).define(own).load_catalog().unwrap();
    assert_eq!((names(&catalog), inputs(&catalog, "torch")[1].as_str()), (vec!["torch", "pan"], "g:flint | #g:fuel"));
}

#[test]
fn a_category_whose_prefix_was_forgotten_warns() {
    let machine = |category| game(GAME).mods(data_mod("m", "", &format!("machines.sieve.categories = ['{category}']")));
    assert_reports(&machine("panning"), "empty-category", "write `g:panning`");
    assert_reports(&with_edit("machine = 'g:bench'\nadd_categories = ['panning']"), "empty-category", "`g:panning`");
    for meant in ["g:panning", "m:panning", "sieving"] {
        assert!(machine(meant).load_catalog().unwrap().diagnostics().is_empty(), "{meant}");
    }
}
