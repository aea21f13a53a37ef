//! Dependencies, and the order in which mods load.

use std::collections::{BTreeMap, BTreeSet};

use crate::source::package::manifest::{Manifest, Relation};
use crate::value::{Diagnostic, HashMap, Report, Side};

/// Reports the dependencies that are missing, of the wrong version or side, or incompatible.
///
/// `left_out` says why a mod that was found is not among `mods`.
pub(super) fn check(mods: &[&Manifest], left_out: &BTreeMap<&str, &str>, report: &mut Report) {
    let by_id: HashMap<_, _> = mods.iter().map(|manifest| (manifest.info.id(), *manifest)).collect();
    for manifest in mods {
        report.about(&manifest.info.id);
        for relation @ Relation { other: name, versions, optional, .. } in &manifest.dependencies {
            let id = name.text.as_str();
            let diagnostic = match (by_id.get(id), left_out.get(id)) {
                (None, _) if *optional => continue,
                (None, Some(why)) => dependency_failed(id, why, report),
                (None, None) => {
                    let spelling =
                        report.spelling(id, by_id.keys().copied().filter(|other| *other != manifest.info.id()));
                    let diagnostic = report.error("missing-dependency", format!("it needs `{id}`, which is not there"));
                    diagnostic.remedy("add that mod, or mark the dependency `optional = true`").suggest(spelling)
                }
                (Some(other), _) if !relation.is_met_by(&other.version) => report
                    .error("wrong-version", format!("it needs `{id}` {versions}, and that is at {}", other.version))
                    .remedy("update one of the two"),
                (Some(other), _)
                    if !optional && other.info.side != Side::Both && other.info.side != manifest.info.side =>
                {
                    report
                        .error(
                            "wrong-side",
                            format!("it needs `{id}`, which is {}-only, and is not so itself", other.info.side),
                        )
                        .remedy("mark the dependency `optional = true`, or give both the same `side`")
                }
                _ => continue,
            };
            diagnostic.at(&name.origin);
        }
        for relation in &manifest.incompatible {
            if let Some(other) =
                by_id.get(relation.other.text.as_str()).filter(|other| relation.rules_out(&other.version))
            {
                let message = format!("it is incompatible with `{}` {}", other.info.id, other.version);
                report.error("incompatible-mod", message).at(&relation.other.origin).remedy("remove one of the two");
            }
        }
    }
}

pub(super) fn dependency_failed<'r>(id: &str, why: &str, report: &'r mut Report) -> &'r mut Diagnostic {
    report.error("dependency-failed", format!("it needs `{id}`, which {why}")).remedy(format!("see to `{id}` first"))
}

/// Places in `mods`, in load order: the game, which is first, then again and again the
/// alphabetically first mod that waits for no other. Data packs also wait for those given earlier.
pub(super) fn sort(mods: &[&Manifest], report: &mut Report) -> Vec<usize> {
    let places: HashMap<_, _> = mods.iter().enumerate().map(|(place, manifest)| (manifest.info.id(), place)).collect();
    // For each mod, the ones that it waits for, each with the dependency that says so.
    let mut waits: Vec<BTreeMap<&str, Option<&Relation>>> = vec![BTreeMap::new(); mods.len()];
    let mut dependents = vec![Vec::new(); mods.len()];
    let mut last_pack = None;
    for (place, manifest) in mods.iter().enumerate().skip(1) {
        let declared = manifest
            .dependencies
            .iter()
            .filter_map(|relation| Some((*places.get(&*relation.other.text)?, Some(relation))));
        let earlier_pack = manifest.info.is_data_pack.then(|| last_pack.replace(place)).flatten();
        for (other, relation) in declared.chain(earlier_pack.map(|pack| (pack, None))).filter(|&(other, _)| other != 0)
        {
            waits[place].insert(mods[other].info.id(), relation);
            dependents[other].push(place);
        }
    }

    let mut order = vec![0];
    let mut pending: BTreeSet<_> = mods[1..].iter().map(|manifest| manifest.info.id()).collect();
    let mut ready: BTreeSet<_> = pending.iter().copied().filter(|id| waits[places[id]].is_empty()).collect();
    while let Some(&first) = pending.first() {
        let released = match ready.pop_first() {
            Some(id) => {
                pending.remove(id);
                order.push(places[id]);
                dependents[places[id]].iter().map(|&dependent| (dependent, id)).collect()
            }
            None => vec![break_cycle(first, mods, &places, &waits, report)],
        };
        for (place, id) in released {
            if waits[place].remove(id).is_some() && waits[place].is_empty() {
                ready.insert(mods[place].info.id());
            }
        }
    }
    order
}

/// Follows waits from `start` into a cycle, reports it, and says which wait to give up.
fn break_cycle<'a>(
    start: &'a str,
    mods: &[&'a Manifest],
    places: &HashMap<&str, usize>,
    waits: &[BTreeMap<&'a str, Option<&Relation>>],
    report: &mut Report,
) -> (usize, &'a str) {
    let (mut path, mut steps) = (Vec::new(), HashMap::default());
    let mut id = start;
    while !steps.contains_key(id) {
        steps.insert(id, path.len());
        // Required ones first, so that an optional one is not given up for a cycle that would stay.
        let next =
            waits[places[id]].iter().min_by_key(|(_, relation)| relation.is_some_and(|relation| relation.optional));
        let (next, relation) = next.map_or((id, None), |(next, relation)| (*next, *relation));
        path.push((id, next, relation));
        id = next;
    }
    let cycle = &path[steps[id]..];
    let names: Vec<_> = cycle.iter().map(|&(id, ..)| id).chain([id]).collect();
    let names = names.join(" -> ");

    let optional = cycle
        .iter()
        .filter(|(.., relation)| relation.is_some_and(|relation| relation.optional))
        .min_by_key(|(id, ..)| *id);
    let &(id, next, relation) = optional.unwrap_or(&cycle[0]);
    report.about(&mods[places[id]].info.id);
    let diagnostic = match optional {
        Some(_) => report.warning(
            "dependency-cycle",
            format!("it loads before its optional dependency `{next}`, to break the cycle {names}"),
        ),
        None => report
            .error("dependency-cycle", format!("mods need each other in a cycle: {names}"))
            .remedy("mark one of these dependencies `optional = true`"),
    };
    relation.map(|relation| diagnostic.at(&relation.other.origin));
    (places[id], next)
}
