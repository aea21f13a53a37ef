//! The WIT's exports, each passing on to what the mod registered.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

use std::cell::RefCell;
use std::rc::Rc;

use crate::bindings::exports::craftbox::mods as exports;
use crate::craft::{Amendment, Craft, Slots, Stack};
use crate::data::{Data, lift_data, lower_data};
use crate::hooks::{Hooks, Pickup, Verdict};
use crate::wit::types as wit;

type Named<F> = Vec<(String, Rc<F>)>;
type Plan = dyn Fn(&Slots) -> Option<Craft>;
type Amend = dyn Fn(&str, &Slots, Craft) -> Amendment;
type Migrate = dyn Fn(&str);

#[derive(Default)]
pub(crate) struct Callbacks {
    pub processors: Named<Plan>,
    pub handlers: Named<Amend>,
    pub timers: Named<dyn Fn()>,
    pub events: Named<dyn Fn(&Data) -> Data>,
    pub migrate: Option<Rc<Migrate>>,
    pub hooks: Hooks,
}

thread_local! {
    static CALLBACKS: RefCell<Callbacks> = RefCell::default();
}

pub(crate) fn register(change: impl FnOnce(&mut Callbacks)) {
    CALLBACKS.with_borrow_mut(change);
}

fn named<F: ?Sized>(name: &str, list: fn(&Callbacks) -> &Named<F>) -> Option<Rc<F>> {
    CALLBACKS.with_borrow(|callbacks| {
        list(callbacks).iter().rfind(|(known, _)| known == name).map(|(_, function)| function.clone())
    })
}

/// The host calls a hook only if the mod subscribed, which also set it.
macro_rules! hook {
    ($name:ident) => {
        CALLBACKS.with_borrow(|callbacks| callbacks.hooks.$name.clone()).expect("a hook that was subscribed to")
    };
}

#[allow(unsafe_code, reason = "the mod's `init!` defines this, with this signature")]
unsafe extern "Rust" {
    safe fn __craftbox_init();
}

pub(crate) struct Dispatcher;

impl exports::setup::Guest for Dispatcher {
    fn init() {
        __craftbox_init();
    }
}

impl exports::processors::Guest for Dispatcher {
    fn process(name: String, slots: Vec<Option<wit::Stack>>) -> Option<wit::Craft> {
        named(&name, |callbacks| &callbacks.processors)?(&Slots::lift(slots)).map(Craft::lower)
    }
}

impl exports::recipe_handlers::Guest for Dispatcher {
    fn handle(name: String, recipe: String, slots: Vec<Option<wit::Stack>>, planned: wit::Craft) -> wit::Amendment {
        match named(&name, |callbacks| &callbacks.handlers)
            .map(|amend| amend(&recipe, &Slots::lift(slots), Craft::lift(planned)))
        {
            None | Some(Amendment::Keep) => wit::Amendment::Keep,
            Some(Amendment::Replace(craft)) => wit::Amendment::Replace(craft.lower()),
            Some(Amendment::Refuse(reason)) => wit::Amendment::Refuse(reason),
        }
    }
}

impl exports::inventory_hook::Guest for Dispatcher {
    fn check_inventory(wit::Pickup { slots, incoming, capacity, needed }: wit::Pickup) -> wit::Carry {
        hook!(check_inventory)(&Pickup { slots: Slots::lift(slots), incoming: Stack::lift(incoming), capacity, needed })
    }
}

impl exports::before_craft_hook::Guest for Dispatcher {
    fn before_craft(recipe: Option<String>, slots: Vec<Option<wit::Stack>>, planned: wit::Craft) -> Verdict {
        hook!(before_craft)(recipe.as_deref(), &Slots::lift(slots), &Craft::lift(planned))
    }
}

impl exports::after_craft_hook::Guest for Dispatcher {
    fn after_craft(recipe: Option<String>, produced: Vec<wit::Stack>) {
        hook!(after_craft)(recipe.as_deref(), &produced.into_iter().map(Stack::lift).collect::<Vec<_>>());
    }
}

macro_rules! plain_hooks {
    ($($interface:ident::$name:ident($($argument:ident: $type:ty)?) $(-> $answer:ty)?;)*) => {$(
        impl exports::$interface::Guest for Dispatcher {
            fn $name($($argument: $type)?) $(-> $answer)? {
                hook!($name)($($argument)?)
            }
        }
    )*};
}

plain_hooks! {
    before_place_hook::before_place() -> Verdict;
    after_place_hook::after_place();
    before_break_hook::before_break() -> Verdict;
    after_break_hook::after_break();
    access_hook::access(action: wit::Action) -> Verdict;
}

impl exports::timer_hook::Guest for Dispatcher {
    fn on_timer(name: String) {
        match named(&name, |callbacks| &callbacks.timers) {
            Some(hook) => hook(),
            // A saved timer may outlive the version of the mod that knew it.
            None => eprintln!("the timer `{name}` is due, and there is no `hooks::on_timer` for it"),
        }
    }
}

impl exports::event_hook::Guest for Dispatcher {
    fn on_event(id: String, arguments: Vec<wit::Node>) -> Vec<wit::Node> {
        // The game's own guest may have named it without the prefix.
        let find = |id: &str| named(id, |callbacks| &callbacks.events);
        let hook = find(&id).or_else(|| find(id.split_once(':')?.1));
        hook.map(|hook| lower_data(hook(&lift_data(arguments)))).unwrap_or_default()
    }
}

impl exports::migration::Guest for Dispatcher {
    fn migrate(previous_version: String) {
        if let Some(hook) = CALLBACKS.with_borrow(|callbacks| callbacks.migrate.clone()) {
            hook(&previous_version);
        }
    }
}
