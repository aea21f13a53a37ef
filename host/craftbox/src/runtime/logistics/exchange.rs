//! One turn of a mover or a network: who may take part, and who gives and gets how much.

use super::stock::{Opening, Stock};
use crate::catalog::faces::Faces;
use crate::runtime::Runtime;
use crate::runtime::access::check_share;
use crate::runtime::identity::{Action, Ownership};
use crate::runtime::slot_source::{BlockView, SlotSource};
use crate::runtime::state::{Context, State, lot, scatter};
use crate::value::{HashMap, Hook, Id, Position, TankRole};

/// What is served first, as the role that gives and the role that gets.
pub(super) const ORDER: [(TankRole, TankRole); 4] = [
    (TankRole::Output, TankRole::Input),
    (TankRole::Store, TankRole::Input),
    (TankRole::Output, TankRole::Store),
    (TankRole::Store, TankRole::Store),
];

/// Leave to do something with one block: which block, and who asks.
#[derive(Clone)]
pub(super) struct Leave(Id, Context);

impl Leave {
    /// If the block's owner gives it to a block with the ownership `asking`. The hooks are asked later.
    pub fn given(state: &State, block: &BlockView<'_>, position: Position, asking: Ownership) -> Option<Self> {
        let context = block.context(Context::new().by_block(asking), position);
        // A share is the same for taking and for inserting.
        check_share(state, Action::Take, block.id, &context).ok().map(|()| Self(block.id.clone(), context))
    }
}

/// How a carrier touches a block.
pub(super) struct Contact {
    pub position: Position,
    pub through: Faces,
    /// The block's own leave to use the carrier, where that is needed.
    pub consent: Option<Leave>,
}

/// A block that takes part.
pub(super) struct Party<S> {
    pub position: Position,
    pub stock: S,
    pub gives: bool,
    pub gets: bool,
    leave: Leave,
    consent: Option<Leave>,
    /// What the hooks have said to taking from it, and to inserting into it.
    verdicts: [Option<bool>; 2],
    is_changed: bool,
}

/// Divides `total` equally, but gives nobody more than their claim. What does not divide goes to the earliest.
fn share_out(mut total: u64, claims: &[(usize, u64)]) -> Vec<(usize, u64)> {
    let mut rising: Vec<_> = claims.iter().map(|&(_, claim)| claim).collect();
    rising.sort_unstable();
    let mut level = u64::MAX;
    for (served, &claim) in rising.iter().enumerate() {
        let waiting = (rising.len() - served) as u64;
        if claim > total / waiting {
            (level, total) = (total / waiting, total % waiting);
            break;
        }
        total -= claim;
    }
    let share = |&(party, claim): &(usize, u64)| {
        let odd = u64::from(claim > level && total > 0);
        total -= odd;
        (party, claim.min(level) + odd)
    };
    claims.iter().map(share).filter(|&(_, share)| share > 0).collect()
}

pub(super) struct Exchange<'a, S, B> {
    pub runtime: &'a mut Runtime,
    pub state: &'a mut State,
    pub blocks: &'a mut B,
    kind: &'a str,
    /// The carrier's.
    pub ownership: Ownership,
    pub parties: Vec<Party<S>>,
    /// Whether a hook has refused, or was out of fuel. Nothing tells when that ends.
    is_refused: bool,
}

impl<'a, S: Stock, B: SlotSource> Exchange<'a, S, B> {
    pub fn new(
        runtime: &'a mut Runtime,
        state: &'a mut State,
        blocks: &'a mut B,
        kind: &'a str,
        ownership: Ownership,
    ) -> Self {
        Self { runtime, state, blocks, kind, ownership, parties: Vec::new(), is_refused: false }
    }

    /// Adds a block, if its owner lets the carrier at it. It may give and get as far as its stock allows.
    pub fn admit(&mut self, Contact { position, through, consent }: Contact) -> Option<&mut Party<S>> {
        let placed = self.blocks.block(position).filter(BlockView::holds_anything)?;
        let block = self.runtime.catalog.block(placed.id.as_str())?;
        let leave = Leave::given(self.state, &placed, position, self.ownership)?;
        placed.key.iter().for_each(|key| self.state.traffic.watch(key, position));
        let stock = S::open(self.runtime, self.state, &Opening { block, placed: &placed, through }, self.kind);
        let (gives, gets) = (stock.may_offer(), stock.has_room(&self.runtime.catalog));
        let party = Party { position, stock, gives, gets, leave, consent, verdicts: [None; 2], is_changed: false };
        Some(self.parties.push_mut(party))
    }

