//! Finding a manager's nodes.

use craftbox_sdk::Position;
use craftbox_sdk::prelude::*;
use craftbox_sdk::world::PlacedBlock;

pub const CONNECTOR: &str = "cargo_net:connector";
pub const INPUT: &str = "cargo_net:input_node";
pub const OUTPUT: &str = "cargo_net:output_node";

/// Keeps a round well within the limits `reads_per_call` and `fuel_per_call`.
const MOST_BLOCKS: usize = 256;

pub struct Node {
    /// The block that it serves.
    pub faces: Position,
    pub filter: Vec<String>,
}

impl Node {
    fn read(at: Position, facing: Face) -> Option<Self> {
        let faces = at.step(facing);
        // Or a stranger could tap the network, by putting an open chest in front of a spare node.
        world::block_at(faces).filter(|block| block.is_own && !is_part(block))?;
        let filter = world::contents_at(at)?.inputs.filled().map(|(_, stack)| stack.item.clone()).collect();
        Some(Self { faces, filter })
    }

    pub fn accepts(&self, item: &str) -> bool {
        self.filter.is_empty() || self.filter.iter().any(|wanted| wanted == item)
    }
}

fn is_part(block: &PlacedBlock) -> bool {
    [CONNECTOR, INPUT, OUTPUT].contains(&block.id.as_str())
}

pub fn touches_any(manager: Position) -> bool {
    Face::ALL.into_iter().filter_map(|face| world::block_at(manager.step(face))).any(|block| is_part(&block))
}

#[derive(Default)]
pub struct Network {
    /// Both have the nearest first.
    pub inputs: Vec<Node>,
    pub outputs: Vec<Node>,
}

impl Network {
    /// Only the owner's own blocks count.
    pub fn around(manager: Position) -> Self {
        let (mut network, mut found, mut next) = (Self::default(), vec![manager], 0);
        while let Some(&from) = found.get(next) {
            next += 1;
            for at in Face::ALL.map(|face| from.step(face)) {
                if found.len() == MOST_BLOCKS || found.contains(&at) {
                    continue;
                }
                let Some(block) = world::block_at(at).filter(|block| block.is_own && is_part(block)) else { continue };
                found.push(at);
                match block.id.as_str() {
                    INPUT => network.inputs.extend(Node::read(at, block.facing)),
                    OUTPUT => network.outputs.extend(Node::read(at, block.facing)),
                    _ => {}
                }
            }
        }
        network
    }
}
