//! Who acts, and who owns what.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Names a player or an agent for the life of a world. Every value is an id: "nobody" is `None`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct IdentityId(pub u64);

impl fmt::Display for IdentityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether a person or a program is behind an identity. The rules are the same for both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum IdentityKind {
    /// A person.
    Player,
    /// A program.
    Agent,
}

/// A player or an agent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub(super) id: IdentityId,
    pub(super) kind: IdentityKind,
    pub(super) name: Arc<str>,
    pub(super) faction: Option<Arc<str>>,
}

impl Identity {
    /// Its id.
    pub fn id(&self) -> IdentityId {
        self.id
    }

    /// Player or agent.
    pub fn kind(&self) -> IdentityKind {
        self.kind
    }

    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The faction that it belongs to.
    pub fn faction(&self) -> Option<&str> {
        self.faction.as_deref()
    }
}

/// Whom an owner lets use, fill and empty a block. Breaking and transfer stay the owner's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Share {
    /// Only the owner.
    #[default]
    Nobody,
    /// The owner's faction, if the owner has one.
    Faction,
    /// Anybody.
    Everybody,
}

/// What somebody wants to do with a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Craft with it, or choose its recipe.
    Use,
    /// Put items in.
    Insert,
    /// Take items out.
    Take,
    /// Remove it.
    Break,
    /// Change who owns it or shares in it, or claim it.
    Transfer,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Use => "use",
            Self::Insert => "insert into",
            Self::Take => "take from",
            Self::Break => "break",
            Self::Transfer => "transfer",
        })
    }
}

/// Who built a block and who owns it. A game with its own blocks keeps one of these with each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ownership {
    pub(super) builder: IdentityId,
    pub(super) functional: bool,
    pub(super) owner: Option<IdentityId>,
    pub(super) share: Share,
    pub(super) giver: Option<IdentityId>,
}

impl Ownership {
    /// For a block that `builder` has just placed. Only a functional block gets an owner.
    pub fn new(block: &crate::catalog::Block, builder: IdentityId) -> Self {
        let functional = block.is_functional();
        Self { builder, functional, owner: functional.then_some(builder), share: Share::Nobody, giver: None }
    }

    /// Who placed it. This never changes.
    pub fn builder(&self) -> IdentityId {
        self.builder
    }

    /// Who owns it. A block without an owner is open to anybody.
    pub fn owner(&self) -> Option<IdentityId> {
        self.owner
    }

    /// Whom the owner shares it with.
    pub fn share(&self) -> Share {
        self.share
    }

    /// Whether the block is of a kind that has an owner.
    pub fn is_functional(&self) -> bool {
        self.functional
    }

    /// Who gave it away, for as long as nobody has claimed it since.
    pub fn giver(&self) -> Option<IdentityId> {
        self.giver
    }

    /// Whether two blocks [act](crate::Context::by_block) with the same rights.
    pub(super) fn acts_like(self, other: Self) -> bool {
        (self.owner, self.giver) == (other.owner, other.giver)
    }

    /// Gives a functional block a new owner, or none, by the game's own order. The new owner shares it with nobody.
    /// Does nothing to any other block. For a player's gift, use [`give`](Self::give).
    pub fn set_owner(&mut self, owner: Option<IdentityId>) {
        if self.functional && self.owner != owner {
            (self.owner, self.share) = (owner, Share::Nobody);
        }
        self.giver = None;
    }

    /// The same, as the act of `giver`. Nobody is asked whether they want a gift, so the block does not
    /// [act](crate::Context::by_block) with its new owner's rights until they claim it, by giving it to themselves.
    pub fn give(&mut self, giver: IdentityId, owner: Option<IdentityId>) {
        self.set_owner(owner);
        self.giver = (self.functional && owner != Some(giver)).then_some(giver);
    }

    /// Sets the share mode of a block that has an owner.
    pub fn set_share(&mut self, share: Share) {
        if self.owner.is_some() {
            self.share = share;
        }
    }

    /// For a block whose mod has since made it functional, or plain. It starts without an owner.
    pub fn adapt(&mut self, block: &crate::catalog::Block) {
        if !block.is_functional() {
            self.set_owner(None);
        }
        self.functional = block.is_functional();
    }
}
