//! The registry's record for a mover, as a definition.

use super::equipment::{Lifted, names};
use super::host::names_size;
use super::wit::registry as wit;
use crate::source::definitions::MoverDef;

pub(super) fn mover(mover: wit::Mover) -> Lifted<MoverDef> {
    let wit::Mover { kind, from_faces, to_faces, amount, every, filter, excluded } = mover;
    let lists = [from_faces, to_faces, filter, excluded];
    let bytes = size_of::<MoverDef>() + kind.len() + lists.iter().map(|list| names_size(list)).sum::<usize>();
    let [from, to, filter, except] = lists.map(names);
    (MoverDef { kind: kind.into(), from, to, amount, every, filter, except }, bytes)
}
