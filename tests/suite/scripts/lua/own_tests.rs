//! Lua's own test suite, each file as a script mod under the default limits.

use std::ops::RangeInclusive;

use craftbox::Package;
use craftbox_tests::corpus;
use craftbox_tests::guests::base;
use craftbox_tests::packages::{files, manifest};

/// The suite's switches that leave out what is huge or not portable, and stand-ins for a clock and for progress marks.
const START: &str = "_soft, _port, Message = true, true, print
    os = { clock = function() return 0 end, setlocale = function() end }
    io = { stderr = { write = function() end } }";

/// The lines of a file that need an open file of the `io` library, or load bytecode.
fn left_out(name: &str) -> Vec<RangeInclusive<usize>> {
    match name {
        "calls" => vec![331..=349, 368..=372, 391..=411, 428..=434, 454..=494],
        "errors" => vec![227..=227, 245..=245, 248..=248, 250..=250, 253..=253, 274..=274, 278..=290, 340..=340],
        "strings" => vec![171..=172],
        _ => Vec::new(),
    }
}

fn source(name: &str) -> Vec<u8> {
    let bytes = std::fs::read(corpus::path(&format!("lua-tests/{name}.lua"))).unwrap();
    let mut lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').collect();
    left_out(name).into_iter().flatten().for_each(|number| lines[number - 1] = b"");
    if name == "nextvar" {
        // It needs a key of any other kind than those around it, and has a file there.
        lines[363] = b"[debug.upvalueid(function() return print end, 1)] = 9,";
    }
    lines.join(&b'\n')
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_runs_to_its_end() {
    let names = std::fs::read_dir(corpus::path("lua-tests")).unwrap().map(|entry| entry.unwrap().file_name());
    let names: Vec<_> = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".lua")?.to_owned())).collect();
    let mut ran = 0;
    // `all` is the suite's own runner, and the other two are libraries.
    for name in names.iter().filter(|name| !["all", "bwcoercion", "tracegc"].contains(&name.as_str())) {
        let main = format!("{START}\nrequire 'suite.{name}'\ncraftbox.item('passed')");
        let mut package = files([("mod.toml", &*manifest("m", "script = 'main.lua'")), ("main.lua", &main)]);
        // In a folder, as `math` and others have the names of libraries.
        package.insert(format!("suite/{name}.lua"), source(name));
        package.extend(["bwcoercion", "tracegc"].map(|library| (format!("{library}.lua"), source(library))));
        let runtime = base().mods(Package::from_files(name, package)).load().unwrap_or_else(|error| panic!("{error}"));
        assert!(runtime.catalog().item_id("m:passed").is_some());
        ran += 1;
    }
    assert_eq!(ran, 16);
}
