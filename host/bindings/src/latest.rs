//! The catalog in which each thread has last looked a recipe up.
//!
//! Locking a handle takes two atomic steps, which add a quarter to a lookup and make threads wait for each other's caches.
//! So a thread keeps its own reference, and only checks that the handle is still alive. The price is that a catalog which
//! another thread has freed stays in memory until this thread's next lookup, or its end.

use std::cell::RefCell;
use std::sync::Arc;

use crate::api::Catalog;
use crate::content::Content;
use crate::error::Result;
use crate::handles::{self, Ticket};
use crate::plain::Handle;

type Latest = (Ticket, Arc<Content>);

thread_local! {
    static LATEST: RefCell<Option<Latest>> = const { RefCell::new(None) };
}

#[inline]
pub(crate) fn with_catalog<R>(handle: Handle, work: impl Fn(&Content) -> Result<R>) -> Result<R> {
    let quickly = LATEST.try_with(|latest| match &*latest.borrow() {
        Some((ticket, content)) if ticket.is_for(handle) => Some(work(content)),
        _ => None,
    });
    quickly.ok().flatten().unwrap_or_else(|| renew(handle, &work))
}

#[cold]
fn renew<R>(handle: Handle, work: &dyn Fn(&Content) -> Result<R>) -> Result<R> {
    let (ticket, content) = (Ticket::new(handle)?, handles::read(handle, |Catalog { content }| Ok(content.clone()))?);
    let result = work(&content);
    // While a thread ends there is nowhere to keep it.
    LATEST.try_with(|latest| latest.replace(Some((ticket, content)))).ok();
    result
}

/// Lets go of this thread's catalog, if it is the one that has been freed.
pub(crate) fn forget(freed: Handle) {
    LATEST.try_with(|latest| latest.borrow_mut().take_if(|(ticket, _)| ticket.handle == freed)).ok();
}
