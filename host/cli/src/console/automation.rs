//! The commands about facings and networks.

use anyhow::Result;
use craftbox::{Face, Network, Position, printable};
use serde_json::json;

use super::{Console, Reply, spot};
use crate::show::counted;

impl Console {
    pub(super) fn turn(&mut self, position: Position, facing: Face) -> Result<Reply> {
        self.world.turn(self.actor, position, facing)?;
        Ok(Reply::done(format!("the block at {} faces {facing}", spot(position))))
    }
}

pub(super) fn describe_network(network: Option<Network>, Reply { json, text }: &mut Reply) {
    let Some(Network { kind, rate, conduits, .. }) = network else { return };
    json["network"] = json!({ "kind": kind, "rate": rate, "conduits": conduits });
    *text += &format!("\nnetwork: {}, carrying up to {rate} {} a tick", counted(conduits, "conduit"), printable(&kind));
}
