//! What `settings.xml` says about the problem solvers.

use crate::base::xml::{Element, Read};
use crate::run::rules::Thresholds;

const COVERING: &str = "PSMethodXCL";
const OF_RULES: [&str; 3] = ["PSMethodHeuristic", "PSMethodAbstraction", "PSMethodStrategic"];

/// The thresholds of set-covering models that have none of their own. The settings of that solver
/// matter only if the knowledge base `has_models`.
pub(super) fn read(settings: Element, has_models: bool) -> Read<Thresholds> {
    let mut thresholds = Thresholds::default();
    for solver in settings.descendants().filter(|it| it.tag() == "psEntry") {
        let name = solver.get("extensionID").unwrap_or_default();
        let is_covering = name == COVERING && has_models;
        if solver.get("state") == Some("inactive") && (is_covering || OF_RULES.contains(&name)) {
            return Err(solver.unsupported("inactive problem solver", name));
        }
        for algorithm in solver.children().filter(|_| is_covering) {
            let name = algorithm.get("name").unwrap_or(algorithm.tag());
            if name != "DefaultScoreAlgorithm" {
                return Err(algorithm.unsupported("score algorithm", name));
            }
            let tags = ["defaultEstablishedThreshold", "defaultSuggestedThreshold", "minSupport"];
            let Thresholds { established, suggested, support } = &mut thresholds;
            for (part, slot) in
                algorithm.parts(tags)?.into_iter().zip([established, suggested, support])
            {
                if let Some(part) = part {
                    // No share is below 0, so this changes no rating.
                    *slot = part.number(part.attribute("value")?)?.max(0.0);
                }
            }
        }
    }
    Ok(thresholds)
}
