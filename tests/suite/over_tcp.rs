//! The examples `id_tables` and `multiplayer`, each as three processes on loopback.

use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use craftbox::{Loader, OnMissing, World};
use craftbox_tests::packages::{files, manifest, write_folder};
use craftbox_tests::{built_program, prepared_target, root, scratch};

/// The folder of the built examples.
static EXAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    if prepared_target().is_some() {
        // Cargo has built the examples along with the tests.
        return std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples");
    }
    let built = Command::new(env!("CARGO"))
        .current_dir(root())
        .args(["build", "--example", "id_tables", "--example", "multiplayer", "--target-dir"])
        .arg(scratch(""))
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    scratch("debug/examples")
});

fn example(name: &str) -> Command {
    let mut command = built_program(EXAMPLES.join(name));
    command.env("CRAFTBOX_CACHE", scratch("guests/compiled"));
    command
}

struct Process(Child, Lines<BufReader<ChildStdout>>);

impl Process {
    fn new(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    fn start(role: &str, home: &Path, stack: Option<&str>) -> Self {
        Self::new(example("id_tables").arg(role).args(["game", "mods", "save"].map(|name| home.join(name))).args(stack))
    }

    fn line(&mut self) -> String {
        self.1.next().expect("the process has ended").unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn items(count: usize) -> String {
    (0..count).map(|number| format!("items.i{number} = {{}}\n")).collect()
}

/// A peer's folder. Its save was begun with a mod of so many items, which is now gone.
fn home(items_since_removed: usize, mods: &[(&str, &str, &str)]) -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    let at = |name: &str| home.path().join(name);
    let write = |folder: &str, id: &str, rest: &str, content: &str| {
        write_folder(&at(folder), &files([("mod.toml", &*manifest(id, rest)), ("content.toml", content)]))
    };
    write("game", "base", "", &items(56));
    write("old", "old", "", &items(items_since_removed));
    mods.iter().for_each(|(id, rest, content)| write(&format!("mods/{id}"), id, rest, content));
    World::new(Loader::new(at("game")).mods(at("old")).load().unwrap(), 0).save_as(at("save")).unwrap();
    World::open(Loader::new(at("game")).mods(at("mods")).load().unwrap(), at("save"), OnMissing::Keep)
        .unwrap()
        .world
        .save()
        .unwrap();
    home
}

/// What the host and the second client see when the first drops `stack`.
fn drop_seen_by(homes: &[tempfile::TempDir; 3], stack: &str) -> [String; 2] {
    let mut host = Process::start("host", homes[0].path(), None);
    let address = host.line();
    let mut watcher = Process::start(&address, homes[2].path(), None);
    assert_eq!(watcher.line(), "client has joined");
    assert!(Process::start(&address, homes[1].path(), Some(stack)).0.wait().unwrap().success());
    [host.line(), watcher.line()]
}

#[test]
fn three_peers_with_three_integers_for_one_item() {
    let homes = [0, 3, 4].map(|removed| home(removed, &[("items_mod", "", "items.new_item = {}")]));
    let saved = |home: &tempfile::TempDir| {
        World::inspect_save(home.path().join("save"))
            .unwrap()
            .tables
            .table("item")
            .unwrap()
            .integer("items_mod:new_item")
            .unwrap()
            .0
    };
    assert_eq!(homes.each_ref().map(saved), [56, 59, 60]);
    let expected = [
        "host sees 2 items_mod:new_item: 59 on the wire, 56 here",
        "client sees 2 items_mod:new_item: 56 on the wire, 60 here",
    ];
    assert_eq!(drop_seen_by(&homes, "2 items_mod:new_item"), expected);
}

#[test]
fn a_client_only_mod_changes_the_integers_and_not_what_is_seen() {
    let mods = [
        ("a", "[dependencies]\nb = '*'", "items.x = {}"),
        ("b", "[dependencies]\nd = { optional = true }", "items.x = {}"),
        ("c", "", "items.x = {}"),
        ("d", "side = 'client'\n[dependencies]\nc = { optional = true }", ""),
    ];
    let homes = [home(0, &mods[..3]), home(0, &mods), home(0, &mods)];
    assert_eq!(
        drop_seen_by(&homes, "b:x"),
        ["host sees 1 b:x: 57 on the wire, 56 here", "client sees 1 b:x: 56 on the wire, 57 here"]
    );
}

#[test]
fn with_no_arguments_it_plays_all_parts() {
    let output = String::from_utf8(example("id_tables").output().unwrap().stdout).unwrap();
    assert!(output.contains("bob sees 2 gems:item_0: 56 on the wire, 60 here"), "{output}");
}

#[test]
fn a_client_without_mods_fetches_them_works_a_machine_and_is_seen() {
    let home = tempfile::tempdir().unwrap();
    let (game, at) = (root().join("guest-examples/base"), |name: &str| home.path().join(name));
    let pan = craftbox_tests::guests::example_files().into_iter().filter(|(path, _)| path.starts_with("gold_pan/"));
    write_folder(&at("servers"), &pan.collect());
    let script = "craftbox.item('dust', {}) craftbox.machine('mill', { processor = 'grind' })
        craftbox.processor('grind', function(slots)
          return slots:find('base:stone') and { consume = { { slot = 1 } }, produce = { { item = 'dust', count = 3 } } }
        end)";
    write_folder(
        &at("servers/mill"),
        &files([("mod.toml", &*manifest("mill", "script = 'main.lua'")), ("main.lua", script)]),
    );
    std::fs::create_dir(at("empty")).unwrap();

    let mut host = Process::new(example("multiplayer").arg("host").arg(&game).arg(at("servers")));
    let address = host.line();
    let client =
        |name| Process::new(example("multiplayer").arg(&address).arg(&game).args([at("empty"), at(name)]).arg(name));
    let mut bob = client("bob");
    assert!(bob.line().starts_with("bob fetches gold_pan 1.0.0: "));
    assert!(bob.line().starts_with("bob fetches mill 1.0.0: "));
    assert_eq!(bob.line(), "bob has joined");
    assert!(client("ada").0.wait().unwrap().success());
    let seen = [bob.line(), bob.line()];
    assert!(
        seen[0].starts_with("bob sees ada's gold_pan:gold_pan with ") && seen[0].contains("base:flint"),
        "{seen:?}"
    );
    assert_eq!(seen[1], "bob sees ada's mill:mill with 3 mill:dust");

    let mut again = client("bob");
    assert_eq!([again.line(), again.line(), again.line()], ["bob has joined", &seen[0], &seen[1]]);
}

#[test]
fn the_multiplayer_example_plays_all_parts_too() {
    let output = String::from_utf8(example("multiplayer").output().unwrap().stdout).unwrap();
    assert_eq!(output.matches("bob sees ada's mill:mill with 2 mill:dust").count(), 2, "{output}");
    assert_eq!(output.matches("fetches").count(), 4, "{output}");
}
