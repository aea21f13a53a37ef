//! The examples of command lines, console commands and scenarios do what their pages say.

use craftbox_tests::manual::{blocks, each_block};
use craftbox_tests::{corpus, root};

use super::Transcript;
use crate::languages::{commands_of, follow, succeed};
use crate::{Folder, Run, command, run};

fn run_in(folder: &Folder, line: &str, typed: &str) -> Run {
    let words = shlex::split(line.trim().trim_start_matches("craftbox ")).unwrap();
    let mut command = command(&words.iter().map(String::as_str).collect::<Vec<_>>());
    command.current_dir(folder.path(""));
    run(command, typed)
}

/// A block that is one command line, and what that prints.
#[track_caller]
fn assert_prints(folder: &Folder, block: &str) {
    let Transcript { args, printed, .. } = Transcript::parse(block);
    assert_eq!(run_in(folder, &shlex::try_join(args.iter().map(String::as_str)).unwrap(), "").stdout, printed);
}

/// A folder with the mod `mill`, which has no code.
fn with_mill() -> Folder {
    let folder = Folder::new();
    succeed(&["new", &folder.path("mill"), "--lang", "data"]);
    folder
}

#[test]
fn making_a_pack() {
    let (folder, [known_warnings, why, plan]) = (Folder::new(), each_block("docs/packs.md", "text"));
    folder.copy("tests/guide/refinery", "refinery");
    assert_prints(&folder, &why);
    assert_prints(&folder, &plan);

    folder.write("known.txt", known_warnings);
    folder.write("lights/mod.toml", craftbox_tests::packages::manifest("lights", "[dependencies]\nbase = '1'"));
    let lantern = "category = 'base:crafting'\nstructure = 'shaped'\ninputs = [['base:coal'], ['base:stick']]";
    folder.write("lights/content.toml", format!("[recipes.lantern]\n{lantern}\noutputs = ['base:flint']"));
    assert_eq!(run_in(&folder, "check lights --json --allow known.txt", "").json()[0]["allowed"], 1);
}

#[test]
fn diffs() {
    let (folder, [.., renamed]) = (with_mill(), each_block::<5>("docs/testing.md", "text"));
    run_in(&folder, "pack mill --out mill-1.0.0.zip", "");
    folder.edit("mill/content.toml", "[items.dust]", "[items.powder]\nrenamed_from = 'dust'");
    folder.edit("mill/content.toml", "\"4 dust\"", "\"3 dust\"");
    let Transcript { printed, .. } = Transcript::parse(&renamed);
    let said = run_in(&folder, "diff mill-1.0.0.zip mill", "").stdout;
    assert!(renamed.starts_with("$ craftbox diff mill-1.0.0.zip mill\n") && said.starts_with(&printed), "{said}");

    let brick = "category = 'base:crafting'\nstructure = 'shapeless'\ninputs = ['4 base:stone']\noutputs = ['brick']";
    folder.write("mill/content.toml", format!("items.brick = {{}}\n[recipes.brick]\n{brick}"));
    run_in(&folder, "pack mill --out mill-1.0.0.zip", "");
    folder.edit("mill/content.toml", "4 base", "6 base");
    assert_prints(&folder, &each_block::<1>("docs/rates.md", "text")[0]);
}

