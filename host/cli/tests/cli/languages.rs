//! Mods in each language, built as a user would, outside the checkout. They need Python and Node.js,
//! so they run only with `--ignored`.

use craftbox::{Context, FunctionCall, State, Value};
use craftbox_tests::packages::manifest;
use serde_json::json;

use crate::diff::diff;
use crate::{Folder, Run, craftbox};

#[track_caller]
pub fn succeed(args: &[&str]) -> Run {
    let run = craftbox(args, "");
    assert_eq!(run.status, 0, "{args:?}:\n{}{}", run.stdout, run.stderr);
    run
}

/// The commands in a page's `sh` blocks that start with `craftbox`, other than the console.
pub fn commands_of(page: &str) -> Vec<String> {
    let lines = craftbox_tests::manual::blocks(&format!("docs/{page}"), "sh").concat();
    lines
        .lines()
        .filter_map(|line| Some(line.split('#').next()?.trim().strip_prefix("craftbox ")?.to_owned()))
        .filter(|line| !line.starts_with("play"))
        .collect()
}

/// Each command's exit status.
pub fn follow(commands: &[String], folder: &Folder) -> Vec<i32> {
    let status = |line: &String| {
        let mut command = crate::command(&line.split_whitespace().collect::<Vec<_>>());
        command.current_dir(folder.path(""));
        let run = crate::run(command, "");
        println!("{line}:\n{}{}", run.stdout, run.stderr);
        run.status
    };
    commands.iter().map(status).collect()
}

/// Follows the language's page, and then makes a beginner's three mistakes in `source`.
fn first_mod(page: &str, source: &str, statement: &str, [syntax_error, exception]: [&str; 2]) {
    let (folder, commands) = (Folder::new(), commands_of(page));
    assert_eq!(follow(&commands, &folder), vec![0; commands.len()]);
    // A page ends with the mod that is built.
    let name = commands.last().unwrap().split_whitespace().nth(1).unwrap().to_owned();
    let (dir, file) = (folder.path(&name), format!("{name}/{source}"));
    let good = std::fs::read_to_string(folder.path(&file)).unwrap();
    let number = good.lines().position(|line| line.contains(statement)).unwrap();
    let with_line = |text: &str| {
        let mut lines: Vec<_> = good.lines().collect();
        let indented = format!("{}{text}", &lines[number][..lines[number].len() - lines[number].trim_start().len()]);
        lines.insert(number, &indented);
        folder.write(&file, lines.join("\n"));
    };
    let points_at_it = |text: &str| {
        [format!("{source}:{}", number + 1), format!("{source}\", line {}", number + 1)]
            .iter()
            .any(|place| text.contains(place))
    };

    with_line(syntax_error);
    let run = craftbox(&["build", &dir], "");
    assert!(run.status == 1 && points_at_it(&run.stderr), "{}", run.stderr);

    with_line(exception);
    succeed(&["build", &dir]);
    let run = craftbox(&["test", &dir], "");
    assert!(run.status == 1 && run.stdout.contains("out of sand") && points_at_it(&run.stdout), "{}", run.stdout);
    let said = run.stdout + &run.stderr;
    let is_engines = |words: &str| source == "main.js" && said.contains(words);
    assert!(
        !["panicked", "quickjs", "RUST_BACKTRACE", "unreachable", "in function"].into_iter().any(is_engines),
        "{said}"
    );

    folder.write(&file, good.replace("4 dust", "4 dusst"));
    succeed(&["build", &dir]);
    let run = craftbox(&["test", &dir], "");
    assert!(run.status == 1 && run.stderr.contains(&format!("did you mean `{name}:dust`?")), "{}", run.stderr);
}

