//! The files of a data pack, one a line.
#![no_main]

use craftbox::Package;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let paths = [
        "data/x/recipe/r.json",
        "data/x/tags/item/t.json",
        "pack.mcmeta",
        "assets/x/lang/en_us.json",
        "o/data/x/recipe/r.json",
        "data/x/tags/item/u.json",
        "fabric.mod.json",
        "META-INF/mods.toml",
    ];
    craftbox_fuzz::load(Package::from_files("p", paths.into_iter().zip(bytes.split(|&byte| byte == b'\n'))));
});
