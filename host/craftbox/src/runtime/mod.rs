//! Level 2: a catalog with its running mods, crafting on slots that the game owns.

mod access;
mod acting;
mod alone;
mod attaching;
mod budget;
mod candidates;
mod commit;
mod consulting;
mod controls;
mod craft;
mod editor;
pub(crate) mod error;
mod game_veto;
mod grids;
mod hooks;
pub(crate) mod identity;
mod inventory;
mod item_migration;
mod kept;
pub(crate) mod key;
mod lanes;
pub(crate) mod live;
mod logistics;
mod orders;
mod pacing;
mod parallel;
mod phrases;
mod plan;
mod planner;
mod reach;
mod reads;
mod recipe_craft;
mod reconcile;
mod repeating;
mod rigging;
pub(crate) mod sandbox;
mod set_storage;
mod slot_source;
pub(crate) mod state;
mod status;
mod stepping;
pub(crate) mod stop;
mod tanks;
mod tick;
mod veto;

use std::collections::BTreeMap;
use std::fmt;

pub use acting::{Target, Used};
pub use commit::Crafted;
pub use controls::NamedSlots;
pub use editor::{NewBlock, WorldEditor};
pub use game_veto::Attempt;
pub use grids::{GridId, Grids};
pub use hooks::EventAnswer;
pub use logistics::{Network, Want};
pub use pacing::TickLimit;
pub use plan::Plan;
pub use reconcile::Migration;
pub use slot_source::{BlockView, MachineSlots, SlotSource, SplitSlots};
pub use status::Status;
pub use stepping::TickEvent;
pub use tanks::TankLevel;
pub use tick::Ticked;

use crate::catalog::{Catalog, Machine, Reactions};
use crate::source::definitions::Definitions;
use crate::value::{Hook, Id, quoted};
use budget::Phase;
use error::{ModStatus, RuntimeError};
use sandbox::{Call, Guest, ModStats};
use state::{Context, Draft, Effects, MachineState, State};

/// A [`Catalog`] and its running mods. Make one with [`Loader::load`](crate::Loader::load).
///
/// It holds nothing that lasts: that is in a [`State`], one for each world, and in the slots, which
/// are the game's. It is `Send + Sync`, so it can be an engine's resource.
///
/// ```
/// use craftbox::{Context, Definitions, Loader, MachineKey, Package, State, Structure};
///
/// let mut game = Definitions::new();
/// game.item("log");
/// game.item("plank");
/// game.machine("saw").category("sawing");
/// game.recipe("plank", "sawing", Structure::Shapeless).row(["log"]).output("4 plank");
/// let mut runtime = Loader::new(Package::empty("base", "1.0.0")).define(game).load()?;
/// let catalog = runtime.catalog().clone();
///
/// let (mut state, saw) = (State::new(7), MachineKey::from("my saw"));
/// state.add_machine(saw.clone(), catalog.parse_machine("saw")?)?;
/// let (mut inputs, mut outputs) = ([Some(catalog.parse_stack("log")?)], [None]);
/// let plan = runtime.plan(&state, &saw, &inputs, &Context::new())?.expect("a log gives planks");
/// runtime.commit(&mut state, plan, &mut inputs, &mut outputs)?;
/// assert_eq!((inputs, outputs), ([None], [Some(catalog.parse_stack("4 plank")?)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Runtime {
    catalog: Catalog,
    guests: Guests,
    intake: logistics::Intake,
    routines: repeating::Routines,
    /// For each of the catalog's machines.
    reaches: Vec<reach::Reach>,
    /// How many events the next tick is to make room for.
    recent_events: usize,
}

/// Apart from the catalog, so that a call can borrow both.
struct Guests {
    /// In the order in which hooks run. The numbers below are places in here.
    running: Vec<Guest>,
    /// For each of the catalog's mods.
    places: Vec<Option<usize>>,
    /// For each guest, its place among the catalog's mods, and the guests whose functions it may call.
    mod_indices: Vec<usize>,
    consultable: Vec<Vec<usize>>,
    /// The guests that watch their blocks' neighbours.
    watchers: Vec<usize>,
    /// An array, because a look-up in a map shows in the time that a plan takes.
    hooks: [Vec<usize>; Hook::COUNT],
    events: BTreeMap<Id, Vec<usize>>,
    intervals: Vec<(usize, String, u32)>,
    /// For a call to see a block's tanks by.
    catalog: Catalog,
    phase: Phase,
    has_budgets_between_ticks: bool,
    veto: Option<game_veto::Veto>,
    /// Rises with each call, and each craft that is left to chance: with whatever may go otherwise the next time.
    surprises: u64,
    /// The fuel used so far for the call that is under way, if other mods may run during it.
    tab: Option<sandbox::Tab>,
    /// The guests whose functions answered during the latest such call, each with what it read.
    consulted: Vec<(usize, Option<Box<Effects>>)>,
}

/// What a call is about.
#[derive(Clone, Copy)]
struct Subject<'a> {
    block: Option<&'a Id>,
    machine: Option<&'a MachineState>,
    context: &'a Context,
}

impl<'a> Subject<'a> {
    fn machine(machine: &'a MachineState, context: &'a Context) -> Self {
        Self { block: Some(machine.machine_id()), machine: Some(machine), context }
    }

    fn block(state: &'a State, block: Option<&'a Id>, context: &'a Context) -> Self {
        Self { block, machine: context.machine.as_ref().and_then(|key| state.machine(key)), context }
    }
}

