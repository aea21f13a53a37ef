//! The clients that watch this world, and act on it by requests.

use std::collections::BTreeMap;

use super::phrases::out_of_sight;
use super::request::{Request, RequestError};
use super::{World, WorldError};
use crate::{Feed, IdentityId, Phrase, Region};

/// A client can send this many requests at once, and gets so many more with each tick.
const REQUESTS_AT_ONCE: u64 = 200;
const REQUESTS_PER_TICK: u64 = 5;
/// Each craft may call a mod, so a request for many counts as several, and makes no more than this.
const MAX_CRAFTS: u32 = 1024;
const CRAFTS_PER_REQUEST: u32 = 16;

/// Names one connection to a [`World`]. No number is given out twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

#[derive(Debug)]
struct Client {
    feed: Feed,
    /// How many requests it had left at the tick `counted_at`.
    allowance: u64,
    counted_at: u64,
}

#[derive(Debug, Default)]
pub(super) struct Clients {
    all: BTreeMap<ClientId, Client>,
    last_id: u64,
}

impl Client {
    fn spend(&mut self, requests: u64, now: u64) -> Result<(), RequestError> {
        let earned = now.saturating_sub(self.counted_at).saturating_mul(REQUESTS_PER_TICK);
        (self.allowance, self.counted_at) = (self.allowance.saturating_add(earned).min(REQUESTS_AT_ONCE), now);
        self.allowance = self.allowance.checked_sub(requests).ok_or(RequestError::TooMany)?;
        Ok(())
    }
}

impl World {
    /// Adds a client that plays as `identity`, and is shown the blocks in `region`. Finding out who is at the other end of
    /// a connection is the game's job. Clients are not saved.
    ///
    /// ```
    /// use craftbox::{Definitions, IdentityKind, Loader, Package, Region, Request, View, World};
    ///
    /// let mut game = Definitions::new();
    /// game.block("chest").slots(27);
    /// let mut world = World::new(Loader::new(Package::empty("base", "1.0.0")).define(game).load()?, 7);
    /// let ada = world.add_identity(IdentityKind::Player, "Ada", None)?;
    /// world.give(ada, &world.catalog().parse_stack("chest")?)?;
    /// let (client, mut view) = (world.connect_client(ada, Region::around([0, 0, 0], 32))?, View::new(world.catalog()));
    ///
    /// let request = Request::Place { block: "base:chest".parse()?, position: [1, 2, 3] };
    /// world.serve(client, &request.to_bytes(ada, 1), |_| Ok(()))?;
    /// for (_, packet) in world.updates() {
    ///     view.receive(&packet)?;
    /// }
    /// assert_eq!(view.block([1, 2, 3]).and_then(|chest| chest.owner_name), Some("Ada".into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn connect_client(&mut self, identity: IdentityId, region: Region) -> Result<ClientId, WorldError> {
        self.state.identity(identity)?;
        self.pass_on_changes();
        let mut feed = Feed::new(identity, region);
        self.blocks.within(region).into_iter().for_each(|position| feed.look_at(position));
        self.clients.last_id += 1;
        let (id, counted_at) = (ClientId(self.clients.last_id), self.state.current_tick());
        self.clients.all.insert(id, Client { feed, allowance: REQUESTS_AT_ONCE, counted_at });
        Ok(id)
    }

    /// Forgets a client, if it is connected.
    pub fn disconnect_client(&mut self, client: ClientId) {
        self.clients.all.remove(&client);
    }

    /// Shows a client another region, as its player moves.
    pub fn set_region(&mut self, client: ClientId, region: Region) -> Result<(), RequestError> {
        let feed = &mut self.clients.all.get_mut(&client).ok_or(RequestError::UnknownClient)?.feed;
        let before = feed.region();
        if region != before {
            feed.set_region(region);
            let new = self.blocks.within(region).into_iter().filter(|&position| !before.contains(position));
            new.for_each(|position| feed.look_at(position));
        }
        Ok(())
    }

    /// Asks anew what each client may see: see [`Feed::review`].
    pub fn review_clients(&mut self) {
        self.clients.all.values_mut().for_each(|client| client.feed.review());
    }

    /// The packet for each client for which something has changed. Call it after each tick. A client's
    /// [view](crate::View::receive) must get all of its packets, in order.
    pub fn updates(&mut self) -> Vec<(ClientId, Vec<u8>)> {
        self.pass_on_changes();
        let mut packets = Vec::new();
        for (&id, Client { feed, .. }) in &mut self.clients.all {
            feed.set_inventory(self.blocks.inventories.get(&feed.identity()).map_or(&[], Vec::as_slice));
            packets.extend(feed.update(&mut self.runtime, &self.state, &self.blocks).map(|packet| (id, packet)));
        }
        packets
    }

    /// Carries out a client's [request](Request::to_bytes), which may come from anybody, with the rights of the identity that
    /// the client was connected as. The client gets a [reply](crate::View::replies) with its next packet.
    ///
    /// `allow` has the game's own rules, such as how far a player can reach, and who may run which command. Anything outside
    /// the client's region is refused before that.
    ///
    /// A request that is refused, by the game, an owner or a mod, is no error here. The reply says why.
    pub fn serve(
        &mut self,
        client: ClientId,
        message: &[u8],
        allow: impl FnOnce(&Request) -> Result<(), Phrase>,
    ) -> Result<(), RequestError> {
        let now = self.state.current_tick();
        let sender = self.clients.all.get_mut(&client).ok_or(RequestError::UnknownClient)?;
        sender.spend(1, now)?;
        let (claimed, tag, mut request) = Request::from_bytes(message)?;
        let (actual, region) = (sender.feed.identity(), sender.feed.region());
        if claimed != actual {
            return Err(RequestError::Forged { actual, claimed });
        }
        if let Request::Craft { times, .. } = &mut request {
            *times = MAX_CRAFTS.min(*times);
            sender.spend((*times / CRAFTS_PER_REQUEST).into(), now)?;
        }
        let outcome = match request.positions().into_iter().all(|position| region.contains(position)) {
            true => allow(&request).and_then(|()| request.carry_out(self, actual)),
            false => Err(out_of_sight()),
        };
        self.clients.all.get_mut(&client).ok_or(RequestError::UnknownClient)?.feed.reply(tag, outcome);
        Ok(())
    }

    /// Tells every feed of what has changed. The first call starts the noting of changes.
    fn pass_on_changes(&mut self) {
        let mut changed = self.blocks.unsent.replace(Default::default()).unwrap_or_default();
        changed.extend(self.state.take_changed_machines().iter().filter_map(|key| self.position_of(key)));
        for client in self.clients.all.values_mut() {
            changed.iter().for_each(|&position| client.feed.look_at(position));
        }
    }

    /// For a world that has taken another's place.
    pub(super) fn adopt_clients(&mut self, clients: Clients) {
        self.clients = clients;
        for client in self.clients.all.values_mut() {
            client.feed.review();
            self.blocks.within(client.feed.region()).into_iter().for_each(|position| client.feed.look_at(position));
        }
        if !self.clients.all.is_empty() {
            self.pass_on_changes();
        }
    }
}
