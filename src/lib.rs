//! Plans, runs and measures tests for systems that cannot be tested exhaustively.
//!
//! Load a [`Model`], [`score()`] it, [`plan()`] the cases for a target, [`run()`] them against a
//! [`System`], and ask for the [`status()`]:
//!
//! ```
//! use scentree::{Evidence, Model, PlanOptions, RunOptions, ScoreOptions};
//! use scentree::{Reply, Request, System, SystemError};
//!
//! struct Parrot;
//!
//! impl System for Parrot {
//!     fn reset(&mut self, _session: &str) -> Result<Reply, SystemError> {
//!         Ok(Reply::default())
//!     }
//!
//!     fn step(&mut self, request: &Request<'_>) -> Result<Reply, SystemError> {
//!         Ok(Reply::default().output(request.event().unwrap_or_default()))
//!     }
//! }
//!
//! let model = Model::parse(
//!     "measure: risk
//! root:
//!   events:
//!     - {event: greet, probability: 80%, impact: 1, output: {equals: greet}}
//!     - {event: pay, probability: 15%, impact: 20, output: {equals: pay}}
//!     - {unknown: true, probability: 5%, impact: 4}",
//! )?;
//! let scores = scentree::score(&model, &ScoreOptions::default())?;
//!
//! // The weights are 0.8, 3 and 0.2, so one case gives three quarters.
//! let plan = scentree::plan(&scores, &PlanOptions::default().target(0.7))?;
//! assert_eq!(plan.cases()[0].path().collect::<Vec<_>>(), ["pay"]);
//!
//! let results = scentree::run(&plan.to_suite(), &mut Parrot, &RunOptions::default())?;
//! let status = scentree::status(&scores, &Evidence::default().results(results))?;
//! assert!((status.confidence() - 0.75).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// The manual's page on the library, so that its example is run as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/reference/library.md")]
struct Manual;

mod base;
mod cli;
mod evidence;
mod interop;
mod kinds;
mod learn;
mod methods;
mod model;
mod plan;
mod project;
mod report;
mod run;
mod score;
mod suite;

pub use base::diagnostic::{Diagnostic, Error};
#[doc(hidden)]
pub use cli::main;
pub use evidence::{EventShare, Evidence, Failure, Results, Verdict};
pub use evidence::{Status, status};
pub use model::{Measure, Model};
pub use plan::{Plan, PlanError, PlanOptions, PlannedCase, Solver, plan};
pub use plan::{Tradeoff, TradeoffOptions, TradeoffRow, tradeoff};
pub use run::{
    HttpSystem, Judge, Judgement, ProcessJudge, ProcessSystem, Progress, Reply, Request,
    RuleSystem, Rules, RunOptions, System, SystemError, run,
};
pub use score::{ScoreOptions, Scores, score};
pub use suite::Suite;
pub use suite::script::{Findings, Rating};
