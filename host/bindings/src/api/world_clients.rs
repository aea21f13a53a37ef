//! Level 3: the clients that watch a world.

use std::collections::VecDeque;

use craftbox::{ClientId, IdentityId, Phrase, Position, Region, Request};

use super::{Bytes, World};
use crate::error::Result;

impl World {
    /// Adds a client that plays as `identity` and is shown the box between two corners, and gives the client's number.
    pub fn connect_client(&mut self, identity: IdentityId, corner: Position, opposite: Position) -> Result<u64> {
        Ok(self.world.connect_client(identity, Region::new(corner, opposite))?.0)
    }

    /// Forgets a client.
    pub fn disconnect_client(&mut self, client: u64) {
        self.world.disconnect_client(ClientId(client));
        self.packets.remove(&client);
    }

    /// Shows a client another box, as its player moves.
    pub fn set_region(&mut self, client: u64, corner: Position, opposite: Position) -> Result<()> {
        Ok(self.world.set_region(ClientId(client), Region::new(corner, opposite))?)
    }

    /// Asks the mods anew what each client may see. Call it if one of the game's functions would now answer them differently.
    pub fn review_clients(&mut self) {
        self.world.review_clients();
    }

    /// Makes the packets for what has changed, and gives a client's number for each packet that waits. Call it after each tick.
    pub fn updates(&mut self) -> Vec<u64> {
        for (client, packet) in self.world.updates() {
            self.packets.entry(client.0).or_default().push_back(packet);
        }
        self.packets.iter().flat_map(|(&client, packets)| std::iter::repeat_n(client, packets.len())).collect()
    }

    /// A client's oldest waiting packet, for its view's `receive`. It is empty if none waits.
    pub fn take_packet(&mut self, client: u64) -> Bytes {
        self.packets.get_mut(&client).and_then(VecDeque::pop_front).unwrap_or_default()
    }

    /// Carries out a client's request with that client's rights. The client is told how it went, so an error here means that
    /// it has misbehaved. The request may reach `reach` blocks from `standing_at`, and run a command only if it `may_command`.
    pub fn serve(
        &mut self,
        client: u64,
        request: Bytes,
        standing_at: Option<Position>,
        reach: Option<u32>,
        may_command: Option<bool>,
    ) -> Result<()> {
        let near = standing_at.map_or(Region::ALL, |centre| Region::around(centre, reach.unwrap_or(u32::MAX)));
        let game = self.content.catalog.game();
        let allow = |request: &Request| match request {
            Request::RunCommand { .. } if may_command != Some(true) => {
                Err(Phrase::new(game, "no-commands", "you may not run commands"))
            }
            _ if request.positions().into_iter().all(|position| near.contains(position)) => Ok(()),
            _ => Err(Phrase::new("craftbox", "out-of-sight", "that is too far away")),
        };
        Ok(self.world.serve(ClientId(client), &request, allow)?)
    }
}
