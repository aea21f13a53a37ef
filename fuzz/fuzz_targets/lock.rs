//! Lock files, public keys and signatures.
#![no_main]

use craftbox::{Loader, Lock, Package, PublicKey, printable};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let game = Loader::new(Package::empty("g", "1.0.0"));
    match text.parse::<Lock>() {
        Ok(lock) => {
            assert_eq!(lock.to_string().parse().as_ref(), Ok(&lock));
            craftbox_fuzz::load_with(&game.clone().locked(lock));
        }
        Err(error) => assert_eq!(printable(&error.to_string()), error.to_string()),
    }
    // A key's file, and then a signature's.
    let (key, signature) = text.split_once("\n\n").unwrap_or((text, ""));
    if let Ok(key) = key.parse::<PublicKey>() {
        assert_eq!(key.to_string().parse().as_ref(), Ok(&key));
        craftbox_fuzz::load_with(&game.trust(key).mods(Package::from_signed_zip("m.zip", &b"zip"[..], signature)));
    }
});
