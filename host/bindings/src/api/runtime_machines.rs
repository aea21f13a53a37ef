//! Level 2: the machines.

use std::collections::BTreeMap;

use craftbox::{Action, Context, Id, IdentityId, Position, RuntimeError};

use super::Runtime;
use super::choices::{Access, Share};
use super::records::{Ownership, Preview, Status, Tank};
use crate::error::{Error, Result};
use crate::plain::{Code, Slot};
use crate::site::Site;

impl Runtime {
    pub(crate) fn site(&self, key: u64) -> Result<&Site> {
        Ok(self.sites.get(&key).ok_or(RuntimeError::UnknownKey(key.into()))?)
    }

    /// The same, if the game has passed as many slots as the machine has.
    pub(crate) fn site_for(&self, key: u64, slots: &[Slot]) -> Result<&Site> {
        self.site(key).and_then(|site| site.check_count(key, slots.len()).map(|()| site))
    }

    /// Gives the machine's kind and the context, if the actor may.
    fn checked(&mut self, key: u64, action: Action, actor: Option<IdentityId>) -> Result<(Id, Context)> {
        let (block, context) = (self.kind_of(key)?, self.site(key)?.context(key, actor));
        self.runtime.check_access(&self.state, action, &block, &context)?;
        Ok((block, context))
    }

    fn kind_of(&self, key: u64) -> Result<Id> {
        Ok(self.state.machine(&key.into()).ok_or(RuntimeError::UnknownKey(key.into()))?.machine_id().clone())
    }

    fn change_ownership(
        &mut self,
        key: u64,
        actor: IdentityId,
        change: impl FnOnce(&mut craftbox::Ownership),
    ) -> Result<()> {
        self.check_access(key, Access::Transfer, Some(actor))?;
        let ownership = self.sites.get_mut(&key).and_then(|site| site.ownership.as_mut());
        change(ownership.ok_or_else(|| Error::new(Code::NotPossible, "a machine without a builder cannot be owned"))?);
        self.state.wake(&key.into());
        Ok(())
    }

    /// Adds a machine, or a block with tanks, under a key of the game's choice.
    /// With a `builder`, the mods are asked and told as when a block is placed, and the builder owns it.
    pub fn add_machine(
        &mut self,
        key: u64,
        machine: String,
        builder: Option<IdentityId>,
        position: Option<Position>,
    ) -> Result<()> {
        let catalog = &self.content.catalog;
        let block = catalog.parse_block(&machine)?;
        let id = block.entry().id();
        if !block.has_state() {
            return Err(Error::new(Code::BadArgument, format!("`{id}` is not a machine, and has no tanks")));
        }
        let site = Site::new(catalog, id, position, builder.map(|builder| craftbox::Ownership::new(block, builder)));
        if builder.is_some() {
            self.runtime.check_place(
                &self.state,
                id,
                &position.into_iter().fold(Context::new().by(builder), Context::at),
            )?;
        }
        self.runtime.add_block(&mut self.state, key, block)?;
        if builder.is_some() {
            self.runtime.notify_placed(&mut self.state, id, &site.context(key, builder));
        }
        self.sites.insert(key, site);
        Ok(())
    }

    /// Removes a machine, and gives what its job and its slot groups held.
    /// With an `actor`, the owner and the mods must allow that, and the mods are told.
    pub fn remove_machine(&mut self, key: u64, actor: Option<IdentityId>) -> Result<Vec<Slot>> {
        let broken = actor.map(|_| self.checked(key, Action::Break, actor)).transpose()?;
        let held = self.state.remove_machine(&key.into())?;
        self.sites.remove(&key);
        if let Some((block, context)) = broken {
            self.runtime.notify_broken(&mut self.state, &block, &context);
        }
        Ok(self.content.loose(held.iter().map(|stack| self.content.catalog.resolve_stack(stack))))
    }

    /// The kind of each machine, by its key.
    pub fn machines(&self) -> Result<BTreeMap<u64, Id>> {
        self.sites.keys().map(|&key| Ok((key, self.kind_of(key)?))).collect()
    }

    /// Fails unless the owner and the mods allow the actor this. Ask before a player moves anything in or out.
    pub fn check_access(&mut self, key: u64, access: Access, actor: Option<IdentityId>) -> Result<()> {
        self.checked(key, access.into(), actor).map(drop)
    }

    /// Whose a machine is, if it has a builder.
    pub fn ownership(&self, key: u64) -> Result<Option<Ownership>> {
        Ok(self.site(key)?.ownership.map(Into::into))
    }

    /// Sets whom the owner shares a machine with.
    pub fn share(&mut self, actor: IdentityId, key: u64, share: Share) -> Result<()> {
        if self.site(key)?.ownership.is_some_and(|ownership| ownership.owner().is_none()) {
            return Err(Error::new(Code::NotPossible, format!("machine {key} has no owner to share it")));
        }
        self.change_ownership(key, actor, |ownership| ownership.set_share(share.into()))
    }

