//! Each call into a guest, in the host's own types, with its answer checked.

use wasmtime::Store;

use super::damage::Shown;
use super::host::Host;
use super::{Call, Craft, Guest, Reply, wit};
use crate::catalog::slots::data_size;
use crate::catalog::{Callback, Catalog};
use crate::runtime::error::{FaultCause, RuntimeError};
use crate::runtime::identity::Action;
use crate::runtime::state::News;
use crate::value::{Data, Hook, Id, Phrase, Stack, excerpt, quoted};

pub(super) type Answer<T> = Result<Reply<T>, RuntimeError>;
type Slots<'a> = &'a [Option<Stack>];

pub(crate) enum Amendment {
    Keep,
    Replace(Craft),
    Refuse(Phrase),
}

pub(crate) enum Carry {
    Default,
    More,
    NoMore,
}

pub(crate) struct Pickup<'a> {
    pub slots: Slots<'a>,
    pub incoming: &'a Stack,
    pub capacity: usize,
    pub needed: usize,
}

/// What a veto hook is asked.
#[derive(Clone, Copy)]
pub(crate) enum Question<'a> {
    Craft(Option<&'a Id>, Slots<'a>, &'a Craft),
    Place,
    Break,
    Access(Action),
}

impl Question<'_> {
    pub fn hook(self) -> Hook {
        match self {
            Self::Craft(..) => Hook::BeforeCraft,
            Self::Place => Hook::BeforePlace,
            Self::Break => Hook::BeforeBreak,
            Self::Access(_) => Hook::Access,
        }
    }
}

fn made_size(craft: &Craft) -> usize {
    craft.produce.iter().map(|stack| stack.data.size()).sum()
}

pub(super) fn bad_answer(cause: String) -> wasmtime::Error {
    FaultCause::BadAnswer(excerpt(&cause, 2000)).into()
}

/// `planned` is what a handler was told that the recipe would produce.
fn checked_craft(
    store: &mut Store<Host>,
    catalog: &Catalog,
    slots: Slots<'_>,
    planned: &[Stack],
    craft: wit::types::Craft,
) -> wasmtime::Result<Craft> {
    store.data_mut().charge(wit::craft_size(&craft))?;
    let first_slot = store.data().scripts.as_ref().map_or(0, |scripts| scripts.language.first_slot());
    let mut craft = wit::lift_craft(catalog, store.data().prefix(), first_slot, slots, craft).map_err(bad_answer)?;
    if craft.produce.iter().any(|stack| stack.data.written_damage().is_some()) {
        let shown = Shown::new(catalog, slots.iter().flatten().chain(planned));
        craft.produce.iter_mut().try_for_each(|stack| shown.check(stack)).map_err(bad_answer)?;
    }
    Ok(craft)
}

pub(super) fn reason(host: &mut Host, text: &str) -> wasmtime::Result<Phrase> {
    host.charge(text.len())?;
    let passed_on = host.call.last_refusal.take().filter(|refusal| refusal.to_string() == text);
    Ok(passed_on.unwrap_or_else(|| Phrase::from_guest(host.environment.info.id(), text)))
}

impl Guest {
    pub fn process(
        &mut self,
        catalog: &Catalog,
        call: Call,
        processor: &Callback,
        slots: Slots<'_>,
    ) -> Answer<Option<Craft>> {
        let call = Call { data_bytes: data_size(slots), ..call };
        let spelling = self.spelling.clone();
        self.enter(
            catalog,
            || format!("process({})", processor.id),
            call,
            |store, exports| {
                let (craft,) = exports
                    .process
                    .call(store, (&processor.registered_as, &wit::lower_slots(catalog, &spelling, slots)))?;
                craft.map(|craft| checked_craft(store, catalog, slots, &[], craft)).transpose()
            },
        )
    }

    pub fn handle(
        &mut self,
        catalog: &Catalog,
        call: Call,
        handler: &Callback,
        recipe: &Id,
        slots: Slots<'_>,
        planned: &Craft,
    ) -> Answer<Amendment> {
        let call = Call { data_bytes: data_size(slots) + made_size(planned), ..call };
        let spelling = self.spelling.clone();
        self.enter(
            catalog,
            || format!("handle({})", handler.id),
            call,
            |store, exports| {
                let (lent, lent_plan) =
                    (wit::lower_slots(catalog, &spelling, slots), wit::lower_craft(catalog, &spelling, planned));
                Ok(
                    match exports
                        .handle
                        .call(store, (&handler.registered_as, spelling.recipe(recipe), &lent, lent_plan))?
                        .0
                    {
                        wit::Amendment::Keep => Amendment::Keep,
                        wit::Amendment::Replace(craft) => {
                            Amendment::Replace(checked_craft(store, catalog, slots, &planned.produce, craft)?)
                        }
                        wit::Amendment::Refuse(text) => Amendment::Refuse(reason(store.data_mut(), &text)?),
                    },
                )
            },
        )
    }

