//! The library's refusals, and the mods'.

use std::collections::BTreeSet;

use craftbox::{Phrase, RuntimeError, Stop, Translations, WorldError};
use craftbox_tests::guests::{base, example, hooked};
use craftbox_tests::root;

use super::{gems, package, read};
use crate::site::{ADA, BOB, HERE, Site, THERE};

#[test]
fn a_mods_refusal_is_a_key_with_arguments_and_reaches_a_client() {
    let loader = base().mods(example("land_claim"));
    let mut site = Site::new(&loader);
    let error = site.build(ADA, "land_claim:claim_stone", HERE).try_build(BOB, "stone", [1, 0, 0]).unwrap_err();
    assert_eq!(error.to_string(), "refused by land_claim: this land is ada's");
    let WorldError::Runtime(RuntimeError::Vetoed { phrase, .. }) = &error else { panic!("{error}") };
    assert_eq!((phrase.mod_id(), phrase.key()), ("land_claim", Some("claimed")));

    let sent: Phrase = postcard::from_bytes(&postcard::to_stdvec(&error.phrase()).unwrap()).unwrap();
    assert_eq!(read(&loader, "de-AT").say(&sent), "von Landanspruch abgelehnt: dieses Land gehört ada");
    assert_eq!(read(&loader, "fr").say(&sent), "refused by Land Claim: this land is ada's");
}

#[test]
fn our_refusals_name_things_in_the_players_language() {
    let french = package("french", "", "", &[("fr/base.ftl", "block-chest = Coffre")]);
    let loader = base().mods(french).mods(example("ore_works"));
    let mut site = Site::new(&loader);
    let denied = site.build(ADA, "chest", HERE).world.break_block(BOB, HERE).unwrap_err().phrase();
    assert_eq!(read(&loader, "de").say(&denied), "Truhe gehört ada: bob darf das nicht abbauen");
    assert_eq!(read(&loader, "fr").say(&denied), "bob may not break Coffre: it is ada's");

    site.build(ADA, "ore_works:crusher", THERE).fill(ADA, "iron_ore", THERE).tick(2);
    let stop = site.world.status(THERE).unwrap().stop.unwrap();
    let Stop::NoPower(shortage) = &stop else { panic!("{stop}") };
    let expected = format!("Vorrat erschöpft: braucht {} Strom, hat 0", shortage.needed);
    assert_eq!(read(&loader, "de").say(&stop.phrase()), expected);
}

#[test]
fn a_failed_hook_is_translated_layer_by_layer() {
    let text = "vetoed = { $mod } sagt nein: { $reason }\nhook-failed = { $hook } schweigt: { $reason }\n\
        fault = Fehler in { $call }";
    let german = package("german", "", "", &[("de/craftbox.ftl", text)]);
    let loader = base().mods(hooked("p", &["before-place"], "panic")).mods(german);
    let error = Site::new(&loader).try_build(ADA, "stone", HERE).unwrap_err();
    assert_eq!(read(&loader, "de").say(&error.phrase()), "p sagt nein: before-place schweigt: Fehler in before-place");
}

#[test]
fn numbers_choose_plural_forms_and_other_arguments_stay_as_they_are() {
    let text = "left = { $n ->\n  [0] nic\n  [one] { $n } blok\n  [few] { $n } bloki\n *[other] { $n } bloków\n}";
    let polish = read(&gems(&[("pl.ftl", text)]), "pl");
    let say = |n: &str| polish.say(&Phrase::new("gems", "left", "untranslated").with("n", n));
    assert_eq!(["0", "1", "22", "5", "1.5"].map(say), ["nic", "1 blok", "22 bloki", "5 bloków", "1.5 bloków"]);
    for odd in ["007", "NaN", "inf", "1e300", "-1", "18446744073709551616", "0.0000000000000000000000001", "{ x }"] {
        assert!(say(odd).starts_with(&format!("{odd} blok")), "{}", say(odd));
    }
    assert_eq!(say("\x1b[2J"), "\\u{1b}[2J bloków");
    assert_eq!(polish.say(&Phrase::new("gems", "left", "no argument")), "no argument");
    assert_eq!(polish.say(&Phrase::new("gems", "other", "no message")), "no message");
}

#[test]
fn the_shipped_english_has_exactly_the_keys_that_the_library_uses() {
    let mut used = BTreeSet::new();
    for bytes in craftbox_tests::packages::read_folder(&root().join("host/craftbox/src")).into_values() {
        let source = String::from_utf8(bytes).unwrap();
        let squeezed: String = source.split_whitespace().collect();
        let starts: &[_] = match source.contains("`lang/en.ftl` has a message for every key") {
            true => &["key(\"", ">at(\""],
            false => &["Phrase::new(BUILTIN_PREFIX,\"", "refusal(\"", "refusal_at(\""],
        };
        let keys = starts.iter().flat_map(|start| squeezed.split(start).skip(1));
        used.extend(keys.map(|rest| rest.split('"').next().unwrap().to_owned()));
    }
    let lines = Translations::ENGLISH.lines().filter(|line| line.starts_with(char::is_alphabetic));
    assert_eq!(lines.map(|line| line.split(' ').next().unwrap().to_owned()).collect::<BTreeSet<_>>(), used);

    let copy = gems(&[("eo/craftbox.ftl", Translations::ENGLISH)]).mods(example("land_claim"));
    let copy = copy.swap("base", root().join("guest-examples/base"));
    let found = copy.assets().unwrap().check_translations(&copy.load_catalog().unwrap());
    assert!(found.is_empty(), "{found:?}");
}