#[test]
fn scenarios() {
    let (folder, [furnace, fault, odds, with_tanks, _]) = (Folder::new(), each_block("docs/testing.md", "text"));
    folder.write("mill/mod.toml", craftbox_tests::packages::manifest("mill", "script = 'main.lua'"));
    let script = r#"
        craftbox.machine("mill", { processor = "grind", automatic = true })
        craftbox.processor("grind", function() error("no sand") end)
        craftbox.machine("sieve", { grid = { 3, 1 }, categories = "sifting" })
        local pool = { { item = "base:flint", weight = 40 }, { item = "2 base:clay_ball", weight = 5 }, { item = "base:salt", weight = 55 } }
        craftbox.recipe("wet", { category = "sifting", structure = "shapeless", inputs = { "base:gravel", "base:coal" }, outputs = { { pool = pool } } })
        craftbox.recipe("dry", { category = "sifting", structure = "shapeless", inputs = { "base:gravel" }, outputs = { { item = "base:flint", chance = 0.8 } } })
        craftbox.entry("fluid", "steam")
        craftbox.edit { item = "base:coal", fuel = { category = "chemical", gives = "100 base:power" } }
        craftbox.machine("boiler", { categories = "boiling", draws = "1 base:power", slot_groups = { fuel = { role = "fuel" } }, tanks = {
          heat = { kind = "energy", capacity = 10, role = "input" },
          water = { kind = "fluid", capacity = 100, role = "input" },
          steam = { kind = "fluid", capacity = 200, role = "output" } } })
        craftbox.recipe("steam", { category = "boiling", needs = "100 base:water", yields = "200 steam", ticks = 5 })"#;
    folder.write("mill/main.lua", script);
    folder.edit("mill/mod.toml", "script =", "permissions = ['edit']\nscript =");
    folder.write("mill/tests/furnace.scenario", furnace);
    folder.write(
        "mill/tests/fault.scenario",
        format!("place mill:mill 0 0 0\ngive 1 stone\ninsert 1 stone 0 0 0\n{fault}"),
    );
    folder.write("mill/tests/odds.scenario", odds.replace("MACHINE", "mill:sieve"));
    folder.write("mill/tests/tanks.scenario", with_tanks);
    folder.copy("guest-examples/mods/ore_works", "ore_works");
    let tested = run_in(&folder, "test mill ore_works", "");
    assert!(tested.stdout.ends_with("4 passed, 0 failed\n"), "{}{}", tested.stdout, tested.stderr);

    let [by_data, storing] = each_block("docs/cli.md", "text");
    let hammers = "place chest 0 0 0\ngive 1 hammer\ninsert 1 hammer 0 0 0\ngive 1 hammer {\"craftbox:damage\": 9}\n";
    for typed in [format!("{hammers}{by_data}"), format!("place mill:sieve 0 0 0\n{storing}")] {
        let played = run_in(&folder, "play mill", &typed);
        assert_eq!(played.status, 0, "{typed}{}", played.stdout);
    }
}

#[test]
fn digests_locks_and_signatures() {
    let (folder, [packing]) = (with_mill(), each_block("docs/sharing.md", "console"));
    let Transcript { printed, .. } = Transcript::parse(&packing);
    let (before_digest, _) = printed.rsplit_once(' ').unwrap();
    let packed = run_in(&folder, "pack mill", "").stdout;
    assert!(packed.starts_with(before_digest), "{packed}");

    let commands = commands_of("sharing.md");
    let (signing, checking) = commands.split_at(commands.len() - 1);
    folder.write("mods/mill-0.1.0.zip", std::fs::read(folder.path("mill-0.1.0.zip")).unwrap());
    assert_eq!(follow(signing, &folder), [0; 3]);
    assert_eq!(run_in(&folder, blocks("docs/sharing.md", "sh")[0].lines().last().unwrap(), "").status, 0);
    assert_eq!(follow(checking, &folder), [1], "the signature is not beside the zip yet");
    std::fs::copy(folder.path("mill-0.1.0.zip.minisig"), folder.path("mods/mill-0.1.0.zip.minisig")).unwrap();
    assert_eq!(follow(checking, &folder), [0]);
}

#[test]
fn the_showcase() {
    let (folder, [lines]) = (Folder::new(), each_block("docs/showcase.md", "sh"));
    folder.copy("guest-examples/mods/voltworks", "guest-examples/mods/voltworks");
    let factory = std::fs::read_to_string(root().join("guest-examples/mods/voltworks/tests/factory.scenario")).unwrap();
    let typed: String = factory.split_inclusive('\n').filter(|line| !line.starts_with("expect")).collect();
    for line in lines.lines() {
        let ran = run_in(&folder, line, &typed);
        assert_eq!(ran.status, 0, "{line}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_games() {
    let folder = Folder::new();
    let files = [
        ("vanilla-1.21.1.zip", "vanilla-1.21.1.zip"),
        ("vanilla-1.21.1.zip", "server.jar"),
        ("fabric-convention-tags.zip", "convention-tags.zip"),
        ("farmers-delight.zip", "farmers-delight.zip"),
        ("farmers-delight.zip", "mods/farmers-delight.jar"),
        ("mekanism.zip", "mekanism.zip"),
        ("factories/factorio.json", "factorio.json"),
    ];
    files.iter().for_each(|(from, to)| drop(folder.write(to, std::fs::read(corpus::path(from)).unwrap())));
    assert_eq!(follow(&[commands_of("data-packs.md"), commands_of("mappings.md")].concat(), &folder), [0; 3]);

    let ([line], [refinery, furnace]) =
        (each_block("docs/factoriolab.md", "sh"), each_block("docs/factoriolab.md", "text"));
    let played = run_in(&folder, &line, &(refinery + &furnace));
    assert!(played.status == 0 && played.stdout.contains("660 factorio:petroleum-gas"), "{}", played.stdout);
}
