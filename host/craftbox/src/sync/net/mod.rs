//! Multiplayer, with no I/O of its own.

mod hello;
mod mismatch;
pub(crate) mod offer;
pub(crate) mod pieces;

use std::collections::BTreeMap;
use std::fmt;

use hello::{Hello, ModEntry};
pub use mismatch::Mismatch;
use offer::Offer;

use crate::catalog::Catalog;
use crate::source::definitions::ITEM;
use crate::sync::tables::{IdTable, PackedStack, SaveId, SaveTables, TableError, Translator, WireId, no_table};
use crate::value::{NamedStack, Side, Stack, encode};

/// Why two peers cannot play together. The text is for the player on this side, and safe to print.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HandshakeError {
    /// The mods differ. There is one reason for each.
    #[error("your mods do not match the other side's: {}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Refused(Vec<Mismatch>),
    /// The peer has a release of craftbox with another handshake.
    #[error("the other side's handshake cannot be read: {0}; use the same version of the game")]
    Format(String),
    /// The message is over 16 MiB, or its tables are over twice ours and a MiB more.
    #[error("the other side's handshake is far larger than these mods would make it")]
    TooLarge,
    /// The message is cut short, damaged, or contradicts itself.
    #[error("the other side's handshake is malformed: {0}")]
    Malformed(String),
}

/// One peer's side of the handshake. It serves any number of connections.
///
/// Each peer sends its [`hello`](Self::hello) and [`accept`](Self::accept)s the other's. After
/// that each sends its own integers, and the receiver translates.
///
/// ```
/// use craftbox::{Definitions, Handshake, Loader, Package, SaveTables};
///
/// let peer = |integer| {
///     let mut game = Definitions::new();
///     game.item("coal").pin(integer);
///     let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog().unwrap();
///     (Handshake::new(&catalog, &SaveTables::new(&catalog)).unwrap(), catalog)
/// };
/// let ((host, host_catalog), (client, client_catalog)) = (peer(56), peer(59));
/// let (to_client, to_host) = (host.accept(client.hello())?, client.accept(host.hello())?);
///
/// let packet = to_host.send_stack(&client_catalog.parse_stack("3 coal")?)?;
/// assert_eq!(to_client.receive_stack(&packet)?, host_catalog.parse_stack("3 coal")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Handshake {
    catalog: Catalog,
    mods: Vec<ModEntry>,
    /// The loaded entries, at the save's integers.
    saved: Vec<IdTable<SaveId>>,
    sent: std::sync::Arc<[IdTable<WireId>]>,
    hello: Vec<u8>,
    tables_size: usize,
    is_exact: bool,
}

impl Handshake {
    /// The longest message that [`accept`](Self::accept) takes. Read no more from a socket.
    pub const MAX_HELLO_BYTES: usize = hello::MAX_BYTES;

    /// `tables` give the integers that this peer sends, and must be
    /// [reconciled](SaveTables::reconcile) with `catalog`. A peer without a save uses new ones.
    pub fn new(catalog: &Catalog, tables: &SaveTables) -> Result<Self, TableError> {
        let (mut saved, mut sent) = (Vec::new(), Vec::new());
        for registry in catalog.registries() {
            let (kind, table) = (registry.kind(), tables.table(registry.kind())?);
            let numbered = |id: &crate::value::Id| {
                let integer = table
                    .integer(id.as_str())
                    .ok_or_else(|| TableError::Invalid(format!("it lacks `{id}`; reconcile it first")))?;
                Ok((integer, id.clone()))
            };
            let entries =
                registry.entries().iter().map(|entry| numbered(entry.id())).collect::<Result<Vec<_>, TableError>>()?;
            sent.push(IdTable::from_entries(
                kind,
                entries.iter().map(|(integer, id)| (WireId(integer.0), id.clone())),
            )?);
            saved.push(IdTable::from_entries(kind, entries)?);
        }
        let recipes = catalog.recipe_fingerprints();
        let entry = |info: &crate::value::ModInfo| ModEntry {
            id: info.id().into(),
            version: info.version().into(),
            side: info.side(),
            recipes: recipes.get(info.id()).copied(),
            digest: info.digest().filter(|_| info.side() == Side::Both),
        };
        let mods: Vec<_> = catalog.mods().iter().map(entry).collect();
        let list = hello::extended_list(&mods, None).unwrap_or_else(|| encode(&mods));
        let (hello, tables_size) = hello::write(&list, &sent);
        Ok(Self { catalog: catalog.clone(), mods, saved, sent: sent.into(), hello, tables_size, is_exact: false })
    }

    /// Also refuses a peer whose copy of a mod, or of the game, has other files under the same version. A peer of the first
    /// release sends no digests, and is not refused for that.
    #[must_use]
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Adds an offer of this server's mods to the hello, so that a client can [join](crate::Loader::join) without them.
    ///
    /// It fails with `TooLarge` if the list of mods, with their settings and signatures, is over 1 MiB.
    pub fn offering(self, offer: &Offer) -> Result<Self, HandshakeError> {
        let list = hello::extended_list(&self.mods, Some(&offer.terms())).ok_or(HandshakeError::TooLarge)?;
        Ok(Self { hello: hello::write(&list, &self.sent).0, ..self })
    }

