//! `require` finds the mod's own files, and nothing else.

use super::{HERE, assert_mistake, game, machine, site};

const LIBRARY: [(&str, &str); 6] = [
    ("lib/a.lua", "runs = (runs or 0) + 1\nreturn 'a' .. require 'b'"),
    ("b/init.lua", "return craftbox.environment.mod_id()"),
    ("bad.lua", "error('bad')"),
    ("ring.lua", "require 'ring'"),
    ("inner/mod.toml", ""),
    ("inner/secret.lua", "return 1"),
];

#[test]
fn a_file_runs_once() {
    let body = "return say(require 'lib.a' .. require 'lib.a' .. runs .. tostring(require 'craftbox' == craftbox))";
    assert_eq!(site(&game(&machine(body), &LIBRARY)).ask(HERE, "it"), "amam1true");
}

#[test]
fn anything_else_fails_at_its_line() {
    for (name, words) in [
        ("os", "no access to the system"),
        ("io", "no access to the system"),
        ("ffi", "has no script"),
        ("/etc/passwd", "has no script"),
        ("../m/bad", "has no script"),
        ("inner.secret", "has no script"),
        ("lib.a.lua", "leave out `.lua`"),
        ("lib.b", "did you mean `lib/a.lua`?"),
    ] {
        assert_mistake(&game(&format!("\nrequire '{name}'"), &LIBRARY), "init-failed", "main.lua:2", words);
    }
}

#[test]
fn a_ring_is_named_and_a_failed_file_can_be_tried_again() {
    assert_mistake(&game("require 'ring'", &LIBRARY), "init-failed", "ring.lua:1", "requires itself");
    assert_mistake(&game("pcall(require, 'bad')\nrequire 'bad'", &LIBRARY), "init-failed", "bad.lua:1", ": bad");
}
