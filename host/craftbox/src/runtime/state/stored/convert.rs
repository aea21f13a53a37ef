//! Between live values and their stored forms. Where it can, a conversion names every field, so that a new one does not
//! compile until it has a section, or a reason to have none.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::sections::{Need, Sections};
use super::{StateError, v1};
use crate::runtime::identity::{Identity, IdentityId, Ownership, Share};
use crate::runtime::state::storage::Bucket;
use crate::runtime::state::{Context, Equipment, Job, JobDetails, MachineState, News, Notice, Order, Setup, Work};
use crate::value::Id;

const GIVER: &str = "giver";
const LOCKED: &str = "locked";
const ORDERS: &str = "orders";
const STORAGE_VERSIONS: &str = "storage-versions";
const UNANNOUNCED: &str = "unannounced";

type StoredOrder = (Id, NonZeroU32, Option<IdentityId>);

impl Identity {
    pub(super) fn stored(&self) -> v1::Identity {
        let Self { id, kind, name, faction } = self.clone();
        v1::Identity { id, kind, name, faction }
    }

    pub(super) fn restored(v1::Identity { id, kind, name, faction }: v1::Identity) -> Result<Self, StateError> {
        Ok(Self { id, kind, name, faction })
    }
}

impl Job {
    fn stored_with(&self, sections: &mut Sections) -> v1::Job<'_> {
        let JobDetails { recipe, actor, ticks: _, is_done, is_unannounced, inputs, outputs, work, routine: _ } =
            self.details();
        work.iter().for_each(|work| work.store(sections));
        sections.put(UNANNOUNCED, Need::Optional, is_unannounced);
        v1::Job {
            recipe: recipe.clone(),
            actor: *actor,
            started_at: self.started_at,
            done_at: self.done_at(),
            is_done: *is_done,
            inputs: inputs.into(),
            outputs: outputs.into(),
        }
    }

    fn restored_with(stored: v1::Job<'_>, sections: &mut Sections) -> Result<Self, StateError> {
        let v1::Job { recipe, actor, started_at, done_at, is_done, inputs, outputs } = stored;
        let (inputs, outputs) = (inputs.into_owned(), outputs.into_owned());
        let is_unannounced = sections.take(UNANNOUNCED)?;
        let work = Work::restore(sections)?.map(Box::new);
        let (ticks, routine) = (done_at.wrapping_sub(started_at), None);
        Ok(Self::new(
            started_at,
            JobDetails { recipe, actor, ticks, is_done, is_unannounced, inputs, outputs, work, routine },
        ))
    }
}

impl MachineState {
    pub(super) fn stored_with(&self, sections: &mut Sections) -> v1::MachineState<'_> {
        self.equipment().into_iter().for_each(|equipment| equipment.store(sections));
        sections.put(LOCKED, Need::Required, &self.is_locked());
        let orders = self.orders().iter().map(|Order { recipe, times, actor }| (recipe.clone(), *times, *actor));
        sections.put(ORDERS, Need::Required, &orders.collect::<Vec<StoredOrder>>());
        let (mut storage, mut versions) = (BTreeMap::new(), BTreeMap::new());
        for (mod_id, bucket) in self.buckets() {
            let Bucket { values, timers, revision: _, version } = &**bucket;
            storage.insert(mod_id.clone(), v1::Bucket { values: Cow::Borrowed(values), timers: Cow::Borrowed(timers) });
            versions.extend(version.as_ref().map(|version| (mod_id, version)));
        }
        sections.put(STORAGE_VERSIONS, Need::Required, &versions);
        v1::MachineState {
            key: self.key.clone(),
            kind: self.machine_id().clone(),
            serial: self.serial,
            crafts: self.crafts,
            choice: self.choice().cloned(),
            job: self.job().map(|job| job.stored_with(sections)),
            wake_at: self.wake_at(),
            storage,
        }
    }

    pub(super) fn restored_with(stored: v1::MachineState<'_>, sections: &mut Sections) -> Result<Self, StateError> {
        let v1::MachineState { key, kind, serial, crafts, choice, job, wake_at, storage } = stored;
        let mut machine = Self::new(key, Setup::new(kind, choice, sections.take(LOCKED)?), serial);
        (machine.crafts, machine.job) = (crafts, job.map(|job| Job::restored_with(job, sections)).transpose()?);
        machine.set_wake_at(wake_at);
        let mut versions: BTreeMap<Arc<str>, String> = sections.take(STORAGE_VERSIONS)?;
        for (mod_id, v1::Bucket { values, timers }) in storage {
            let (values, timers, version) = (values.into_owned(), timers.into_owned(), versions.remove(&mod_id));
            machine.buckets_mut().insert(mod_id, Arc::new(Bucket { values, timers, revision: 0, version }));
        }
        for (recipe, times, actor) in sections.take::<Vec<StoredOrder>>(ORDERS)? {
            machine.orders_mut().push(Order { recipe, times, actor });
        }
        let equipment = Equipment::restore(sections)?;
        if equipment != Equipment::default() || machine.work().is_some() {
            *machine.equipment_mut() = equipment;
        }
        Ok(machine)
    }
}

