//! Telling mods what has happened.

use super::error::{ModStatus, RuntimeError};
use super::key::MachineKey;
use super::sandbox::{Call, Reply};
use super::state::{Context, News, Notice, State};
use super::{Guests, Runtime, Subject};
use crate::value::{Data, Hook, Id, Side, quoted};

/// What one mod answered to an event.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventAnswer {
    /// The mod.
    pub mod_id: String,
    /// Its answer, which may be empty.
    pub data: Data,
}

impl Guests {
    /// Whether it can be told something now.
    pub(super) fn is_ready(&self, guest: usize) -> bool {
        self.running[guest].status() == ModStatus::Running && self.may_call(guest)
    }

    /// Makes a finished call's writes take effect.
    pub(super) fn conclude<T>(
        &self,
        guest: usize,
        state: &mut State,
        machine: Option<&MachineKey>,
        reply: Reply<T>,
    ) -> T {
        let info = self.running[guest].info();
        if let Some(effects) = reply.effects {
            state.apply(&info.id, info.version(), machine, *effects);
        }
        if reply.random.was_drawn {
            state.mod_state_mut(&info.id).draws += 1;
        }
        reply.answer
    }
}

impl Runtime {
    /// Tells mods that the context's actor has placed `block`.
    pub fn notify_placed(&mut self, state: &mut State, block: &Id, context: &Context) {
        context.position.into_iter().for_each(|position| self.notify_changed(state, position));
        self.announce(state, Hook::AfterPlace, News::Placed, block, context);
    }

    /// Tells mods that the context's actor has broken `block`.
    pub fn notify_broken(&mut self, state: &mut State, block: &Id, context: &Context) {
        context.position.into_iter().for_each(|position| self.notify_changed(state, position));
        self.announce(state, Hook::AfterBreak, News::Broken, block, context);
    }

    /// Sends one of the game's [declared](crate::Definitions::event) events to the mods that
    /// subscribed, and gives their answers. A mod that faults gives none, and nor does a client-only one.
    pub fn emit(
        &mut self,
        state: &mut State,
        event: &str,
        arguments: &Data,
        context: &Context,
    ) -> Result<Vec<EventAnswer>, RuntimeError> {
        let Self { catalog, guests, .. } = self;
        let id = Id::qualify(event, catalog.game()).ok().filter(|id| catalog.events().binary_search(id).is_ok());
        let id = id.ok_or_else(|| RuntimeError::UnknownEvent(quoted(event)))?;
        state.actor(context)?;
        let (subscribers, mut answers) = (guests.events.get(&id).cloned().unwrap_or_default(), Vec::new());
        subscribers.iter().try_for_each(|&guest| guests.check_budget(guest))?;
        for guest in subscribers {
            let subject = Subject::block(state, None, context);
            let subject = Subject { block: subject.machine.map(|machine| machine.machine_id()), ..subject };
            let call = Call { may_write: true, ..guests.call(guest, state, subject) };
            let reply =
                guests.enter(guest, state, subject.machine, |guest| guest.on_event(catalog, call, &id, arguments));
            if let Ok(reply) = reply {
                let (data, info) =
                    (guests.conclude(guest, state, context.machine.as_ref(), reply), guests.running[guest].info());
                answers.extend((info.side != Side::Client).then(|| EventAnswer { mod_id: info.id().into(), data }));
            }
        }
        Ok(answers)
    }

    pub(super) fn announce(&mut self, state: &mut State, hook: Hook, news: News, block: &Id, context: &Context) {
        let serial = Subject::block(state, None, context).machine.map(|machine| machine.serial);
        let notice = Notice { news, block: Some(block.clone()), context: context.clone(), serial };
        for place in 0..self.guests.subscribers(hook).len() {
            let guest = self.guests.subscribers(hook)[place];
            if self.guests.is_concerned(guest, hook, Some(block)) {
                self.notify(guest, state, notice.clone());
            }
        }
    }

    /// Tells the guest now if it can be, and otherwise later, keeping the order.
    pub(super) fn notify(&mut self, guest: usize, state: &mut State, notice: Notice) {
        let (target, waiting) = (&self.guests.running[guest], self.backlog(guest, state));
        let is_running = target.status() == ModStatus::Running;
        if is_running && waiting == 0 && self.guests.may_call(guest) {
            return self.tell(guest, state, &notice);
        }
        let room = match notice.news {
            _ if is_running => target.limits().backlog,
            // A repeating timer will come again.
            News::Timer(_) => return,
            // A busy factory must not crowd out the news of blocks.
            News::Crafted(..) => target.limits().backlog / 2,
            News::Placed | News::Broken => target.limits().backlog,
        };
        // They are saved, so the larger one is, the shorter the line that it may join.
        let weight = 1 + notice.news.data_size() as u64 / 1024;
        if waiting as u64 * weight >= room {
            return self.guests.running[guest].lose_notice();
        }
        let own = state.mod_state_mut(&target.info().id);
        own.backlog.push_back(notice);
        if !is_running {
            own.missed = own.backlog.len();
        }
    }

    /// Tells each mod that is running again what happened while it was disabled or quarantined, as far as the fuel
    /// of one tick goes. Ticks do the same, so this only saves the wait.
    pub fn tell_missed_news(&mut self, state: &mut State) {
        for guest in 0..self.guests.running.len() {
            let fuel = |guests: &Guests| guests.running[guest].stats().fuel;
            let end = fuel(&self.guests).saturating_add(self.guests.running[guest].limits().fuel_per_tick);
            while self.guests.is_behind(guest, state) && fuel(&self.guests) < end {
                self.tell_next(guest, state);
            }
        }
    }

    /// How much news waits for a mod.
    pub(super) fn backlog(&self, guest: usize, state: &State) -> usize {
        state.mod_state(self.guests.running[guest].info().id()).map_or(0, |own| own.backlog.len())
    }

    pub(super) fn tell_next(&mut self, guest: usize, state: &mut State) {
        let own = state.mod_state_mut(&self.guests.running[guest].info().id);
        own.missed = own.missed.saturating_sub(1);
        if let Some(notice) = own.backlog.pop_front() {
            self.tell(guest, state, &notice);
        }
    }

    /// A fault is logged and counted, and is nobody else's concern: the thing has happened.
    pub(super) fn tell(&mut self, guest: usize, state: &mut State, notice: &Notice) {
        let mut subject = Subject::block(state, notice.block.as_ref(), &notice.context);
        subject.machine = subject.machine.filter(|machine| Some(machine.serial) == notice.serial);
        let key = notice.context.machine.as_ref().filter(|_| subject.machine.is_some());
        // A machine that has been broken since takes what is written to it with it.
        let call = Call {
            may_write: true,
            is_about_machine: notice.serial.is_some(),
            ..self.guests.call(guest, state, subject)
        };
        let reply =
            self.guests.enter(guest, state, subject.machine, |guest| guest.tell(&self.catalog, call, &notice.news));
        if let Ok(reply) = reply {
            self.guests.conclude(guest, state, key, reply);
        }
    }
}
