//! Arguments and results that are one of a few words.

use serde::{Deserialize, Serialize};

/// Which of the mods to load.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Client,
    Server,
}

/// Something that a mod may do only if it asks, and the game agrees.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Permission {
    Veto,
    Edit,
    Act,
}

/// What to do with a save that has things of mods that are not loaded.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OnMissing {
    Keep,
    Refuse,
    Purge,
}

/// Whether a person or a program is behind an identity.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum IdentityKind {
    Player,
    Agent,
}

/// Whom an owner lets use, fill and empty a block.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Share {
    Nobody,
    Faction,
    Everybody,
}

/// What somebody wants to do with a block.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    Use,
    Insert,
    Take,
    Break,
    Transfer,
}

/// One side of a block, or the way that it looks.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Face {
    North,
    South,
    East,
    West,
    Up,
    Down,
}

/// Converts to the library's enum, and with a last variant after `else`, from it too. That one stands for any later case.
macro_rules! same_as {
    ($ours:ident = $theirs:ident { $($variant:ident),* }) => {
        impl From<$ours> for craftbox::$theirs {
            fn from(choice: $ours) -> Self {
                match choice {
                    $($ours::$variant => Self::$variant),*
                }
            }
        }
    };
    ($ours:ident = $theirs:ident { $($variant:ident),* } else $last:ident) => {
        same_as!($ours = $theirs { $($variant,)* $last });

        impl From<craftbox::$theirs> for $ours {
            fn from(choice: craftbox::$theirs) -> Self {
                match choice {
                    $(craftbox::$theirs::$variant => Self::$variant,)*
                    _ => Self::$last,
                }
            }
        }
    };
}

same_as!(Side = Side { Both, Client, Server });
same_as!(Permission = Permission { Veto, Edit, Act });
same_as!(OnMissing = OnMissing { Keep, Refuse, Purge });
same_as!(Access = Action { Use, Insert, Take, Break, Transfer });
same_as!(IdentityKind = IdentityKind { Player } else Agent);
same_as!(Share = Share { Faction, Everybody } else Nobody);
same_as!(Face = Face { South, East, West, Up, Down } else North);
