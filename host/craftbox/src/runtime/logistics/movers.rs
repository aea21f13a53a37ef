//! One turn of a mover.

use super::exchange::{Contact, Exchange, Leave, ORDER};
use super::items::Items;
use super::stock::Stock;
use super::tanks::Measured;
use crate::catalog::faces::Faces;
use crate::catalog::logistics::Mover;
use crate::runtime::Runtime;
use crate::runtime::slot_source::SlotSource;
use crate::runtime::state::State;
use crate::source::definitions::ITEM;
use crate::value::{Face, Position};

impl<S: Stock, B: SlotSource> Exchange<'_, S, B> {
    /// The blocks at one end of the mover at `position`.
    fn contacts(&self, position: Position, named: Faces) -> Vec<Contact> {
        let Some(own) = self.blocks.block(position) else { return Vec::new() };
        let mut contacts =
            Vec::from_iter(named.meets(Faces::OWN).then_some(Contact { position, through: Faces::OWN, consent: None }));
        for (face, next) in Face::around(position).filter(|&(face, _)| named.turned(own.facing).meets(Faces::of(face)))
        {
            let Some(other) = self.blocks.block(next) else { continue };
            let mut contact = Contact { position: next, through: Faces::of(face.opposite()), consent: None };
            // Nobody chose this neighbour, so a stranger who builds there must be one that the mover is shared with.
            if !named.is_aimed() && !other.ownership.acts_like(own.ownership) {
                let Some(consent) = Leave::given(self.state, &own, position, other.ownership) else { continue };
                contact.consent = Some(consent);
            }
            contacts.push(contact);
        }
        contacts
    }

    fn run_mover(mut self, position: Position, mover: &Mover) -> bool {
        let sources = self.contacts(position, mover.from);
        let mut targets = self.contacts(position, mover.to);
        // `front` and `north` may be the same block.
        targets.retain(|target| sources.iter().all(|source| source.position != target.position));
        for contact in sources {
            self.admit(contact).into_iter().for_each(|party| party.gets = false);
        }
        if !self.parties.iter().any(|party| party.gives) {
            return false;
        }
        for contact in targets {
            self.admit(contact).into_iter().for_each(|party| party.gives = false);
        }
        if !self.parties.iter().any(|party| party.gets) {
            return false;
        }
        self.run(&ORDER, mover.amount, |thing| {
            let is_excepted = mover.except.as_ref().is_some_and(|except| S::is_in(thing, except));
            !is_excepted && mover.filter.as_ref().is_none_or(|filter| S::is_in(thing, filter))
        })
    }
}

impl Runtime {
    /// Says whether it must look again even if no block is changed.
    pub(super) fn run_mover(
        &mut self,
        state: &mut State,
        blocks: &mut impl SlotSource,
        position: Position,
        place: usize,
    ) -> bool {
        let Some(logistics) = state.traffic.movers.get(&position).cloned() else { return false };
        let Some((mover, own)) = logistics.movers.get(place).zip(blocks.block(position)) else { return false };
        let (kind, ownership) = (&*mover.kind, own.ownership);
        match kind {
            ITEM => Exchange::<Items, _>::new(self, state, blocks, kind, ownership).run_mover(position, mover),
            _ => Exchange::<Measured, _>::new(self, state, blocks, kind, ownership).run_mover(position, mover),
        }
    }
}
