//! Recipes that stand for many, and tags as outputs.

use craftbox::{Catalog, Definitions, Loader, Structure};
use craftbox_tests::packages::data_mod;

use super::{EDIT, load, made};
use crate::bench::{Bench, assert_reports, game};

const ORES: &str = "
    items = { iron_ore = {}, tin_ore = {}, lead_ore = {}, iron_dust = {}, tin_dust = {}, slag = {} }
    machines.crusher.categories = ['crushing']
    [tags]
    'c:ores/iron' = ['iron_ore']
    'c:ores/tin' = ['tin_ore']
    'c:ores/tin/deep' = ['tin_ore']
    'c:ores/none' = []
    'c:dusts/iron' = ['iron_dust']
    'c:dusts/tin' = ['tin_dust']
";
const CRUSH: &str = "
    [recipes.crush]
    for_each = 'c:ores/*'
    category = 'g:crushing'
    structure = 'shapeless'
    inputs = ['#c:ores/*']
    outputs = ['2 #c:dusts/*']
";

fn crushing(content: &str) -> Loader {
    game(ORES).mods(data_mod("m", "", content))
}

fn ids(catalog: &Catalog) -> Vec<&str> {
    catalog.recipes().iter().map(|recipe| recipe.id().as_str()).collect()
}

#[test]
fn a_pattern_gives_a_recipe_for_each_tag_whichever_mod_fills_it() {
    let late = "items = { ore = {}, dust = {} }\ntags = { 'c:ores/zinc' = ['ore'], 'c:dusts/zinc' = ['dust'] }";
    let mut bench = Bench::new(&crushing(CRUSH).mods(data_mod("z", "", late)), "crusher", 0);
    assert_eq!(ids(&bench.catalog), ["m:crush/iron", "m:crush/tin", "m:crush/zinc"]);
    bench.fill("z:ore").craft().unwrap();
    bench.fill("tin_ore").craft().unwrap();
    bench.assert_slots("_", "2 z:dust, 2 tin_dust");
}

#[test]
fn a_tag_whose_names_lead_nowhere_is_left_out_with_a_note() {
    let loader = crushing(&format!("tags.'c:ores/lead' = ['g:lead_ore']\n{CRUSH}"));
    assert_reports(&loader, "recipe-left-out", "`lead`, for lack of `#c:dusts/lead`");
    assert_eq!(ids(&load(&loader)), ["m:crush/iron", "m:crush/tin"]);
    let by_item =
        load(&crushing(&CRUSH.replace("#c:dusts/*", "g:*_dust").replace("['#c:ores/*']", "['x:* | g:*_ore']")));
    assert_eq!(made(&by_item, "m:crush/tin"), "2 g:tin_dust");
    // Another mod's overlong tag is no error of this one.
    let long = "x".repeat(249);
    let tags = format!("tags.'c:ores/{long}' = ['g:slag']");
    assert_reports(&crushing(CRUSH).mods(data_mod("z", "", &tags)), "recipe-left-out", "too long");
}

#[test]
fn a_written_recipe_takes_the_place_of_a_patterns_and_edits_reach_one_or_all() {
    let exception = "[recipes.'crush/tin']\ncategory = 'g:crushing'\nstructure = 'shapeless'\n\
        inputs = ['g:tin_ore']\noutputs = ['g:slag']";
    let catalog = load(&crushing(&format!("{CRUSH}{exception}")));
    assert_eq!([made(&catalog, "m:crush/iron"), made(&catalog, "m:crush/tin")], ["2 g:iron_dust", "1 g:slag"]);

    let edit =
        |id| crushing(CRUSH).mods(data_mod("z", EDIT, &format!("edits = [{{ recipes.id = '{id}', remove = true }}]")));
    assert_eq!(ids(&load(&edit("m:crush/iron"))), ["m:crush/tin"]);
    let all = load(&edit("m:crush"));
    assert_eq!((all.recipes().len(), all.diagnostics().len()), (0, 0));
}

#[test]
fn a_mistake_in_a_pattern_is_reported_once() {
    let cases = [
        ("for_each = 'c:ores/*'", "for_each = 'c:ores'", "bad-value", "one `*`"),
        ("for_each = 'c:ores/*'", "for_each = '*:ores/*'", "bad-value", "one `*`"),
        ("for_each = 'c:ores/*'", "for_each = 'c:ors/*'", "pattern-matches-nothing", "fits `c:ors/*`"),
        ("c:dusts/*", "c:dust/*", "pattern-matches-nothing", "for lack of `#c:dust/iron`"),
        ("'2 #c:dusts/*'", "'g:slog'", "unknown-item", "did you mean `g:slag`"),
    ];
    for (right, wrong, code, words) in cases {
        assert_reports(&crushing(&CRUSH.replace(right, wrong)), code, words);
    }
    let without = CRUSH.replace("for_each = 'c:ores/*'", "").replace("2 #c:dusts/*", "g:slag");
    assert_reports(&crushing(&without), "bad-id", "a recipe with `for_each`");
}

#[test]
fn patterns_that_stand_for_too_much_are_refused() {
    let mut many = Definitions::new();
    (0..2000).for_each(|number| many.tag(&format!("c:ores/n{number}"), ["slag"]));
    many.recipe("all", "crushing", Structure::Shapeless).for_each("c:ores/*").row(vec!["#c:ores/*"; 10_000]);
    assert_reports(&game(ORES).define(many), "limit-exceeded", "too many recipes");
}

#[test]
fn an_output_tag_gives_the_preferred_item_then_the_games_then_the_first_by_id() {
    let dusty = |id, rest| {
        data_mod(id, rest, "items.dust = {}\ntags = { 'c:dusts/tin' = ['dust'], 'c:dusts/lead' = ['dust'] }")
    };
    // `b` loads before `a`, and so has the lower integer.
    let pack = crushing(&format!("tags.'c:ores/lead' = ['g:lead_ore']\n{CRUSH}"))
        .mods(dusty("a", "[dependencies]\nb = '*'"))
        .mods(dusty("b", ""));
    let dusts = |loader: &Loader| ["m:crush/tin", "m:crush/lead"].map(|recipe| made(&load(loader), recipe));
    assert_eq!(dusts(&pack), ["2 g:tin_dust", "2 a:dust"]);

    let prefer = |side| pack.clone().mods(data_mod("p", side, "tags.'craftbox:preferred' = ['b:dust']"));
    assert_eq!(dusts(&prefer("")), ["2 b:dust", "2 b:dust"]);
    assert_reports(&prefer("side = 'client'"), "wrong-side", "cannot define tags");
}

#[test]
fn patterns_and_output_tags_reach_measured_things() {
    let catalog = load(&game(
        "kinds.fluid.measured = true
        entries.fluid = { molten_tin = {}, tin_b = {}, tin_a = {}, molten_iron = {} }
        machines.vat.categories = ['mixing']
        tags = { 'c:molten/tin' = ['tin_b', 'tin_a'], 'c:molten/lead' = ['tin_b'] }
        [recipes.mix]
        for_each = 'c:molten/*'
        category = 'mixing'
        needs = ['10 fluid molten_* | hot_*']
        yields = ['20 #c:molten/*']",
    ));
    let [recipe] = catalog.recipes() else { panic!("{:?}", ids(&catalog)) };
    assert_eq!((recipe.id().as_str(), recipe.needs()[0].ids()[0].as_str()), ("g:mix/tin", "g:molten_tin"));
    assert_eq!(recipe.yields(), [catalog.parse_quantity("20 tin_a").unwrap()]);
}
