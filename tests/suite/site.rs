//! A world with a few identities, and short ways to act in it.

use craftbox::{
    Catalog, Data, Holder, IdentityId, IdentityKind, Loader, Position, RuntimeError, Stack, TickEvent, Value, World,
    WorldError,
};

pub const ADA: IdentityId = IdentityId(0);
pub const BOB: IdentityId = IdentityId(1);
pub const EVE: IdentityId = IdentityId(2);
pub const HERE: Position = [0, 0, 0];
pub const THERE: Position = [100, 0, 0];

pub struct Site {
    pub world: World,
    pub catalog: Catalog,
}

impl Site {
    pub fn new(loader: &Loader) -> Self {
        Self::in_world(World::new(loader.load().unwrap_or_else(|error| panic!("{error}")), 9))
    }

    pub fn open(loader: &Loader, path: &std::path::Path) -> Self {
        Self::in_world(
            World::open(loader.load().unwrap_or_else(|error| panic!("{error}")), path, craftbox::OnMissing::Keep)
                .unwrap()
                .world,
        )
    }

    /// Adds the identities that the world lacks.
    pub fn in_world(mut world: World) -> Self {
        for (id, name) in [(ADA, "ada"), (BOB, "bob"), (EVE, "eve")] {
            if world.state().identity(id).is_err() {
                world.add_identity(IdentityKind::Agent, name, Some(id)).unwrap();
            }
        }
        Self { catalog: world.catalog().clone(), world }
    }

    pub fn stack(&self, text: &str) -> Stack {
        self.catalog.parse_stack(text).unwrap()
    }

    /// Stone that tells a probe's machine what to do.
    pub fn order(&self, count: u32, order: &str) -> Stack {
        self.stack(&format!("{count} stone")).with_data(Data::new().with("base:do", order).unwrap())
    }

    pub fn try_build(&mut self, who: IdentityId, block: &str, at: Position) -> Result<(), WorldError> {
        self.world.build(who, self.catalog.parse_block(block).unwrap(), at, None).map(drop)
    }

    pub fn build(&mut self, who: IdentityId, block: &str, at: Position) -> &mut Self {
        self.try_build(who, block, at).unwrap();
        self
    }

    /// Puts a new stack in a block.
    pub fn put(&mut self, who: IdentityId, stack: &Stack, to: Holder) -> &mut Self {
        self.world.give(who, stack).unwrap();
        assert_eq!(
            self.world.move_items(who, Holder::Inventory, to, Some(stack.item()), stack.count()),
            Ok(stack.count())
        );
        self
    }

    pub fn fill(&mut self, who: IdentityId, stack: &str, at: Position) -> &mut Self {
        self.put(who, &self.stack(stack), Holder::Block(at))
    }

    pub fn take(&mut self, who: IdentityId, at: Position) -> Result<u32, WorldError> {
        self.world.move_items(who, Holder::Block(at), Holder::Inventory, None, u32::MAX)
    }

    pub fn tick(&mut self, ticks: u32) -> Vec<TickEvent> {
        (0..ticks).flat_map(|_| self.world.tick()).collect()
    }

    /// Such as `2 stick, coal`.
    pub fn text<'a>(&self, stacks: impl IntoIterator<Item = &'a Stack>) -> String {
        let one = |stack| {
            let named = self.catalog.name_stack(stack);
            if named.count.get() == 1 {
                named.item.name().into()
            } else {
                format!("{} {}", named.count, named.item.name())
            }
        };
        stacks.into_iter().map(one).collect::<Vec<_>>().join(", ")
    }

    pub fn inputs(&self, at: Position) -> String {
        self.text(self.world.block(at).unwrap().inputs().iter().flatten())
    }

    pub fn outputs(&self, at: Position) -> String {
        self.text(self.world.block(at).unwrap().outputs().iter().flatten())
    }

    pub fn inventory(&self, who: IdentityId) -> String {
        self.text(self.world.inventory(who).unwrap().iter().flatten())
    }

    /// Has ada's probe machine at `at` carry out one order, and gives what it reports.
    pub fn ask(&mut self, at: Position, order: &str) -> String {
        self.put(ADA, &self.order(1, order), Holder::Block(at));
        assert_eq!(self.world.craft(ADA, at, 1), Ok(1));
        self.take(ADA, at).unwrap();
        let paper = self.world.withdraw(ADA, self.stack("paper").item(), 1).unwrap();
        text_of(paper[0].data().get("base:text").unwrap())
    }

    /// What a probe's hooks have written down.
    pub fn notes(&self, mod_id: &str) -> Vec<String> {
        self.world
            .state()
            .storage(mod_id)
            .filter(|(key, _)| key.starts_with("note "))
            .map(|(_, note)| text_of(note))
            .collect()
    }

    pub fn stats(&self, mod_id: &str) -> craftbox::ModStats {
        self.world.runtime().stats().find(|(id, _)| *id == mod_id).unwrap().1
    }

    /// All that there is to the world, in terms that do not depend on integers.
    pub fn snapshot(&self) -> String {
        let named = |slots: &[Option<Stack>]| {
            slots.iter().map(|slot| slot.as_ref().map(|s| self.catalog.name_stack(s))).collect::<Vec<_>>()
        };
        let block = |b: &craftbox::PlacedBlock| {
            format!(
                "{:?}",
                (
                    b.id(),
                    b.position(),
                    b.facing(),
                    b.grid(),
                    b.ownership(),
                    b.data(),
                    b.machine_key(),
                    named(b.inputs()),
                    named(b.outputs())
                )
            )
        };
        let inventories =
            self.world.state().identities().map(|who| format!("{:?}", named(self.world.inventory(who.id()).unwrap())));
        let lines = self
            .world
            .blocks()
            .map(block)
            .chain(inventories)
            .chain([serde_json::to_string(self.world.state()).unwrap()]);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The action fails, and the world is as it was.
    #[track_caller]
    pub fn refuses<T: std::fmt::Debug>(
        &mut self,
        action: impl FnOnce(&mut Self) -> Result<T, WorldError>,
    ) -> WorldError {
        let before = self.snapshot();
        let error = action(self).unwrap_err();
        assert_eq!(self.snapshot(), before, "{error}");
        error
    }
}

pub fn text_of(value: &Value) -> String {
    let Value::Text(text) = value else { panic!("{value:?} is not text") };
    text.clone()
}

/// The mod and the reason of a veto.
#[track_caller]
pub fn veto(error: WorldError) -> (String, String) {
    let WorldError::Runtime(RuntimeError::Vetoed { mod_id, reason, .. }) = error else { panic!("not a veto: {error}") };
    (mod_id, reason)
}