impl Guests {
    fn new(catalog: Catalog) -> Self {
        Self {
            running: Vec::new(),
            places: vec![None; catalog.mods().len()],
            mod_indices: Vec::new(),
            consultable: Vec::new(),
            watchers: Vec::new(),
            hooks: Default::default(),
            events: BTreeMap::new(),
            intervals: Vec::new(),
            catalog,
            phase: Phase::BetweenTicks,
            has_budgets_between_ticks: false,
            veto: None,
            surprises: 0,
            tab: None,
            consulted: Vec::new(),
        }
    }

    /// Gives it the next place.
    fn add(&mut self, mod_index: usize, guest: Guest) {
        let place = self.running.len();
        self.places[mod_index] = Some(place);
        self.has_budgets_between_ticks |= guest.limits().fuel_between_ticks > 0;
        self.running.push(guest);
        self.mod_indices.push(mod_index);
        self.consultable.push(self.find_consultable(place));
        self.watchers.extend(self.reactions(place).neighbours.0.is_some().then_some(place));
    }

    fn subscribers(&self, hook: Hook) -> &[usize] {
        &self.hooks[hook as usize]
    }

    fn reactions(&self, guest: usize) -> &Reactions {
        &self.catalog.0.reactions[self.mod_indices[guest]]
    }

    /// Whether a subscriber's filter, if it has one, lets this block through.
    fn is_concerned(&self, guest: usize, hook: Hook, block: Option<&Id>) -> bool {
        let filter = self.reactions(guest).hook_blocks.get(&hook);
        filter.is_none_or(|filter| filter.has(block.and_then(|id| self.catalog.item_id(id.as_str()))))
    }

    /// Whether it is running again, and has yet to hear of all that it missed.
    fn is_behind(&self, guest: usize, state: &State) -> bool {
        let guest = &self.running[guest];
        guest.status() == ModStatus::Running && state.mod_state(guest.info().id()).is_some_and(|own| own.missed > 0)
    }

    /// A call that may only read, with the mod's own random numbers.
    fn call(&self, guest: usize, state: &State, subject: Subject<'_>) -> Call {
        let random = state.hook_stream(self.running[guest].info().id());
        let draft = subject.machine.and_then(|machine| {
            let tanks = &self.catalog.block(machine.machine_id().as_str())?.tanks;
            let has_any = !tanks.is_empty() || machine.equipment().is_some();
            has_any.then(|| Draft::new(tanks.clone(), machine.as_of(state.current_tick()).equipment()))
        });
        Call { random, draft: draft.map(Box::new), ..self.call_without_stream(guest, state, subject) }
    }

    fn call_without_stream(
        &self,
        guest: usize,
        state: &State,
        Subject { block, machine, context }: Subject<'_>,
    ) -> Call {
        Call {
            tick: state.current_tick(),
            block: block.cloned(),
            position: context.position,
            actor: state.shared_identity(context.actor),
            owner: state.shared_identity(context.ownership.and_then(|ownership| ownership.owner())),
            builder: state.shared_identity(context.ownership.map(|ownership| ownership.builder())),
            is_about_machine: machine.is_some(),
            storage: state.begin(self.running[guest].info().id(), machine),
            may_consult: !self.consultable[guest].is_empty(),
            ..Call::default()
        }
    }
}

fn machine_of<'a>(catalog: &'a Catalog, machine: &MachineState) -> Result<&'a Machine, RuntimeError> {
    machine.kind(catalog).ok_or_else(|| RuntimeError::MissingMachine(machine.machine_id().clone()))
}

impl Runtime {
    pub(crate) fn new(catalog: Catalog, mut started: Vec<Option<(Guest, Definitions)>>, hook_order: &[usize]) -> Self {
        let mut guests = Guests::new(catalog.clone());
        for &mod_index in hook_order {
            let Some((guest, Definitions { callbacks, .. })) = started[mod_index].take() else { continue };
            let place = guests.running.len();
            callbacks.hooks.into_iter().for_each(|hook| guests.hooks[hook as usize].push(place));
            for event in callbacks.events.iter().filter_map(|name| Id::qualify(&name.text, guest.info().id()).ok()) {
                let subscribers = guests.events.entry(catalog.0.renames.with_present_prefix(event)).or_default();
                subscribers.extend((subscribers.last() != Some(&place)).then_some(place));
            }
            guests.intervals.extend(callbacks.intervals.into_iter().map(|(name, ticks)| (place, name, ticks)));
            guests.add(mod_index, guest);
        }
        let (intake, routines) = (logistics::Intake::new(catalog.clone()), repeating::Routines::new());
        Self { intake, routines, reaches: guests.find_reaches(), recent_events: 0, catalog, guests }
    }

    /// What the mods defined.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The id and figures of each mod that has code, in the order in which hooks run.
    pub fn stats(&self) -> impl Iterator<Item = (&str, ModStats)> {
        self.guests.running.iter().map(|guest| (guest.info().id(), guest.stats()))
    }

    /// Stops calling a mod's code, and lifts the refusals of its veto hooks. What its `after` hooks miss is kept.
    pub fn disable(&mut self, mod_id: &str) -> Result<(), RuntimeError> {
        self.set_status(mod_id, ModStatus::Disabled)
    }

    /// Gives a disabled or quarantined mod another chance. It hears of what it has missed in the next tick, or on
    /// [`tell_missed_news`](Self::tell_missed_news). Until then its veto hooks count as refusals.
    pub fn enable(&mut self, mod_id: &str) -> Result<(), RuntimeError> {
        self.set_status(mod_id, ModStatus::Running)
    }

    fn set_status(&mut self, mod_id: &str, status: ModStatus) -> Result<(), RuntimeError> {
        let guest = self.guests.running.iter_mut().find(|guest| guest.info().id() == mod_id);
        guest.map(|guest| guest.set_status(status)).ok_or_else(|| RuntimeError::UnknownMod(quoted(mod_id)))
    }
}

impl fmt::Debug for Runtime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}
