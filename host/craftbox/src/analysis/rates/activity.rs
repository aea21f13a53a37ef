//! A column of a linear programme.

use super::model::Row;

/// Something that can be done at any rate from 0 up to `most`.
#[derive(Clone)]
pub(super) struct Activity {
    pub cost: f64,
    pub most: f64,
    /// What it adds to each row, or takes from it. They are sorted by row.
    pub changes: Vec<(Row, f64)>,
}

impl Activity {
    pub fn change_of(&self, row: Row) -> f64 {
        self.changes.binary_search_by_key(&row, |change| change.0).map_or(0.0, |place| self.changes[place].1)
    }

    pub fn is_useful_without(&self, row: Option<Row>) -> bool {
        self.cost < 0.0 || self.changes.iter().any(|change| change.1 > 0.0 && Some(change.0) != row)
    }

    /// Whether some multiple of `other`, which also supplies `row`, does all that this does for no more.
    pub fn is_beaten_by(&self, other: &Self, row: Row) -> bool {
        let times = self.change_of(row) / other.change_of(row);
        let is_matched =
            |change: &(Row, f64)| change.0 == row || other.change_of(change.0) * times >= self.change_of(change.0);
        other.most.is_infinite()
            && other.cost * times <= self.cost
            && other.changes.iter().all(is_matched)
            && self.changes.iter().all(is_matched)
    }
}

/// Sorted by row, with each row once.
pub(super) fn summed(changes: impl IntoIterator<Item = (Row, f64)>) -> Vec<(Row, f64)> {
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|change| change.0);
    let sum = |alike: &[(Row, f64)]| {
        let (net, gross) =
            alike.iter().fold((0.0, 0.0), |(net, gross), (_, amount)| (net + amount, gross + amount.abs()));
        // What a catalyst leaves over is rounding.
        (f64::abs(net) > gross * 1e-11).then_some((alike[0].0, net))
    };
    changes.chunk_by(|a, b| a.0 == b.0).filter_map(sum).collect()
}
