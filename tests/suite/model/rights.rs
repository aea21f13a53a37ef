//! The rules of ownership, worked out from the world as it was before each step and with no help from the runtime.

use std::collections::{BTreeMap, BTreeSet};

use craftbox::{GridId, IdentityId, PlacedBlock, Position, RuntimeError, Share, WorldError};

use super::Step;
use crate::site::Site;

pub const STONE: &str = "land_claim:claim_stone";

struct Moment {
    blocks: BTreeMap<Position, PlacedBlock>,
    /// Each machine's count of crafts, and its job as text.
    machines: BTreeMap<Position, (u64, String)>,
    factions: BTreeMap<IdentityId, String>,
}

impl Moment {
    fn of(site: &Site) -> Self {
        let state = site.world.state();
        let machine = |block: &PlacedBlock| {
            let machine = state.machine(&block.machine_key()?)?;
            Some((block.position(), (machine.crafts(), format!("{:?}", machine.job()))))
        };
        Self {
            blocks: site.world.blocks().map(|block| (block.position(), block.clone())).collect(),
            machines: site.world.blocks().filter_map(machine).collect(),
            factions: state.identities().filter_map(|who| Some((who.id(), who.faction()?.into()))).collect(),
        }
    }

    fn owner(&self, at: Position) -> Option<IdentityId> {
        self.blocks.get(&at)?.ownership().owner()
    }

    fn owners(&self, grid: GridId) -> BTreeSet<IdentityId> {
        self.blocks
            .values()
            .filter(|block| block.grid() == grid)
            .filter_map(|block| block.ownership().owner())
            .collect()
    }

    fn is_shared_with(&self, who: Option<IdentityId>, at: Position) -> bool {
        let Some(owner) = self.owner(at).filter(|&owner| Some(owner) != who) else { return true };
        match self.blocks[&at].ownership().share() {
            Share::Everybody => true,
            Share::Faction => who.is_some_and(|who| [who, owner].iter().all(|id| self.factions.contains_key(id))),
            _ => false,
        }
    }
}

pub struct Rules {
    before: Moment,
    /// Who last placed, gave or claimed each block, and so chose what it does.
    hands: BTreeMap<Position, IdentityId>,
    /// Whether the mod that guards land is enabled.
    pub claims_count: bool,
}

impl Rules {
    pub fn new(site: &Site) -> Self {
        Self { before: Moment::of(site), hands: BTreeMap::new(), claims_count: true }
    }

    fn is_on_anothers_land(&self, who: Option<IdentityId>, at: Position) -> bool {
        let is_claim = |block: &&PlacedBlock| block.id() == STONE && block.position()[0] / 16 == at[0] / 16;
        let claimant = self.before.blocks.values().find(is_claim).map(|stone| stone.ownership().builder());
        self.claims_count && claimant.is_some() && claimant != who
    }

    fn may_reach(&self, who: Option<IdentityId>, at: Position) -> bool {
        self.before.is_shared_with(who, at) && !self.is_on_anothers_land(who, at)
    }

    /// Those on whose behalf a block acts.
    fn behind(&self, at: Position) -> [Option<IdentityId>; 2] {
        [self.before.owner(at), self.hands.get(&at).copied()]
    }

    fn by_failure(&self, step: &Step, error: &WorldError, after: &Moment) -> Vec<(&'static str, bool)> {
        let is_claims_refusal =
            matches!(error, WorldError::Runtime(RuntimeError::Vetoed { mod_id, .. }) if mod_id == "land_claim");
        let is_on_free_land = step.name == "insert" && !self.is_on_anothers_land(Some(step.who), step.at);
        vec![
            ("an error changes nothing", self.before.blocks != after.blocks || self.before.machines != after.machines),
            ("a claim ends with its stone", is_claims_refusal && is_on_free_land),
        ]
    }

    fn by_success(&self, step: &Step, after: &Moment) -> Vec<(&'static str, bool)> {
        let (who, before) = (Some(step.who), &self.before);
        match step.name {
            "insert" | "take" => vec![("hands reach only what is open to them", !self.may_reach(who, step.at))],
            "automate" => {
                let is_allowed = |who| step.route.iter().all(|&at| self.may_reach(who, at));
                vec![("a mover does only what hands could", !self.behind(step.at).into_iter().all(is_allowed))]
            }
            "tick" => {
                let mut busy = before.machines.keys().filter(|at| before.machines[*at].0 != after.machines[*at].0);
                let is_refused = |&at: &Position| self.behind(at).iter().any(|&who| self.is_on_anothers_land(who, at));
                vec![("an automatic machine does only what hands could", busy.any(is_refused))]
            }
            "place" | "claim" | "transfer" => {
                let grid = after.blocks[&step.at].grid();
                let owners = before.owners(grid);
                let is_stranger = !owners.is_empty() && !owners.contains(&step.who);
                vec![("a stranger does not get into a grid", is_stranger && after.owners(grid) != owners)]
            }
            _ => Vec::new(),
        }
    }

    /// The rules that the step has broken.
    pub fn broken_by(&mut self, step: &Step, site: &Site) -> Vec<&'static str> {
        let after = Moment::of(site);
        let verdicts = match &step.result {
            Ok(()) => self.by_success(step, &after),
            Err(error) => self.by_failure(step, error, &after),
        };
        match step.name {
            _ if step.result.is_err() => {}
            "place" | "claim" | "transfer" => _ = self.hands.insert(step.at, step.who),
            "grid" => {
                let blocks = site.world.grid(after.blocks[&step.at].grid());
                self.hands.extend(blocks.map(|block| (block.position(), step.who)));
            }
            _ => {}
        }
        self.before = after;
        verdicts.into_iter().filter(|(_, is_broken)| *is_broken).map(|(rule, _)| rule).collect()
    }
}
