//! Running cases against a system.

mod breakpoint;
mod engine;
mod http;
mod judge;
mod process;
mod protocol;
mod record;
mod runner;
mod secrets;
mod system;
mod trace;
mod trial;

pub(crate) use breakpoint::{Breakpoints, Stop, Watch};
pub(crate) use engine::Engine;
pub(crate) use http::Http;
pub(crate) use judge::Judging;
pub(crate) use process::{Process, Transcript};
pub(crate) use record::{expect_answer, record};
pub(crate) use runner::{Observer, Runner, require_checks};
pub use runner::{RunOptions, run};
pub(crate) use system::Firing;
pub use system::{Reply, Request, System, SystemError};
pub(crate) use trace::{Ruling, TraceCheck, Traced};
pub(crate) use trial::{Trial, begin};
