//! craftbox as a C library: the shared layer, behind pointers. The comments on what is exported become the header's.
//!
//! Each exported function trusts that a pointer is null or else is valid for what the header says, and checks all the rest.
#![allow(unsafe_code, reason = "C passes pointers")]
#![allow(clippy::missing_safety_doc, reason = "the rule above holds for all, and C programmers would read each copy")]

mod callbacks;
mod calling;
mod hot;
mod outcome;
mod pointers;
