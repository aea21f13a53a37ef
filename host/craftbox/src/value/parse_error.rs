//! The error of the values that are read from text with `parse`.

/// Text that is not a [`Language`](crate::Language), a [`Lock`](crate::Lock), a [`ModDigest`](crate::ModDigest) or a
/// [`PublicKey`](crate::PublicKey). It says why.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);
