//! The WIT's exports, each passing on to what the mod registered.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::bindings::exports::craftbox::mods as exports;
use crate::craft::{Amendment, Craft, Slots, Stack};
use crate::data::{Data, lift_data, lower_data};
use crate::hooks::{Hooks, ItemUse, Pickup, UseOutcome, Verdict};
use crate::wit::types as wit;

type Named<F> = Vec<(String, Rc<F>)>;
type Plan = dyn Fn(&Slots) -> Option<Craft>;
type Amend = dyn Fn(&str, &Slots, Craft) -> Amendment;
type Migrate = dyn Fn(&str);
type MigrateItem = dyn Fn(&str, &str, &mut Data);
type OnUse = dyn Fn(&ItemUse) -> Result<UseOutcome, String>;
type Run = dyn Fn(&[String]) -> Result<String, String>;
type Answer = dyn Fn(&str, &Data) -> Result<Data, String>;

#[derive(Default)]
pub(crate) struct Callbacks {
    pub processors: Named<Plan>,
    pub handlers: Named<Amend>,
    pub timers: Named<dyn Fn()>,
    pub events: Named<dyn Fn(&Data) -> Data>,
    pub migrate: Vec<Rc<Migrate>>,
    pub migrate_item: Vec<Rc<MigrateItem>>,
    pub hooks: Hooks,
    pub uses: Vec<Rc<OnUse>>,
    pub neighbours: Vec<Rc<dyn Fn(wit::Face)>>,
    pub commands: Named<Run>,
    pub functions: Named<Answer>,
    /// The first period that each repeating timer's name was given.
    pub periods: BTreeMap<String, u32>,
    pub is_init_over: bool,
}

thread_local! {
    static CALLBACKS: RefCell<Callbacks> = RefCell::default();
}

pub(crate) fn register<T>(change: impl FnOnce(&mut Callbacks) -> T) -> T {
    CALLBACKS.with_borrow_mut(change)
}

fn named<F: ?Sized>(name: &str, list: fn(&Callbacks) -> &Named<F>) -> Option<Rc<F>> {
    CALLBACKS.with_borrow(|callbacks| {
        list(callbacks).iter().rfind(|(known, _)| known == name).map(|(_, function)| function.clone())
    })
}

/// Every function that was registered under `name`, in order.
fn all_named<F: ?Sized>(name: &str, list: fn(&Callbacks) -> &Named<F>) -> Vec<Rc<F>> {
    CALLBACKS.with_borrow(|callbacks| {
        let found = list(callbacks).iter().filter(|(known, _)| known == name);
        found.map(|(_, function)| function.clone()).collect()
    })
}

/// A hook's functions, in order. They are copied out, as one of them may register a timer's.
macro_rules! hooks {
    ($name:ident) => {
        CALLBACKS.with_borrow(|callbacks| callbacks.hooks.$name.clone()).into_iter()
    };
}

fn first_refusal(mut verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    verdicts.find(|verdict| matches!(verdict, Verdict::Refuse(_))).unwrap_or(Verdict::NoObjection)
}

#[allow(unsafe_code, reason = "the mod's `init!` defines this, with this signature")]
unsafe extern "Rust" {
    safe fn __craftbox_init();
}

pub(crate) struct Dispatcher;

impl exports::setup::Guest for Dispatcher {
    fn init() {
        __craftbox_init();
        register(|callbacks| callbacks.is_init_over = true);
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
        let pickup = Pickup { slots: Slots::lift(slots), incoming: Stack::lift(incoming), capacity, needed };
        let mut carry = wit::Carry::Default;
        for hook in hooks!(check_inventory) {
            match hook(&pickup) {
                wit::Carry::CannotCarryMore => return wit::Carry::CannotCarryMore,
                wit::Carry::CanCarryMore => carry = wit::Carry::CanCarryMore,
                wit::Carry::Default => {}
            }
        }
        carry
    }
}

impl exports::before_craft_hook::Guest for Dispatcher {
    fn before_craft(recipe: Option<String>, slots: Vec<Option<wit::Stack>>, planned: wit::Craft) -> Verdict {
        let (slots, planned) = (Slots::lift(slots), Craft::lift(planned));
        first_refusal(hooks!(before_craft).map(|hook| hook(recipe.as_deref(), &slots, &planned)))
    }
}

