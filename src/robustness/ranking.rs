//! Ranks inputs and rules by what the loss of each alone does to the suite's F-measure.
//!
//! Only the cases that a loss can touch are run again.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::background::Background;
use super::rig::Seat;
use super::sample::{Fate, Sample, undamaged};
use super::statistics::NOISE;
use super::subject::{Subject, total};
use crate::evidence::Quality;
use crate::rules::{Flaw, Flaws, RuleBase};
use crate::run::Reply;
use crate::script::{Rating, Similarity};
use crate::suite::Step;

pub(crate) struct Loss {
    /// An input, or a rule's id.
    pub name: String,
    /// A rule as it is written.
    pub text: Option<String>,
    /// How far the F-measure falls.
    pub loss: f64,
    /// How many cases do worse.
    pub cases: usize,
}

/// The suite before any loss.
pub(super) struct Ranking<'a> {
    samples: &'a [Sample<'a>],
    qualities: &'a [Option<Quality>],
    total: Quality,
    /// How many cases have a quality.
    measured: f64,
    beta: f64,
}

impl<'a> Ranking<'a> {
    pub fn new(samples: &'a [Sample<'a>], qualities: &'a [Option<Quality>], beta: f64) -> Self {
        let measured = qualities.iter().flatten().count() as f64;
        Self { samples, qualities, total: total(qualities), measured, beta }
    }

    /// `None` after a halt, since part of a ranking would mislead.
    pub fn inputs(&self, subject: &mut Subject, spared: Option<&Background>) -> Option<Vec<Loss>> {
        let mut users = IndexMap::<&str, Vec<usize>, RandomState>::default();
        for (case, sample) in self.samples.iter().enumerate() {
            sample.answers.iter().for_each(|(input, _)| users.entry(input).or_default().push(case));
        }
        users.retain(|input, _| spared.is_none_or(|spared| !spared.important.contains(*input)));
        users.values_mut().for_each(Vec::dedup);
        let (users, examiner) = (Vec::from_iter(users), &subject.examiner);
        let losses =
            subject.rig.share((subject.gauge, "ranking inputs"), users.len(), |seat, at| {
                let (input, cases) = &users[at];
                let rerun = |&case: &usize| {
                    let sample = &self.samples[case];
                    let fate = |place: usize| match sample.answers[place].0 == *input {
                        true => Fate::Deleted,
                        false => Fate::Kept,
                    };
                    Ok((case, examiner.quality(seat, sample.case, sample.findings(fate))?))
                };
                Ok(self.loss(input, cases.iter().map(rerun).collect::<Result<_, _>>()?))
            });
        (losses.len() == users.len()).then(|| worst_first(losses))
    }

    pub fn rules(&self, subject: &mut Subject, base: &RuleBase) -> Option<Vec<Loss>> {
        let (users, examiner) = (self.decided_cases(subject, base)?, &subject.examiner);
        let losses =
            subject.rig.share((subject.gauge, "ranking rules"), users.len(), |seat, at| {
                let (rule, cases) = &users[at];
                let reruns = seat.impaired(Flaws::new(base, [(*rule, Flaw::Deleted)]), |seat| {
                    let rerun = |&index: &usize| {
                        let case = self.samples[index].case;
                        Ok((index, examiner.quality(seat, case, undamaged(case))?))
                    };
                    cases.iter().map(rerun).collect::<Result<_, _>>()
                })?;
                let (id, source) = base.rule(*rule);
                Ok(Loss { text: Some(source.to_string()), ..self.loss(id, reruns) })
            });
        (losses.len() == users.len()).then(|| worst_first(losses))
    }

    /// The rules that may decide any case, each with those cases.
    fn decided_cases(
        &self,
        subject: &mut Subject,
        base: &RuleBase,
    ) -> Option<Vec<(u32, Vec<usize>)>> {
        let (examiner, count) = (&subject.examiner, self.samples.len());
        let decisive = subject.rig.share((subject.gauge, "tracing rules"), count, |seat, index| {
            let (case, mut rules) = (self.samples[index].case, Vec::new());
            let mut note = |seat: &Seat, _: &Reply, step: Option<&Step>| {
                let differ = |solution: &str, ratings| {
                    step.is_some_and(|step| {
                        notices(step, solution, ratings, &examiner.judging.similarity)
                    })
                };
                rules
                    .extend(seat.engine().into_iter().flat_map(|it| it.session().decisive(differ)));
            };
            examiner.watched(seat, case, undamaged(case), &mut note)?;
            rules.sort_unstable();
            rules.dedup();
            Ok(rules)
        });
        let mut users = vec![Vec::new(); base.rule_count() as usize];
        for (case, rules) in decisive.iter().enumerate() {
            rules.iter().for_each(|&rule| users[rule as usize].push(case));
        }
        let used = (0..).zip(users).filter(|(_, cases)| !cases.is_empty());
        (decisive.len() == count).then(|| used.collect())
    }

    fn loss(&self, name: &str, reruns: Vec<(usize, Option<Quality>)>) -> Loss {
        let (mut after, mut cases) = (self.total, 0);
        for (old, new) in reruns.into_iter().filter_map(|(at, new)| self.qualities[at].zip(new)) {
            after.precision += (new.precision - old.precision) / self.measured;
            after.recall += (new.recall - old.recall) / self.measured;
            cases += usize::from(new.f_measure(self.beta) < old.f_measure(self.beta) - NOISE);
        }
        let after = Quality { precision: after.precision.max(0.0), recall: after.recall.max(0.0) };
        let loss = self.total.f_measure(self.beta) - after.f_measure(self.beta);
        Loss { name: name.to_owned(), text: None, loss, cases }
    }
}

/// Whether a step's quality can tell two ratings of a solution apart.
fn notices(step: &Step, solution: &str, ratings: [Rating; 2], similarity: &Similarity) -> bool {
    let Some(expect) = &step.script.expect else { return false };
    let [with, without] = &ratings;
    with.is_negative() != without.is_negative()
        || expect.get(solution).is_some_and(|expected| {
            similarity.between(with, expected) != similarity.between(without, expected)
        })
}

/// Leaves out what is not missed.
fn worst_first(mut losses: Vec<Loss>) -> Vec<Loss> {
    losses.retain(|it| it.loss > NOISE);
    losses.sort_by_key(|it| -(it.loss / NOISE).round() as i64);
    losses
}
