//! `content.toml`, and the validator behind it.
#![no_main]

use craftbox::Package;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    craftbox_fuzz::load(Package::from_files(
        "m",
        [("mod.toml", &b"[mod]\nid = 'm'\nversion = '1.0.0'"[..]), ("content.toml", bytes)],
    ));
});
