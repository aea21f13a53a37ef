//! What was written and stored with each release still works.

pub mod first;
mod second;
