//! Makes a programme smaller before the solver sees it, by merging recipes.
//!
//! Suppose that gears are made in one way and used in three. Each of those three can then make its own gears, and the row of gears
//! goes. That holds for any row: pair each of its suppliers with each of its users. It is done wherever it leaves little more to
//! solve than before, and it never changes the least cost.

use super::activity::{Activity, summed};
use super::model::Row;
use super::pruning::drop_what_cannot_pay;

/// A merge may add this many entries to the programme, since a row less is worth more.
const GROWTH: usize = 48;
/// Beyond this many pairs, a row is not even tried.
const MOST_PAIRS: usize = 400;
const MOST_PASSES: usize = 3;

pub(super) struct Merged {
    /// The given ones, and then the merged ones. Those that have gone are `None`.
    pub activities: Vec<Option<Activity>>,
    /// For each merged one, so much of two earlier ones.
    parts: Vec<[(usize, f64); 2]>,
    /// For each row, the activities that have ever been in it.
    members: Vec<Vec<usize>>,
}

impl Merged {
    /// A row with a demand is never merged away.
    pub fn new(activities: Vec<Activity>, demands: &[f64]) -> Self {
        let mut merged = Self { activities: Vec::new(), parts: Vec::new(), members: vec![Vec::new(); demands.len()] };
        activities.into_iter().for_each(|activity| merged.add(activity));
        let mut rows: Vec<_> = (0..demands.len()).filter(|&row| demands[row] == 0.0).collect();
        for _ in 0..MOST_PASSES {
            let before = rows.len();
            drop_what_cannot_pay(&mut merged.activities, demands);
            rows.sort_by_key(|&row| merged.members[row].len());
            rows.retain(|&row| !merged.merge_away(row));
            if rows.len() == before {
                break;
            }
        }
        merged
    }

    fn add(&mut self, activity: Activity) {
        activity.changes.iter().for_each(|&(row, _)| self.members[row].push(self.activities.len()));
        self.activities.push(Some(activity).filter(|activity| activity.is_useful_without(None)));
    }

    fn alive(&self, places: &[usize]) -> Vec<(usize, &Activity)> {
        places.iter().filter_map(|&place| Some((place, self.activities[place].as_ref()?))).collect()
    }

    fn drop_beaten_suppliers(&mut self, row: Row) {
        let mut suppliers = self.alive(&self.members[row]);
        suppliers.retain(|(_, activity)| activity.change_of(row) > 0.0);
        if suppliers.len() * suppliers.len() > 16 * MOST_PAIRS {
            return;
        }
        let mut beaten = Vec::new();
        for &(place, activity) in &suppliers {
            let mut others = suppliers.iter().filter(|(other, _)| *other != place && !beaten.contains(other));
            if others.any(|(_, other)| activity.is_beaten_by(other, row)) {
                beaten.push(place);
            }
        }
        beaten.into_iter().for_each(|place| self.activities[place] = None);
    }

    /// Says whether the row has gone.
    fn merge_away(&mut self, row: Row) -> bool {
        self.drop_beaten_suppliers(row);
        self.members[row].retain(|&place| self.activities[place].is_some());
        let members = self.alive(&self.members[row]);
        let (suppliers, users): (Vec<_>, Vec<_>) =
            members.iter().copied().partition(|(_, activity)| activity.change_of(row) > 0.0);
        let is_limited = members.iter().any(|(_, activity)| activity.most.is_finite());
        if is_limited || suppliers.len() * users.len() > MOST_PAIRS {
            return false;
        }
        let size = |activity: &Activity| activity.changes.len();
        let going = users.iter().chain(suppliers.iter().filter(|(_, activity)| !activity.is_useful_without(Some(row))));
        let mut room = GROWTH + going.map(|(_, activity)| size(activity)).sum::<usize>();
        let mut pairs = Vec::new();
        for &supplier in &suppliers {
            for &user in &users {
                let (activity, parts) = pair(supplier, user, row);
                if activity.is_useful_without(None) {
                    let Some(left) = room.checked_sub(size(&activity)) else { return false };
                    room = left;
                    pairs.push((activity, parts));
                }
            }
        }
        // A supplier may still be run for its other products, and this one thrown away.
        for place in std::mem::take(&mut self.members[row]) {
            let kept =
                self.activities[place].take().filter(|it| it.change_of(row) > 0.0 && it.is_useful_without(Some(row)));
            self.activities[place] = kept.map(|mut activity| {
                activity.changes.retain(|change| change.0 != row);
                activity
            });
        }
        for (activity, parts) in pairs {
            self.add(activity);
            self.parts.push(parts);
        }
        true
    }

    /// From the rates of all activities, those of the given ones.
    pub fn unmerge(&self, mut rates: Vec<f64>) -> Vec<f64> {
        for parts in self.parts.iter().rev() {
            let rate = rates.pop().unwrap_or(0.0);
            parts.iter().for_each(|&(place, share)| rates[place] += rate * share);
        }
        rates
    }
}

/// One of a user, with as much of a supplier as it takes of `row`.
fn pair(supplier: (usize, &Activity), user: (usize, &Activity), row: Row) -> (Activity, [(usize, f64); 2]) {
    let times = -user.1.change_of(row) / supplier.1.change_of(row);
    let supplied = supplier.1.changes.iter().map(|&(row, amount)| (row, amount * times));
    let changes = summed(supplied.chain(user.1.changes.iter().copied()).filter(|change| change.0 != row));
    let activity = Activity { cost: user.1.cost + supplier.1.cost * times, most: f64::INFINITY, changes };
    (activity, [(supplier.0, times), (user.0, 1.0)])
}
