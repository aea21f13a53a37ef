//! What a client sees of the authority's world: a [`Feed`] sends it, and a [`View`] keeps it.
//!
//! Both hold the same `Record` of each block, and a packet has the differences. An amount that changes steadily, such as a
//! job's progress, travels as a `Line`, so it needs no packet until it leaves that line.

mod feed;
mod following;
mod line;
mod looking;
mod record;
mod region;
mod seen;
mod view;

pub use feed::Feed;
pub use record::Reply;
pub use region::Region;
pub use seen::{SeenBlock, SeenContents, SeenJob};
pub use view::{View, ViewError};