impl Notice {
    pub(super) fn stored(&self) -> v1::Notice {
        let Self { news, block, context, serial } = self.clone();
        let news = match news {
            News::Crafted(recipe, made) => v1::News::Crafted(recipe, made),
            News::Placed => v1::News::Placed,
            News::Broken => v1::News::Broken,
            News::Timer(name) => v1::News::Timer(name),
        };
        v1::Notice { news, block, context: context.stored(), serial }
    }

    pub(super) fn restored(v1::Notice { news, block, context, serial }: v1::Notice) -> Result<Self, StateError> {
        let news = match news {
            v1::News::Crafted(recipe, made) => News::Crafted(recipe, made),
            v1::News::Placed => News::Placed,
            v1::News::Broken => News::Broken,
            v1::News::Timer(name) => News::Timer(name),
        };
        Ok(Self { news, block, context: Context::restored(context)?, serial })
    }
}

impl Context {
    fn stored(&self) -> v1::Context {
        // Without its limits, a block that waits to be claimed still has only a stranger's rights.
        let Self { actor, limited_by: _, position, ownership, machine } = self.clone();
        v1::Context { actor, position, ownership, machine }
    }

    fn restored(v1::Context { actor, position, ownership, machine }: v1::Context) -> Result<Self, StateError> {
        Ok(Self { actor, limited_by: Vec::new(), position, ownership, machine })
    }
}

impl Ownership {
    fn stored(&self) -> v1::Ownership {
        let Self { builder, functional, owner, share, giver } = *self;
        let mut sections = Sections::default();
        sections.put(GIVER, Need::Required, &giver);
        let share = match share {
            _ if !sections.is_empty() => v1::Share::Extended(share, sections),
            Share::Nobody => v1::Share::Nobody,
            Share::Faction => v1::Share::Faction,
            Share::Everybody => v1::Share::Everybody,
        };
        v1::Ownership { builder, functional, owner, share }
    }

    fn restored(v1::Ownership { builder, functional, owner, share }: v1::Ownership) -> Result<Self, StateError> {
        let (share, mut sections) = match share {
            v1::Share::Nobody => (Share::Nobody, Sections::default()),
            v1::Share::Faction => (Share::Faction, Sections::default()),
            v1::Share::Everybody => (Share::Everybody, Sections::default()),
            v1::Share::Extended(share, sections) => (share, sections),
        };
        let giver = sections.take(GIVER)?;
        sections.finish()?;
        Ok(Self { builder, functional, owner, share, giver })
    }
}

macro_rules! serde_through {
    ($($live:ident: $store:expr, $restore:expr;)*) => {$(
        impl Serialize for $live {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $store(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $live {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $restore(v1::$live::deserialize(deserializer)?).map_err(serde::de::Error::custom)
            }
        }
    )*};
}

// A job or a machine on its own is only for showing, as it cannot be put back into a state. So it has no sections.
serde_through! {
    Identity: Self::stored, Self::restored;
    Ownership: Self::stored, Self::restored;
    Context: Self::stored, Self::restored;
    Job: |job| Self::stored_with(job, &mut Sections::default()),
        |stored| Self::restored_with(stored, &mut Sections::default());
    MachineState: |machine| Self::stored_with(machine, &mut Sections::default()),
        |stored| Self::restored_with(stored, &mut Sections::default());
}
