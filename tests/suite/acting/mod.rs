//! Mods that read and change the world, and that call each other.

mod between_mods;
mod examples;
mod histories;
mod own_world;
mod reactions;
mod requests;
mod rights;

use craftbox::{
    Data, FaultCause, Holder, IdentityId, IdentityKind, Loader, ModStats, Package, Position, RuntimeError, Stack,
    Target, World, WorldError,
};
use craftbox_tests::guests::{base, meddler};

const ORIGIN: Position = [0; 3];

/// The meddler, with the `act` permission. `settings` are its settings.
fn actor(id: &str, settings: &str) -> Package {
    meddler(id, &format!("permissions = ['act', 'veto']\n[settings]\n{settings}"))
}

fn order(script: &str) -> Data {
    Data::new().with("base:do", script).unwrap()
}

/// A world with Ada and Eve in it.
struct Play {
    world: World,
    ada: IdentityId,
    eve: IdentityId,
}

impl Play {
    fn new(loader: &Loader) -> Self {
        let mut world = World::new(loader.load().unwrap_or_else(|error| panic!("{error}")), 7);
        let [ada, eve] = ["ada", "eve"].map(|name| world.add_identity(IdentityKind::Player, name, None).unwrap());
        Self { world, ada, eve }
    }

    /// With the mod `m` alone.
    fn plain() -> Self {
        Self::new(&base().mods(actor("m", "")))
    }

    fn stack(&self, text: &str) -> Stack {
        self.world.catalog().parse_stack(text).unwrap()
    }

    fn build(&mut self, who: IdentityId, block: &str, at: Position) {
        let catalog = self.world.catalog().clone();
        self.world.build(who, catalog.parse_block(block).unwrap(), at, None).unwrap();
    }

    fn give(&mut self, who: IdentityId, stack: &str) {
        self.world.give(who, &self.stack(stack)).unwrap();
    }

    fn chest(&mut self, who: IdentityId, at: Position, stack: &str) {
        self.build(who, "chest", at);
        self.give(who, stack);
        let stack = self.stack(stack);
        self.world.move_items(who, Holder::Inventory, Holder::Block(at), Some(stack.item()), stack.count()).unwrap();
    }

    fn command(&mut self, who: IdentityId, command: &str, script: &str, target: Target) -> Result<String, WorldError> {
        let catalog = self.world.catalog().clone();
        self.world.run_command(who, catalog.parse_command(command).unwrap(), &[script], target)
    }

    /// Ada has `m` run a script, standing at the origin.
    fn try_run(&mut self, script: &str) -> Result<String, WorldError> {
        self.command(self.ada, "m:do", script, Target::Place(ORIGIN))
    }

    #[track_caller]
    fn run(&mut self, script: &str) -> String {
        self.try_run(script).unwrap()
    }

    /// Has the robot at `at` run a script by itself, in the next tick. `who` must be allowed to use it.
    fn schedule(&mut self, who: IdentityId, at: Position, script: &str) {
        self.command(who, "m:do", &format!("later {script}"), Target::Block(at)).unwrap();
    }

    /// What a mod has written down, oldest first.
    fn notes(&self, mod_id: &str) -> Vec<String> {
        let notes = self.world.state().storage(mod_id).filter(|(key, _)| key.starts_with("note"));
        notes.map(|(_, text)| text.as_text().unwrap().into()).collect()
    }

    fn stats(&self, mod_id: &str) -> ModStats {
        self.world.runtime().stats().find(|(id, _)| *id == mod_id).unwrap().1
    }

    fn listed(&self, slots: &[Option<Stack>]) -> String {
        let named = slots.iter().flatten().map(|stack| self.world.catalog().name_stack(stack));
        named.map(|stack| format!("{} {}", stack.count, stack.item.name())).collect::<Vec<_>>().join(", ")
    }

    fn held(&self, at: Position) -> String {
        self.listed(self.world.block(at).unwrap().inputs())
    }

    fn carried(&self, who: IdentityId) -> String {
        self.listed(self.world.inventory(who).unwrap())
    }

    /// Everything that a call could change.
    fn snapshot(&self) -> String {
        let (blocks, state) = (self.world.blocks().collect::<Vec<_>>(), self.world.state());
        let inventories = [self.ada, self.eve].map(|id| self.world.inventory(id).unwrap());
        format!("{blocks:?} {inventories:?} {}", serde_json::to_string(state).unwrap())
    }

    /// The script ends in a fault of `m`, and changes nothing.
    #[track_caller]
    fn fault_of(&mut self, script: &str) -> FaultCause {
        let before = self.snapshot();
        let result = self.try_run(script);
        let Err(WorldError::Runtime(RuntimeError::Fault(fault))) = result else { panic!("{script} gave {result:?}") };
        assert_eq!((fault.mod_id(), self.snapshot()), ("m", before));
        fault.cause().clone()
    }

    fn reopened(self, loader: &Loader) -> Self {
        let (mut play, folder) = (self, tempfile::tempdir().unwrap());
        play.world.save_as(folder.path().join("world.db")).unwrap();
        let Self { world, ada, eve } = play;
        drop(world);
        let opened = World::open(loader.load().unwrap(), folder.path().join("world.db"), craftbox::OnMissing::Refuse);
        Self { world: opened.unwrap().world, ada, eve }
    }
}
