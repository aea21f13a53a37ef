//! The game's own say on which recipes may be made.

use std::sync::Arc;

use super::identity::IdentityId;
use super::key::MachineKey;
use super::state::{Context, MachineState};
use super::{Guests, Runtime};
use crate::catalog::Recipe;
use crate::value::{Id, Phrase, Position};

/// A craft that is about to be planned, for the game's [veto](Runtime::set_veto) to judge.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Attempt<'a> {
    /// What would be made.
    pub recipe: &'a Recipe,
    /// The machine's key.
    pub key: &'a MachineKey,
    /// The id of its kind.
    pub machine: &'a Id,
    /// By whom. An automatic machine acts as its owner.
    pub actor: Option<IdentityId>,
    /// The machine's position, if the game has given one.
    pub position: Option<Position>,
}

pub(super) type Veto = Arc<dyn Fn(Attempt<'_>) -> Result<(), Phrase> + Send + Sync>;

impl Guests {
    pub(super) fn ask_game(&self, recipe: &Recipe, machine: &MachineState, context: &Context) -> Result<(), Phrase> {
        let attempt = Attempt {
            recipe,
            key: machine.key(),
            machine: machine.machine_id(),
            actor: context.actor,
            position: context.position,
        };
        self.veto.as_ref().map_or(Ok(()), |veto| veto(attempt))
    }
}

impl Runtime {
    /// Lets the game refuse recipes by rules of its own, in place of any earlier veto.
    ///
    /// ```
    /// # fn rule(runtime: &mut craftbox::Runtime) {
    /// runtime.set_veto(|attempt| match attempt.position {
    ///     Some([_, height, _]) if height < 0 && attempt.recipe.category().name() == "smelting" => {
    ///         Err(craftbox::Phrase::new("base", "no-air", "nothing burns underground"))
    ///     }
    ///     _ => Ok(()),
    /// });
    /// # }
    /// ```
    ///
    /// A refused recipe is passed over for the next that matches. If there is none, the machine is
    /// [stopped](crate::Stop::Refused) with this reason, and an automatic one asks again every 20 ticks. The veto may be
    /// asked several times for one craft, and not at all for some of those that a machine is
    /// [caught up](Self::fast_forward) with. So it should only answer, and count nothing.
    pub fn set_veto(&mut self, veto: impl Fn(Attempt<'_>) -> Result<(), Phrase> + Send + Sync + 'static) {
        self.guests.veto = Some(Arc::new(veto));
    }
}
