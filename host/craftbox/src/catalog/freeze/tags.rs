//! Flattens nested tags into sets of items.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Scope, Sources};
use crate::catalog::Registry;
use crate::source::definitions::{ITEM, Name, TagDef, TagStep};
use crate::value::{HashMap, HashSet, Id, ItemId, Report};

/// Nesting and choices copy items from set to set, so a small file could ask for a great many.
/// This is how many copies one mod may cause.
pub(super) const MAX_MEMBERSHIPS: usize = 20_000_000;

pub(super) type Tags = BTreeMap<Id, Arc<[ItemId]>>;

/// The registry whose tags are being flattened. For a measured kind, an [`ItemId`] stands for an entry's integer.
#[derive(Clone, Copy)]
pub(super) struct Members<'a> {
    pub registry: &'a Registry,
    pub all: &'a [Registry],
}

impl Members<'_> {
    pub fn are_items(self) -> bool {
        self.registry.kind() == ITEM
    }

    /// A pack keeps each kind's tags apart. A mod's tag is known to all kinds, so that any tag can nest it.
    fn may_be_in(self, def: &TagDef, is_of_pack: bool) -> bool {
        !is_of_pack || self.registry.kind() == def.kind.as_ref().map_or(ITEM, |kind| &kind.text)
    }

    fn include(self, def: &TagDef, member: &Name, prefix: &str) -> bool {
        if let Some(kind) = &def.kind {
            return kind.text == self.registry.kind();
        }
        // Nested tags count for every kind.
        let Ok(id) = Id::qualify(&member.text, prefix) else { return self.are_items() || member.text.starts_with('#') };
        let has = |registry: &Registry| registry.get(id.as_str()).is_some();
        let is_item = has(&self.all[0]) || !self.all.iter().any(|registry| registry.is_measured() && has(registry));
        if self.are_items() { is_item } else { !is_item && has(self.registry) }
    }
}

enum Member {
    Item(ItemId),
    Tag(Id),
}

struct Step<'a> {
    member: Member,
    written: &'a TagStep,
    name: &'a Name,
    mod_index: usize,
}

/// Counts set members against the mod that caused them.
#[derive(Default)]
pub(super) struct Memberships(BTreeMap<usize, usize>);

impl Memberships {
    pub fn charge(&mut self, scope: &mut Scope<'_>, name: &Name, members: usize) -> bool {
        let total = self.0.entry(scope.index).or_default();
        if *total <= MAX_MEMBERSHIPS && *total + members > MAX_MEMBERSHIPS {
            let message = format!("its tags and choices hold more than {MAX_MEMBERSHIPS} items in all");
            scope.report.error("limit-exceeded", message).at(&name.origin).remedy("nest fewer large tags");
        }
        *total += members;
        *total <= MAX_MEMBERSHIPS
    }
}

/// Warns of a tag that nothing defines, once for each mod that uses it.
#[derive(Default)]
pub(super) struct MissingTags(HashSet<(usize, Id)>);

impl MissingTags {
    pub fn warn<'k>(&mut self, scope: &mut Scope<'_>, name: &Name, tag: &Id, known: impl Iterator<Item = &'k Id>) {
        let is_explained = scope.source.absent.contains(tag.prefix()) || scope.is_explained(tag);
        if !is_explained && self.0.insert((scope.index, tag.clone())) {
            // A pack's missing tags are usually its mod loader's, and not typos.
            let spelling =
                (!scope.source.info.is_data_pack).then(|| scope.report.spelling(tag.as_str(), known.map(Id::as_str)));
            let diagnostic =
                scope.report.warning("missing-tag", format!("no mod defines the tag `#{tag}`, so it matches nothing"));
            diagnostic.at(&name.origin).remedy("define it, or load the mod or pack that does");
            diagnostic.suggest(spelling.flatten().map(|spelling| spelling.replacen('`', "`#", 1)));
        }
    }
}

/// Changes a tag's items before any tag that nests it copies them.
type Edit<'a> = &'a dyn Fn(&Id, Arc<[ItemId]>) -> Arc<[ItemId]>;

