//! Peers that do not keep to the protocol. Their messages are made as docs/formats.md describes them.

use std::collections::BTreeMap;
use std::io::Write;

use craftbox::{ModDigest, ModStore, Package, TransferError};
use craftbox_tests::packages::{Files, files, read_folder, zipped};

use super::{Server, digest_of, game, large_files, mod_files};

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

fn hello(id: &str, digest: ModDigest, bytes: u64, hash: [u8; 32]) -> Vec<u8> {
    let mods = vec![("base", "1.0.0", 0u8, None::<u8>), (id, "1.0.0", 0, None)];
    let parcel = (id, None::<&str>, Vec::<&str>::new(), false, bytes, hash, None::<&str>);
    let sections =
        BTreeMap::from([("digests", encode(&vec![None, Some(digest)])), ("offer", encode(&(vec![parcel], 0u8)))]);
    let mut list = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    list.write_all(&encode(&(mods, sections))).unwrap();
    [&b"CBOX"[..], &encode(&(1u32, list.finish().unwrap(), Vec::<u8>::new()))].concat()
}

fn piece(offset: u64, bytes: &[u8]) -> Vec<u8> {
    [b"CBPC", &encode(&(0u32, offset))[..], bytes].concat()
}

/// What comes of a server that announces `digest` for the mod `gems` and sends `zip`; and what that has left on the disk.
fn fetch(digest: ModDigest, zip: &[u8], hash_of: &[u8]) -> (Result<craftbox::Loader, TransferError>, Files) {
    let folder = tempfile::tempdir().unwrap();
    let (hello, store) =
        (hello("gems", digest, zip.len() as u64, blake3::hash(hash_of).into()), folder.path().join("a/b/store"));
    let mut download = game().join(&hello, &ModStore::in_folder(store)).unwrap().accept();
    download.request().unwrap();
    let received = download.receive(&piece(0, zip));
    let finished = download.finish();
    assert_eq!(received.err(), finished.as_ref().err().cloned());
    (finished, read_folder(folder.path()))
}

#[test]
fn a_zip_that_is_not_what_was_announced_is_refused_and_leaves_nothing() {
    let digest = |files: &Files| digest_of(Package::from_files("gems", files.clone()));
    let (honest, greedy, other) =
        (mod_files("gems", ""), mod_files("gems", "permissions = ['edit']"), mod_files("other", ""));
    let with = |path| zipped(&honest.clone().into_iter().chain(files([(path, "evil")])).collect());
    assert_eq!(fetch(digest(&honest), &zipped(&honest), &zipped(&honest)).1.len(), 1);
    assert!(
        fetch(digest(&honest), &zipped(&honest), b"other")
            .0
            .unwrap_err()
            .to_string()
            .contains("do not have the digest")
    );
    for (announced, zip, words) in [
        (&honest, with("assets/extra"), "its digest is"),
        (&honest, with("../../escape"), "the path `../../escape` leads out of its zip"),
        (&honest, with("/tmp/escape"), "leads out of its zip"),
        (&honest, with("C:\\escape"), "leads out of its zip"),
        (&honest, b"not a zip".into(), "not a readable zip"),
        (&greedy, zipped(&greedy), "its permissions or its code are not as the server announced"),
        (&other, zipped(&other), "it is `other` 1.0.0"),
    ] {
        let (outcome, left) = fetch(digest(announced), &zip, &zip);
        let error = outcome.unwrap_err().to_string();
        assert!(error.starts_with("the server's `gems` is refused") && error.contains(words), "{error}");
        assert_eq!(left, Files::new());
    }
    // A file that no digest covers cannot be slipped in beside an honest mod.
    let (loader, _) = fetch(digest(&honest), &with("assets/.hidden"), &with("assets/.hidden"));
    assert_eq!(loader.unwrap().assets().unwrap().read("gems", ".hidden", 100), None);
}

#[test]
fn an_offer_of_a_path_or_of_an_endless_file_is_refused() {
    let digest = digest_of(Package::empty("gems", "1.0.0"));
    for (id, bytes, words) in [
        ("../gems", 9, "malformed"),
        ("gems", u64::MAX, "too large"),
        ("gems", 0, "an empty file"),
        ("base", 9, "twice"),
    ] {
        let error = game().join(&hello(id, digest, bytes, [0; 32]), &ModStore::in_memory()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_piece_that_is_short_long_or_unasked_changes_nothing() {
    let (server, folder) =
        (Server::new(&game().mods(Package::from_files("big", large_files("big")))), tempfile::tempdir().unwrap());
    let mut download = game().join(server.handshake.hello(), &ModStore::in_folder(folder.path())).unwrap().accept();
    let mut upload = server.offer.upload();
    let pieces: Vec<_> =
        std::iter::from_fn(|| download.request()).map(|request| upload.answer(&request).unwrap()).collect();
    for right in &pieces {
        let before = (download.bytes_lacking(), read_folder(folder.path()));
        let others = pieces.iter().filter(|other| *other != right).cloned();
        for wrong in others.chain([right[..right.len() - 1].into(), [&right[..], &[0]].concat(), Vec::new()]) {
            assert!(matches!(download.receive(&wrong), Err(TransferError::Malformed(_))));
        }
        assert!(before == (download.bytes_lacking(), read_folder(folder.path())));
        download.receive(right).unwrap();
    }
    assert!(download.receive(&piece(600_000, &[0; 1000])).unwrap_err().to_string().contains("has not been asked for"));
    assert!(pieces.len() == 3 && download.finish().is_ok());
}

#[test]
fn a_server_sends_only_what_it_offers_and_not_for_ever() {
    let mut upload = Server::new(&game().mods(Package::from_files("big", large_files("big")))).offer.upload();
    let request = |zip: u32, offset: u64| [&b"CBRQ"[..], &encode(&(zip, offset))].concat();
    for wrong in [request(1, 0), request(0, 1 << 20), request(0, u64::MAX), b"../secret".into()] {
        assert!(matches!(upload.answer(&wrong), Err(TransferError::Malformed(_))));
    }
    (0..6).for_each(|_| assert!(upload.answer(&request(0, 0)).unwrap().len() <= craftbox::Upload::MAX_PIECE_BYTES));
    assert_eq!(upload.answer(&request(0, 0)), Err(TransferError::TooManyRequests));
}
