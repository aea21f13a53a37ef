//! Where content comes from: packages and their files, read into definitions that nothing has checked yet.

pub(crate) mod definitions;
pub(crate) mod factoriolab;
pub(crate) mod minecraft;
pub(crate) mod package;