    /// The answer is the reason for refusing, if it does.
    pub fn ask(&mut self, catalog: &Catalog, call: Call, question: Question<'_>) -> Answer<Option<Phrase>> {
        let call = Call {
            data_bytes: if let Question::Craft(_, slots, planned) = question {
                data_size(slots) + made_size(planned)
            } else {
                0
            },
            ..call
        };
        let spelling = self.spelling.clone();
        self.enter(
            catalog,
            || question.hook().name().into(),
            call,
            |store, exports| {
                let (verdict,) = match question {
                    Question::Craft(recipe, slots, planned) => {
                        let (slots, planned) = (
                            wit::lower_slots(catalog, &spelling, slots),
                            wit::lower_craft(catalog, &spelling, planned),
                        );
                        exports.before_craft.call(store, (recipe.map(|id| spelling.recipe(id)), &slots, planned))
                    }
                    Question::Place => exports.before_place.call(store, ()),
                    Question::Break => exports.before_break.call(store, ()),
                    Question::Access(action) => exports.access.call(store, (action.into(),)),
                }?;
                match verdict {
                    wit::Verdict::NoObjection => Ok(None),
                    wit::Verdict::Refuse(text) => reason(store.data_mut(), &text).map(Some),
                }
            },
        )
    }

    pub fn check_inventory(&mut self, catalog: &Catalog, call: Call, pickup: &Pickup<'_>) -> Answer<Carry> {
        let call = Call { data_bytes: data_size(pickup.slots) + pickup.incoming.data.size(), ..call };
        let spelling = self.spelling.clone();
        self.enter(
            catalog,
            || Hook::CheckInventory.name().into(),
            call,
            |store, exports| {
                let pickup = wit::LentPickup {
                    slots: &wit::lower_slots(catalog, &spelling, pickup.slots),
                    incoming: wit::lower_stack(catalog, &spelling, pickup.incoming),
                    capacity: pickup.capacity.try_into().unwrap_or(u32::MAX),
                    needed: pickup.needed.try_into().unwrap_or(u32::MAX),
                };
                Ok(match exports.check_inventory.call(store, (pickup,))?.0 {
                    wit::Carry::Default => Carry::Default,
                    wit::Carry::CanCarryMore => Carry::More,
                    wit::Carry::CannotCarryMore => Carry::NoMore,
                })
            },
        )
    }

    pub fn tell(&mut self, catalog: &Catalog, call: Call, news: &News) -> Answer<()> {
        let name = || match news {
            News::Crafted(..) => Hook::AfterCraft.name().into(),
            News::Placed => Hook::AfterPlace.name().into(),
            News::Broken => Hook::AfterBreak.name().into(),
            News::Timer(name) => format!("on-timer({})", quoted(name)),
        };
        let call = Call { data_bytes: news.data_size(), ..call };
        let spelling = self.spelling.clone();
        self.enter(catalog, name, call, |store, exports| match news {
            News::Crafted(recipe, produced) => {
                let produced = produced.iter().map(|stack| wit::lower_named(catalog, &spelling, stack)).collect();
                exports.after_craft.call(store, (recipe.as_ref().map(|id| spelling.recipe(id)), produced))
            }
            News::Placed => exports.after_place.call(store, ()),
            News::Broken => exports.after_break.call(store, ()),
            News::Timer(name) => exports.on_timer.call(store, (name,)),
        })
    }

    pub fn on_event(&mut self, catalog: &Catalog, call: Call, event: &Id, arguments: &Data) -> Answer<Data> {
        let call = Call { data_bytes: arguments.size(), ..call };
        let spelling = self.spelling.clone();
        self.enter(
            catalog,
            || format!("on-event({event})"),
            call,
            |store, exports| {
                let (answer,) = exports.on_event.call(store, (spelling.event(event), wit::lower_data(arguments)))?;
                store.data_mut().charge(wit::nodes_size(&answer))?;
                wit::lift_data(answer, store.data().prefix()).map_err(bad_answer)
            },
        )
    }

    pub fn migrate(&mut self, catalog: &Catalog, call: Call, previous_version: &str) -> Answer<()> {
        self.enter(
            catalog,
            || "migrate".into(),
            call,
            |store, exports| exports.migrate.call(store, (previous_version,)),
        )
    }
}
