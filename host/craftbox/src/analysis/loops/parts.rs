//! Splits steps into the groups within which any loop must lie.

use petgraph::graph::{DiGraph, NodeIndex};

use super::net::Net;
use crate::analysis::budget::Budget;
use crate::value::HashMap;

/// How often parts are split again, once what they cannot feed is taken out.
const MAX_ROUNDS: usize = 8;
const COST_OF_EDGE: usize = 10;

/// The groups of steps that feed each other, and need nothing from outside their group.
pub(super) fn split<'n>(mut steps: Vec<usize>, net: impl Fn(usize) -> &'n Net, budget: &mut Budget) -> Vec<Vec<usize>> {
    for round in 1.. {
        let (mut graph, mut nodes) = (DiGraph::<(), ()>::new(), HashMap::default());
        steps.iter().for_each(|_| _ = graph.add_node(()));
        for (place, &step) in steps.iter().enumerate() {
            for &(good, amount) in net(step).changes() {
                let (good, step) = (*nodes.entry(good).or_insert_with(|| graph.add_node(())), NodeIndex::new(place));
                let (from, to) = if amount < 0.0 { (good, step) } else { (step, good) };
                graph.add_edge(from, to, ());
            }
        }
        budget.charge(COST_OF_EDGE * graph.edge_count());
        let mut part_of = vec![0; graph.node_count()];
        for (part, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| part_of[node.index()] = part);
        }
        let is_fed = |&(step, part): &(usize, usize)| {
            let mut takes = net(step).takes().peekable();
            takes.peek().is_some() && takes.all(|good| part_of[nodes[&good].index()] == part)
        };
        let mut fed: Vec<_> = steps.iter().copied().zip(part_of.iter().copied()).filter(is_fed).collect();
        if fed.len() == steps.len() || round == MAX_ROUNDS || budget.left() == 0 {
            fed.sort_by_key(|&(_, part)| part);
            return fed.chunk_by(|a, b| a.1 == b.1).map(|part| part.iter().map(|each| each.0).collect()).collect();
        }
        steps = fed.into_iter().map(|(step, _)| step).collect();
    }
    Vec::new()
}
