//! Names, descriptions and refusals in a player's language.

mod broken;
mod refusals;

use craftbox::{Handshake, Language, Loader, Package, SaveTables, Side, Translations};
use craftbox_tests::corpus;
use craftbox_tests::packages::{files, manifest, zipped};

const GEMS: &str = "items.ruby.name = 'Ruby'\nitems.opal.name = 'Opal'\nitems.'raw/jade' = {}\n\
    categories.cutting.name = 'Cutting'\nmachines.saw = { name = 'Saw', categories = ['cutting'] }";

/// `rest` ends its `mod.toml`, and the paths of `texts` are below `assets/lang`.
fn package(id: &str, rest: &str, content: &str, texts: &[(&str, &str)]) -> Package {
    let mut all = files([("mod.toml", &*manifest(id, rest)), ("content.toml", content)]);
    all.extend(texts.iter().map(|(path, text)| (format!("assets/lang/{path}"), text.as_bytes().into())));
    Package::from_files(id, all)
}

fn gems(texts: &[(&str, &str)]) -> Loader {
    Loader::new(Package::empty("base", "1.0.0")).mods(package("gems", "name = 'Gems'", GEMS, texts))
}

fn read(loader: &Loader, language: &str) -> Translations {
    loader.assets().unwrap().translations(&loader.load_catalog().unwrap(), &language.parse().unwrap())
}

fn name(loader: &Loader, language: &str, item: &str) -> String {
    read(loader, language).name("item", item).unwrap_or_default()
}

#[test]
fn everything_with_a_name_can_be_translated() {
    let text = "mod = Edelsteine\n    .description = Glitzert.\nitem-raw-jade = Rohjade\ncategory-cutting = Schleifen\n\
        -tool = Säge\nblock-saw = Stein{ -tool }\n    .description =\n        Scharf.\n        Laut.";
    let german = read(&gems(&[("de.ftl", text)]), "de");
    let asked = [("mod", "gems"), ("item", "gems:raw/jade"), ("category", "gems:cutting"), ("item", "gems:saw")];
    let names = asked.map(|(kind, id)| german.name(kind, id).unwrap());
    assert_eq!(names, ["Edelsteine", "Rohjade", "Schleifen", "SteinSäge"]);
    assert_eq!(german.description("mod", "gems").unwrap(), "Glitzert.");
    assert_eq!(german.description("block", "gems:saw").unwrap(), "Scharf.\nLaut.");
    assert_eq!((german.description("item", "gems:ruby"), german.name("item", "gems:none")), (None, None));
    fn is_shared(_: impl Send + Sync) {}
    is_shared(german);
}

#[test]
fn a_region_falls_back_to_its_language_then_to_the_definition_then_to_english() {
    let loader = gems(&[
        ("de-AT.ftl", "block-saw = Sag"),
        ("de-CH.ftl", "item-opal = Schweizer Opal"),
        ("de.ftl", "block-saw = Säge\nitem-ruby = Rubin"),
        ("en.ftl", "item-raw-jade = Raw Jade\nitem-opal = Fine Opal\n    .description = Milky."),
    ]);
    let all =
        |language| ["saw", "ruby", "opal", "raw/jade"].map(|item| name(&loader, language, &format!("gems:{item}")));
    assert_eq!(all("de_at"), ["Sag", "Rubin", "Opal", "Raw Jade"]);
    assert_eq!(all("de"), ["Säge", "Rubin", "Opal", "Raw Jade"]);
    assert_eq!(all("en-GB"), ["Saw", "Ruby", "Fine Opal", "Raw Jade"]);
    assert_eq!(read(&loader, "fr").description("item", "gems:opal").unwrap(), "Milky.");
    assert_eq!(read(&loader, "fr").languages(), []);
    let known = loader.assets().unwrap().languages(&loader.load_catalog().unwrap());
    assert_eq!(known.iter().map(Language::to_string).collect::<Vec<_>>(), ["de", "de-AT", "de-CH", "en"]);
}

#[test]
fn one_script_does_not_stand_in_for_another() {
    let loader = gems(&[("zh.ftl", "item-ruby = 红宝石\nitem-opal = 蛋白石"), ("zh-TW.ftl", "item-ruby = 紅寶石")]);
    let both = |language| ["gems:ruby", "gems:opal"].map(|item| name(&loader, language, item));
    assert_eq!(both("zh-CN"), ["红宝石", "蛋白石"]);
    assert_eq!([both("zh-Hant"), both("zh-HK")], [["紅寶石", "Opal"]; 2]);
    assert!(["", "german", "und", "de AT", "../de"].iter().all(|text| text.parse::<Language>().is_err()));
}

