//! What some crafting takes and gives in all.

/// A sum that is this small beside its terms is rounding.
const CANCELLED: f64 = 1e-9;

/// Amounts by the good's number, sorted. What is taken is negative, and no amount is 0.
#[derive(Clone, Default)]
pub(super) struct Net(Vec<(usize, f64)>);

impl Net {
    pub fn sum(mut changes: Vec<(usize, f64)>) -> Self {
        changes.sort_by_key(|&(good, _)| good);
        let total = |terms: &[(usize, f64)]| {
            let sum: f64 = terms.iter().map(|term| term.1).sum();
            (sum.abs() > CANCELLED * terms[0].1.abs()).then_some((terms[0].0, sum))
        };
        Self(changes.chunk_by(|a, b| a.0 == b.0).filter_map(total).collect())
    }

    pub fn changes(&self) -> &[(usize, f64)] {
        &self.0
    }

    pub fn times(&self, times: f64) -> impl Iterator<Item = (usize, f64)> {
        self.0.iter().map(move |&(good, amount)| (good, amount * times))
    }

    pub fn amount(&self, good: usize) -> f64 {
        self.0.binary_search_by_key(&good, |change| change.0).map_or(0.0, |place| self.0[place].1)
    }

    pub fn takes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|change| change.1 < 0.0).map(|change| change.0)
    }

    pub fn gives(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|change| change.1 > 0.0).map(|change| change.0)
    }
}
