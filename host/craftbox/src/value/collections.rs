//! The collections that the whole library uses.

// Seeded afresh in each process, so that a mod cannot pick ids that collide.
pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub(crate) type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;
/// A list that is most often short enough to need no allocation.
#[cfg(feature = "runtime")]
pub(crate) type Few<T> = smallvec::SmallVec<[T; 2]>;
