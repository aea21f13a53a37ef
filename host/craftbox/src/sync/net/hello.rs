//! The bytes that peers exchange.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use serde::{Deserialize, Serialize};

use super::HandshakeError;
use crate::catalog::Fingerprint;
use crate::sync::tables::{IdTable, WireId};
use crate::value::{Format, Id, ModDigest, Side, check_word, encode};

const MAGIC: &[u8] = b"CBOX";
const FORMAT: u32 = 1;
pub(super) const MAX_BYTES: usize = 16 << 20;
const MAX_MOD_LIST_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct ModEntry {
    pub id: String,
    pub version: String,
    pub side: Side,
    pub recipes: Option<Fingerprint>,
    /// It travels in a section.
    #[serde(skip)]
    pub digest: Option<ModDigest>,
}

/// What follows the list of mods, where the first release does not look. A reader skips those that it does not know.
type Sections = BTreeMap<String, Vec<u8>>;
const DIGESTS: &str = "digests";
const OFFER: &str = "offer";

/// A peer's message. Its tables are still packed: a peer with other mods is told so, however large they are.
pub(super) struct Hello<'a> {
    pub mods: Vec<ModEntry>,
    pub offer: Option<Vec<u8>>,
    pub tables: &'a [u8],
}

/// Ids apart from integers, and integers as steps, because both then pack well.
#[derive(Serialize, Deserialize)]
struct PackedTable {
    kind: String,
    /// From the integer before, or from 0.
    steps: Vec<u32>,
    /// One a line.
    ids: String,
}

pub(super) fn malformed(cause: impl ToString) -> HandshakeError {
    HandshakeError::Malformed(cause.to_string())
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Compression::default());
    // Writing to a `Vec` has no way to fail.
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap_or_default()
}

fn inflate(bytes: &[u8], limit: usize) -> Result<Vec<u8>, HandshakeError> {
    let mut plain = Vec::new();
    flate2::read::ZlibDecoder::new(bytes).take(limit as u64 + 1).read_to_end(&mut plain).map_err(malformed)?;
    if plain.len() > limit {
        return Err(HandshakeError::TooLarge);
    }
    Ok(plain)
}

/// The list of mods with its sections, unless those make it longer than any release reads.
pub(super) fn extended_list(mods: &[ModEntry], offer: Option<&[u8]>) -> Option<Vec<u8>> {
    let digests: Vec<_> = mods.iter().map(|entry| entry.digest).collect();
    let mut sections = Sections::from([(DIGESTS.into(), encode(&digests))]);
    sections.extend(offer.map(|offer| (OFFER.into(), offer.into())));
    Some(encode(&(mods, sections))).filter(|list| list.len() <= MAX_MOD_LIST_BYTES)
}

/// The message, and how large its tables are when inflated.
pub(super) fn write(mod_list: &[u8], tables: &[IdTable<WireId>]) -> (Vec<u8>, usize) {
    let pack = |table: &IdTable<WireId>| PackedTable {
        kind: table.kind().into(),
        steps: table
            .entries()
            .scan(0, |last, (integer, _)| Some(integer.0 - std::mem::replace(last, integer.0)))
            .collect(),
        ids: table.entries().flat_map(|(_, id)| [id.as_str(), "\n"]).collect(),
    };
    let tables = encode(&tables.iter().map(pack).collect::<Vec<_>>());
    ([MAGIC, &encode(&(FORMAT, deflate(mod_list), deflate(&tables)))].concat(), tables.len())
}

pub(super) fn read(bytes: &[u8]) -> Result<Hello<'_>, HandshakeError> {
    if bytes.len() > MAX_BYTES {
        return Err(HandshakeError::TooLarge);
    }
    let bytes = bytes.strip_prefix(MAGIC).ok_or_else(|| malformed("it is not a craftbox handshake"))?;
    let (format, bytes) = postcard::take_from_bytes(bytes).map_err(malformed)?;
    Format::<FORMAT>::check(format).map_err(HandshakeError::Format)?;
    let ((mods, tables), []) = postcard::take_from_bytes::<(&[u8], &[u8])>(bytes).map_err(malformed)? else {
        return Err(malformed("bytes follow its end"));
    };
    let list = inflate(mods, MAX_MOD_LIST_BYTES)?;
    let (mut mods, rest): (Vec<ModEntry>, _) = postcard::take_from_bytes(&list).map_err(malformed)?;
    let mut sections = if rest.is_empty() { Sections::new() } else { postcard::from_bytes(rest).map_err(malformed)? };
    if let Some(digests) = sections.get(DIGESTS) {
        let digests: Vec<Option<ModDigest>> = postcard::from_bytes(digests).map_err(malformed)?;
        mods.iter_mut().zip(digests).for_each(|(entry, digest)| entry.digest = digest);
    }
    let mut seen = crate::value::HashSet::default();
    for entry in &mods {
        check_word(&entry.id).map_err(malformed)?;
        semver::Version::parse(&entry.version)
            .map_err(|_| malformed(format!("the mod `{}` has no valid version", entry.id)))?;
        if !seen.insert(&entry.id) {
            return Err(malformed(format!("the mod `{}` is there twice", entry.id)));
        }
    }
    Ok(Hello { mods, offer: sections.remove(OFFER), tables })
}

/// A peer with the same mods has tables of about `own_size`, so far larger ones are not unpacked.
pub(super) fn read_tables(bytes: &[u8], own_size: usize) -> Result<Vec<IdTable<WireId>>, HandshakeError> {
    /// An empty table is a few bytes to send, and some hundred to hold.
    const MAX_KINDS: usize = 4096;
    let packed: Vec<PackedTable> =
        postcard::from_bytes(&inflate(bytes, 2 * own_size + (1 << 20))?).map_err(malformed)?;
    if packed.len() > MAX_KINDS {
        return Err(HandshakeError::TooLarge);
    }
    let mut kinds = crate::value::HashSet::default();
    let unpack = |PackedTable { kind, steps, ids }: PackedTable| {
        let ids = ids.lines().map(str::parse).collect::<Result<Vec<Id>, _>>().map_err(malformed)?;
        if ids.len() != steps.len() || !kinds.insert(kind.clone()) {
            return Err(malformed("a table is there twice, or has not as many integers as ids"));
        }
        let integers = steps.into_iter().scan(0u32, |last, step| {
            *last = last.saturating_add(step);
            Some(WireId(*last))
        });
        IdTable::from_entries(&kind, integers.zip(ids)).map_err(malformed)
    };
    packed.into_iter().map(unpack).collect()
}
