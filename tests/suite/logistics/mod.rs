//! Movers, networks and grids.

mod definitions;
mod grids;
mod histories;
mod movers;
mod networks;
mod own_world;
mod rights;

use craftbox::{Face, IdentityId, Loader, OnMissing, Position, World};
use craftbox_tests::guests::base;
use craftbox_tests::packages::data_mod;

use crate::site::Site;

const PARTS: &str = "
[entries.fluid.brine]

[blocks]
source.tanks.t = { kind = 'fluid', capacity = 100_000, role = 'output' }
sink.tanks.t = { kind = 'fluid', capacity = 100_000, role = 'input' }
cup.tanks.t = { kind = 'fluid', capacity = 10, role = 'input' }
vat.tanks.t = { kind = 'fluid', capacity = 5000, role = 'store' }
straw.conduit = { kind = 'fluid', rate = 7 }
duct.conduit = { kind = 'item', rate = 3 }
pump.movers.m = { kind = 'fluid', from = 'back', to = 'front', amount = 30, every = 2 }
box.slots = 1
arm.movers.m = { from = 'back', to = 'front', amount = 2, every = 3 }

[blocks.sprayer]
slots = 2
movers.m = { to = 'all', amount = 6 }

[machines.still]
automatic = true
categories = ['stilling']
tanks.in = { kind = 'fluid', capacity = 40, role = 'input' }
tanks.out = { kind = 'fluid', capacity = 40, role = 'output' }

[recipes.brine]
category = 'stilling'
draws = ['3 base:water']
gives = ['3 brine']
ticks = 7

[machines.mill]
automatic = true
categories = ['milling']
output_slots = 1

[recipes.gravel]
category = 'milling'
structure = 'subset'
inputs = ['base:stone']
outputs = ['base:gravel']
ticks = 5
";

/// The parts above and the manual's examples as the mod `m`, with `more` at its end.
fn loader(more: &str) -> Loader {
    let manual = craftbox_tests::manual::blocks("docs/automation.md", "toml").join("\n");
    base().mods(data_mod("m", "", &format!("{PARTS}{manual}{more}")))
}

fn site() -> Site {
    Site::new(&loader(""))
}

fn x(x: i32) -> Position {
    [x, 0, 0]
}

fn y(y: i32) -> Position {
    [0, y, 0]
}

impl Site {
    /// Builds these blocks at `at(0)`, `at(1)` and so on.
    fn row(&mut self, who: IdentityId, at: fn(i32) -> Position, blocks: &str) -> &mut Self {
        (0..).zip(blocks.split(' ')).filter(|(_, id)| *id != "_").for_each(|(n, id)| _ = self.build(who, id, at(n)));
        self
    }

    fn face(&mut self, who: IdentityId, at: Position, face: Face) -> &mut Self {
        self.world.turn(who, at, face).unwrap();
        self
    }

    /// Fills a block's first tank, whatever its role.
    fn supply(&mut self, who: IdentityId, text: &str, at: Position) -> &mut Self {
        let (thing, tank) = (self.quantity(text), self.world.tanks(at).unwrap()[0].name.clone());
        assert_eq!(self.world.fill(who, at, Some(&tank), &thing), Ok(thing.amount));
        self
    }

    fn amount(&self, at: Position) -> u64 {
        self.world.tanks(at).unwrap().iter().map(|tank| tank.amount).sum()
    }

    fn conduits(&mut self, at: Position) -> usize {
        self.world.network(at).map_or(0, |network| network.conduits)
    }

    /// Saves to its file and opens that, with the same running mods.
    fn reopened(mut self, path: &std::path::Path) -> Self {
        self.world.save().unwrap();
        Self::in_world(World::open(self.world.into_runtime(), path, OnMissing::Keep).unwrap().world)
    }
}
