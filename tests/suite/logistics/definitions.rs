//! Mistakes in movers, conduits and faces.

use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

#[test]
fn each_mistake_is_named_at_its_line() {
    for (line, cause) in [
        ("movers.m = { from = 'above', to = 'down', amount = 1 }", "unknown face `above`"),
        ("movers.m = { from = 'up', to = 'down' }", "`amount` is missing"),
        ("movers.m = { from = 'up', to = 'down', amount = 0 }", "the amount cannot be 0"),
        ("movers.m = { from = 'up', to = 'down', amount = 1, every = 0 }", "`every` cannot be 0"),
        ("movers.m = { from = 'all', to = 'down', amount = 1 }", "would give to where it takes from"),
        ("movers.m = { amount = 1 }", "would give to where it takes from"),
        ("movers.m = { kind = 'fluid', to = 'up', amount = 1 }", "the block itself holds no fluid"),
        ("movers.m = { kind = 'gas', from = 'up', to = 'down', amount = 1 }", "no measured kind `gas`"),
        ("movers.m = { to = 'up', amount = 1, filter = 'base:water' }", "unknown item `base:water`"),
        (
            "movers.m = { kind = 'fluid', from = 'up', to = 'down', amount = 1, except = 'base:coal' }",
            "this takes fluid",
        ),
        ("conduit = { kind = 'fluid', rate = 0 }", "rate cannot be 0"),
        ("conduit = { kind = 'fluid', rate = 1 }", "a conduit holds nothing itself"),
        ("faces.inputs = 'up'", "unknown part `inputs`"),
        ("faces.slots = 'self'", "unknown face `self`"),
    ] {
        let error =
            base().mods(data_mod("m", "", &format!("[blocks.b]\nslots = 1\n{line}"))).load_catalog().unwrap_err();
        let first = &error.diagnostics()[0];
        assert!(first.message().contains(cause), "{line}: {}", first.message());
        assert_eq!(first.location().unwrap().line(), 3, "{line}");
    }
}

#[test]
fn a_blocks_view_has_its_movers_faces_and_conduit() {
    let catalog = super::loader("").load_catalog().unwrap();
    let view = |id| serde_json::json!(catalog.block(id).unwrap().view(&catalog));
    assert_eq!(view("base:hopper")["movers"][0]["from"], serde_json::json!(["up", "self"]));
    assert_eq!(view("m:kiln")["faces"]["fuel"], serde_json::json!(["sides"]));
    assert_eq!(view("base:pipe")["conduit"], serde_json::json!({ "kind": "fluid", "rate": 1000 }));
    assert!(view("base:chest").get("movers").is_none());
}
