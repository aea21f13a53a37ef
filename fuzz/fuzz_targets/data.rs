//! Item data in both its encodings, and ids.
#![no_main]

use craftbox::{Data, Id};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for data in [Data::from_bytes(bytes).ok(), serde_json::from_slice(bytes).ok()].into_iter().flatten() {
        assert_eq!(Data::from_bytes(&data.to_bytes()).unwrap(), data);
        assert_eq!(serde_json::from_str::<Data>(&serde_json::to_string(&data).unwrap()).unwrap(), data);
    }
    if let Ok(id) = Id::qualify(&String::from_utf8_lossy(bytes), "m") {
        assert_eq!(format!("{}:{}", id.prefix(), id.name()).parse(), Ok(id));
    }
});
