//! One machine in a world, which is kept supplied and emptied, with a tally of what went in and came out.

use std::collections::BTreeMap;

use craftbox::{Holder, IdentityId, IdentityKind, Loader, Package, Position, Stack, TankRole, World, WorldError};

pub const TICKS_PER_SECOND: u32 = 20;
pub const TEN_MINUTES: u32 = 600 * TICKS_PER_SECOND;

pub fn data_file(stem: &str, text: impl ToString) -> Package {
    Package::from_files(stem, [(format!("{stem}.json"), text.to_string())])
}

pub struct Plant {
    pub world: World,
    actor: IdentityId,
    pub at: Position,
    /// By the names of things, without their prefix.
    supplied: BTreeMap<String, u64>,
    made: BTreeMap<String, u64>,
}

impl Plant {
    pub fn new(loader: &Loader) -> Self {
        let mut world = World::new(loader.load().unwrap_or_else(|error| panic!("{error}")), 7);
        let actor = world.add_identity(IdentityKind::Player, "ada", None).unwrap();
        Self { world, actor, at: [0; 3], supplied: BTreeMap::new(), made: BTreeMap::new() }
    }

    /// Replaces the machine with a new one that is locked to the recipe, and starts a new tally.
    pub fn set_up(&mut self, machine: &str, recipe: &str) -> &mut Self {
        if self.world.block(self.at).is_some() {
            self.world.set_paused(self.actor, self.at, true).unwrap();
        }
        (self.at[0], self.supplied, self.made) = (self.at[0] + 2, BTreeMap::new(), BTreeMap::new());
        let catalog = self.world.catalog().clone();
        self.world.build(self.actor, catalog.parse_block(machine).unwrap(), self.at, None).unwrap();
        self.world.lock(self.actor, self.at, catalog.parse_recipe(recipe).unwrap()).unwrap();
        self
    }

    fn clear_inventory(&mut self) -> Vec<Stack> {
        let held: Vec<_> = self.world.inventory(self.actor).unwrap().iter().flatten().cloned().collect();
        held.iter().for_each(|stack| _ = self.world.withdraw(self.actor, stack.item(), stack.count()).unwrap());
        held
    }

    fn name_of(&self, stack: &Stack) -> String {
        self.world.catalog().name_stack(stack).item.name().into()
    }

    /// Says how many went in.
    fn put(&mut self, stack: &Stack, to: Holder) -> u32 {
        self.world.give(self.actor, stack).unwrap();
        let moved = match self.world.move_items(self.actor, Holder::Inventory, to, None, u32::MAX) {
            Err(WorldError::NoRoom) => 0,
            moved => moved.unwrap(),
        };
        self.clear_inventory();
        *self.supplied.entry(self.name_of(stack)).or_default() += u64::from(moved);
        moved
    }

    /// Puts fuel or modules in the slot group of this name, and says how many it took.
    pub fn equip(&mut self, group: &str, stack: &str) -> u32 {
        let number = self.world.slot_groups(self.at).unwrap().iter().position(|(name, _)| **name == *group).unwrap();
        self.put(&self.world.catalog().parse_stack(stack).unwrap(), Holder::Group(self.at, number))
    }

    pub fn fill(&mut self, thing: &str) {
        let thing = self.world.catalog().parse_quantity(thing).unwrap();
        let amount = self.world.fill(self.actor, self.at, None, &thing).unwrap_or(0);
        *self.supplied.entry(thing.id.name().into()).or_default() += amount;
    }

    /// Brings each item up to two crafts' worth, and fills up the fluids and the power.
    fn supply(&mut self) {
        let catalog = self.world.catalog().clone();
        let block = self.world.block(self.at).unwrap();
        let machine = self.world.state().machine(&block.machine_key().unwrap()).unwrap();
        let recipe = catalog.recipe(machine.choice().unwrap().as_str()).unwrap();
        let mut wanted = BTreeMap::<_, u32>::new();
        for each in recipe.ingredients() {
            *wanted.entry(each.names().next().unwrap()).or_default() += 2 * each.count();
        }
        for (id, count) in wanted {
            let item = catalog.item_id(id).unwrap();
            let mut lacking = count.saturating_sub(self.in_slots(id.split_once(':').unwrap().1) as u32);
            while let Some(stack) = Stack::new(item, lacking.min(catalog.item(item).unwrap().max_stack())) {
                assert_eq!(self.put(&stack, Holder::Block(self.at)), stack.count(), "{id} for {}", recipe.id());
                lacking -= stack.count();
            }
        }
        let power = format!("energy {}:power", recipe.mod_id());
        for thing in recipe.needs().iter().map(|need| format!("fluid {}", need.ids()[0])).chain([power]) {
            self.fill(&format!("1000000000000000 {thing}"));
        }
    }

    fn collect(&mut self) {
        while self.world.move_items(self.actor, Holder::Block(self.at), Holder::Inventory, None, u32::MAX).is_ok() {
            for stack in self.clear_inventory() {
                *self.made.entry(self.name_of(&stack)).or_default() += u64::from(stack.count());
            }
        }
        for tank in self.world.tanks(self.at).unwrap().into_iter().filter(|tank| tank.role == TankRole::Output) {
            let Some(id) = tank.id else { continue };
            let thing = self.world.catalog().parse_quantity(&format!("{} {} {id}", tank.amount, tank.kind)).unwrap();
            let drained = self.world.drain(self.actor, self.at, Some(&tank.name), &thing).unwrap();
            *self.made.entry(id.name().into()).or_default() += drained;
        }
    }

    /// Lets it work for so many ticks, after the one in which it starts.
    pub fn run(&mut self, ticks: u32) -> &mut Self {
        self.supply();
        for _ in 0..=ticks {
            if !self.world.tick().is_empty() {
                self.collect();
                self.supply();
            }
        }
        self.collect();
        self
    }

    fn in_slots(&self, name: &str) -> u64 {
        let groups = self.world.slot_groups(self.at).unwrap();
        let slots =
            self.world.block(self.at).unwrap().inputs().iter().chain(groups.iter().flat_map(|(_, slots)| slots));
        slots.flatten().filter(|stack| self.name_of(stack) == name).map(|stack| u64::from(stack.count())).sum()
    }

    pub fn made(&self, name: &str) -> f64 {
        self.made.get(name).copied().unwrap_or(0) as f64
    }

    /// With what the job in hand has taken.
    pub fn used(&self, name: &str) -> f64 {
        let tanks = self.world.tanks(self.at).unwrap();
        let in_tanks = tanks.iter().filter(|tank| tank.id.as_ref().is_some_and(|id| id.name() == name));
        let left = self.in_slots(name) + in_tanks.map(|tank| tank.amount).sum::<u64>();
        (self.supplied.get(name).copied().unwrap_or(0) - left) as f64
    }
}

#[track_caller]
pub fn assert_near(what: &str, found: f64, expected: f64, margin: f64) {
    assert!((found - expected).abs() <= margin, "{what}: {found}, and {expected} ± {margin} was expected");
}
