//! No ambient authority, the same results every time, and logs that stay text.

use std::io::{Cursor, Write};

use craftbox::{Loader, Package};
use craftbox_tests::guests::{base, probe, probe_files};
use craftbox_tests::packages::{write_folder, zipped};
use fastrand::Rng;
use zip::write::SimpleFileOptions;

use crate::model;
use crate::site::{ADA, HERE, Site, THERE};

fn site(loader: Loader) -> Site {
    let mut site = Site::new(&loader);
    site.build(ADA, "p:manual", HERE);
    site
}

fn plain() -> Site {
    site(base().mods(probe("p", "")))
}

#[test]
fn a_long_sleep_returns_at_once_on_a_virtual_clock() {
    let mut site = plain();
    site.tick(100);
    assert_eq!(["clock", "sleep", "clock"].map(|order| site.ask(HERE, order)), ["5000", "slept 24 hours", "5000"]);
}

#[test]
fn there_is_no_environment_file_or_network() {
    let (mut site, file) = (plain(), tempfile::NamedTempFile::new().unwrap());
    assert_eq!(site.ask(HERE, "environment"), "0 0");
    assert_eq!(site.ask(HERE, &format!("file {}", file.path().display())), "false");

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    site.put(ADA, &site.order(1, &format!("socket {}", listener.local_addr().unwrap())), craftbox::Holder::Block(HERE));
    assert!(site.world.craft(ADA, HERE, 1).unwrap_err().to_string().contains("which mods do not have"));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn a_guest_reads_its_own_assets_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (secret, package) = (folder.path().join("secret"), folder.path().join("p"));
    let mut files = probe_files("p", "");
    files.insert("assets/deep/own".into(), "mine".into());
    write_folder(&package, &files);
    std::fs::write(&secret, "secret").unwrap();
    #[cfg(unix)]
    for (target, link) in [(secret.as_path(), "link"), (folder.path(), "up"), ("deep/own".as_ref(), "inner")] {
        std::os::unix::fs::symlink(target, package.join("assets").join(link)).unwrap();
    }
    let mut zip = zip::ZipWriter::new_append(Cursor::new(zipped(&files))).unwrap();
    zip.add_symlink("assets/link", secret.to_str().unwrap(), SimpleFileOptions::default()).unwrap();
    zip.start_file("assets/../../secret", SimpleFileOptions::default()).unwrap();
    zip.write_all(b"secret").unwrap();

    for package in [package.into(), Package::from_zip("p.zip", zip.finish().unwrap().into_inner())] {
        let mut site = site(base().mods(package));
        assert_eq!(site.ask(HERE, "asset deep/own"), r#"Some(Ok("mine"))"#);
        let absolute = secret.to_str().unwrap();
        for path in [
            "../mod.toml",
            "../../secret",
            "..\\..\\secret",
            "deep/../deep/own",
            absolute,
            "/deep/own",
            "link",
            "up/secret",
            "inner",
            "deep",
            "",
        ] {
            assert_eq!(site.ask(HERE, &format!("asset {path}")), "None", "{path}");
        }
    }
}

#[test]
fn mods_cannot_see_each_others_storage() {
    let mut site = site(base().mods(probe("p", "")).mods(probe("q", "")));
    site.build(ADA, "q:manual", THERE).ask(HERE, "write");
    assert_eq!(
        [site.ask(HERE, "read written"), site.ask(THERE, "read written"), site.ask(THERE, "read ../p/written")],
        ["Some(Flag(true))", "None", "None"]
    );
}

#[test]
fn not_a_number_has_the_same_bits_everywhere() {
    // An x86 processor would set the sign.
    assert_eq!(plain().ask(HERE, "nan"), "7ff8000000000000");
}

#[test]
fn the_same_mods_seed_and_inputs_give_the_same_world_whatever_the_integers() {
    let run = |loader: Loader| {
        let (mut site, mut rng) = (Site::new(&loader), Rng::with_seed(11));
        (0..3000).for_each(|_| _ = model::act(&mut site, &mut rng, &mut Default::default()));
        (site.snapshot(), site.catalog.item_id("gold_pan:sifted_ore"))
    };
    let mut shifted = craftbox::Definitions::new();
    shifted.kind("item").padding(5000);
    let (first, second) = (run(model::loader()), run(model::loader().define(shifted)));
    assert!(first.0 == second.0 && first.1 != second.1);
}

/// The lines that a probe called `id` logs while `work` runs.
fn logged(id: &str, work: impl FnOnce(&mut Site)) -> Vec<String> {
    crate::log::lines_of(id, || work(Site::new(&base().mods(probe(id, ""))).build(ADA, &format!("{id}:manual"), HERE)))
}

#[test]
fn output_goes_to_tracing_under_the_mods_name_and_stays_text() {
    let lines = logged("forger", |site| _ = site.ask(HERE, "print one\nERROR craftbox: two\r\u{1b}[2J\u{9b}\u{202e}"));
    let expected = ["one", "ERROR craftbox: two\\r\\u{1b}[2J\\u{9b}\\u{202e}"];
    assert_eq!(lines, expected.map(|text| format!("INFO craftbox::guest: {text} mod_id=\"forger\"")));
}

#[test]
fn the_log_is_limited_in_each_tick() {
    let lines = logged("flooder", |site| {
        (0..100).for_each(|_| _ = site.ask(HERE, &format!("print {}", "x".repeat(992))));
        site.tick(1);
        site.ask(HERE, "print again");
    });
    assert!(
        lines.len() == 18 && lines[16].contains("log_bytes_per_tick") && lines[17].contains("again"),
        "{}",
        lines.len()
    );
}

#[test]
fn a_guest_prints_and_sleeps_inside_either_kind_of_tokio_runtime() {
    for (id, mut builder) in [
        ("current", tokio::runtime::Builder::new_current_thread()),
        ("multi", tokio::runtime::Builder::new_multi_thread()),
    ] {
        let task =
            async move { logged(id, |site| _ = ["sleep", "print from a task"].map(|order| site.ask(HERE, order))) };
        let lines = builder.build().unwrap().block_on(async { tokio::spawn(task).await.unwrap() });
        assert!(matches!(&lines[..], [line] if line.contains("from a task")), "{lines:?}");
    }
}
