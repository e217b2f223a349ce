//! A choice among the cases that exist.

use std::borrow::Cow;

use serde::Serialize;

use super::notes;
use super::plan::proof;
use crate::base::diagnostic::counted;
use crate::base::page::{Block, Item, Report, Streamed, priced, status_word};
use crate::base::table::{Cell, Table, percent};
use crate::plan::{Appraisal, Bound, Choice, Exclusion};
use crate::score::MAX_STRENGTH;

/// The keys of a plan, and the candidates.
#[derive(Serialize)]
struct Document<'c, R, C> {
    measure: String,
    confidence: f64,
    #[serde(flatten)]
    strength: notes::Strength,
    baseline: f64,
    checkable: f64,
    ceiling: f64,
    unknown: f64,
    unassigned: f64,
    blocked: f64,
    cost: f64,
    unit: Option<&'c str>,
    status: &'static str,
    bound: f64,
    timed_out: bool,
    solver: String,
    solve_seconds: f64,
    notes: Vec<String>,
    rerun: [(); 0],
    cases: R,
    candidates: C,
}

#[derive(Serialize)]
struct Row<'c> {
    id: &'c str,
    path: Vec<Cow<'c, str>>,
    gain: f64,
    cost: f64,
}

#[derive(Serialize)]
struct CandidateRow<'c> {
    id: &'c str,
    chosen: bool,
    gain: f64,
    unique_gain: f64,
    cost: f64,
    left_out: Option<&'static str>,
}

/// The word for programs, and the words for people.
fn words(exclusion: Exclusion) -> (&'static str, &'static str) {
    match exclusion {
        Exclusion::Untied => ("untied", "Not tied to the model, so of unknown worth"),
        Exclusion::NotRun => ("not_run", "Left out, as skipped in the report"),
        Exclusion::Skipped => ("skip", "Left out for taking a skipped event"),
        Exclusion::TooLong => ("max_steps", "Left out for having more steps than `max_steps`"),
        Exclusion::NoEnd => ("to_end", "Left out for stopping where no session ends"),
    }
}

impl Choice<'_> {
    fn row(&self, &(index, gain): &(usize, f64)) -> Row<'_> {
        let (own, model) = (&self.candidates[index], self.scores.scenarios.model);
        let path = own.events.iter().map(|&event| model.event_id(event)).collect();
        Row { id: own.candidate.id(), path, gain, cost: own.cost }
    }

    fn priced(&self, cost: f64) -> String {
        priced(cost, self.unit.as_deref())
    }

    /// Those of the chosen that are worth a row: in a listing, the rest are only named.
    fn leading(&self) -> &[(usize, f64)] {
        let adds = |&(_, gain): &(usize, f64)| gain > 0.0 || !self.is_a_listing;
        &self.chosen[..self.chosen.partition_point(adds)]
    }

    fn ranking(&self) -> Block {
        let (mut confidence, mut spent) = (self.baseline, 0.0);
        let row = |(number, &(index, gain)): (usize, &(usize, f64))| {
            let own = &self.candidates[index];
            (confidence, spent) = (confidence + gain, spent + own.cost);
            let id = Cell::text(own.candidate.id());
            let (gain, unique) = (Cell::Share(gain), Cell::Share(own.unique_gain));
            let spent = Cell::Exact(priced(spent, None).parse().unwrap_or(spent));
            [
                Cell::count(number),
                id,
                gain,
                unique,
                Cell::Exact(own.cost),
                Cell::Share(confidence),
                spent,
            ]
        };
        let columns = [
            ("number", ""),
            ("id", "Case"),
            ("gain", "Adds"),
            ("unique_gain", "Unique"),
            ("cost", "Cost"),
            ("confidence", "Confidence"),
            ("spent", "Spent"),
        ];
        match self.leading() {
            [] if self.ceiling > self.baseline && matches!(self.bound, Bound::LeastCost(_)) => {
                Block::Text("No candidate is needed.".into())
            }
            [] if self.candidates.iter().any(|it| it.gain > 0.0) => {
                Block::Text("No candidate fits the limits and adds anything.".into())
            }
            [] if self.baseline > 0.0 => {
                Block::Text("No candidate adds anything to what has passed or is written.".into())
            }
            [] => Block::Text("No candidate adds anything.".into()),
            leading => Block::Table(Table::new(columns, (1..).zip(leading).map(row))),
        }
    }

    /// A listing names all of a group, and a choice only the first few.
    fn group(&self, heading: &str, members: Vec<&Appraisal>) -> Option<Block> {
        let shown = if self.is_a_listing { members.len() } else { members.len().min(10) };
        let item = |own: &&Appraisal| Item {
            number: None,
            text: own.candidate.id().into(),
            details: Vec::new(),
        };
        let cost = self.priced(members.iter().map(|own| own.cost).sum());
        (!members.is_empty()).then(|| Block::List {
            heading: format!("{heading}: {}, costing {cost}", members.len()),
            items: members[..shown].iter().map(item).collect(),
            closing: (shown < members.len()).then(|| format!("and {} more", members.len() - shown)),
        })
    }

    fn groups(&self) -> Vec<Block> {
        let rest = self.chosen[self.leading().len()..].iter().map(|it| &self.candidates[it.0]);
        let idle =
            self.group("Adding nothing more", rest.filter(|it| it.exclusion.is_none()).collect());
        let mut exclusions: Vec<_> = self.candidates.iter().filter_map(|it| it.exclusion).collect();
        exclusions.sort_unstable();
        exclusions.dedup();
        let excluded = exclusions.into_iter().filter_map(|why| {
            self.group(
                words(why).1,
                self.candidates.iter().filter(|it| it.exclusion == Some(why)).collect(),
            )
        });
        idle.into_iter().chain(excluded).collect()
    }

    fn summary(&self) -> Block {
        let leading = self.leading().iter().map(|&(index, _)| &self.candidates[index]);
        let cost = self.priced(leading.clone().fold(0.0, |sum, own| sum + own.cost));
        let steps = counted(leading.clone().map(|own| own.steps).sum(), "step");
        let all = counted(self.candidates.len(), "candidate");
        let whole = self.priced(self.candidates.iter().map(|own| own.cost).sum());
        let (confidence, checkable) = (percent(self.confidence), percent(self.checkable));
        let status = proof(
            self.bound,
            self.is_optimal,
            self.timed_out,
            (self.cost, self.confidence),
            self.unit.as_deref(),
        );
        let first = Some(("Confidence", notes::of_ceiling(self.confidence, self.ceiling)));
        let facts = [
            (self.baseline > 0.0).then(|| ("Baseline", percent(self.baseline))),
            (checkable != confidence).then_some(("Checkable", checkable)),
            Some((
                "Cost",
                format!("{cost} for {} of {all}, {steps}; all cost {whole}", leading.len()),
            )),
            (!self.is_a_listing).then(|| ("Status", status.replace("no plan", "no choice"))),
            Some(("Ceiling", format!("{} with every candidate", percent(self.ceiling)))),
            (self.blocked > 0.0)
                .then(|| ("Blocked", format!("{} behind failed events", percent(self.blocked)))),
        ];
        let facts = [first]
            .into_iter()
            .chain(notes::levels(self.leading_levels.or(self.levels)))
            .chain(facts);
        Block::Facts(facts.flatten().collect())
    }

    fn notes(&self) -> Vec<String> {
        let estimate =
            self.levels.filter(|it| it.is_estimate).map(|_| notes::ESTIMATED_PAIRS.into());
        let is_all_taken = !self.is_a_listing && self.confidence >= self.ceiling - 1e-9;
        let can_deepen = self.levels.is_some() && self.scores.strength() < MAX_STRENGTH;
        let unspent = self.unspent.filter(|_| is_all_taken && can_deepen);
        let unspent = unspent.map(|left| notes::unspent(self.scores, &self.priced(left)));
        unspent.into_iter().chain(estimate).chain(notes::assumptions(self.scores)).collect()
    }
}

