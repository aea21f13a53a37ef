//! Steps, and the combinations of them that stand in for several at once.

use super::net::Net;

/// Mixes, each with how often it is done.
pub(super) type Round = Vec<(usize, f64)>;

struct Mix {
    net: Net,
    /// Earlier mixes. A step has none.
    made_of: Round,
    is_banned: bool,
}

/// The steps of one part come first, under their places in it.
pub(super) struct Mixes(Vec<Mix>);

impl Mixes {
    pub fn of(steps: impl Iterator<Item = Net>) -> Self {
        Self(steps.map(|net| Mix { net, made_of: Round::new(), is_banned: false }).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn net(&self, mix: usize) -> &Net {
        &self.0[mix].net
    }

    pub fn add(&mut self, net: Net, made_of: Round) -> usize {
        self.0.push(Mix { net, made_of, is_banned: false });
        self.0.len() - 1
    }

    pub fn is_banned(&self, mix: usize) -> bool {
        self.0[mix].is_banned
    }

    /// Bans a step, and every mix that holds it.
    pub fn ban(&mut self, step: usize) {
        self.0[step].is_banned = true;
        for mix in step..self.0.len() {
            self.0[mix].is_banned |= self.0[mix].made_of.iter().any(|&(part, _)| self.0[part].is_banned);
        }
    }

    /// The same round, in steps alone.
    pub fn steps_of(&self, round: &Round) -> Round {
        let mut times = vec![0.0; self.0.len()];
        round.iter().for_each(|&(mix, share)| times[mix] += share);
        for (mix, Mix { made_of, .. }) in self.0.iter().enumerate().rev() {
            made_of.iter().for_each(|&(part, share)| times[part] += share * times[mix]);
        }
        times.into_iter().enumerate().filter(|&(mix, times)| times > 0.0 && self.0[mix].made_of.is_empty()).collect()
    }
}
