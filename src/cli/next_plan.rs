//! The flags for the plan and the sensitivity that `report` and `status --sensitivity` show.

use super::args::share;
use super::console;
use super::exit::{Exit, Failure};
use super::request::{ConstraintArgs, GoalArgs};
use super::spinner::searching;
use super::workspace::Workspace;
use crate::evidence::{Evidence, Status};
use crate::plan::PlanOptions;
use crate::report::NextPlan;
use crate::report::sensitivity::Variation;

#[derive(clap::Args)]
#[command(next_help_heading = "How far to trust the figure")]
pub(super) struct NextPlanArgs {
    /// How far a stake, or a probability without counts, may be off [default: 20%]
    #[arg(long, value_name = "SHARE", value_parser = share)]
    uncertainty: Option<f64>,
    /// The same seed draws the same guesses [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    pub goal: GoalArgs,
    #[command(flatten)]
    pub constraints: ConstraintArgs,
}

impl NextPlanArgs {
    pub fn is_given(&self) -> bool {
        let varies = self.uncertainty.is_some() || self.seed.is_some();
        varies || self.goal.is_given() || self.constraints.is_given()
    }

    /// Whether the flags ask for cases.
    pub fn is_a_request(&self) -> bool {
        self.goal.is_given() || self.constraints.options().asks_for_cases()
    }

    pub fn request(
        &self,
        workspace: &Workspace,
        evidence: &Evidence,
    ) -> Result<PlanOptions, Failure> {
        Ok(self.goal.options(&self.constraints, &workspace.model)?.evidence(evidence.clone()))
    }

    pub fn variation(&self) -> Variation {
        Variation { uncertainty: self.uncertainty.unwrap_or(0.2), seed: self.seed.unwrap_or(1) }
    }

    pub fn plan<'s>(
        &self,
        workspace: &Workspace,
        status: &'s Status<'s>,
        evidence: &Evidence,
    ) -> Result<NextPlan<'s>, Failure> {
        let request = self.request(workspace, evidence)?;
        let request = match &workspace.project {
            Some((project, _)) if !self.goal.is_given() => {
                project.done.aim(status, request).request
            }
            _ => request,
        };
        Ok(searching(|| NextPlan::new(status, request, self.variation()))?)
    }

    /// Says so, where flags ask for a plan and none meets the request.
    pub fn verdict(&self, next: &NextPlan) -> Exit {
        let Some(why) = next.unmet.as_ref().filter(|_| self.is_a_request()) else {
            return Exit::Done;
        };
        console::tell(format!("\n{why}"));
        Exit::Unmet
    }
}