    /// Gives a machine to another owner, or to none. The new owner claims it by transferring it to themselves.
    pub fn transfer(&mut self, actor: IdentityId, key: u64, owner: Option<IdentityId>) -> Result<()> {
        owner.map(|owner| self.state.identity(owner)).transpose()?;
        self.change_ownership(key, actor, |ownership| ownership.give(actor, owner))
    }

    /// What `craft` would do with a machine's slots, if anything. It changes nothing.
    pub fn preview(&mut self, key: u64, slots: Vec<Slot>, actor: Option<IdentityId>) -> Result<Option<Preview>> {
        let site = self.site_for(key, &slots)?;
        let (inputs, context) = (self.content.stacks::<Vec<_>>(&slots[..site.inputs])?, site.context(key, actor));
        let plan = self.runtime.plan(&self.state, &key.into(), &inputs, &context)?;
        Ok(plan.map(|plan| Preview {
            recipe: plan.recipe().cloned(),
            consumed: plan.consumed().iter().map(|stack| self.content.named(stack)).collect(),
            products: plan.products().iter().map(|stack| self.content.named(stack)).collect(),
            is_random: plan.is_random(),
            ticks: plan.ticks().into(),
        }))
    }

    /// How far a machine has got, and why it is stopped if it is.
    pub fn status(&mut self, key: u64, slots: Vec<Slot>, actor: Option<IdentityId>) -> Result<Status> {
        let site = self.site_for(key, &slots)?;
        let (stacks, context) = (self.content.stacks::<Vec<_>>(&slots)?, site.context(key, actor));
        let (inputs, outputs) = stacks.split_at(site.inputs);
        Ok(Status::new(self.runtime.status(&self.state, &key.into(), inputs, outputs, &context)?, &self.content))
    }

    /// A machine's tanks, in the order of their definition.
    pub fn tanks(&self, key: u64) -> Result<Vec<Tank>> {
        Ok(self.runtime.tanks(&self.state, &key.into())?.into_iter().map(Into::into).collect())
    }

    /// Puts a fluid or energy in a machine's tanks, or in the one that is named, as far as it fits, and says how much.
    pub fn fill_tank(&mut self, key: u64, id: String, amount: u64, tank: Option<String>) -> Result<u64> {
        Ok(self.runtime.fill(&mut self.state, &key.into(), tank.as_deref(), &self.content.parse_thing(&id, amount)?)?)
    }

    /// Takes up to `amount` out of a machine's tanks, or out of the one that is named, and says how much.
    pub fn drain_tank(&mut self, key: u64, id: String, amount: u64, tank: Option<String>) -> Result<u64> {
        Ok(self.runtime.drain(
            &mut self.state,
            &key.into(),
            tank.as_deref(),
            &self.content.parse_thing(&id, amount)?,
        )?)
    }

    /// A machine's slots for fuel, upgrades and tools, by the names of their groups. The runtime keeps these itself.
    pub fn slot_groups(&self, key: u64) -> Result<BTreeMap<String, Vec<Slot>>> {
        let groups = self.runtime.slot_groups(&self.state, &key.into())?;
        Ok(groups.iter().map(|(name, stacks)| (name.to_string(), self.content.slots(stacks))).collect())
    }

    /// Replaces what one of those groups holds.
    pub fn set_slot_group(&mut self, key: u64, name: String, slots: Vec<Slot>) -> Result<()> {
        let stacks: Vec<_> = self.content.stacks(&slots)?;
        Ok(self.runtime.set_slot_group(&mut self.state, &key.into(), &name, &stacks)?)
    }

    /// Sets the recipe that a machine prefers when several match, or clears it. This also unlocks it.
    pub fn choose(&mut self, key: u64, recipe: Option<String>) -> Result<()> {
        let recipe = recipe.map(|id| self.content.catalog.parse_recipe(&id)).transpose()?;
        Ok(self.state.choose(&key.into(), recipe)?)
    }

    /// Has a machine make this recipe and nothing else.
    pub fn lock(&mut self, key: u64, recipe: String) -> Result<()> {
        Ok(self.state.lock(&key.into(), self.content.catalog.parse_recipe(&recipe)?)?)
    }

    /// Pauses a machine, or lets it go on.
    pub fn set_paused(&mut self, key: u64, is_paused: bool) -> Result<()> {
        Ok(self.runtime.set_paused(&mut self.state, &key.into(), is_paused)?)
    }

    /// Multiplies a machine's speed, in place of any earlier factor.
    pub fn set_speed(&mut self, key: u64, factor: f64) -> Result<()> {
        Ok(self.runtime.set_speed(&mut self.state, &key.into(), factor)?)
    }
}
