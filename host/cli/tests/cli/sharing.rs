//! `pack`, `lock`, `keygen` and `sign`, and the flags that go with them.

use std::process::Command;

use craftbox_tests::packages::manifest;
use serde_json::json;

use crate::{Folder, command, craftbox, run};

fn gems(folder: &Folder, rest: &str) -> String {
    folder.write("gems/mod.toml", manifest("gems", rest));
    folder.write("gems/content.toml", "items.ruby = {}");
    folder.path("gems")
}

fn succeed(args: &[&str]) -> serde_json::Value {
    let done = craftbox(&[args, &["--json"]].concat(), "");
    assert_eq!(done.status, 0, "{args:?}: {}", done.stderr);
    done.json().remove(0)
}

fn fail(args: &[&str]) -> String {
    let done = craftbox(args, "");
    assert_eq!(done.status, 1, "{args:?}");
    // Diagnostics are wrapped to fit a terminal.
    (done.stdout + &done.stderr).split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
}

fn packed(folder: &Folder) -> String {
    succeed(&["pack", &gems(folder, ""), "--out", &folder.path("gems.zip")]);
    folder.path("gems.zip")
}

#[test]
fn pack_refuses_a_broken_mod_and_gives_the_digest_of_a_sound_one() {
    let folder = Folder::new();
    let (dir, zip) = (gems(&folder, "icon = 'gems.png'"), folder.path("gems.zip"));
    folder.write("gems/gems.png", "picture");
    let result = succeed(&["pack", &dir, "--out", &zip]);
    assert_eq!(result["files"], json!(["content.toml", "gems.png", "mod.toml"]));
    assert_eq!(result["digest"], succeed(&["lock", &zip, "--out", &folder.path("lock")])["mods"][1]["digest"]);

    let before = std::fs::read(&zip).unwrap();
    folder.write("gems/content.toml", "tags.gems = ['rubby']");
    let said = fail(&["pack", &dir, "--out", &zip]);
    assert!(said.contains("rubby") && said.contains("nothing was packed"), "{said}");
    assert_eq!(std::fs::read(&zip).unwrap(), before);
    succeed(&["pack", &dir, "--out", &zip, "--unchecked"]);
}

#[test]
fn an_add_on_packs_with_or_without_what_it_depends_on() {
    let folder = Folder::new();
    let (needed, zip) = (gems(&folder, ""), folder.path("addon.zip"));
    folder.write("addon/mod.toml", manifest("addon", "[dependencies]\ngems = '1'"));
    folder.write("addon/content.toml", "tags.red = ['gems:rubby']");
    let alone = craftbox(&["pack", &folder.path("addon"), "--out", &zip], "");
    assert!(alone.status == 0 && alone.stderr.contains("checked only in part"), "{}", alone.stderr);
    assert!(fail(&["pack", &folder.path("addon"), &needed, "--out", &zip]).contains("rubby"));
}

#[test]
fn a_game_packs_too() {
    let folder = Folder::new();
    succeed(&["pack", &folder.copy("guest-examples/base", "base"), "--out", &folder.path("base.zip")]);
    let own = gems(&folder, "");
    folder.write("gems/content.toml", "kinds.spell = {}");
    succeed(&["pack", &own, "--game", &own, "--out", &folder.path("gems.zip")]);
}

#[test]
fn locked_names_what_differs_and_save_check_what_has_changed() {
    let folder = Folder::new();
    let (dir, lock, world) = (gems(&folder, "[settings]\nodds = 1"), folder.path("mods.lock"), folder.path("world.db"));
    succeed(&["lock", &dir, "--setting", "gems:odds=2", "--out", &lock]);
    succeed(&["check", &dir, "--setting", "gems:odds=2", "--locked", &lock]);
    assert!(
        fail(&["list", "mods", &dir, "--locked", &lock])
            .contains("the setting `odds` of `gems` is 1, and is locked as 2")
    );
    assert!(fail(&["check", &dir, "--locked", &folder.path("gems/mod.toml")]).contains("not a usable lock file"));

    assert_eq!(craftbox(&["play", &dir, "--world", &world], "save\n").status, 0);
    folder.write("gems/content.toml", "items.ruby = { max_stack = 2 }");
    assert!(fail(&["check", &dir, "--locked", &lock]).contains("the files of `gems` 1.0.0 are not the locked ones"));
    assert_eq!(succeed(&["save", "check", &world, &dir])["changed_mods"], json!({ "gems": "1.0.0" }));
    assert!(craftbox(&["save", "check", &world, &dir], "").stdout.contains("gems has changed since the last save"));
}

#[test]
fn a_signed_zip_loads_under_its_key_alone() {
    let folder = Folder::new();
    let (zip, key, public) = (packed(&folder), folder.path("ada.key"), folder.path("ada.key.pub"));
    let made = succeed(&["keygen", "--out", &key]);
    succeed(&["keygen", "--out", &folder.path("eve")]);
    assert!(fail(&["keygen", "--out", &key]).contains("never overwritten"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&key).unwrap()) & 0o077, 0);

    assert!(fail(&["check", &zip, "--trust", &public]).contains("is not signed"));
    assert!(fail(&["sign", &zip, "--key", &public]).contains("is a public key"));
    assert!(fail(&["sign", &folder.path("gems"), "--key", &key]).contains("`craftbox pack` makes"));
    succeed(&["sign", &zip, "--key", &key]);
    let listed = craftbox(&["list", "mods", &zip, "--trust", &public, "--json"], "");
    assert!(listed.stdout.contains(made["key"].as_str().unwrap()), "{}", listed.stdout);
    assert!(fail(&["check", &zip, "--trust", &folder.path("eve.pub")]).contains("not trusted"));
    assert!(fail(&["check", &zip, "--trust", &key]).contains("it is a secret key"));
}

#[test]
#[ignore = "needs the minisign tool"]
fn minisign_verifies_ours_and_we_verify_its() {
    let folder = Folder::new();
    let zip = packed(&folder);
    let minisign = |args: &[&str]| {
        let mut tool = Command::new("minisign");
        tool.args(args);
        let done = run(tool, "sesame\nsesame\n");
        assert_eq!(done.status, 0, "{args:?}: {}", done.stderr);
    };
    let with_password = |args: &[&str]| {
        let mut ours = command(args);
        ours.env("CRAFTBOX_KEY_PASSWORD", "sesame");
        assert_eq!(run(ours, "").status, 0, "{args:?}");
    };
    let [ours, guarded, its] = ["ours", "guarded", "its"].map(|name| folder.path(name));
    succeed(&["keygen", "--out", &ours]);
    with_password(&["keygen", "--out", &guarded, "--password"]);
    minisign(&["-G", "-W", "-s", &its, "-p", &format!("{its}.pub")]);
    assert!(fail(&["sign", &zip, "--key", &guarded]).contains("CRAFTBOX_KEY_PASSWORD"));
    for key in [ours, guarded, its] {
        let public = format!("{key}.pub");
        with_password(&["sign", &zip, "--key", &key]);
        minisign(&["-V", "-H", "-m", &zip, "-p", &public]);
        for legacy in [&[][..], &["-l"]] {
            minisign(&[&["-S", "-m", &zip, "-s", &key], legacy].concat());
            succeed(&["check", &zip, "--trust", &public]);
        }
    }
}
