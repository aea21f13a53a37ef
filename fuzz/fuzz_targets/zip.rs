//! Finding packages in a zip.
#![no_main]

use craftbox::Package;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    craftbox_fuzz::load(Package::from_zip("p.zip", bytes.to_vec()));
});