pub(super) fn freeze(
    sources: &Sources<'_>,
    members: Members<'_>,
    edit: Edit<'_>,
    missing: &mut MissingTags,
    report: &mut Report,
) -> Tags {
    let drafts = collect(sources, members, report);
    let mut done = Tags::new();
    let mut flattener = Flattener::default();
    // Depth first, with a stack of our own: nesting may be as deep as a mod likes.
    let mut open = HashSet::default();
    // For a tag that was left half done to break a cycle, the step at which to go on.
    let mut paused = HashMap::<&Id, usize>::default();
    for root in drafts.keys() {
        let mut path = vec![(root, paused.remove(root).unwrap_or(0))];
        while let Some(&(tag, next)) = path.last().filter(|_| !done.contains_key(root)) {
            open.insert(tag);
            let Some(step) = drafts[tag].get(next) else {
                let members = flattener.flatten(tag, &drafts[tag], &done, sources, report);
                done.insert(tag.clone(), edit(tag, members));
                open.remove(tag);
                path.pop();
                continue;
            };
            let depth = path.len() - 1;
            path[depth].1 += 1;
            match &step.member {
                Member::Tag(inner) if open.contains(inner) => {
                    let kept = break_cycle(&path, inner, &drafts, sources, report);
                    for (tag, next) in path.drain(kept..) {
                        open.remove(tag);
                        paused.insert(tag, next - 1);
                    }
                }
                Member::Tag(inner) if done.contains_key(inner) => {}
                Member::Tag(inner) if drafts.contains_key(inner) => {
                    path.push((inner, paused.remove(inner).unwrap_or(0)))
                }
                Member::Tag(inner) if matches!(step.written, TagStep::Add(_)) => {
                    missing.warn(&mut sources.scope(step.mod_index, report), step.name, inner, drafts.keys());
                }
                _ => {}
            }
        }
    }
    done
}

type Drafts<'a> = BTreeMap<Id, Vec<Step<'a>>>;

fn collect<'a>(sources: &'a Sources<'a>, members: Members<'_>, report: &mut Report) -> Drafts<'a> {
    let items = members.registry;
    let mut drafts = Drafts::new();
    for (mod_index, source) in sources.mods.iter().enumerate() {
        let scope = &mut sources.scope(mod_index, report);
        for def in source.all(|d| &d.tags).filter(|def| members.may_be_in(def, source.info.is_data_pack)) {
            let Some(id) = scope.tag_id(def.id.text.trim_start_matches('#'), &def.id) else { continue };
            let steps = drafts.entry(id.clone()).or_default();
            for written in &def.steps {
                let (TagStep::Add(name) | TagStep::AddOptional(name) | TagStep::Remove(name) | TagStep::Retain(name)) =
                    written
                else {
                    steps.retain(|step| !sources.mods[step.mod_index].info.is_data_pack);
                    continue;
                };
                if !members.include(def, name, source.info.id()) {
                    continue;
                }
                let what = if members.are_items() { "item" } else { "measured thing" };
                let item = |id: &str| items.get(id).map(|entry| Member::Item(ItemId(entry.integer.0)));
                let member = match (name.text.strip_prefix('#'), written) {
                    (Some(tag), _) => scope.tag_id(tag, name).map(Member::Tag),
                    (None, TagStep::Add(_)) => scope.find(what, name, item, items.ids()).ok(),
                    (None, _) => scope.id(name).and_then(|id| item(id.as_str())),
                };
                // A rename may have made one tag of two, of which one nested the other.
                let spelt = |name: &Name| Id::qualify(name.text.trim_start_matches('#'), source.info.id());
                if matches!(&member, Some(Member::Tag(inner)) if *inner == id && spelt(name) != spelt(&def.id)) {
                    continue;
                }
                steps.extend(member.map(|member| Step { member, written, name, mod_index }));
            }
        }
    }
    // Mods only add, and go last: a pack has no manifest in which to ask to undo their work.
    drafts.values_mut().for_each(|steps| steps.sort_by_key(|step| !sources.mods[step.mod_index].info.is_data_pack));
    drafts
}

/// Copies nested tags' items, and charges each copy to the mod that is behind it.
#[derive(Default)]
struct Flattener {
    memberships: Memberships,
    /// For a tag that is mostly filled by a mod other than the first to define it, that mod.
    fillers: HashMap<Id, usize>,
    /// How often each mod has nested such a tag.
    nestings: HashMap<usize, usize>,
}