    /// The message to send: this peer's mods and tables.
    pub fn hello(&self) -> &[u8] {
        &self.hello
    }

    /// Checks the other peer's message, which may come from anybody.
    ///
    /// Mods that run on both sides must be the same, in the same versions, with the same ids.
    /// One-sided mods may differ, and so may recipes.
    pub fn accept(&self, hello: &[u8]) -> Result<Session, HandshakeError> {
        let refuse_on = |found: Vec<_>| if found.is_empty() { Ok(()) } else { Err(HandshakeError::Refused(found)) };
        let Hello { mods, tables: packed, .. } = hello::read(hello)?;
        let differing_files: Vec<_> = mismatch::in_files(&self.mods, &mods).collect();
        let inexact = differing_files.iter().filter(|_| self.is_exact);
        let inexact = inexact.map(|entry| Mismatch::Files { id: entry.id.clone(), version: entry.version.clone() });
        refuse_on(mismatch::in_mods(&self.mods, &mods).into_iter().chain(inexact).collect())?;
        let received = hello::read_tables(packed, self.tables_size)?;
        refuse_on(mismatch::in_ids((&self.mods, &self.sent), (&mods, &received)))?;

        let translator = |table: &IdTable<WireId>| {
            let ours = self.saved.iter().find(|ours| ours.kind() == table.kind())?;
            Some((table.kind().to_owned(), Translator::new(table, ours)))
        };
        Ok(Session {
            catalog: self.catalog.clone(),
            incoming: received.iter().filter_map(translator).collect(),
            sent: self.sent.clone(),
            received,
            differing_recipes: mismatch::in_recipes(&self.mods, &mods),
            differing_files: differing_files.into_iter().map(|entry| entry.id.clone()).collect(),
        })
    }
}

impl fmt::Debug for Handshake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handshake").field("mods", &self.mods).finish_non_exhaustive()
    }
}

/// One connection's translations. It never changes, and no other session affects it.
#[derive(Debug)]
pub struct Session {
    catalog: Catalog,
    sent: std::sync::Arc<[IdTable<WireId>]>,
    received: Vec<IdTable<WireId>>,
    incoming: BTreeMap<String, Translator<WireId, SaveId>>,
    differing_recipes: Vec<String>,
    differing_files: Vec<String>,
}

fn of_kind<'a>(tables: &'a [IdTable<WireId>], kind: &str) -> Result<&'a IdTable<WireId>, TableError> {
    tables.iter().find(|table| table.kind() == kind).ok_or_else(|| no_table(kind))
}

impl Session {
    /// The mods whose recipes are not the same on both sides, as with other settings, other tags or
    /// a server-only mod. A client cannot foresee what their crafts give.
    pub fn differing_recipes(&self) -> &[String] {
        &self.differing_recipes
    }

    /// The mods of which the peers have different copies under one version. An [exact](Handshake::exact) handshake
    /// refuses those.
    pub fn differing_files(&self) -> &[String] {
        &self.differing_files
    }

    /// From the peer's integers of one kind to those of this peer's save.
    pub fn incoming(&self, kind: &str) -> Result<&Translator<WireId, SaveId>, TableError> {
        self.incoming.get(kind).ok_or_else(|| no_table(kind))
    }

    /// The integers that the peer sends, to make [other translators](Translator::new) from.
    pub fn peer_table(&self, kind: &str) -> Result<&IdTable<WireId>, TableError> {
        of_kind(&self.received, kind)
    }

    /// The integers that this peer sends. They equal its save's.
    pub fn own_table(&self, kind: &str) -> Result<&IdTable<WireId>, TableError> {
        of_kind(&self.sent, kind)
    }

    /// A stack as this peer sends it. A missing mod's item cannot be sent.
    pub fn send_stack(&self, stack: &Stack) -> Result<PackedStack<WireId>, TableError> {
        let NamedStack { item: id, count, data } = self.catalog.name_stack(stack);
        let item = self.own_table(ITEM)?.integer(id.as_str()).ok_or(TableError::Unmapped { kind: ITEM.into(), id })?;
        Ok(PackedStack { item, count, data })
    }

    /// A stack that the peer sent, in this peer's catalog.
    pub fn receive_stack(&self, stack: &PackedStack<WireId>) -> Result<Stack, TableError> {
        let id = self.peer_table(ITEM)?.id(stack.item)?;
        let item = self
            .catalog
            .item_id(id.as_str())
            .ok_or_else(|| TableError::Unmapped { kind: ITEM.into(), id: id.clone() })?;
        Ok(Stack { item, count: stack.count, data: stack.data.clone() })
    }
}
