//! Keys and signatures, in minisign's formats.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::parse_error::ParseError;

/// The public half of a key that signs mods.
///
/// It parses from the text of a `.pub` file that `craftbox keygen` or minisign has made, or from that file's last line
/// alone. It prints as that line.
#[derive(Clone)]
pub struct PublicKey(Arc<(String, minisign_verify::PublicKey)>);

impl PublicKey {
    /// Which of `keys` has signed `bytes`, if any. It is an error if the signature names one of them, and does not hold.
    pub(crate) fn signer_of<'k>(
        keys: impl IntoIterator<Item = &'k Self>,
        bytes: &[u8],
        signature: &str,
    ) -> Result<Option<Self>, &'static str> {
        let signature = minisign_verify::Signature::decode(signature.trim_start_matches('\u{feff}').trim())
            .or(Err("it is not an Ed25519 signature in minisign's format"))?;
        let mut outcome = Ok(None);
        for key in keys {
            match key.0.1.verify(bytes, &signature, true) {
                Ok(()) => return Ok(Some(key.clone())),
                Err(minisign_verify::Error::UnexpectedKeyId) => {}
                Err(_) => outcome = Err("the file or its signature has been changed since it was signed"),
            }
        }
        outcome
    }
}

impl FromStr for PublicKey {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let is_comment = |line: &&str| line.is_empty() || line.starts_with("untrusted comment:");
        let lines: Vec<_> = text.split(['\r', '\n']).map(str::trim).filter(|line| !is_comment(line)).take(2).collect();
        let cause = match lines[..] {
            [line] => match minisign_verify::PublicKey::from_base64(line) {
                Ok(key) => return Ok(Self(Arc::new((line.into(), key)))),
                // The message must not repeat it.
                Err(_) if line.len() > 200 && line.starts_with("RW") => {
                    "it is a secret key; give the `.pub` file beside it"
                }
                Err(_) => "it is not an Ed25519 public key in minisign's format",
            },
            [] => "it has no key",
            _ => "it has several lines, and a public key is one",
        };
        Err(ParseError(cause.into()))
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

impl Eq for PublicKey {}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.0)
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
