//! What a large world needs: detaching and catching up, threads, deadlines, news of machines, feeding and queues.

mod activity;
mod changes;
mod deadlines;
mod detaching;
mod feeding;
mod histories;
mod orders;
mod regions;
mod verbs;

use std::collections::BTreeMap;

use craftbox::{
    Catalog, Context, DetachedMachine, Loader, MachineKey, MachineSlots, NamedStack, Package, Runtime, SlotSource,
    SplitSlots, Stack, State, TickEvent,
};
use craftbox_tests::guests::base;
use craftbox_tests::packages::{data_mod, files, padded};

/// A machine whose processor draws a number. With `more` in it, it may write to storage.
fn pan(more: &str) -> String {
    format!(
        "local context, storage = craftbox.context, craftbox.storage
        craftbox.machine('pan', {{ automatic = true, processor = 'sift' }})
        craftbox.processor('sift', function(slots)
          if not slots:find('m:ore') then return end
          {more}
          return {{ consume = {{ {{ slot = 1 }} }}, produce = {{ (1 + context.random(3)) .. ' m:gem' }}, ticks = context.random(4) }}
        end)
        craftbox.hooks.on_timer('ring', function()
          storage.set('machine', 'rung', (storage.get('machine', 'rung') or 0) + context.tick())
          craftbox.timers.start('machine', 'ring', 37)
        end)"
    )
}

/// Has a pan start its timer with its first craft.
const STARTS_TIMER: &str = "if not storage.get('machine', 'rung') then
    storage.set('machine', 'rung', 0)
    craftbox.timers.start('machine', 'ring', 5)
end";

fn script(id: &str, version: &str, main: &str) -> Package {
    let manifest = format!(
        "[mod]\nid = '{id}'\nversion = '{version}'\nscript = 'main.lua'\npermissions = ['veto']\n[dependencies]\nm = '*'"
    );
    Package::from_files(id, files([("mod.toml", &*manifest), ("main.lua", main)]))
}

const CONTENT: &str = include_str!("content.toml");

fn loader() -> Loader {
    base().mods(data_mod("m", "", CONTENT))
}

/// Each machine's slots, and how many of them are inputs.
#[derive(Default)]
struct Slots(BTreeMap<u64, (Vec<Option<Stack>>, usize)>);

struct Part<'a>(BTreeMap<u64, &'a mut (Vec<Option<Stack>>, usize)>);

fn number(key: &MachineKey) -> u64 {
    let MachineKey::Number(number) = key else { panic!("{key}") };
    *number
}

fn lend((slots, inputs): &mut (Vec<Option<Stack>>, usize)) -> MachineSlots<'_> {
    let (inputs, outputs) = slots.split_at_mut(*inputs);
    MachineSlots::new(inputs, outputs, Context::new())
}

impl SlotSource for Slots {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        self.0.get_mut(&number(key)).map(lend)
    }
}

impl SlotSource for Part<'_> {
    fn slots(&mut self, key: &MachineKey) -> Option<MachineSlots<'_>> {
        self.0.get_mut(&number(key)).map(|slots| lend(slots))
    }
}

/// A quarter of the machines are said to be in a part that does not exist.
impl SplitSlots for Slots {
    fn parts(&mut self) -> Vec<impl SlotSource + Send> {
        let mut parts: Vec<_> = (0..4).map(|_| Part(BTreeMap::new())).collect();
        self.0.iter_mut().for_each(|(&key, slots)| _ = parts[key as usize % 4].0.insert(key, slots));
        parts.pop();
        parts
    }

    fn part_of(&self, key: &MachineKey) -> Option<usize> {
        Some(number(key) as usize % 4)
    }
}

/// A game at level 2, whose machines have numbers.
struct Game {
    runtime: Runtime,
    catalog: Catalog,
    state: State,
    slots: Slots,
}

impl Game {
    fn new(loader: &Loader) -> Self {
        let (mut runtime, mut state) = (loader.load().unwrap_or_else(|error| panic!("{error}")), State::new(5));
        runtime.reconcile(&mut state).unwrap();
        Self { catalog: runtime.catalog().clone(), runtime, state, slots: Slots::default() }
    }

    /// Adds a machine whose slots begin with these, such as `"2 m:ore, _"`, and wakes it.
    fn add(&mut self, key: u64, kind: &str, slots: &str) -> &mut Self {
        let kind = self.catalog.parse_machine(kind).unwrap();
        self.state.add_machine(key, kind).unwrap();
        self.state.wake(&key.into());
        let slots = padded(&self.catalog, slots, kind.input_slots() + kind.output_slots());
        self.slots.0.insert(key, (slots, kind.input_slots()));
        self
    }

    fn stack(&self, text: &str) -> Stack {
        self.catalog.parse_stack(text).unwrap()
    }

    fn set(&mut self, key: u64, slot: usize, text: &str) {
        self.slots.0.get_mut(&key).unwrap().0[slot] = (text != "_").then(|| self.stack(text));
        self.state.wake(&key.into());
    }

    fn pour(&mut self, key: u64, text: &str) -> &mut Self {
        self.runtime.fill(&mut self.state, &key.into(), None, &self.catalog.parse_quantity(text).unwrap()).unwrap();
        self
    }

    fn tick(&mut self, ticks: u64) -> Vec<TickEvent> {
        (0..ticks).flat_map(|_| self.runtime.tick(&mut self.state, &mut self.slots)).collect()
    }

    /// By way of its stored form.
    fn detach(&mut self, key: u64) -> DetachedMachine {
        let detached = self.runtime.detach(&mut self.state, &key.into()).unwrap();
        postcard::from_bytes(&postcard::to_stdvec(&detached).unwrap()).unwrap()
    }

    fn fast_forward(&mut self, key: u64, ticks: u64) -> u64 {
        self.runtime.fast_forward(&mut self.state, &key.into(), &mut self.slots, ticks).unwrap()
    }

    fn crafts(&self, key: u64) -> u64 {
        self.state.machine(&key.into()).unwrap().crafts()
    }

    /// The filled slots, such as `2 ore, 1 plate`.
    fn text(&self, key: u64) -> String {
        text(self.slots.0[&key].0.iter().flatten().map(|stack| self.catalog.name_stack(stack)))
    }

    /// All that there is to one machine, but for its turn.
    fn view(&mut self, key: u64) -> String {
        let (slots, inputs) = self.slots.0[&key].clone();
        let (key, (inputs, outputs)) = (key.into(), slots.split_at(inputs));
        let status = self.runtime.status(&self.state, &key, inputs, outputs, &Context::new());
        let machine = self.state.machine(&key).unwrap();
        let mut stored = serde_json::to_value(machine).unwrap();
        stored["wake_at"].take();
        let equipment = (self.runtime.tanks(&self.state, &key), self.runtime.slot_groups(&self.state, &key));
        format!("{stored}\n{:?}\n{equipment:?}\n{status:?}\n{slots:?}", machine.orders())
    }
}

fn text(stacks: impl IntoIterator<Item = NamedStack>) -> String {
    stacks.into_iter().map(|stack| format!("{} {}", stack.count, stack.item.name())).collect::<Vec<_>>().join(", ")
}
