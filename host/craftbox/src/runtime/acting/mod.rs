//! The calls that see the world, and may ask to change it.

mod changes;
mod mail;
mod players;
mod requests;
mod row;
mod stage;

pub use players::{Target, Used};

use super::error::{ModStatus, RuntimeError};
use super::identity::IdentityId;
use super::sandbox::outside::lend;
use super::sandbox::{Call, Guest, Reply};
use super::slot_source::SlotSource;
use super::state::{Context, State};
use super::{Runtime, Subject};
use crate::catalog::Catalog;
use crate::value::{Id, Position};
use stage::Stage;

/// What such a call is about.
#[derive(Clone, Copy)]
struct Occasion<'a> {
    guest: usize,
    block: Option<&'a Id>,
    /// Its actor has the rights.
    context: &'a Context,
    /// Whose inventory it can reach.
    person: Option<IdentityId>,
    /// From where it reaches blocks.
    origin: Option<Position>,
}

impl<'a> Occasion<'a> {
    fn for_block(guest: usize, block: Option<&'a Id>, context: &'a Context) -> Self {
        // Without an ownership, there is no block whose rights it could have.
        Self { guest, block, context, person: None, origin: context.position.filter(|_| context.ownership.is_some()) }
    }

    fn for_person(guest: usize, block: Option<&'a Id>, context: &'a Context) -> Self {
        Self { guest, block, context, person: context.actor, origin: context.position }
    }
}

impl Runtime {
    /// Makes one call. If it returns an answer that `is_kept` accepts, its writes and its requests take effect.
    fn act<T>(
        &mut self,
        state: &mut State,
        world: &mut dyn SlotSource,
        occasion: Occasion<'_>,
        work: impl FnOnce(&mut Guest, &Catalog, Call) -> Result<Reply<T>, RuntimeError>,
        is_kept: impl FnOnce(&T) -> bool,
    ) -> Result<T, RuntimeError> {
        let Occasion { guest, block, context, .. } = occasion;
        self.guests.check_budget(guest)?;
        self.guests.surprises += 1;
        let (catalog, subject) = (self.catalog.clone(), Subject::block(state, block, context));
        // A machine that has been broken since takes what is written to it with it.
        let is_about_machine = subject.machine.is_some()
            || block.and_then(|id| catalog.block(id.as_str())).is_some_and(|block| block.has_state());
        let call =
            Call { may_write: true, sees_world: true, is_about_machine, ..self.guests.call(guest, state, subject) };

        self.guests.open_tab();
        let mut double = self.guests.running[guest].send_out();
        let mut stage = Stage::new(self, state, world, occasion);
        let reply = lend(&mut stage, || work(&mut double, &catalog, call));
        let changes = stage.changes;
        self.guests.take_back(guest, double);

        let target = &self.guests.running[guest];
        let answer = match (reply, target.status()) {
            (Ok(reply), ModStatus::Running) if is_kept(&reply.answer) => {
                let answer = self.guests.conclude(guest, state, context.machine.as_ref(), reply);
                self.make_changes(state, world, changes);
                Ok(answer)
            }
            (Ok(reply), ModStatus::Running) => Ok(reply.answer),
            // Its own hooks have had it quarantined in the meantime.
            (Ok(_), status) => Err(RuntimeError::Unavailable { mod_id: target.info().id().into(), status }),
            (Err(error), _) => Err(error),
        };
        self.guests.close_tab(guest);
        answer
    }
}
