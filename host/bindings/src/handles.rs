//! The table of objects. A handle is a number and not a pointer, so a wrong one is an error and never a crash.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError, RwLock, TryLockError};

use crate::api::{Catalog, Download, Guide, Loader, Runtime, Session, Upload, View, World};
use crate::error::{Error, Result};
use crate::plain::{Code, Handle};

// From the lowest bit up, a handle is a kind, a place in the table, and how often that place has been used.
const KIND_BITS: u32 = 4;
const PLACE_BITS: u32 = 22;
const ONE_USE: u64 = 1 << (KIND_BITS + PLACE_BITS);
/// JSON readers that keep numbers as floats would round a larger one.
const MAX_HANDLE: u64 = (1 << 53) - 1;

/// Aligned, so that threads with different handles never write to one cache line.
#[derive(Default)]
#[repr(align(64))]
struct Cell {
    /// 0 while it is vacant. It can be read while the object is locked.
    handle: AtomicU64,
    object: RwLock<Option<Object>>,
}

static CELLS: boxcar::Vec<Cell> = boxcar::Vec::new();
/// The next handle of each vacant cell, without its kind.
static VACANT: Mutex<Vec<Handle>> = Mutex::new(Vec::new());

/// A type that has handles.
pub(crate) trait Held: Sized {
    const KIND: Kind;
    fn into_object(self) -> Object;
    fn within(object: &Object) -> Option<&Self>;
    fn within_mut(object: &mut Object) -> Option<&mut Self>;
}

macro_rules! kinds {
    ($($name:ident),*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Kind { $($name),* }

        const KINDS: &[Kind] = &[$(Kind::$name),*];

        pub(crate) enum Object { $($name(Box<$name>)),* }

        $(impl Held for $name {
            const KIND: Kind = Kind::$name;

            fn into_object(self) -> Object {
                Object::$name(Box::new(self))
            }

            #[inline]
            fn within(object: &Object) -> Option<&Self> {
                if let Object::$name(held) = object { Some(held) } else { None }
            }

            fn within_mut(object: &mut Object) -> Option<&mut Self> {
                if let Object::$name(held) = object { Some(held) } else { None }
            }
        })*
    };
}
kinds!(Loader, Catalog, Guide, Runtime, World, Session, Upload, Download, View);

pub(crate) fn add<T: Held>(object: T) -> Result<Handle> {
    let vacant = VACANT.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let handle = match vacant {
        Some(handle) => handle,
        None => match CELLS.push(Cell::default()) as u64 {
            place if place < 1 << PLACE_BITS => ONE_USE | place << KIND_BITS,
            _ => {
                return Err(Error::new(
                    Code::NotPossible,
                    "millions of handles are in use; free those that you are done with",
                ));
            }
        },
    } | T::KIND as u64;
    let cell = &CELLS[place_of(handle)];
    *cell.object.write().unwrap_or_else(PoisonError::into_inner) = Some(object.into_object());
    cell.handle.store(handle, Ordering::Release);
    Ok(handle)
}

pub(crate) fn remove(handle: Handle) -> Result<()> {
    let cell = cell_of(handle)?;
    let mut object = match cell.object.try_write() {
        Ok(object) => object,
        Err(TryLockError::Poisoned(broken)) => broken.into_inner(),
        Err(busy) => return Err(refusal(handle, busy)),
    };
    cell_of(handle)?;
    cell.handle.store(0, Ordering::Release);
    let removed = object.take();
    drop(object);
    cell.object.clear_poison();
    let next = (handle >> KIND_BITS << KIND_BITS) + ONE_USE;
    if next <= MAX_HANDLE {
        VACANT.lock().unwrap_or_else(PoisonError::into_inner).push(next);
    }
    // Last, and with no lock held, since it releases the game's callbacks.
    drop(removed);
    Ok(())
}

/// Tells, without any lock, whether a handle is still alive.
pub(crate) struct Ticket {
    pub handle: Handle,
    cell: &'static Cell,
}

impl Ticket {
    pub fn new(handle: Handle) -> Result<Self> {
        Ok(Self { handle, cell: cell_of(handle)? })
    }

    #[inline]
    pub fn is_for(&self, handle: Handle) -> bool {
        self.handle == handle && self.cell.handle.load(Ordering::Acquire) == handle
    }
}

pub(crate) fn kind_of(handle: Handle) -> Result<Kind> {
    cell_of(handle)?;
    Ok(KINDS[handle as usize % (1 << KIND_BITS)])
}

/// Lends an object that any number of calls may use at once.
#[inline]
pub(crate) fn read<T: Held, R>(handle: Handle, work: impl FnOnce(&T) -> Result<R>) -> Result<R> {
    let cell = cell_of(handle)?;
    let object = cell.object.try_read().map_err(|error| refusal(handle, error))?;
    // It may have been freed before the lock was taken.
    let object = object.as_ref().filter(|_| cell.handle.load(Ordering::Acquire) == handle);
    work(object.and_then(T::within).ok_or_else(|| wrong_kind(handle, T::KIND))?)
}

/// Lends an object to one call alone. Another gets an error and does not wait, as it may be that call's own callback.
pub(crate) fn write<T: Held, R>(handle: Handle, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
    if kind_of(handle)? != T::KIND {
        return Err(wrong_kind(handle, T::KIND));
    }
    let cell = cell_of(handle)?;
    let mut object = cell.object.try_write().map_err(|error| refusal(handle, error))?;
    cell_of(handle)?;
    work(object.as_mut().and_then(T::within_mut).ok_or_else(|| bad_handle(handle))?)
}

#[inline]
fn place_of(handle: Handle) -> usize {
    (handle % ONE_USE) as usize >> KIND_BITS
}

#[inline]
fn cell_of(handle: Handle) -> Result<&'static Cell> {
    let is_its = |cell: &&Cell| handle != 0 && cell.handle.load(Ordering::Acquire) == handle;
    CELLS.get(place_of(handle)).filter(is_its).ok_or_else(|| bad_handle(handle))
}

#[cold]
fn bad_handle(handle: Handle) -> Error {
    match handle {
        0 => Error::new(Code::BadHandle, "the handle is null"),
        _ => Error::new(Code::BadHandle, "the handle has been freed, or was never given out"),
    }
}

#[cold]
fn wrong_kind(handle: Handle, needed: Kind) -> Error {
    match kind_of(handle) {
        Ok(kind) => Error::new(Code::WrongHandle, format!("this needs a {needed:?}, and the handle is a {kind:?}")),
        Err(error) => error,
    }
}

#[cold]
fn refusal<T>(handle: Handle, error: TryLockError<T>) -> Error {
    match (kind_of(handle), error) {
        (Err(error), _) => error,
        (Ok(kind), TryLockError::WouldBlock) => Error::new(
            Code::InUse,
            format!("the {kind:?} is in the middle of a call, on another thread or the one that made this callback"),
        ),
        (Ok(kind), TryLockError::Poisoned(_)) => {
            Error::new(Code::Internal, format!("an earlier bug has broken the {kind:?}, and it can only be freed"))
        }
    }
}
