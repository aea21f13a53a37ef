//! Dependencies, sides and the load order.

use craftbox::{Loader, Package, Side};
use craftbox_tests::packages::data_mod;

use crate::bench::{assert_reports, codes, game};

/// `b?` is an optional dependency on `b`.
fn needing(id: &str, dependencies: &str) -> Package {
    let line = |other: &str| match other.strip_suffix('?') {
        Some(other) => format!("{other} = {{ version = '*', optional = true }}\n"),
        None => format!("{other} = '*'\n"),
    };
    data_mod(id, &format!("[dependencies]\n{}", dependencies.split_whitespace().map(line).collect::<String>()), "")
}

fn with(mods: &[(&str, &str)]) -> Loader {
    mods.iter().fold(game(""), |loader, (id, dependencies)| loader.mods(needing(id, dependencies)))
}

fn order(loader: &Loader) -> String {
    loader.load_catalog().unwrap().mods().iter().map(|info| info.id()).collect::<Vec<_>>().join(" ")
}

#[test]
fn an_optional_dependency_reorders_the_mods_only_when_present() {
    let mut mods = [("a", "b"), ("b", "d?"), ("c", ""), ("d", "c?")];
    assert_eq!(order(&with(&mods[..3])), "g b a c");
    assert_eq!(order(&with(&mods)), "g c d b a");
    mods.reverse();
    assert_eq!(order(&with(&mods)), "g c d b a");
}

#[test]
fn a_required_cycle_is_an_error_that_prints_the_path() {
    assert_reports(&with(&[("a", "b"), ("b", "c"), ("c", "d"), ("d", "b")]), "dependency-cycle", "b -> c -> d -> b");
    assert_reports(&with(&[("a", "a")]), "dependency-cycle", "a -> a");
}

#[test]
fn a_cycle_is_broken_at_its_optional_dependency_with_a_warning() {
    let loader = with(&[("a", "b"), ("b", "c?"), ("c", "a")]);
    assert_eq!(order(&loader), "g b a c");
    assert_reports(&loader, "dependency-cycle", "warning");
}

#[test]
fn versions_must_be_in_range_even_for_optional_dependencies() {
    let wanting = |range: &str| {
        game("").mods(data_mod("b", "", "")).mods(data_mod("a", &format!("[dependencies]\nb = {range}"), ""))
    };
    for range in ["'1'", "'>=0.9, <2'", "'~1.0'", "{ optional = true }"] {
        assert_eq!(order(&wanting(range)), "g b a");
    }
    assert_reports(&wanting("'1.1'"), "wrong-version", "it needs `b` ^1.1, and that is at 1.0.0");
    assert_reports(&wanting("{ version = '2', optional = true }"), "wrong-version", "mod.toml:5:1");
    assert_eq!(order(&Loader::new(Package::empty("g", "2.0.0-beta.1")).mods(needing("a", "g"))), "g a");
}

#[test]
fn a_missing_dependency_is_reported_once_and_not_for_each_of_its_ids() {
    let loader = game("").mods(data_mod("maps", "", "")).mods(data_mod(
        "a",
        "[dependencies]\nmap = '*'",
        "tags.t = ['map:x', 'map:y']",
    ));
    assert_reports(&loader, "missing-dependency", "did you mean `maps`?");
}

#[test]
fn incompatible_mods_do_not_load_together() {
    let with_range =
        |range| game("").mods(data_mod("b", "", "")).mods(data_mod("a", &format!("[incompatible]\nb = '{range}'"), ""));
    assert_reports(&with_range("<2"), "incompatible-mod", "in a");
    assert_eq!(order(&with_range(">=2")), "g a b");
}

#[test]
fn what_refers_to_an_absent_optional_mod_is_left_out() {
    let content = "items.x = {}\ntags.t = ['x', 'b:y']\nmachines.m.categories = ['c']\n\
        recipes.gone = { category = 'c', structure = 'shapeless', inputs = ['b:y'], outputs = ['x'] }\n\
        recipes.kept = { category = 'c', structure = 'shapeless', inputs = ['b:y | x'], outputs = ['x'] }";
    let loader = game("").mods(data_mod("a", "[dependencies]\nb = { optional = true }", content));
    assert_reports(&loader, "recipe-left-out", "a:gone");
    let recipes = |loader: &Loader| loader.load_catalog().unwrap().recipes().len();
    assert_eq!((recipes(&loader), recipes(&loader.clone().mods(data_mod("b", "", "items.y = {}")))), (1, 2));
}

#[test]
fn each_side_loads_only_its_own_mods() {
    let loader = game("").mods(data_mod("c", "side = 'client'", "")).mods(data_mod("s", "side = 'server'", ""));
    assert_eq!(
        [Side::Both, Side::Client, Side::Server].map(|side| order(&loader.clone().side(side))),
        ["g c s", "g c", "g s"]
    );
    assert_reports(&loader.mods(needing("a", "c")), "wrong-side", "client-only");
}