impl Flattener {
    /// A mod answers for swelling others' tags; but not for being copied without end.
    fn payer(&mut self, step: &Step<'_>) -> usize {
        const ORDINARY_NESTINGS: usize = 1000;
        let filler = if let Member::Tag(tag) = &step.member { self.fillers.get(tag) } else { None };
        let nestings = self.nestings.entry(step.mod_index).or_default();
        *nestings += usize::from(filler.is_some());
        filler.copied().filter(|_| *nestings <= ORDINARY_NESTINGS).unwrap_or(step.mod_index)
    }

    fn flatten(
        &mut self,
        tag: &Id,
        steps: &[Step<'_>],
        done: &Tags,
        sources: &Sources<'_>,
        report: &mut Report,
    ) -> Arc<[ItemId]> {
        let (mut members, mut shares) = (HashSet::default(), BTreeMap::<usize, usize>::new());
        for step in steps {
            let items = match &step.member {
                Member::Item(item) => std::slice::from_ref(item),
                Member::Tag(tag) => done.get(tag).map_or(&[][..], AsRef::as_ref),
            };
            let payer = self.payer(step);
            if !self.memberships.charge(&mut sources.scope(payer, report), step.name, items.len()) {
                continue;
            }
            *shares.entry(payer).or_default() += items.len();
            match step.written {
                TagStep::Remove(_) => items.iter().for_each(|item| _ = members.remove(item)),
                TagStep::Retain(_) => members = items.iter().copied().filter(|item| members.contains(item)).collect(),
                _ => members.extend(items),
            }
        }
        let filler = shares.into_iter().max_by_key(|&(_, share)| share).map(|(payer, _)| payer);
        let definer = steps.iter().map(|step| step.mod_index).min();
        self.fillers.extend(filler.filter(|_| filler != definer).map(|filler| (tag.clone(), filler)));
        let mut members: Vec<ItemId> = members.into_iter().collect();
        members.sort_unstable_by_key(|item| item.0);
        members.into()
    }
}

/// Gives up one link of the cycle that `path` ends in, and returns how much of `path` leads up to that link.
///
/// As in Minecraft, a data pack's link gives way, an optional one first. A cycle without any is an error.
fn break_cycle(
    path: &[(&Id, usize)],
    start: &Id,
    drafts: &Drafts<'_>,
    sources: &Sources<'_>,
    report: &mut Report,
) -> usize {
    const LONGEST: usize = 64;
    let recent = path.len().saturating_sub(LONGEST);
    let first = recent + path[recent..].iter().position(|(tag, _)| *tag == start).unwrap_or(0);
    let links = || (first..path.len()).map(|place| (place, &drafts[path[place].0][path[place].1 - 1]));
    let names: Vec<_> = path[first..].iter().map(|(tag, _)| *tag).chain([start]).map(|tag| format!("#{tag}")).collect();
    let message = format!("a tag holds itself: {}", names.join(" -> "));

    let info = |step: &Step<'_>| sources.mods[step.mod_index].info;
    let is_optional = |step: &Step<'_>| matches!(step.written, TagStep::AddOptional(_));
    let from_packs = links().filter(|(_, step)| info(step).is_data_pack && step.name.origin.0.is_some());
    if let Some((place, step)) = from_packs.max_by_key(|(_, step)| is_optional(step)) {
        let message = format!("{message}; the link from `#{}` to `{}` is dropped", path[place].0, step.name.text);
        let report = report.about(&info(step).id);
        let diagnostic = match is_optional(step) {
            true => report.note("tag-cycle", message),
            false => report.warning("tag-cycle", message).remedy("remove one of these links, or make it optional"),
        };
        diagnostic.at(&step.name.origin);
        return place + 1;
    }
    // The blame goes to the mod that reached furthest beyond its own tags; of equals, to the last.
    let reach = |(place, step): &(usize, &Step<'_>)| {
        let prefix = path[*place].0.prefix();
        let is_foreign = prefix != info(step).id();
        (is_foreign && sources.owned.contains(prefix), is_foreign, step.mod_index)
    };
    if let Some((_, step)) = links().max_by_key(reach) {
        let diagnostic = report.about(&info(step).id).error("tag-cycle", message);
        diagnostic.at(&step.name.origin).remedy("remove one of these links");
    }
    path.len()
}
