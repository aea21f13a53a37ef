//! `mod.toml`.
#![no_main]

use craftbox::Package;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    craftbox_fuzz::load(Package::from_files("m", [("mod.toml", bytes)]));
});
