//! Only the dependencies of this package matter.
