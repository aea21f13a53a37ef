//! Guests and packages that misbehave while they load. Each is left out, with its cause, and a good
//! mod beside it still crafts.

use std::io::{Cursor, Write};

use craftbox::{Limits, Loader, Package, Permission, Severity};
use craftbox_tests::guests::{base, example, hooked, probe};
use craftbox_tests::packages::{data_mod, files, manifest, write_folder, zipped};
use craftbox_tests::wat::{component, import, with_component};

use crate::bench::{Bench, assert_reports};
use crate::site::{ADA, HERE, Site};

#[track_caller]
fn left_out_with(loader: Loader, bad: impl Into<Package>, code: &str, words: &str) {
    let mut bench = Bench::new(&loader.mods(bad).mods(example("gold_pan")).skip_failed_mods(), "gold_pan:gold_pan", 0);
    let errors: Vec<_> = bench.catalog.diagnostics().iter().filter(|d| d.severity() == Severity::Error).collect();
    assert!(
        matches!(&errors[..], [only] if only.code() == code && only.to_string().contains(words)),
        "wanted {code} with {words:?}: {errors:#?}"
    );
    assert_eq!(bench.catalog.mods().iter().map(|info| info.id()).collect::<Vec<_>>(), ["base", "gold_pan"]);
    bench.fill("2 gravel").craft().unwrap();
    assert_eq!((bench.inputs[0].as_ref().unwrap().count(), bench.outputs.iter().flatten().count()), (1, 1));
}

#[track_caller]
fn left_out(bad: impl Into<Package>, code: &str, words: &str) {
    left_out_with(base(), bad, code, words);
}

