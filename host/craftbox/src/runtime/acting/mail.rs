//! The calls that a tick makes for blocks: timers, changes of neighbours, and mods' events.
//!
//! A fault in one of them is logged and counted, and is nobody else's concern.

use std::collections::BTreeSet;

use super::Occasion;
use crate::runtime::Runtime;
use crate::runtime::slot_source::{BlockView, SlotSource};
use crate::runtime::state::{Context, Event, Mail, Notice, State};
use crate::value::{Face, Position};

fn by_itself(view: &BlockView<'_>, position: Position) -> Context {
    view.context(Context::new().by_block(view.ownership), position)
}

impl Runtime {
    /// Tells mods that the block at a position has changed, for example that it has been turned. Its neighbours hear of
    /// it in the next tick. [`notify_placed`](Self::notify_placed) and [`notify_broken`](Self::notify_broken) call this.
    pub fn notify_changed(&self, state: &mut State, position: Position) {
        for &guest in &self.guests.watchers {
            state.mod_state_mut(&self.guests.running[guest].info().id).mail.changes.insert(position);
        }
    }

    fn mail<'s>(&self, guest: usize, state: &'s State) -> Option<&'s Mail> {
        state.mod_state(self.guests.running[guest].info().id()).map(|own| &own.mail)
    }

    fn mail_mut<'s>(&self, guest: usize, state: &'s mut State) -> &'s mut Mail {
        &mut state.mod_state_mut(&self.guests.running[guest].info().id).mail
    }

    /// Passes on what has happened since the last tick began. What happens from here on waits for the next, so that
    /// mods which answer each other cannot hold up a tick.
    pub(in crate::runtime) fn post_mail(&self, state: &mut State, world: &dyn SlotSource) {
        for guest in 0..self.guests.running.len() {
            let Some(mail) = self.mail(guest, state) else { continue };
            let (has_sent, has_changes) = (mail.sent_cost() > 0, !mail.changes.is_empty());
            if has_sent {
                self.post_events(guest, state);
            }
            if has_changes {
                self.post_changes(guest, state, world);
            }
        }
    }

    fn post_events(&self, sender: usize, state: &mut State) {
        let mut crowded = BTreeSet::new();
        for event in self.mail_mut(sender, state).take_sent() {
            for &guest in self.guests.events.get(&event.id).into_iter().flatten() {
                let waiting = &mut self.mail_mut(guest, state).events;
                // They are saved, so the larger one is, the shorter the line that it may join.
                let weight = 1 + event.arguments.size() as u64 / 1024;
                if waiting.len() as u64 * weight < self.guests.running[guest].limits().backlog {
                    waiting.push_back(event.clone());
                } else {
                    crowded.insert(self.guests.running[guest].info().id());
                }
            }
        }
        // It is no fault, or one mod could get another quarantined by sending it more than it can read.
        for mod_id in crowded {
            let sender = self.guests.running[sender].info().id();
            tracing::warn!(target: "craftbox", mod_id, "{mod_id} misses events of {sender}, being over the limit `backlog`");
        }
    }

    fn post_changes(&self, guest: usize, state: &mut State, world: &dyn SlotSource) {
        let mail = self.mail_mut(guest, state);
        for (face, position) in std::mem::take(&mut mail.changes).into_iter().flat_map(Face::around) {
            if self.watched_block(guest, world, position).is_some() {
                mail.neighbours.insert((position, face.opposite()));
            }
        }
    }

    fn watched_block<'w>(&self, guest: usize, world: &'w dyn SlotSource, position: Position) -> Option<BlockView<'w>> {
        let watched = &self.guests.reactions(guest).neighbours;
        world.block(position).filter(|view| watched.has(self.catalog.item_id(view.id.as_str())))
    }

    pub(in crate::runtime) fn has_mail(&self, guest: usize, state: &State) -> bool {
        self.mail(guest, state).is_some_and(|mail| !mail.neighbours.is_empty() || !mail.events.is_empty())
    }

    /// Tells a mod of one thing.
    pub(in crate::runtime) fn read_mail(&mut self, guest: usize, state: &mut State, world: &mut dyn SlotSource) {
        let mail = self.mail_mut(guest, state);
        if let Some((position, face)) = mail.neighbours.pop_first() {
            self.tell_of_neighbour(guest, state, world, position, face);
        } else if let Some(event) = mail.events.pop_front() {
            self.tell_of_event(guest, state, world, &event);
        }
    }

    fn tell_of_neighbour(
        &mut self,
        guest: usize,
        state: &mut State,
        world: &mut dyn SlotSource,
        at: Position,
        face: Face,
    ) {
        let Some(view) = self.watched_block(guest, world, at) else { return };
        let (block, context) = (view.id.clone(), by_itself(&view, at));
        let occasion = Occasion::for_block(guest, Some(&block), &context);
        self.act(state, world, occasion, |guest, catalog, call| guest.on_neighbour(catalog, call, face), |()| true)
            .ok();
    }

    fn tell_of_event(&mut self, guest: usize, state: &mut State, world: &mut dyn SlotSource, event: &Event) {
        // It may have been saved for a version of the mod that subscribed.
        if !self.guests.events.get(&event.id).is_some_and(|subscribers| subscribers.contains(&guest)) {
            return;
        }
        // The rights are those of the block as it is now, and never those of another that has taken its place.
        let is_same = |view: &BlockView<'_>| {
            Some(view.id) == event.block.as_ref() && Some(view.ownership.builder()) == event.builder
        };
        let context =
            event.position.map_or_else(Context::new, |position| match world.block(position).filter(is_same) {
                Some(view) => by_itself(&view, position),
                None => Context::new().at(position),
            });
        let occasion = Occasion::for_block(guest, event.block.as_ref(), &context);
        let Event { id, arguments, .. } = event;
        self.act(state, world, occasion, |guest, catalog, call| guest.on_event(catalog, call, id, arguments), |_| true)
            .ok();
    }

    /// For a machine's timer.
    pub(in crate::runtime) fn ring(
        &mut self,
        guest: usize,
        state: &mut State,
        world: &mut dyn SlotSource,
        notice: &Notice,
    ) {
        let occasion = Occasion::for_block(guest, notice.block.as_ref(), &notice.context);
        self.act(state, world, occasion, |guest, catalog, call| guest.tell(catalog, call, &notice.news), |()| true)
            .ok();
    }
}