    fn is_allowed(&mut self, party: usize, action: Action) -> bool {
        let Party { leave, consent, verdicts, .. } = &mut self.parties[party];
        let counterpart = if action == Action::Take { Action::Insert } else { Action::Take };
        let is_allowed = *verdicts[usize::from(action == Action::Insert)].get_or_insert_with(|| {
            let mut questions = [(&*leave, action)].into_iter().chain(consent.iter().map(|leave| (leave, counterpart)));
            questions.all(|(Leave(block, context), action)| {
                let guests = &self.runtime.guests;
                guests
                    .subscribers(Hook::Access)
                    .iter()
                    .all(|&guest| guests.may_call(guest) || !guests.is_concerned(guest, Hook::Access, Some(block)))
                    && self.runtime.check_access(self.state, action, block, context).is_ok()
            })
        });
        self.is_refused |= !is_allowed;
        is_allowed
    }

    /// Moves up to `most` of one thing, and says how much.
    fn carry(&mut self, thing: &S::Thing, givers: &[usize], (from, to): (TankRole, TankRole), most: u64) -> u64 {
        let mut rooms = Vec::new();
        for (number, party) in self.parties.iter().enumerate().filter(|(_, party)| party.gets) {
            // A store that gave to itself would never settle.
            if from != to || !party.gives {
                rooms.push((number, party.stock.room(&mut self.runtime.intake, to, thing, most)));
            }
        }
        rooms.retain(|&(_, room)| room > 0);
        // The hooks are asked only about what would otherwise move.
        let givers = givers.iter().filter(|_| !rooms.is_empty());
        let mut supplies: Vec<_> =
            givers.map(|&number| (number, self.parties[number].stock.held(from, thing))).collect();
        supplies.retain(|&(number, _)| self.is_allowed(number, Action::Take));
        rooms.retain(|&(number, _)| !supplies.is_empty() && self.is_allowed(number, Action::Insert));

        let supply = supplies.iter().fold(0, |sum: u64, &(_, held)| sum.saturating_add(held));
        let mut moved = 0;
        for (number, share) in share_out(supply.min(most), &rooms) {
            self.parties[number].is_changed = true;
            moved += self.parties[number].stock.put(&mut self.runtime.intake, to, thing, share);
        }
        for (number, share) in share_out(moved, &supplies) {
            self.parties[number].is_changed = true;
            self.parties[number].stock.take(from, thing, share);
        }
        moved
    }

    /// Moves up to `most` in all, and says whether the carrier must look again even if no block is changed.
    pub fn run(mut self, order: &[(TankRole, TankRole)], mut most: u64, is_wanted: impl Fn(&S::Thing) -> bool) -> bool {
        let tick = self.state.current_tick();
        self.parties.retain(|party| party.gives || party.gets);
        self.parties.sort_by_cached_key(|party| (lot(scatter(party.position), tick), party.position));
        for &roles in order {
            for (thing, givers) in self.offers(roles.0, &is_wanted) {
                if most > 0 {
                    most -= self.carry(&thing, &givers, roles, most);
                }
            }
        }
        let is_restless = self.is_refused || self.parties.iter().any(|party| party.stock.is_drifting());
        self.commit();
        is_restless
    }

    /// Each thing with the parties that have it, in the order in which they come up.
    fn offers(&self, role: TankRole, is_wanted: impl Fn(&S::Thing) -> bool) -> Vec<(S::Thing, Vec<usize>)> {
        let (mut offers, mut places) = (Vec::<(_, Vec<usize>)>::new(), HashMap::default());
        for (number, party) in self.parties.iter().enumerate().filter(|(_, party)| party.gives) {
            for thing in party.stock.offers(role).filter(&is_wanted) {
                let place = *places.entry(thing.clone()).or_insert(offers.len());
                match offers.get_mut(place) {
                    Some((_, givers)) => givers.extend((givers.last() != Some(&number)).then_some(number)),
                    None => offers.push((thing, vec![number])),
                }
            }
        }
        offers
    }

    /// Writes back all changes, or none if the game will not take one of them.
    fn commit(mut self) {
        self.parties.retain(|party| party.is_changed);
        let mut written = Vec::new();
        for party in &self.parties {
            let Some(slots) = party.stock.slots() else { continue };
            let before = self.blocks.block(party.position).map(|block| [block.inputs, block.outputs].concat());
            match before {
                Some(before) if self.blocks.set_slots(party.position, slots) => written.push((party.position, before)),
                _ => return written.iter().for_each(|(position, before)| _ = self.blocks.set_slots(*position, before)),
            }
        }
        for party in self.parties {
            self.state.traffic.stir(party.position);
            party.stock.store(self.runtime, self.state);
        }
    }
}
