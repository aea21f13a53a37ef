//! `--language`, and the translations that `check` looks at.

use craftbox_tests::packages::manifest;

use crate::{Folder, craftbox};

const OURS: &str = "no-block = bei { $position } ist nichts\nstop-no-recipe = kein Rezept";

fn mill(folder: &Folder) -> String {
    folder.write("mill/mod.toml", manifest("mill", ""));
    folder.write("mill/content.toml", "[machines.mill]\nname = 'Mill'\ncategories = ['base:smelting']");
    folder.write("mill/assets/lang/de.ftl", "block-mill = Mühle\n    .description = Mahlt <b>fein</b>.");
    folder.write("mill/assets/lang/de/craftbox.ftl", OURS);
    folder.path("mill")
}

#[test]
fn the_console_speaks_the_language_and_what_it_records_does_not() {
    let folder = Folder::new();
    let (mill, scenario) = (mill(&folder), folder.path("mill/tests/run.scenario"));
    std::fs::create_dir(folder.path("mill/tests")).unwrap();
    let typed = "break 1 2 3\nplace mill:mill 0 0 0\ngive 1 stick\ninsert 1 stick 0 0 0\ninspect 0 0 0\nwhy 0 0 0\n";
    let run = craftbox(&["play", &mill, "--language", "de-AT", "--record", &scenario], typed);
    for said in ["error: bei 1 2 3 ist nichts", "\nMühle\nMahlt", "stalled: kein Rezept", "has stalled: kein Rezept"] {
        assert!(run.stdout.contains(said), "{said}: {}", run.stdout);
    }
    assert!(std::fs::read_to_string(&scenario).unwrap().contains("expect error there is no block at 1 2 3"));
    assert_eq!(craftbox(&["test", &mill], "").status, 0);

    let mut german = craftbox(&["play", &mill, "--language", "de", "--json"], typed).json();
    assert_eq!(german[0].as_object_mut().unwrap().remove("translated").unwrap(), "bei 1 2 3 ist nichts");
    assert_eq!(german, craftbox(&["play", &mill, "--json"], typed).json());
}

#[test]
fn lists_and_the_guide_take_a_language() {
    let folder = Folder::new();
    let mill = mill(&folder);
    let listed = &craftbox(&["list", "ids", &mill, "--language", "de", "--json"], "").json()[0];
    let row = listed["ids"].as_array().unwrap().iter().find(|row| row["id"] == "mill:mill").unwrap();
    assert_eq!([&row["name"], &row["description"]], ["Mühle", "Mahlt <b>fein</b>."]);

    for (language, is_german) in [("de", true), ("fr", false)] {
        let run = craftbox(&["guide", &mill, "--language", language, "--out", &folder.path("guide")], "");
        let data = std::fs::read_to_string(folder.path("guide/data.js")).unwrap();
        assert_eq!([data.contains("Mühle"), data.contains("Mahlt"), !data.contains("Mill")], [is_german; 3]);
        assert_eq!(run.stderr.contains("no translation for `fr`; they have de"), !is_german, "{}", run.stderr);
    }
    let run = craftbox(&["list", "ids", "--language", "Deutsch"], "");
    assert!(run.status == 2 && run.stderr.contains("not a language tag"), "{}", run.stderr);
}

#[test]
fn check_reports_a_broken_message_in_any_language() {
    let folder = Folder::new();
    let mill = mill(&folder);
    folder.write("mill/assets/lang/fr.ftl", "mod = Moulins\nblock-mill = Moulin {");
    let run = craftbox(&["check", &mill, "--json"], "");
    let json = &run.json()[0];
    let found = json["diagnostics"].as_array().unwrap().iter().find(|each| each["code"] == "bad-translation").unwrap();
    assert!(run.status == 0 && found["line"] == 2 && found["file"].as_str().unwrap().ends_with("fr.ftl"), "{found}");
}
