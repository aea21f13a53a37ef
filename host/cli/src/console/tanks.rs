//! Filling, draining and showing tanks.

use anyhow::{Result, anyhow};
use craftbox::{LookupError, Position, Quantity, RuntimeError, TankLevel, WorldError, printable};
use serde_json::json;

use super::command::Flow;
use super::{Console, Reply};
use crate::show;
use crate::supplies::{find_named, why_no_room};

fn moved(verb: &str, amount: u64, asked: &Quantity) -> Reply {
    let rest = if amount < asked.amount { format!(", of the {} asked for", asked.amount) } else { String::new() };
    Reply::new(json!({ "moved": amount, "id": asked.id }), format!("{verb} {}{rest}", asked.with_amount(amount)))
}

impl Console {
    fn quantity(&self, Flow { amount, thing, kind, .. }: &Flow) -> Result<Quantity> {
        let catalog = self.world.catalog();
        if let Some(kind) = kind.as_deref().filter(|kind| !catalog.registry(kind).is_some_and(|it| it.is_measured())) {
            return Err(anyhow!("`{kind}` is not a measured kind; `craftbox list kinds` shows them"));
        }
        catalog
            .parse_quantity(&format!(
                "{amount} {}{thing}",
                kind.iter().flat_map(|kind| [kind, " "]).collect::<String>()
            ))
            .map_err(|error| match error {
                LookupError::Ambiguous { id, kinds: [first, second], .. } => {
                    anyhow!("both `{first}` and `{second}` have `{id}`; add `--kind {first}` or `--kind {second}`")
                }
                other => other.into(),
            })
    }

    /// The tank of this name.
    pub fn tank(&self, position: Position, name: &str) -> Result<TankLevel> {
        let mut levels = self.world.tanks(position)?;
        Ok(levels.swap_remove(find_named("tank", name, levels.iter().map(|level| &*level.name))?))
    }

    /// The library's error does not list the tanks that there are.
    fn explain_name(&self, error: WorldError, flow: &Flow) -> anyhow::Error {
        let name = flow.tank.as_deref().filter(|_| matches!(error, WorldError::Runtime(RuntimeError::UnknownTank(_))));
        name.and_then(|name| self.tank(flow.at.into(), name).err()).unwrap_or_else(|| error.into())
    }

    pub(super) fn fill(&mut self, flow: &Flow) -> Result<Reply> {
        let (thing, position, tank) = (self.quantity(flow)?, flow.at.into(), flow.tank.as_deref());
        match self.world.fill(self.actor, position, tank, &thing) {
            Ok(amount) => Ok(moved("filled", amount, &thing)),
            Err(WorldError::NoRoom) => {
                let block = self.world.block(position).and_then(|it| self.world.catalog().block(it.id().as_str()));
                Err(why_no_room(block.map_or(&[], |block| block.tanks()), &self.world.tanks(position)?, tank, &thing))
            }
            Err(error) => Err(self.explain_name(error, flow)),
        }
    }

    pub(super) fn drain(&mut self, flow: &Flow) -> Result<Reply> {
        let (thing, tank) = (self.quantity(flow)?, flow.tank.as_deref());
        match (self.world.drain(self.actor, flow.at.into(), tank, &thing), tank) {
            (Ok(amount), _) => Ok(moved("drained", amount, &thing)),
            (Err(WorldError::NothingToMove), Some(tank)) => Err(anyhow!("the tank `{tank}` holds no `{}`", thing.id)),
            (Err(WorldError::NothingToMove), None) => Err(anyhow!("the block holds no `{}`", thing.id)),
            (Err(error), _) => Err(self.explain_name(error, flow)),
        }
    }

    pub(super) fn describe_tanks(&self, position: Position, Reply { json, text }: &mut Reply) -> Result<()> {
        json["tanks"] = json!({});
        for level in self.world.tanks(position)? {
            let TankLevel { name, kind, role, capacity, id, amount, .. } = &level;
            json["tanks"][&**name] =
                json!({ "id": id, "amount": amount, "capacity": capacity, "kind": kind, "role": role });
            let held = show::held(&level).map_or("empty".into(), |held| held.to_string());
            *text += "\n";
            *text += &printable(&format!("tank {name}: {held} ({kind} {role}, capacity {capacity})"));
        }
        Ok(())
    }
}