impl exports::after_craft_hook::Guest for Dispatcher {
    fn after_craft(recipe: Option<String>, produced: Vec<wit::Stack>) {
        let produced: Vec<_> = produced.into_iter().map(Stack::lift).collect();
        hooks!(after_craft).for_each(|hook| hook(recipe.as_deref(), &produced));
    }
}

impl exports::before_place_hook::Guest for Dispatcher {
    fn before_place() -> Verdict {
        first_refusal(hooks!(before_place).map(|hook| hook()))
    }
}

impl exports::after_place_hook::Guest for Dispatcher {
    fn after_place() {
        hooks!(after_place).for_each(|hook| hook());
    }
}

impl exports::before_break_hook::Guest for Dispatcher {
    fn before_break() -> Verdict {
        first_refusal(hooks!(before_break).map(|hook| hook()))
    }
}

impl exports::after_break_hook::Guest for Dispatcher {
    fn after_break() {
        hooks!(after_break).for_each(|hook| hook());
    }
}

impl exports::access_hook::Guest for Dispatcher {
    fn access(action: wit::Action) -> Verdict {
        first_refusal(hooks!(access).map(|hook| hook(action)))
    }
}

impl exports::timer_hook::Guest for Dispatcher {
    fn on_timer(name: String) {
        let hooks = all_named(&name, |callbacks| &callbacks.timers);
        // A saved timer may outlive the version of the mod that knew it.
        if hooks.is_empty() {
            eprintln!("the timer `{name}` is due, and there is no `hooks::on_timer` for it");
        }
        hooks.iter().for_each(|hook| hook());
    }
}

impl exports::event_hook::Guest for Dispatcher {
    fn on_event(id: String, arguments: Vec<wit::Node>) -> Vec<wit::Node> {
        let (arguments, mut answer) = (lift_data(arguments), Data::new());
        for hook in all_named(&id, |callbacks| &callbacks.events) {
            answer.extend(hook(&arguments));
        }
        lower_data(answer)
    }
}

impl exports::item_migration::Guest for Dispatcher {
    fn migrate_item(previous_version: String, item: String, data: Vec<wit::Node>) -> Vec<wit::Node> {
        let mut data = lift_data(data);
        for hook in CALLBACKS.with_borrow(|callbacks| callbacks.migrate_item.clone()) {
            hook(&previous_version, &item, &mut data);
        }
        lower_data(data)
    }
}

impl exports::use_hook::Guest for Dispatcher {
    fn on_use(slot: u32, held: wit::Stack, face: Option<wit::Face>) -> exports::use_hook::UseOutcome {
        use exports::use_hook::UseOutcome as Lowered;
        let used = ItemUse { slot: slot as usize, held: Stack::lift(held), face };
        for hook in CALLBACKS.with_borrow(|callbacks| callbacks.uses.clone()) {
            match hook(&used) {
                Ok(UseOutcome::Pass) => {}
                Ok(UseOutcome::Done(text)) => return Lowered::Done(text),
                Err(reason) => return Lowered::Refuse(reason),
            }
        }
        Lowered::Pass
    }
}

impl exports::neighbour_hook::Guest for Dispatcher {
    fn on_neighbour(face: wit::Face) {
        CALLBACKS.with_borrow(|callbacks| callbacks.neighbours.clone()).iter().for_each(|hook| hook(face));
    }
}

impl exports::commands::Guest for Dispatcher {
    fn run_command(name: String, arguments: Vec<String>) -> Result<String, String> {
        named(&name, |callbacks| &callbacks.commands).ok_or("there is no such command")?(&arguments)
    }
}

impl exports::functions::Guest for Dispatcher {
    fn answer(name: String, caller: String, arguments: Vec<wit::Node>) -> Result<Vec<wit::Node>, String> {
        let answer = named(&name, |callbacks| &callbacks.functions).ok_or("there is no such function")?;
        answer(&caller, &lift_data(arguments)).map(lower_data)
    }
}

impl exports::migration::Guest for Dispatcher {
    fn migrate(previous_version: String) {
        for hook in CALLBACKS.with_borrow(|callbacks| callbacks.migrate.clone()) {
            hook(&previous_version);
        }
    }
}
