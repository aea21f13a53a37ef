//! From one table's integers to another's.

use std::marker::PhantomData;

use super::{IdTable, TableError, TableInteger};
use crate::value::{HashMap, Id};

const NOTHING: u32 = u32::MAX;

/// Turns the integers of one [`IdTable`] into those that another has for the same ids.
///
/// ```
/// use craftbox::{IdTable, SaveId, Translator, WireId};
///
/// let theirs = IdTable::from_entries("block", [(WireId(59), "gems:ruby_ore".parse()?)])?;
/// let ours = IdTable::from_entries("block", [(SaveId(56), "gems:ruby_ore".parse()?)])?;
/// let translator = Translator::new(&theirs, &ours);
/// assert_eq!(translator.get(WireId(59))?, SaveId(56));
///
/// let mut chunk = [0u16; 3];
/// translator.translate(&[59u16; 3], &mut chunk)?;
/// assert_eq!(chunk, [56; 3]);
/// assert!(translator.get(WireId(60)).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Translator<A, B> {
    kind: String,
    dense: Vec<u32>,
    /// Integers far beyond the number of entries, which would make `dense` huge.
    sparse: HashMap<u32, u32>,
    unmapped: HashMap<u32, Id>,
    integers: PhantomData<fn(A) -> B>,
}

impl<A: TableInteger, B: TableInteger> Translator<A, B> {
    /// Entries that `to` lacks are an error only when they are asked for.
    pub fn new(from: &IdTable<A>, to: &IdTable<B>) -> Self {
        let (kind, dense_limit) = (from.kind.clone(), (1 << 16) + 4 * from.ids.len());
        let mut translator = Self {
            kind,
            dense: Vec::new(),
            sparse: HashMap::default(),
            unmapped: HashMap::default(),
            integers: PhantomData,
        };
        for &integer in from.ids.keys().chain(from.retired.keys()) {
            let Ok(id) = from.id(A::from_raw(integer)) else { continue };
            match to.integers.get(id) {
                None => _ = translator.unmapped.insert(integer, id.clone()),
                Some(&target) if integer as usize >= dense_limit => _ = translator.sparse.insert(integer, target),
                Some(&target) => {
                    translator.dense.resize(translator.dense.len().max(integer as usize + 1), NOTHING);
                    translator.dense[integer as usize] = target;
                }
            }
        }
        translator
    }

    /// One integer.
    #[inline]
    pub fn get(&self, integer: A) -> Result<B, TableError> {
        match self.dense.get(integer.raw() as usize) {
            Some(&target) if target != NOTHING => Ok(B::from_raw(target)),
            _ => self.beyond(integer.raw()).map(B::from_raw),
        }
    }

    #[cold]
    fn beyond(&self, integer: u32) -> Result<u32, TableError> {
        self.sparse.get(&integer).copied().ok_or_else(|| match self.unmapped.get(&integer) {
            Some(id) => TableError::Unmapped { kind: self.kind.clone(), id: id.clone() },
            None => TableError::UnknownInteger { kind: self.kind.clone(), integer },
        })
    }

    /// A chunk or a packet of plain `u8`, `u16` or `u32`, into a slice of the same length. After an
    /// error, `to` is only partly written.
    pub fn translate<T: Copy + Into<u32>, U: TryFrom<u32>>(&self, from: &[T], to: &mut [U]) -> Result<(), TableError> {
        if from.len() != to.len() {
            return Err(TableError::DoesNotFit);
        }
        let done = self.translate_dense(from, to);
        for (&integer, place) in from[done..].iter().zip(&mut to[done..]) {
            *place = self.get(A::from_raw(integer.into()))?.raw().try_into().map_err(|_| TableError::DoesNotFit)?;
        }
        Ok(())
    }

    /// Goes as far as nothing is out of the ordinary, in runs that the compiler unrolls, and says how far.
    fn translate_dense<T: Copy + Into<u32>, U: TryFrom<u32>>(&self, from: &[T], to: &mut [U]) -> usize {
        const RUN: usize = 8;
        // In a narrow type, one check finds both what is missing and what does not fit.
        let (dense, is_narrow) = (&self.dense[..], U::try_from(NOTHING).is_err());
        let runs = from.as_chunks::<RUN>().0.iter().zip(to.as_chunks_mut::<RUN>().0);
        let is_plain = |(from, to): (&[T; RUN], &mut [U; RUN])| {
            from.iter().zip(to).all(|(&integer, place)| {
                let target = dense.get(integer.into() as usize).filter(|&&target| is_narrow || target != NOTHING);
                target.and_then(|&target| target.try_into().ok()).map(|target| *place = target).is_some()
            })
        };
        RUN * runs.map(is_plain).take_while(|&is_done| is_done).count()
    }
}
