//! What clients see of a world, and what they can ask of it.

mod histories;
mod requests;
mod traffic;

use craftbox::{
    Action, ClientId, Context, Holder, IdentityId, IdentityKind, Loader, Position, Quantity, Region, Request, View,
    World,
};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

/// Speeds and amounts that do not divide evenly, and a machine that draws from the tank that it gives to.
const WORKS: &str = r#"
items.dust = {}
items.gear = { upgrade = { speed = 0.37, draw = 0.21 } }
blocks.battery = { tanks.charge = { kind = "energy", capacity = 900, role = "store" } }

[machines.dynamo]
automatic = true
categories = ["burning"]
speed = 1.3
tanks.power = { kind = "energy", capacity = 400, role = "output" }

[machines.mill]
automatic = true
categories = ["milling"]
speed = 0.7
tanks.power = { kind = "energy", capacity = 200, role = "input" }
tanks.water = { kind = "fluid", capacity = 500, role = "store" }
slot_groups.upgrades = { role = "upgrade", slots = 2 }

[recipes.power]
category = "burning"
structure = "shapeless"
inputs = ["base:coal"]
gives = ["9 base:power"]
ticks = 50

[recipes.dust]
category = "milling"
structure = "shapeless"
inputs = ["base:stone"]
draws = ["5 base:power"]
outputs = ["2 dust", { item = "base:flint", chance = 0.5 }]
ticks = 20

[recipes.mud]
category = "milling"
structure = "shapeless"
inputs = ["base:gravel"]
needs = ["10 base:water"]
draws = ["3 base:water"]
gives = ["2 base:water"]
outputs = ["base:clay_ball"]
ticks = 7
"#;

fn loader() -> Loader {
    base().mods(data_mod("works", "[dependencies]\nbase = '*'", WORKS))
}

struct Player {
    id: IdentityId,
    client: ClientId,
    region: Region,
    view: View,
}

struct Server {
    world: World,
    players: Vec<Player>,
}

impl Server {
    fn new(loader: &Loader, players: usize) -> Self {
        let mut server = Self { world: World::new(loader.load().unwrap(), 7), players: Vec::new() };
        for number in 0..players {
            let id = server.world.add_identity(IdentityKind::Player, &format!("player {number}"), None).unwrap();
            let player = server.connect(id, Region::around([0; 3], 100));
            server.players.push(player);
        }
        server.send();
        server
    }

    fn connect(&mut self, id: IdentityId, region: Region) -> Player {
        Player {
            id,
            client: self.world.connect_client(id, region).unwrap(),
            region,
            view: View::new(self.world.catalog()),
        }
    }

    /// Gives the size of each packet.
    fn send(&mut self) -> Vec<usize> {
        let deliver = |(client, packet): (ClientId, Vec<u8>)| {
            self.players.iter_mut().find(|player| player.client == client).unwrap().view.receive(&packet).unwrap();
            packet.len()
        };
        self.world.updates().into_iter().map(deliver).collect()
    }

    fn tick(&mut self) -> Vec<usize> {
        self.world.tick();
        self.players.iter_mut().for_each(|player| player.view.tick());
        self.send()
    }

    /// The reply, in words.
    fn ask(&mut self, player: usize, request: &Request) -> Result<String, String> {
        let Player { id, client, .. } = self.players[player];
        self.world.serve(client, &request.to_bytes(id, 77), |_| Ok(())).unwrap();
        self.send();
        let [reply] = self.players[player].view.replies() else { panic!("there is not one reply") };
        assert_eq!(reply.tag, 77);
        reply.outcome.clone().map_err(|refusal| refusal.to_string())
    }

    fn give(&mut self, player: usize, stack: &str) {
        self.world.give(self.players[player].id, &self.world.catalog().parse_stack(stack).unwrap()).ok();
    }

    /// The first player builds a block, and puts something in.
    fn build(&mut self, block: &str, position: Position, stack: Option<&str>) {
        let (catalog, id) = (self.world.catalog().clone(), self.players[0].id);
        self.world.build(id, catalog.parse_block(block).unwrap(), position, None).unwrap();
        if let Some(stack) = stack {
            self.give(0, stack);
            self.world.move_items(id, Holder::Inventory, Holder::Block(position), None, u32::MAX).unwrap();
        }
    }

    /// Each view has just what its player may see. `judge` is a second runtime with the same mods.
    fn check_views(&mut self, judge: &mut craftbox::Runtime) {
        let blocks: Vec<_> = self.world.blocks().cloned().collect();
        for Player { id, region, view, .. } in &self.players {
            let mut positions: Vec<_> =
                blocks.iter().map(|block| block.position()).filter(|&at| region.contains(at)).collect();
            positions.sort_unstable();
            assert_eq!(Vec::from_iter(view.positions()), positions);
            assert_eq!((view.identity(), view.current_tick()), (Some(*id), self.world.state().current_tick()));
            assert_eq!(view.inventory(), self.world.inventory(*id).unwrap());
            for block in blocks.iter().filter(|block| region.contains(block.position())) {
                let (at, state) = (block.position(), self.world.state());
                let seen = view.block(at).unwrap();
                assert_eq!((&seen.id, seen.facing, seen.ownership), (block.id(), block.facing(), block.ownership()));
                let owner = block.ownership().owner().map(|owner| state.identity(owner).unwrap().name());
                assert_eq!(seen.owner_name.as_deref(), owner);

                let context = block
                    .machine_key()
                    .into_iter()
                    .fold(Context::new().by(*id).at(at).owned(block.ownership()), Context::machine);
                let holds_anything = block.machine_key().is_some() || !block.inputs().is_empty();
                let may_see = holds_anything && judge.check_access(state, Action::Use, block.id(), &context).is_ok();
                assert_eq!(seen.contents.is_some(), may_see, "{seen:?}");
                let Some(contents) = seen.contents else { continue };
                assert_eq!((&contents.inputs[..], &contents.outputs[..]), (block.inputs(), block.outputs()));
                assert_eq!(contents.slot_groups, self.world.slot_groups(at).unwrap());
                assert_eq!(
                    contents.tanks,
                    self.world.tanks(at).unwrap(),
                    "{} at tick {}",
                    block.id(),
                    state.current_tick()
                );

                let machine = block.machine_key().and_then(|key| state.machine(&key)).cloned();
                let controls =
                    machine.as_ref().map(|it| (it.choice(), it.is_locked(), it.is_paused())).unwrap_or_default();
                assert_eq!((contents.choice.as_ref(), contents.is_locked, contents.is_paused), controls);
                let job = machine.as_ref().and_then(|machine| machine.job());
                let job = job.map(|job| (job.recipe().cloned(), self.world.status(at).unwrap().progress.unwrap()));
                assert_eq!(contents.job.map(|job| (job.recipe, job.progress)), job);
            }
        }
    }
}

fn thing(kind: &str, id: &str, amount: u64) -> Quantity {
    Quantity::new(kind, id.parse().unwrap(), amount)
}
