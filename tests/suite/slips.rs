//! The slips of a mod's author that load, and that `Catalog::analyze` points out.

use craftbox::Loader;
use craftbox_tests::guests::{base, examples};
use craftbox_tests::packages::data_mod;

const TECH: &str = "
    items.dust = {}
    tags.dusts = ['dust']
    machines.mill.categories = ['milling']
    recipes.mill = { category = 'milling', structure = 'subset', inputs = ['base:stone'], outputs = ['dust'] }
";

fn with_tech(manifest: &str, content: &str) -> Loader {
    let addon = data_mod("addon", &format!("permissions = ['edit']\n{manifest}"), content);
    base().mods(data_mod("tech", "", TECH)).mods(addon)
}

fn found(loader: &Loader) -> Vec<String> {
    loader.load_catalog().unwrap().analyze().iter().map(|finding| finding.diagnostic().to_string()).collect()
}

#[track_caller]
fn assert_finds(loader: &Loader, code: &str, words: &str) {
    let found = found(loader);
    let start = format!("warning[{code}] in addon");
    assert!(found.len() == 1 && found[0].starts_with(&start) && found[0].contains(words), "{words}: {found:#?}");
}

fn recipe(inputs: &str, outputs: &str) -> String {
    format!(
        "[recipes.r]\ncategory = 'base:crafting'\nstructure = 'shapeless'\ninputs = [{inputs}]\noutputs = [{outputs}]\n"
    )
}

#[test]
fn another_mods_ids_need_a_dependency_or_a_condition() {
    for (content, name) in [
        (recipe("'tech:dust'", "'base:coal'"), "tech:dust"),
        (recipe("'base:salt | #tech:dusts'", "'base:coal'"), "#tech:dusts"),
        (recipe("'base:salt'", "{ pool = ['base:coal', 'tech:dust'] }"), "tech:dust"),
        (recipe("'base:salt'", "'base:coal'").replace("base:crafting", "tech:milling"), "tech:milling"),
        ("[tags.fine]\nmembers = ['tech:dust']\n".into(), "tech:dust"),
        ("[items.bag]\nremainder = 'tech:dust'\n".into(), "tech:dust"),
        ("[machines.quern]\ncategories = ['tech:milling']\n".into(), "tech:milling"),
        ("[[edits]]\nitem = 'tech:dust'\nmax_stack = 2\n".into(), "tech:dust"),
        ("[[edits]]\nmachine = 'tech:mill'\nadd_categories = ['base:smelting']\n".into(), "tech:mill"),
        ("[[edits]]\nrecipes.mod = 'tech'\nremove = true\n".into(), "tech"),
        ("[[edits]]\nrecipes = {}\nreplace_output = { 'tech:dust' = 'base:salt' }\n".into(), "tech:dust"),
    ] {
        assert_finds(&with_tech("", &content), "undeclared-dependency", &format!("it uses `{name}`, but"));
        assert_finds(&with_tech("", &format!("{content}if_mod = 'base'")), "undeclared-dependency", name);
        for (manifest, condition) in [
            ("[dependencies]\ntech = '*'", ""),
            ("[dependencies]\ntech = { version = '*', optional = true }", ""),
            ("", "if_mod = 'tech'"),
        ] {
            assert_eq!(found(&with_tech(manifest, &format!("{content}{condition}"))), [""; 0], "{content}");
        }
    }
}

#[test]
fn a_condition_covers_only_its_own_table() {
    let content = "tags.a = { members = ['tech:dust'], if_mod = 'tech' }\ntags.b = ['tech:dust']";
    assert_finds(&with_tech("", content), "undeclared-dependency", "content.toml:2:11");
}

#[test]
fn a_required_mod_brings_its_own_dependencies_and_an_optional_one_does_not() {
    let through = |middle: &str| {
        let loader = with_tech(&format!("[dependencies]\nmiddle = {middle}"), "tags.fine = ['tech:dust']");
        loader.mods(data_mod("middle", "[dependencies]\ntech = '*'", ""))
    };
    assert_eq!(found(&through("'*'")), [""; 0]);
    assert_finds(&through("{ version = '*', optional = true }"), "undeclared-dependency", "`tech`");
}

