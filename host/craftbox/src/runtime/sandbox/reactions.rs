//! The calls for uses of items, neighbours, commands and functions, with their answers checked.

use super::exports::{Answer, bad_answer, reason};
use super::{Call, Guest, wit};
use crate::catalog::{Callback, Catalog};
use crate::value::{Data, Face, Phrase, Stack, excerpt};

const MAX_REPLY_BYTES: usize = 16 << 10;

/// Text for a player, whose line breaks stay.
fn reply(text: &str) -> String {
    let text = Phrase::text_of(text);
    let end = text.floor_char_boundary(MAX_REPLY_BYTES);
    let lines: Vec<_> = text[..end].lines().map(|line| excerpt(line, MAX_REPLY_BYTES)).collect();
    lines.join("\n") + if end < text.len() { "…" } else { "" }
}

impl Guest {
    /// The answer is nothing if it passes, and else its text or its reason for refusing.
    pub fn on_use(
        &mut self,
        catalog: &Catalog,
        call: Call,
        slot: usize,
        held: &Stack,
        face: Option<Face>,
    ) -> Answer<Option<Result<String, Phrase>>> {
        let (call, spelling) = (Call { data_bytes: held.data.size(), ..call }, self.spelling.clone());
        self.enter(
            catalog,
            || "on-use".into(),
            call,
            |store, exports| {
                let arguments = (slot as u32, wit::lower_stack(catalog, &spelling, held), face.map(Into::into));
                Ok(match exports.on_use.call(store, arguments)?.0 {
                    wit::UseOutcome::Pass => None,
                    wit::UseOutcome::Done(text) => {
                        store.data_mut().charge(text.len()).map(|()| Some(Ok(reply(&text))))?
                    }
                    wit::UseOutcome::Refuse(text) => Some(Err(reason(store.data_mut(), &text)?)),
                })
            },
        )
    }

    pub fn on_neighbour(&mut self, catalog: &Catalog, call: Call, face: Face) -> Answer<()> {
        self.enter(
            catalog,
            || "on-neighbour".into(),
            call,
            |store, exports| exports.on_neighbour.call(store, (face.into(),)),
        )
    }

    pub fn run_command(
        &mut self,
        catalog: &Catalog,
        call: Call,
        command: &Callback,
        arguments: &[&str],
    ) -> Answer<Result<String, Phrase>> {
        let call = Call { data_bytes: arguments.iter().map(|word| 8 + word.len()).sum(), ..call };
        self.enter(
            catalog,
            || format!("run-command({})", command.id),
            call,
            |store, exports| match exports.run_command.call(store, (&command.registered_as, arguments))?.0 {
                Ok(text) => store.data_mut().charge(text.len()).map(|()| Ok(reply(&text))),
                Err(text) => reason(store.data_mut(), &text).map(Err),
            },
        )
    }

    pub fn answer(
        &mut self,
        catalog: &Catalog,
        call: Call,
        function: &Callback,
        caller: &str,
        arguments: &Data,
    ) -> Answer<Result<Data, String>> {
        let call = Call { data_bytes: arguments.size(), is_function: true, ..call };
        self.enter(
            catalog,
            || format!("answer({}), called by {caller}", function.id),
            call,
            |store, exports| match exports
                .answer
                .call(store, (&function.registered_as, caller, wit::lower_data(arguments)))?
                .0
            {
                Ok(answer) => {
                    store.data_mut().charge(wit::nodes_size(&answer))?;
                    wit::lift_data(answer, store.data().prefix()).map(Ok).map_err(bad_answer)
                }
                Err(text) => reason(store.data_mut(), &text).map(|reason| Err(reason.to_string())),
            },
        )
    }
}
