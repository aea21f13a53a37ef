//! The registry's record for a mover, as a definition.

use super::equipment::{Lifted, names};
use super::host::names_size;
use super::wit::registry as wit;
use crate::source::definitions::MoverDef;

pub(super) fn mover(mover: wit::Mover) -> Lifted<MoverDef> {
    let wit::Mover { kind, from, to, amount, every, filter, except } = mover;
    let lists = [from, to, filter, except];
    let bytes = size_of::<MoverDef>() + kind.len() + lists.iter().map(|list| names_size(list)).sum::<usize>();
    let [from, to, filter, except] = lists.map(names);
    (MoverDef { kind: kind.into(), from, to, amount, every, filter, except }, bytes)
}
