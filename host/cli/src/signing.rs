//! `craftbox keygen` and `craftbox sign`. Their files are minisign's.

use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use minisign::{KeyAlgorithm, KeyPair, SecretKey, SecretKeyBox};
use serde_json::json;

use crate::{Out, Verdict};

const PASSWORD_VARIABLE: &str = "CRAFTBOX_KEY_PASSWORD";

#[derive(clap::Args)]
pub struct KeygenArgs {
    /// The file for the secret key. The public key goes in FILE.pub
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Protect the secret key with a password, from CRAFTBOX_KEY_PASSWORD or else asked for
    #[arg(long)]
    password: bool,
}

#[derive(clap::Args)]
pub struct SignArgs {
    /// The zip to sign. The signature goes in ZIP.minisig
    zip: PathBuf,
    /// The secret key. If it has a password, that comes from CRAFTBOX_KEY_PASSWORD or is asked for
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
}

/// With `None`, minisign asks on the terminal.
fn password() -> Result<Option<String>> {
    match std::env::var(PASSWORD_VARIABLE) {
        Ok(password) if password.is_empty() => bail!("{PASSWORD_VARIABLE} is empty"),
        Ok(password) => Ok(Some(password)),
        Err(_) if io::stdin().is_terminal() => Ok(None),
        Err(_) => bail!("the key's password is needed: set {PASSWORD_VARIABLE}, or run this in a terminal"),
    }
}

fn write_new(path: &Path, text: &str, is_secret: bool) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_secret { 0o600 } else { 0o666 });
    let kind = if is_secret { "secret" } else { "public" };
    let written = options.write(true).create_new(true).open(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write the {kind} key to {}", path.display()))
}

pub fn keygen(args: &KeygenArgs, out: &mut Out) -> Verdict {
    let public_path = args.out.with_added_extension("pub");
    if let Some(taken) = [&args.out, &public_path].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        bail!("{} is there already, and a key is never overwritten", taken.display());
    }
    let KeyPair { pk, sk } = match args.password {
        true => KeyPair::generate_encrypted_keypair(KeyAlgorithm::Ed25519, password()?)?,
        false => KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519)?,
    };
    write_new(&args.out, &sk.to_box(Some("craftbox secret key"))?.into_string(), true)?;
    write_new(&public_path, &pk.to_box()?.into_string(), false)?;
    let json =
        json!({ "secret": args.out.to_string_lossy(), "public": public_path.to_string_lossy(), "key": pk.to_base64() });
    out.result(&json, format!("keep {} secret, and hand out {}", args.out.display(), public_path.display()))
}

fn read_secret_key(path: &Path) -> Result<SecretKey> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    if text.parse::<craftbox::PublicKey>().is_ok() {
        bail!("{} is a public key; signing needs the secret one", path.display());
    }
    let boxed = SecretKeyBox::from_string(text.trim_start_matches('\u{feff}').trim())?;
    // In base64, that is how the bytes start which name Ed25519 and scrypt.
    let has_password = text.lines().any(|line| line.starts_with("RWRTY"));
    let key = if has_password { boxed.into_secret_key(password()?) } else { boxed.into_unencrypted_secret_key() };
    let key = key.map_err(|error| anyhow!("cannot use {} as a secret key: {error}", path.display()))?;
    anyhow::ensure!(
        key.algorithm() == KeyAlgorithm::Ed25519,
        "games verify only Ed25519, and {} is another kind of key",
        path.display()
    );
    Ok(key)
}

pub fn sign(args: &SignArgs, out: &mut Out) -> Verdict {
    if args.zip.is_dir() {
        bail!("{} is a folder; `craftbox pack` makes the zip to sign", args.zip.display());
    }
    let zip = fs::File::open(&args.zip).with_context(|| format!("cannot read {}", args.zip.display()))?;
    let signature = minisign::sign(None, &read_secret_key(&args.key)?, zip, None, Some("signature of a craftbox mod"))?;
    let path = args.zip.with_added_extension("minisig");
    fs::write(&path, signature.into_string()).with_context(|| format!("cannot write {}", path.display()))?;
    out.result(
        &json!({ "signature": path.to_string_lossy() }),
        format!("wrote {}; hand it out beside the zip", path.display()),
    )
}
