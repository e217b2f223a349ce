//! What the candidates cover beyond the baseline, as a set cover. Only this file knows of strength.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use super::sets::{self, Instance};
use super::survey::Surveyed;
use crate::base::diagnostic::Diagnostic;
use crate::evidence::Ledger;
use crate::model::NodeId;
use crate::plan::units::{Cost, Gain, to_gain};
use crate::score::{Item, Levels, Prefix, Scores, Trails};

/// The solver keeps three copies of the sets, which then take about 1.2 GB.
const MAX_ENTRIES: usize = 100_000_000;

/// What is earned or written without any candidate. What has expired is not: a rerun is one of the
/// things to choose.
pub(super) struct Baseline<'a> {
    pub scores: &'a Scores<'a>,
    pub ledger: &'a Ledger,
    trails: Trails,
}

impl<'a> Baseline<'a> {
    pub fn new(scores: &'a Scores<'a>, ledger: &'a Ledger) -> Self {
        let mut trails = ledger.passed.clone();
        trails.append(&ledger.written);
        trails.retain_earning(|node| !ledger.is_failing(node));
        Self { scores, ledger, trails }
    }

    fn has(&self, node: NodeId) -> bool {
        let ledger = self.ledger;
        ledger.is_passed(node) || ledger.is_written(node) && !ledger.is_failing(node)
    }

    /// Whether a candidate that takes the node would be its first test.
    pub fn lacks(&self, node: NodeId) -> bool {
        // A failed or flaky event has its test already, and gains nothing until it is mended.
        !self.has(node) && !self.ledger.is_failing(node)
    }

    /// The confidence with some candidates, the part of it that is checked, and its levels.
    pub fn with(&self, chosen: &[&Surveyed]) -> (f64, f64, Option<Levels>) {
        let (scores, ledger, mut trails) = (self.scores, self.ledger, self.trails.clone());
        let paths = || chosen.iter().flat_map(|found| found.trails());
        for path in paths().filter(|_| !scores.scenarios.is_tree()) {
            trails.add(path.map(|(node, earns)| (node, earns && !ledger.is_failing(node))));
        }
        let taken: HashSet<_> = paths().flatten().filter(|it| it.1).map(|it| it.0).collect();
        let checked: HashSet<_> = chosen.iter().flat_map(|it| &it.checked).copied().collect();
        let is_covered = |node| self.has(node) || self.lacks(node) && taken.contains(&node);
        let is_checked = |node| {
            let had_check = ledger.is_passed(node) || ledger.is_checked_by_suite(node);
            is_covered(node) && (self.has(node) && had_check || checked.contains(&node))
        };
        let contexts = scores.contexts(&trails);
        (
            scores.confidence(is_covered, &contexts),
            scores.confidence(is_checked, &contexts),
            scores.levels(is_covered, &contexts, &trails),
        )
    }
}

pub(super) struct Coverage {
    pub instance: Instance,
    /// For each candidate that can be chosen, its set. Those with the same paths and cost share one.
    pub set_of: Vec<Option<u32>>,
    /// For each set, the candidate that stands for it.
    pub owners: Vec<usize>,
    /// The number of each item that was met, unless it has nothing to give.
    numbers: HashMap<Item, Option<u32>>,
}

impl Coverage {
    pub fn new(
        baseline: &Baseline,
        found: &[Surveyed],
        costs: &[Cost],
    ) -> Result<Self, Diagnostic> {
        let (items, sets, set_of, owners) = Default::default();
        let numbers =
            baseline.trails.items(baseline.scores).into_iter().map(|it| (it, None)).collect();
        let mut coverage =
            Self { instance: Instance { items, sets, costs: Vec::new() }, set_of, owners, numbers };
        let (mut known, mut entries) = (HashMap::default(), 0);
        for (index, own) in found.iter().enumerate() {
            let set = match known.entry((&own.paths, &own.stale, costs[index])) {
                _ if own.exclusion.is_some() => None,
                Entry::Occupied(twin) => {
                    let owner = &mut coverage.owners[*twin.get() as usize];
                    *owner = if own.checked.len() > found[*owner].checked.len() {
                        index
                    } else {
                        *owner
                    };
                    Some(*twin.get())
                }
                Entry::Vacant(entry) => {
                    let set = coverage.set(baseline, own);
                    entries += set.len();
                    coverage.instance.sets.push(set);
                    coverage.instance.costs.push(costs[index]);
                    coverage.owners.push(index);
                    Some(*entry.insert(coverage.owners.len() as u32 - 1))
                }
            };
            coverage.set_of.push(set);
            if entries > MAX_ENTRIES {
                let message =
                    format!("the candidates have over {MAX_ENTRIES} events, pairs and triples");
                return Err(
                    Diagnostic::error(message).with_help("lower the strength, or give fewer")
                );
            }
        }
        Ok(coverage)
    }

    fn set(&mut self, baseline: &Baseline, own: &Surveyed) -> Vec<u32> {
        let (scores, items, mut set) = (baseline.scores, &mut self.instance.items, Vec::new());
        let mut add = |item: Item| {
            set.extend(*self.numbers.entry(item).or_insert_with(|| {
                let gain = to_gain(scores.item_gain(item));
                // An event without gain may still be asked for.
                let is_open = if item.level() == 1 { baseline.lacks(item.last) } else { gain > 0 };
                items.extend(is_open.then_some(sets::Item { gain, is_required: false }));
                is_open.then(|| items.len() as u32 - 1)
            }));
        };
        for path in own.trails() {
            let mut prefix = Prefix::new(scores.strength());
            for (node, earns) in path {
                if earns && !baseline.ledger.is_failing(node) {
                    add(Item::event(node));
                    prefix.each_item(node, &mut add);
                }
                prefix.push(node);
            }
        }
        set.sort_unstable();
        set.dedup();
        set.shrink_to_fit();
        set
    }

    /// The item of an event, if a candidate would be its first test.
    pub fn item_of(&self, node: NodeId) -> Option<u32> {
        self.numbers.get(&Item::event(node)).copied().flatten()
    }

    /// For each set, its gain, and the part of it that no other candidate has.
    pub fn gains(&self) -> Vec<(Gain, Gain)> {
        let Instance { items, sets, .. } = &self.instance;
        let (mut twins, mut holders) = (vec![0; sets.len()], vec![0_u64; items.len()]);
        self.set_of.iter().flatten().for_each(|&set| twins[set as usize] += 1);
        for (set, count) in sets.iter().zip(twins) {
            set.iter().for_each(|&item| holders[item as usize] += count);
        }
        let gain = |&item: &u32| items[item as usize].gain;
        let is_unique = |item: &&u32| holders[**item as usize] == 1;
        let both = |set: &Vec<u32>| {
            (set.iter().map(gain).sum(), set.iter().filter(is_unique).map(gain).sum())
        };
        sets.iter().map(both).collect()
    }
}