#[test]
#[ignore = "needs toolchains"]
fn a_first_mod_in_rust() {
    first_mod("rust.md", "src/lib.rs", "random(3)", ["let = ;", "assert!(slot > 9, \"out of sand\");"]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_first_mod_in_python() {
    first_mod("python.md", "main.py", "random(3)", ["x = = 1", "raise ValueError('out of sand')"]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_first_mod_in_javascript() {
    first_mod("javascript.md", "main.js", "random(3)", ["let = = 1;", "throw new Error('out of sand');"]);
}

#[test]
#[ignore = "needs toolchains"]
fn a_first_mod_in_c() {
    first_mod("c.md", "main.c", "random(3)", ["int = ;", "CB_FAIL(\"out of sand\");"]);
}

/// The Rust mod with its scenarios, and then its ports.
fn in_all_languages(folder: &Folder, name: &str, rust: &str, port: impl Fn(&str) -> String) -> Vec<String> {
    let mut all = vec![folder.copy(rust, "rust")];
    folder.write(&format!("rust/{name}.wasm"), craftbox_tests::guests::component(name));
    for language in ["python", "js", "c"] {
        let dir = folder.copy(&port(language), language);
        succeed(&["build", &dir]);
        succeed(&["test", &all[0], "--swap", &format!("{name}={dir}")]);
        all.push(dir);
    }
    all
}

fn example(folder: &Folder, name: &str) -> Vec<String> {
    in_all_languages(folder, name, &format!("guest-examples/mods/{name}"), |language| {
        format!("guest-examples/{language}/{name}")
    })
}

#[test]
#[ignore = "needs toolchains"]
fn no_two_gold_pans_differ() {
    let folder = Folder::new();
    let pans = example(&folder, "gold_pan");
    for (first, second) in (0..4).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let found = diff(&[&pans[first], &pans[second]]);
        assert_eq!((&found["same"], &found["inputs_tried"]), (&json!(true), &json!(20_000)), "{found}");
    }
}

#[test]
#[ignore = "needs toolchains"]
fn the_anvils_agree_until_one_rounds_the_other_way() {
    let folder = Folder::new();
    let anvils = example(&folder, "auto_anvil");
    anvils[1..].iter().for_each(|port| assert_eq!(diff(&[&anvils[0], port])["behaviour"], json!([]), "{port}"));

    folder.edit("c/main.c", "max_damage / (100 / factor)", "(max_damage + 100 / factor - 1) / (100 / factor)");
    succeed(&["build", &anvils[3]]);
    let found = diff(&[&anvils[0], &anvils[3]]);
    assert_eq!(
        (&found["definitions"], &found["behaviour"][0]["subject"]),
        (&json!([]), &json!("auto_anvil:auto_anvil"))
    );
    // The smallest input: one tape, and one tool with just more damage than rounding down mends.
    let grid = found["behaviour"][0]["input"]["grid"].as_array().unwrap();
    let tool = grid.iter().find(|stack| stack["item"] != "auto_anvil:duct_tape").unwrap();
    let least = if tool["item"] == "base:golden_pickaxe" { 4 } else { 157 };
    assert!(
        grid.iter().all(|stack| stack["count"] == 1) && tool["data"] == json!({ "craftbox:damage": least }),
        "{found}"
    );
}

/// What the tour's desk reports in a game that has the function it calls. The command's game has none.
pub fn report_with_a_game_function(tour: &str) -> String {
    let answer = |call: &FunctionCall<'_>| {
        Ok(call.arguments().clone().with("base:answer", Value::List(vec![true.into(), "é".into()])).unwrap())
    };
    let mut runtime = craftbox_tests::guests::base().mods(tour).function("absent", answer).load().unwrap();
    let (catalog, mut state) = (runtime.catalog().clone(), State::new(0));
    state.add_machine(0, catalog.parse_machine("tour:desk").unwrap()).unwrap();
    let inputs = [catalog.parse_stack("stone").ok(), None, None, None];
    let plan = runtime.plan(&state, &0.into(), &inputs, &Context::new()).unwrap().unwrap();
    json!(plan.products()[0].data()).to_string()
}

/// What no scenario of the tour alone can show: a translated phrase, a call from another mod, and a command's fault.
pub fn check_among_other_mods(folder: &Folder, tour: &str) {
    folder.write("m/mod.toml", manifest("m", "component = 'm.wasm'\n[dependencies]\ntour = '*'"));
    folder.write("m/m.wasm", craftbox_tests::guests::component("meddler"));
    folder
        .write("m/assets/lang/de/tour.ftl", "no-salt = { $most ->\n [0] kein\n *[other] wenig\n } Salz in { $recipe }");
    let typed = "place tour:desk 0 0 0\ngive 1 sugar\ngive 1 salt\ninsert 1 sugar 0 0 0\ninsert 1 salt 0 0 0\nuse 0 0 0\n\
        run m:do call tour:echo\nrun survey badly\nrun shuffle --at 0 0 0";
    let said = craftbox(&["play", tour, &folder.path("m"), "--language", "de"], typed).stdout;
    // The last is the host's refusal of a request, which the tour passes on.
    for part in ["kein Salz in tour:handled\nm\n", "run-command(tour:survey)", "abgelehnt: bei 1 0 0 steht kein Block"]
    {
        assert!(said.contains(part), "{tour} lacks {part:?}: {said}");
    }
}

/// The tour in the folder `language` prints, and migrates a world of its former version.
pub fn check_log_and_migration(folder: &Folder, language: &str) {
    let port = &folder.path(language);
    let world = folder.path(&format!("{language}.db"));
    let run = craftbox(
        &["play", port, "--world", &world],
        "place tour:desk 0 0 0\ngive 1 stone\ninsert 1 stone 0 0 0\nuse 0 0 0\ngive 1 coal {\"tour:grit\": 1}",
    );
    assert!(run.stderr.contains("reporting on slot 0"), "{language} prints: {}", run.stderr);
    folder.edit(&format!("{language}/mod.toml"), "1.0.0", "1.1.0");
    let migrated = crate::play::play(&[port, "--world", &world], "storage tour\ninventory");
    assert_eq!(migrated[0]["storage"]["from"], "1.0.0");
    assert_eq!(migrated[1]["inventory"][0]["data"]["tour:grit"], "base:coal from 1.0.0", "{language}");
}

pub fn assert_tours_agree(rust: &str, port: &str, inputs: &str) {
    let found = diff(&[rust, port, "--inputs", inputs]);
    assert_eq!(found["same"], true, "{found}");
}

#[test]
#[ignore = "needs toolchains"]
fn each_sdk_covers_the_whole_wit() {
    let folder = Folder::new();
    let tours = in_all_languages(&folder, "tour", "tests/guests/tour", |language| format!("tests/ports/{language}"));
    let report = report_with_a_game_function(&tours[0]);
    assert!(report.contains(r#"{"base:answer":[true,"é"],"tour:x":1}"#), "{report}");
    tours.iter().for_each(|tour| check_among_other_mods(&folder, tour));
    for (language, port) in ["python", "js", "c"].iter().zip(&tours[1..]) {
        assert_tours_agree(&tours[0], port, "500");
        assert_eq!(report_with_a_game_function(port), report, "{language}");
        check_log_and_migration(&folder, language);
    }
}
