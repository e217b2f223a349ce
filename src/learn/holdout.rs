//! What plans from a model would be worth on the sessions that were kept from it.

use super::Backtest;
use crate::base::diagnostic::{Diagnostic, Error, counted};
use crate::base::parallel;
use crate::base::table::percent;
use crate::learn::logs::Log;
use crate::model::IdVec;
use crate::plan::{Care, PlanOptions, Solver, plan};
use crate::score::{Reach, Scores};

/// The sizes of the suites that are tried, before a suite that tests everything.
const SUITE_SIZES: [usize; 3] = [1, 10, 100];

/// The latest sessions of a log.
pub(crate) struct Holdout(Vec<bool>);

/// A planned suite that is assumed to pass, with the confidence that it claims and really earns.
pub(crate) struct Trial {
    /// `None` for the suite that tests every event.
    pub cases: Option<usize>,
    pub claimed: f64,
    pub backtest: Backtest,
}

impl Holdout {
    pub fn new(log: &Log, share: f64) -> Result<Self, Diagnostic> {
        let all = log.session_count();
        let count = (share * all as f64).round() as usize;
        if count == 0 || count == all {
            let (share, all) = (percent(share), counted(all, "session"));
            let purpose = if count == 0 { "to check on" } else { "to learn from" };
            let error = Diagnostic::error(format!("{share} of {all} leaves none {purpose}"));
            return Err(error.with_help("choose another `--holdout`, or a longer log"));
        }
        Ok(Self(log.latest(count)))
    }

    pub fn has(&self, session: usize) -> bool {
        self.0[session]
    }

    /// Greedy plans of growing size, and last a suite that reaches the ceiling.
    pub fn trials(&self, scores: &Scores, log: &Log) -> Result<Vec<Trial>, Error> {
        let trial = |cases, is_tested: &dyn Fn(_) -> bool| {
            let backtest = Backtest::new(scores, is_tested, log, |session| self.has(session))?;
            Ok::<_, Error>(Trial { cases, claimed: scores.share(is_tested), backtest })
        };
        let tested_by = |&cases: &usize| {
            let options = PlanOptions::default().cases(cases).solver(Solver::Greedy);
            // A model's own `must` may need more cases than this.
            let plan = plan(scores, &PlanOptions { care: Care::Bare, ..options }).ok()?;
            let mut is_tested = IdVec::filled(false, scores.scenarios.len());
            for &(node, _) in plan.cases().iter().flat_map(|case| &case.steps) {
                is_tested[node] = true;
            }
            (plan.cases().len() == cases).then_some((cases, is_tested))
        };
        let mut trials = Vec::new();
        for (cases, is_tested) in parallel::map(&SUITE_SIZES, tested_by).into_iter().flatten() {
            trials.push(trial(Some(cases), &|node| is_tested[node])?);
        }
        let reach = Reach::of_model(&scores.scenarios);
        trials.push(trial(None, &|node| reach.is_testable(node))?);
        Ok(trials)
    }
}
