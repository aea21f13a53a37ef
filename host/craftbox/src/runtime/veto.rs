//! Asking the mods that may refuse.

use super::error::{ModStatus, RuntimeError};
use super::sandbox::Question;
use super::state::State;
use super::{Guests, Subject};
use crate::catalog::Catalog;
use crate::value::{BUILTIN_PREFIX, Hook, Phrase};

impl Guests {
    /// What a failed call of a veto hook comes to.
    pub(super) fn refusal(&self, guest: usize, hook: Hook, error: RuntimeError) -> Result<(), RuntimeError> {
        let fault = match &error {
            RuntimeError::Unavailable { status: ModStatus::Disabled, .. } => return Ok(()),
            RuntimeError::Fault(fault) => Some(fault.clone()),
            _ => None,
        };
        let hook = hook.name();
        let text = format!("its `{hook}` hook cannot answer, which counts as a refusal until it is disabled: {error}");
        let reason = Phrase::new(BUILTIN_PREFIX, "hook-failed", text).with("hook", hook).with_reason(error.phrase());
        Err(RuntimeError::vetoed(self.running[guest].info().id(), reason, fault))
    }

    /// Asks each subscriber in turn, until one refuses.
    pub(super) fn ask(
        &mut self,
        catalog: &Catalog,
        state: &State,
        subject: Subject<'_>,
        question: Question<'_>,
    ) -> Result<(), RuntimeError> {
        for place in 0..self.subscribers(question.hook()).len() {
            let guest = self.subscribers(question.hook())[place];
            if !self.is_concerned(guest, question.hook(), subject.block) {
                continue;
            }
            for &other in &subject.context.limited_by {
                let context = &subject.context.clone().by(other);
                self.ask_one(guest, catalog, state, Subject { context, ..subject }, question)?;
            }
            self.ask_one(guest, catalog, state, subject, question)?;
        }
        Ok(())
    }

    fn ask_one(
        &mut self,
        guest: usize,
        catalog: &Catalog,
        state: &State,
        subject: Subject<'_>,
        question: Question<'_>,
    ) -> Result<(), RuntimeError> {
        self.check_budget(guest)?;
        // Its storage does not yet show, for example, a claim that was made while it was disabled.
        let answer = if self.is_behind(guest, state) {
            let text = "it is still hearing of what happened while it was not running";
            Ok(Some(Phrase::new(BUILTIN_PREFIX, "catching-up", text)))
        } else {
            let call = self.call(guest, state, subject);
            self.enter(guest, state, subject.machine, |guest| guest.ask(catalog, call, question))
                .map(|reply| reply.answer)
        };
        match answer {
            Ok(None) => Ok(()),
            Ok(Some(reason)) => Err(RuntimeError::vetoed(self.running[guest].info().id(), reason, None)),
            Err(error) => self.refusal(guest, question.hook(), error),
        }
    }
}