#[test]
fn a_client_only_mod_translates_others_and_no_peer_can_tell() {
    let pack = |id, text| package(id, "side = 'client'", "", &[("de/gems.ftl", text), ("de/absent.ftl", "item-x = X")]);
    let alone = gems(&[("de.ftl", "item-ruby = Rubin\nitem-opal = Opalstein\nblock-saw = Säge")]);
    let loader = alone.clone().mods(pack("a", "item-ruby = A\nitem-opal = A")).mods(pack("b", "item-opal = B"));
    assert_eq!(["gems:ruby", "gems:opal", "gems:saw"].map(|item| name(&loader, "de", item)), ["A", "B", "Säge"]);
    assert_eq!(name(&loader.clone().side(Side::Server), "de", "gems:ruby"), "Rubin");

    let handshake = |loader: &Loader| {
        let catalog = loader.load_catalog().unwrap();
        assert!(loader.assets().unwrap().check_translations(&catalog).is_empty());
        Handshake::new(&catalog, &SaveTables::new(&catalog)).unwrap()
    };
    let (plain, translated) = (handshake(&alone).exact(), handshake(&loader));
    assert_eq!(plain.hello(), handshake(&loader.side(Side::Server)).hello());
    assert!(plain.accept(translated.hello()).unwrap().differing_recipes().is_empty());
}

#[test]
fn a_translation_follows_a_mod_that_is_renamed() {
    let loader = Loader::new(Package::empty("base", "1.0.0"))
        .mods(package("jewels", "renamed_from = ['gems']\npermissions = ['edit']", GEMS, &[]))
        .mods(package("german", "", "", &[("de/gems.ftl", "item-ruby = Rubin")]));
    assert_eq!(name(&loader, "de", "jewels:ruby"), "Rubin");
}

#[test]
fn a_jars_language_files_count_and_so_do_a_resource_packs() {
    let meta = ("pack.mcmeta", r#"{"pack": {"pack_format": 48}}"#);
    let jar = files([
        meta,
        ("data/tea/tags/item/all.json", r#"{"values": ["tea:pot", "tea:cup", "tea:leaf"]}"#),
        ("assets/tea/lang/en_us.json", r#"{"block.tea.pot": "Pot", "item.tea.cup": "Cup", "item.tea.leaf": "Leaf"}"#),
        ("assets/tea/lang/de_de.json", "\u{feff}{\"block.tea.pot\": \"Kanne\", \"item.tea.cup\": \"Tasse\"}"),
        ("assets/tea/lang/de_at.json", r#"{"item.tea.cup": "Häferl", "item.tea.cup.desc": "Heiß."}"#),
        ("assets/tea/lang/en_ud.json", r#"{"item.tea.cup": "dnƆ"}"#),
        ("assets/tea/lang/fr_fr.json", "{\n\"item.tea.cup\": }"),
    ]);
    let loader = Loader::new(Package::empty("base", "1.0.0")).mods(Package::from_zip("tea.jar", zipped(&jar)));
    let all = |loader: &Loader, language| ["tea:pot", "tea:cup", "tea:leaf"].map(|item| name(loader, language, item));
    assert_eq!(all(&loader, "de"), ["Kanne", "Tasse", "Leaf"]);
    assert_eq!(all(&loader, "de-AT"), ["Kanne", "Häferl", "Leaf"]);
    assert_eq!([all(&loader, "en"), all(&loader, "fr")], [["Pot", "Cup", "Leaf"]; 2]);
    assert_eq!(read(&loader, "de-AT").description("item", "tea:cup").unwrap(), "Heiß.");
    let broken = read(&loader, "fr").diagnostics()[0].to_string();
    assert!(broken.contains("bad-translation") && broken.contains("fr_fr.json:2:"), "{broken}");

    let resources = files([meta, ("assets/tea/lang/de_de.json", r#"{"item.tea.cup": "Becher"}"#)]);
    assert_eq!(all(&loader.mods(Package::from_files("better", resources)), "de"), ["Kanne", "Becher", "Leaf"]);
}

#[test]
#[ignore = "needs the corpus"]
fn mekanism_has_descriptions_and_names_for_its_chemicals() {
    let loader = Loader::new(corpus::path("vanilla-1.21.1.zip")).mods(corpus::path("mekanism.zip")).modded_recipes();
    let english = read(&loader, "en");
    assert_eq!(english.name("chemical", "mekanism:hydrogen").unwrap(), "Hydrogen");
    assert_eq!(english.name("fluid", "mekanism:hydrogen").unwrap(), "Liquid Hydrogen");
    assert!(english.description("item", "mekanism:crusher").unwrap().starts_with("A machine used to crush"));
}
