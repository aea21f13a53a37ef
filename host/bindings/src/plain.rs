//! The types that C sees as they are. Their layouts and numbers are permanent.

use serde::{Deserialize, Serialize};

/// Names an object, such as a loader, a catalog or a world. It is never 0, and is below 2 to the 53rd.
pub type Handle = u64;

/// How a call ended. A later release may add codes, so treat any but 0 as a failure.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    /// It went well.
    Ok = 0,
    /// The handle is 0, has been freed, or was never given out.
    BadHandle = 1,
    /// The handle names another kind of object than the call needs.
    WrongHandle = 2,
    /// The object is in the middle of a call: on another thread, or the one whose callback this is.
    InUse = 3,
    /// An argument is null, missing, malformed, out of range or not UTF-8.
    BadArgument = 4,
    /// The object has no operation of that name.
    UnknownOperation = 5,
    /// One of the game's callbacks failed.
    CallbackFailed = 6,
    /// A fault in craftbox itself. The object can only be freed.
    Internal = 7,
    /// The mods did not load. The error has the diagnostics.
    LoadFailed = 8,
    /// There is no such id, key, identity, block, tank or slot.
    NotFound = 9,
    /// The key, the identity or the position is taken.
    Taken = 10,
    /// The owner does not allow it.
    Denied = 11,
    /// A mod refused.
    Vetoed = 12,
    /// A mod that had to answer has failed, is quarantined or disabled, or has used up its time.
    ModFailed = 13,
    /// It does not fit in the slots, the inventory or the tank.
    NoRoom = 14,
    /// The machine is busy, paused, or lacks something such as power.
    Stopped = 15,
    /// Another rule of the game forbids it. The message says which.
    NotPossible = 16,
    /// A save could not be read or written.
    SaveFailed = 17,
    /// The peer's mods differ, or what it sent cannot be read.
    BadPeer = 18,
}

/// One of the game's own slots. It is empty if `count` is 0, so zeroed memory is a row of empty slots.
///
/// Its numbers hold for one load of the mods. Never store or send them as they are.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u32; 3]", into = "[u32; 3]")]
pub struct Slot {
    /// The item's number in the catalog.
    pub item: u32,
    /// How many there are.
    pub count: u32,
    /// The number that the catalog has given to the items' data, or 0 if they have none.
    pub data: u32,
}

impl From<[u32; 3]> for Slot {
    fn from([item, count, data]: [u32; 3]) -> Self {
        Self { item, count, data }
    }
}

impl From<Slot> for [u32; 3] {
    fn from(slot: Slot) -> Self {
        [slot.item, slot.count, slot.data]
    }
}

/// What a machine did in a tick. A later release may add kinds, so pass over those that you do not know.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    /// It took the inputs for a timed job.
    Started = 1,
    /// It delivered all outputs of a craft.
    Delivered = 2,
    /// It cannot go on. The operation `status` says why, in words.
    Stalled = 3,
}

/// Something that a machine did in a tick.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TickEvent {
    /// The machine's key.
    pub key: u64,
    /// What it did.
    pub kind: EventKind,
    /// Why it stalled, if it did.
    pub code: Code,
    /// Where it is, or zeros if it was given no position.
    pub position: [i32; 3],
}

/// What is in one tank.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TankLevel {
    /// How much it holds.
    pub amount: u64,
    /// How much it can hold.
    pub capacity: u64,
    /// The number of the fluid, energy or other thing. It is -1 if the tank is empty, or the thing's mod is missing.
    pub thing: i32,
}

/// How serious a line of the log is.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogLevel {
    /// Something that a mod printed.
    Info = 1,
    /// Something that may need attention.
    Warning = 2,
    /// Something failed.
    Error = 3,
}