fn limited(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

fn in_init(order: &str) -> Package {
    probe("bad", &format!("[settings]\ninit = '{order}'"))
}

fn wat(fields: &str, init: &str) -> Package {
    with_component("bad", component("", fields, init))
}

fn raw(text: &str) -> Package {
    with_component("bad", wat::parse_str(text).unwrap())
}

macro_rules! cases {
    ($($name:ident: $package:expr => $code:literal, $words:expr;)*) => {$(
        #[test]
        fn $name() {
            left_out($package, $code, $words);
        }
    )*};
}

cases! {
    a_loop_in_a_start_function: wat("(func $s (loop (br 0))) (start $s)", "") => "limit-exceeded", "fuel_to_instantiate";
    a_loop_in_init: in_init("loop") => "limit-exceeded", "fuel_per_init";
    a_loop_of_runtime_calls: wat("(memory 1)", "(loop (drop (memory.grow (i32.const 0))) (br 0))") => "limit-exceeded", "fuel_per_init";
    a_loop_of_large_fills: wat("(memory 1000)", "(loop (memory.fill (i32.const 0) (i32.const 1) (i32.const 65536000)) (br 0))") => "limit-exceeded", "fuel_per_init";
    a_panic_in_init: in_init("panic early") => "init-failed", "on purpose early";
    recursion_in_init: wat("(func $f (call $f))", "(call $f)") => "limit-exceeded", "stack_bytes";
    a_huge_memory: wat("(memory 65536)", "") => "limit-exceeded", "memory_bytes";
    memories_that_are_large_together: wat(&"(memory 2000)".repeat(3), "") => "limit-exceeded", "memory_bytes";
    many_memories: wat(&"(memory 0)".repeat(100), "") => "init-failed", "memory count";
    a_huge_table: wat("(table 0 funcref)", "(drop (table.grow (ref.null func) (i32.const 100000000)))") => "limit-exceeded", "memory_bytes";
    a_flood_of_items: in_init("flood-items") => "limit-exceeded", "`definitions`";
    a_flood_of_text: in_init("flood-text") => "limit-exceeded", "definition_bytes";
    a_flood_of_handles: in_init("flood-handles") => "limit-exceeded", "`handles`";
    storage_in_init: in_init("write") => "init-failed", "`set`, which is for after `init`";
    the_games_prefix: in_init("register base:mine") => "reserved-prefix", "base:mine";
    another_mods_prefix: in_init("register gold_pan:mine") => "foreign-prefix", "gold_pan:mine";
    a_veto_that_was_not_asked_for: probe("bad", "[settings]\nhooks = ['access']") => "missing-permission", "`access`";
    a_client_only_mod_that_decides: probe("bad", "side = 'client'\n[settings]\ninit = 'one-sided'\nhooks = ['check-inventory']") => "wrong-side", "check-inventory";
    shared_memory: wat("(memory 1 1 shared)", "") => "bad-component", "threads";
    a_64_bit_memory: wat("(memory i64 1)", "") => "bad-component", "memory64";
    relaxed_simd: wat("", "(drop (f32x4.relaxed_min (v128.const i64x2 0 0) (v128.const i64x2 0 0)))") => "bad-component", "relaxed SIMD";
    an_unknown_import: with_component("bad", component(&import("other:host/shell", "run"), "", "")) => "bad-component", "it imports `other:host/shell`, which craftbox does not provide (a mod may import only";
    a_newer_contract: with_component("bad", component(&import("craftbox:mods/context@1.9.0", "teleport"), "", "")) => "bad-component", "built for craftbox:mods 1.9.0, and this game has 1.1.0 (update the game";
    a_newer_major_version: raw(r#"(component (instance $i) (export "craftbox:mods/setup@2.0.0" (instance $i)))"#) => "bad-component", "built for craftbox:mods 2.0.0";
    an_altered_contract: with_component("bad", component(&import("craftbox:mods/context@1.0.0", "tick"), "", "")) => "bad-component", "unchanged files of `craftbox wit`";
    a_wasi_function_that_mods_lack:
        with_component("bad", component(&import("wasi:sockets/tcp@0.2.3", "f"), r#"(import "host" "f" (func $f))"#, "(call $f)"))
        => "init-failed", "which mods do not have";
    no_init: raw("(component)") => "init-failed", "does not export `craftbox:mods/setup@1.0.0`";
    a_core_module: raw("(module)") => "bad-component", "a core module, not a component (use `craftbox build`";
    not_webassembly: with_component("bad", b"\x7fELF".into()) => "bad-component", "not a WebAssembly file";
    a_cut_off_component: with_component("bad", component("", "", "")[..40].into()) => "bad-component", "end";
    nested_components: raw("(component (component (component (component (component)))))") => "bad-component", "composed";
    two_components_with_code: raw(&format!("(component {})", "(component (core module (func nop)))".repeat(2))) => "bad-component", "composed";
    a_component_instantiated_twice: raw("(component (component $c) (instance (instantiate $c)) (instance (instantiate $c)))") => "bad-component", "composed";
    code_lent_to_a_nested_component: raw("(component $top (core module $m) (component (alias outer $top $m (core module))))") => "bad-component", "composed";
    a_stub_is_no_second_guest: raw("(component (component (core module (func unreachable))) (core module (func nop)))") => "init-failed", "does not export";
    a_function_that_would_take_ages_to_compile:
        wat("", &format!("(local {}) {}", "i32 ".repeat(20_000), "(if (local.get 0) (then))".repeat(20_000)))
        => "bad-component", "compile_work";
    a_component_outside_the_package: data_mod("bad", "component = '../../etc/passwd'", "") => "unreadable", "no such file";
    deeply_nested_toml: data_mod("bad", "", &format!("extra.x = {}{}", "[".repeat(100_000), "]".repeat(100_000))) => "syntax", "recurs";
    deeply_nested_folders: Package::from_zip("bad.zip", zipped(&files([(&*("a/".repeat(99) + "file"), "")]))) => "limit-exceeded", "package_depth";
    a_zip_that_unpacks_to_gigabytes: Package::from_zip("bad.zip", bomb()) => "limit-exceeded", "package_bytes";
}

/// Four gigabytes in a few megabytes.
fn bomb() -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("0", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![0; 8 << 20]).unwrap();
    (1..512).for_each(|copy| zip.deep_copy_file("0", &copy.to_string()).unwrap());
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_that_lies_about_its_size() {
    let mut bytes = zipped(&files([("mod.toml", &*format!("{}#{}", manifest("bad", ""), "x".repeat(1 << 20)))]));
    let directory = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for size_field in [22, directory + 24] {
        bytes[size_field..][..4].copy_from_slice(&2000u32.to_le_bytes());
    }
    left_out(Package::from_zip("bad.zip", bytes), "unreadable", "bad.zip/mod.toml");
}

#[test]
fn too_many_files() {
    let many = (0..60).map(|n| (format!("data/x/recipe/r{n}.json"), b"{}".to_vec())).collect();
    let folder = tempfile::tempdir().unwrap();
    write_folder(&folder.path().join("bad"), &many);
    for package in [Package::from_zip("bad.zip", zipped(&many)), folder.path().join("bad").into()] {
        left_out_with(
            base().limits(limited(|limits| limits.package_files = 50)),
            package,
            "limit-exceeded",
            "package_files",
        );
    }
}

#[test]
fn limits_can_be_set_for_one_mod() {
    let only_for_bad = |change: fn(&mut Limits)| base().limits_for("bad", limited(change));
    left_out_with(
        only_for_bad(|limits| limits.component_bytes = 1000),
        in_init(""),
        "limit-exceeded",
        "component_bytes",
    );
    left_out_with(only_for_bad(|limits| limits.memory_bytes = 1000), in_init(""), "limit-exceeded", "memory_bytes");
    left_out_with(
        only_for_bad(|limits| limits.text_file_bytes = 9),
        data_mod("bad", "", "items.x = {}"),
        "limit-exceeded",
        "text_file_bytes",
    );
    left_out_with(
        only_for_bad(|limits| limits.definitions = 1),
        data_mod("bad", "", "items = { x = {}, y = {} }"),
        "limit-exceeded",
        "`definitions`",
    );
}

#[test]
fn memory_is_summed_over_all_mods() {
    let greedy = |id| with_component(id, component("", "(memory 100)", ""));
    let loader = base().limits(limited(|limits| limits.total_memory_bytes = 10 << 20)).mods(greedy("a"));
    assert_eq!(loader.load().unwrap().stats().next().unwrap().1.memory_bytes, 100 << 16);
    assert_reports(
        &loader.mods(greedy("b")),
        "limit-exceeded",
        "in b: the mod b failed in init: it went over the limit `total_memory_bytes`",
    );
}

#[test]
fn tags_that_would_flatten_to_too_much() {
    let items: String = (0..3000).map(|n| format!("i{n} = {{}}\n")).collect();
    let all: Vec<_> = (0..3000).map(|n| format!("i{n}")).collect();
    let content = format!("[items]\n{items}[tags]\nall = {all:?}\nmore = {:?}", vec!["#all"; 7000]);
    left_out(data_mod("bad", "", &content), "limit-exceeded", "tags and choices");
}

#[test]
fn the_game_can_refuse_a_permission() {
    let loader = base().mods(hooked("a", &["before-place"], "refuse"));
    let may_build = |loader: &Loader| Site::new(loader).try_build(ADA, "stone", HERE).is_ok();
    let refusing = loader.clone().refuse(Permission::Veto);
    assert_reports(&refusing, "permission-refused", "warning");
    let choices = [
        loader.clone(),
        refusing.clone(),
        refusing.permit("a", Permission::Veto, true),
        loader.permit("a", Permission::Veto, false),
    ];
    assert_eq!(choices.each_ref().map(may_build), [false, true, false, true]);
}

#[test]
fn taking_over_another_mods_id_needs_the_edit_permission() {
    let taking = |asks| base().mods(data_mod("a", asks, "items.x.renamed_from = 'base:old'"));
    assert_reports(&taking(""), "bad-rename", "needs the `edit` permission");
    assert_reports(&taking("permissions = ['edit']").refuse(Permission::Edit), "bad-rename", "`edit`");
    let catalog = taking("permissions = ['edit']").load_catalog().unwrap();
    assert_eq!(catalog.item_id("base:old"), catalog.item_id("a:x"));
}
