//! A peer's handshake, and stored id tables.
#![no_main]

use std::io::Write;
use std::sync::LazyLock;

use craftbox::{Catalog, Definitions, Handshake, Loader, Package, SaveTables, Translator, printable};

static OURS: LazyLock<(Catalog, Handshake)> = LazyLock::new(|| {
    let mut game = Definitions::new();
    game.item("a").renamed_from("b");
    let catalog = Loader::new(Package::empty("g", "1.0.0")).define(game).load_catalog().unwrap();
    (catalog.clone(), Handshake::new(&catalog, &SaveTables::new(&catalog)).unwrap())
});

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (catalog, handshake) = &*OURS;
    // Packed here too, as mutations would never get past zlib's checksum.
    let (mods, tables) = bytes.split_at(bytes.len().min(11));
    let packed = [&b"CBOX"[..], &postcard::to_stdvec(&(1u32, deflate(mods), deflate(tables))).unwrap()].concat();
    for error in [bytes, &packed].into_iter().filter_map(|hello| handshake.accept(hello).err()) {
        assert_eq!(printable(&error.to_string()), error.to_string());
    }

    if let Ok(mut tables) = postcard::from_bytes::<SaveTables>(bytes) {
        tables.reconcile(catalog).unwrap();
        let items = tables.table("item").unwrap();
        assert!(Translator::new(items, &catalog.registries()[0].table()).get(items.integer("g:a").unwrap()).is_ok());
        tables.purge(catalog);
        assert_eq!(postcard::from_bytes::<SaveTables>(&postcard::to_stdvec(&tables).unwrap()).unwrap(), tables);
    }
});