#[test]
fn misspelt_tags_and_categories_get_their_spelling() {
    let crush = recipe("'base:salt'", "'base:coal'").replace("base:crafting", "crushing");
    let crusher = |rest| format!("machines.crusher.categories = ['crushing']\n{rest}\n{crush}");
    for (content, meant) in [
        (crusher("machines.elite.categories = ['crushign']"), "addon:crushing"),
        (crusher("categories.crusing.menu = true"), "addon:crushing"),
        (crusher("machines.elite.categories = ['crushing', 'smeltng']"), "base:smelting"),
        ("tags.'base:plank' = ['base:stone']".into(), "#base:planks"),
        ("tags.'bsae:planks' = ['base:stone']".into(), "#base:planks"),
        ("tags.planks = ['base:stone']".into(), "#base:planks"),
        ("tags.'c:ingot' = ['base:stone']".into(), "#c:ingots"),
        ("tags = { gems = ['base:diamond'], all = ['#gems'], gem = ['base:quartz'] }".into(), "#addon:gems"),
    ] {
        assert_finds(&with_tech("", &content), "likely-typo", &format!("did you mean `{meant}`?"));
    }
    assert_finds(&with_tech("", "tags.'tech:powders' = ['base:salt']"), "likely-typo", "not even `tech`");
}

#[test]
fn names_that_differ_on_purpose_are_left_alone() {
    for content in [
        "tags.'tech:dusts' = ['base:salt']",
        "tags.'c:gems' = ['base:diamond']",
        "tags = { tier_1 = ['base:salt'], tier_2 = ['base:coal'], all = ['#tier_1'] }",
        "tags = { tier_a = ['base:salt'], tier_b = ['base:coal'], all = ['#tier_a'] }",
        "tags = { planks = ['base:stone'], all = ['#planks'] }",
        "items.map.if_mod = 'maps'",
        "items.map.if_mod = 'tech2'",
    ] {
        assert_eq!(found(&with_tech("", content)), [""; 0], "{content}");
    }
    let declared = with_tech("[dependencies]\nteck = { version = '*', optional = true }", "items.a.if_mod = 'teck'");
    assert_eq!(found(&declared), [""; 0]);
    assert_eq!(found(&examples()), [""; 0]);
}

#[test]
fn a_machine_that_can_do_nothing_says_why() {
    let pair = recipe("'base:salt', 'base:coal'", "'base:flint'").replace("base:crafting", "pairs");
    let small = format!(
        "machines.m.categories = ['pairs']\nmachines.large = {{ grid = [2, 1], categories = ['pairs'] }}\n{pair}"
    );
    for (content, words) in [
        ("machines.m = {}", "no categories and no processor"),
        ("machines.m.categories = ['baking']", "there are no recipes in `addon:baking`"),
        (&small, "`addon:m` can do nothing: no recipe of `addon:pairs` fits its grid of 1 by 1"),
    ] {
        assert_finds(&with_tech("", content), "idle-machine", words);
    }
}

#[test]
fn rules_that_never_apply_are_named() {
    let worn_out = "{ item = 'base:hammer', data = { 'craftbox:damage' = 60 } }";
    for (manifest, content, words) in [
        ("", &*recipe("'base:sugar', { item = 'base:salt', wear = 1 }", "'base:coal'"), "`base:salt` never wears"),
        ("", &recipe(worn_out, "'base:coal'"), "is gone by then"),
        ("", &recipe("'base:salt'", "{ item = 'base:coal', chance = 0 }"), "a chance of 0"),
        ("", "items.a = { if_mod = 'maps', unless_mod = ['x', 'maps'] }", "both name `maps`"),
        ("", "items.a.unless_mod = 'addon'", "which is this mod"),
        ("[dependencies]\ntech = '*'", "items.a.unless_mod = 'tech'", "which this mod requires"),
        ("[incompatible]\nold = '*'", "items.a.if_mod = 'old'", "incompatible with `old`"),
    ] {
        assert_finds(&with_tech(manifest, content), "never-applies", words);
    }
    let hud = data_mod("hud", "side = 'client'", "");
    assert_finds(&with_tech("", "items.a.if_mod = 'hud'").mods(hud), "never-applies", "one side only");
    for content in ["items.a.if_mod = 'teck'", "items.a.unless_mod = 'tehc'"] {
        assert_finds(&with_tech("", content), "likely-typo", "did you mean `tech`?");
    }
}
