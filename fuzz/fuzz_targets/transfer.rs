//! A server's offer and its pieces, and a client's requests for them.
#![no_main]

use std::io::{Read, Write};
use std::sync::LazyLock;

use craftbox::{Handshake, Loader, ModStore, Offer, Package, SaveTables, TransferError, printable};

/// An honest server's offer, and the list of mods in its hello.
static HONEST: LazyLock<(Offer, Vec<u8>)> = LazyLock::new(|| {
    let manifest = "[mod]\nid = 'm'\nversion = '1.0.0'\nname = 'M'\npermissions = ['edit']\n[settings]\nodds = [1]";
    let loader = game().mods(Package::from_files("m", [("mod.toml", manifest)]));
    let catalog = loader.load_catalog().unwrap();
    let offer = loader.offer(&catalog).unwrap();
    let handshake = Handshake::new(&catalog, &SaveTables::new(&catalog)).unwrap().offering(&offer).unwrap();
    let ((_, packed), mut list): ((u32, &[u8]), _) =
        (postcard::from_bytes(&handshake.hello()[4..]).unwrap(), Vec::new());
    flate2::read::ZlibDecoder::new(packed).read_to_end(&mut list).unwrap();
    (offer, list)
});

fn game() -> Loader {
    Loader::new(Package::empty("g", "1.0.0"))
}

fn hello(list: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(list).unwrap();
    [&b"CBOX"[..], &postcard::to_stdvec(&(1u32, encoder.finish().unwrap(), 0u8)).unwrap()].concat()
}

/// Each three bytes of `edits` are a place and the byte to put there. Random bytes would never get past the digests.
fn edited(original: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for &[high, low, byte] in edits.as_chunks().0 {
        bytes[usize::from(u16::from_be_bytes([high, low])) % original.len()] = byte;
    }
    bytes
}

fn join(list: &[u8], piece_edits: &[u8]) -> Result<(), TransferError> {
    let (mut download, mut upload) = (game().join(&hello(list), &ModStore::in_memory())?.accept(), HONEST.0.upload());
    while let Some(request) = download.request() {
        download.receive(&edited(&upload.answer(&request)?, piece_edits))?;
    }
    craftbox_fuzz::load_with(&download.finish()?);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (offer, list) = &*HONEST;
    let outcomes =
        [join(bytes, &[]), join(&edited(list, bytes), &[]), join(list, bytes), offer.upload().answer(bytes).map(drop)];
    for error in outcomes.into_iter().filter_map(Result::err) {
        assert_eq!(printable(&error.to_string()), error.to_string());
    }
});