#[test]
fn one_sided_mods_cannot_make_peers_disagree() {
    let sided = |side, content| {
        game("items.x = {}\nmachines.m.categories = ['c']").mods(data_mod("a", &format!("side = '{side}'"), content))
    };
    let recipe = "recipes.r = { category = 'g:c', structure = 'shapeless', inputs = ['g:x'], outputs = ['g:x'] }";
    for content in ["items.y = {}", "blocks.y = {}", "machines.y = {}"] {
        assert_eq!([codes(&sided("client", content)), codes(&sided("server", content))], [["wrong-side"]; 2]);
    }
    for content in [recipe, "tags.t = ['g:x']"] {
        assert_eq!(
            (codes(&sided("client", content)), codes(&sided("server", content))),
            (vec!["wrong-side".into()], vec![])
        );
    }
}

#[test]
fn two_mods_cannot_share_an_id_or_take_the_games() {
    assert_reports(&with(&[("a", ""), ("a", "")]), "duplicate-mod", "`a`");
    assert_reports(&with(&[("g", "")]), "reserved-prefix", "`g`");
    assert_reports(&with(&[("craftbox", "")]), "reserved-prefix", "`craftbox`");
}

#[test]
fn a_failed_mod_takes_down_only_those_that_require_it_if_the_game_wishes() {
    let loader = with(&[("needs", "bad"), ("needs_more", "needs"), ("likes", "bad?"), ("other", "")]).mods(data_mod(
        "bad",
        "",
        "items = 3",
    ));
    assert!(loader.load_catalog().is_err());
    let lenient = loader.skip_failed_mods();
    assert_eq!(order(&lenient), "g likes other");
    assert_eq!(codes(&lenient), ["bad-value", "dependency-failed", "dependency-failed"]);
    assert!(game("items = 3").skip_failed_mods().load_catalog().is_err(), "the game's own errors are always fatal");
}

#[test]
fn a_pool_with_an_absent_mods_item_is_left_out_whole() {
    let content = "items.x = {}\nmachines.m.categories = ['c']\n\
        recipes.r = { category = 'c', structure = 'subset', inputs = ['x'], outputs = [{ pool = ['b:common', 'x'] }] }";
    assert_reports(
        &game("").mods(data_mod("a", "[dependencies]\nb = { optional = true }", content)),
        "recipe-left-out",
        "a:r",
    );
}

#[test]
fn mods_are_listed_without_their_dependencies_and_none_is_told_to_depend_on_itself() {
    let loader = crate::bench::game("").mods(craftbox_tests::packages::data_mod("a", "[dependencies]\nb = '*'", "x"));
    assert_eq!(loader.list_mods().unwrap().iter().map(|info| info.id()).collect::<Vec<_>>(), ["g", "a"]);
    let error = loader.load_catalog().unwrap_err().to_string();
    assert!(error.contains("it needs `b`") && !error.contains("did you mean `a`"), "{error}");
    assert_eq!(loader.mods("no such folder").list_mods().unwrap_err().diagnostics()[0].code(), "unreadable");
}

#[test]
fn a_range_holds_the_pre_releases_inside_it_and_doubt_at_its_edge_refuses() {
    for (version, range, meets, is_ruled_out) in [
        ("1.5.0-beta.1", "<2", true, true),
        ("1.5.0-beta.1", ">=1", true, true),
        ("1.5.0-beta.1", "1.2", true, true),
        ("1.5.0-beta.1", "<=1.5.0", true, true),
        ("1.5.0-beta.1", ">=1.5.0-alpha", true, true),
        ("1.5.0-beta.1", ">=1.5.0-beta.2", false, false),
        ("1.5.0-beta.1", ">1.5.0", false, false),
        ("1.5.0-beta.1", "<1.4", false, false),
        ("1.5.0-beta.1", ">=1, <1.2", false, false),
        ("1.5.0-beta.1", "2", false, false),
        ("2.0.0-rc.1", "1", false, false),
        ("2.0.0-rc.1", "<2", false, true),
        ("2.0.0-rc.1", ">=2", false, true),
        ("2.0.0", "<2", false, false),
    ] {
        let found = |table: &str| {
            let relation = format!("[{table}]\nb = '{range}'");
            codes(&game("").mods(Package::empty("b", version)).mods(data_mod("a", &relation, "")))
        };
        assert_eq!(found("dependencies") == ["wrong-version"], !meets, "{version} as {range}");
        assert_eq!(found("incompatible") == ["incompatible-mod"], is_ruled_out, "{version} against {range}");
    }
}
