//! Digests, locks, signatures, and fetching a server's mods.

mod digests;
mod hostile_servers;
mod joining;
mod locks;
mod signatures;

use craftbox::{Catalog, Download, Handshake, Loader, ModDigest, Offer, Package, PublicKey, SaveTables, TransferError};
use craftbox_tests::packages::{Files, files, manifest};

fn game() -> Loader {
    Loader::new(Package::from_files("base", [("mod.toml", manifest("base", "[settings]\nhard = false"))]))
}

fn mod_files(id: &str, rest: &str) -> Files {
    files([("mod.toml", &*manifest(id, rest)), ("content.toml", "items.ruby = {}")])
}

/// A mod whose zip takes three pieces.
fn large_files(id: &str) -> Files {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = std::iter::repeat_with(|| random.u8(..)).take(600_000).collect();
    mod_files(id, "").into_iter().chain([("assets/noise".into(), noise)]).collect()
}

fn ids(catalog: &Catalog) -> Vec<&str> {
    catalog.mods().iter().map(|info| info.id()).collect()
}

fn digest_of(package: impl Into<Package>) -> ModDigest {
    game().mods(package).load_catalog().unwrap().mods()[1].digest().unwrap()
}

fn refusal(loader: &Loader) -> String {
    loader.load_catalog().unwrap_err().to_string()
}

fn handshake(catalog: &Catalog) -> Handshake {
    Handshake::new(catalog, &SaveTables::new(catalog)).unwrap().exact()
}

struct Author(minisign::KeyPair);

impl Author {
    fn new() -> Self {
        Self(minisign::KeyPair::generate_unencrypted_keypair(minisign::KeyAlgorithm::Ed25519).unwrap())
    }

    fn key(&self) -> PublicKey {
        self.0.pk.to_box().unwrap().into_string().parse().unwrap()
    }

    fn sign(&self, zip: &[u8]) -> String {
        minisign::sign(None, &self.0.sk, zip, None, None).unwrap().into_string()
    }

    fn package(&self, files: &Files) -> Package {
        let zip = craftbox_tests::packages::zipped(files);
        Package::from_signed_zip("signed.zip", zip.clone(), &self.sign(&zip))
    }
}

struct Server {
    offer: Offer,
    handshake: Handshake,
}

impl Server {
    fn new(loader: &Loader) -> Self {
        let catalog = loader.load_catalog().unwrap();
        let offer = loader.offer(&catalog).unwrap();
        Self { handshake: handshake(&catalog).offering(&offer).unwrap(), offer }
    }

    /// Answers up to `most` requests, and says how many bytes that took.
    fn send(&self, download: &mut Download, most: usize) -> Result<usize, TransferError> {
        let (mut upload, mut bytes) = (self.offer.upload(), 0);
        for _ in 0..most {
            let Some(request) = download.request() else { break };
            let piece = upload.answer(&request)?;
            download.receive(&piece)?;
            bytes += piece.len();
        }
        Ok(bytes)
    }

    /// The client's catalog, with which both ends have shaken hands, and how many bytes were sent.
    fn admit(&self, client: &Loader, store: &craftbox::ModStore) -> Result<(Catalog, usize), TransferError> {
        let mut download = client.join(self.handshake.hello(), store)?.accept();
        let bytes = self.send(&mut download, usize::MAX)?;
        let catalog = download.finish()?.load_catalog().unwrap();
        self.handshake.accept(handshake(&catalog).hello())?;
        handshake(&catalog).accept(self.handshake.hello())?;
        Ok((catalog, bytes))
    }
}