impl Report for Choice<'_> {
    fn document(&self) -> impl Serialize {
        let (scores, mut is_chosen) = (self.scores, vec![false; self.candidates.len()]);
        self.chosen.iter().for_each(|&(index, _)| is_chosen[index] = true);
        let candidates = self.candidates.iter().zip(is_chosen).map(|(own, chosen)| CandidateRow {
            id: own.candidate.id(),
            chosen,
            gain: own.gain,
            unique_gain: own.unique_gain,
            cost: own.cost,
            left_out: own.exclusion.map(|why| words(why).0),
        });
        let (Bound::LeastCost(bound) | Bound::MostConfidence(bound)) = self.bound;
        Document {
            measure: scores.measure().to_string(),
            confidence: self.confidence,
            strength: notes::Strength::new(scores, self.levels),
            baseline: self.baseline,
            checkable: self.checkable,
            ceiling: self.ceiling,
            unknown: scores.share(|node| scores.scenarios.event(node).unknown),
            unassigned: scores.unassigned(),
            blocked: self.blocked,
            cost: self.cost,
            unit: self.unit.as_deref(),
            status: status_word(self.is_optimal),
            bound,
            timed_out: self.timed_out,
            solver: self.solver.to_string(),
            solve_seconds: self.elapsed.as_secs_f64(),
            notes: self.notes(),
            rerun: [],
            cases: Streamed(|| self.chosen.iter().map(|it| self.row(it))),
            candidates: candidates.collect::<Vec<_>>(),
        }
    }

    fn table(&self) -> Table {
        let mut confidence = self.baseline;
        let row = |chosen: &(usize, f64)| {
            let Row { id, path, gain, cost } = self.row(chosen);
            confidence += gain;
            let unique = Cell::Share(self.candidates[chosen.0].unique_gain);
            let (id, path) = (Cell::text(id), Cell::text(path.join(" > ")));
            [id, path, Cell::Share(gain), Cell::Exact(cost), Cell::Share(confidence), unique]
        };
        let columns = [
            ("id", "Case"),
            ("path", "Path"),
            ("gain", "Adds"),
            ("cost", "Cost"),
            ("confidence", "Confidence"),
            ("unique_gain", "Unique"),
        ];
        Table::new(columns, self.chosen.iter().map(row))
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let subject =
            if self.is_a_listing { "the candidates in order" } else { "the cases to run" };
        [notes::title(self.scores, subject), self.ranking()]
            .into_iter()
            .chain(self.groups())
            .chain([self.summary(), Block::Notes(self.notes())])
    }
}
