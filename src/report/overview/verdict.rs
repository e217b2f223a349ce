//! Can we release? The criteria of `done`, and the worst failure.

use super::{Briefing, failures};
use crate::base::diagnostic::{counted, excerpt};
use crate::base::page::Tone;
use crate::base::table::in_full;
use crate::project::{Criterion, Limit};
use crate::report::words::{self, Precision};

const MAX_CRITERIA: usize = 6;

pub(super) struct Verdict {
    /// `None` without criteria, unless something fails or nothing has passed.
    pub is_ready: Option<bool>,
    pub tone: Tone,
    pub text: String,
}

impl Briefing<'_> {
    /// It is green only if nothing fails, whatever the criteria allow.
    pub(super) fn verdict(&self) -> Verdict {
        let (status, all) = (self.status, self.criteria.len());
        let unmet = self.criteria.iter().filter(|it| !it.is_met).count();
        let failing = match self.failures.count {
            1 => "1 event fails".to_owned(),
            count => format!("{count} events fail"),
        };
        let not_ready =
            |why: &str| (Some(false), Tone::Bad, format!("Not ready to release: {why}."));
        let is_tested = status.confidence() > status.assumed() || self.failures.count > 0;
        let is_stale = |it| status.ledger.proof(it).is_outdated && !status.ledger.is_passed(it);
        let (is_ready, tone, text) = match (all, unmet, self.failures.count) {
            _ if status.ledger.gaps.any() => not_ready("the newest run is incomplete"),
            _ if !is_tested && status.ledger.sources.is_empty() => {
                not_ready("nothing has been tested yet")
            }
            _ if !is_tested => not_ready("no pass counts today"),
            (1, 1, _) => not_ready("the criterion is not met"),
            (_, 1, _) => not_ready(&format!("1 of {all} criteria is not met")),
            (_, 2.., _) if unmet == all => not_ready("no criterion is met"),
            (_, 2.., _) => not_ready(&format!("{unmet} of {all} criteria are not met")),
            (0, _, 1..) => not_ready(&failing),
            (0, ..) => {
                (None, Tone::Doubtful, "No test fails, but no criteria say when to release.".into())
            }
            (.., 1..) => {
                (Some(true), Tone::Doubtful, format!("The criteria are met, but {failing}."))
            }
            _ if status.share_where(|it| it.weaknesses.after_a_retry) > 0.0 => (
                Some(true),
                Tone::Doubtful,
                "The criteria are met, but a failure went away without a new build.".into(),
            ),
            // An edit closes a failure, and no criterion asks for the retest.
            _ if status.scores.share(is_stale) > 0.0 => (
                Some(true),
                Tone::Doubtful,
                "The criteria are met, but some events were edited and not tested again.".into(),
            ),
            _ if status.assumed() > 0.0 => (
                None,
                Tone::Doubtful,
                "The criteria are met only with passes that are assumed.".into(),
            ),
            _ => (Some(true), Tone::Good, "Ready to release: the criteria are met.".into()),
        };
        match status.scores.scenarios.model.what_ifs.is_empty() {
            true => Verdict { is_ready, tone, text },
            false => {
                let text = format!(
                    "A what-if gives no verdict. If it were true, this would read: “{text}”"
                );
                Verdict { is_ready, tone: Tone::Doubtful, text }
            }
        }
    }

    /// The failure that returns most, as the model describes its event.
    pub(super) fn worst_failure(&self) -> Option<String> {
        let (status, node) = (self.status, self.failures.list.first()?.node);
        let which = match self.failures.count {
            1 => "The failure".to_owned(),
            count => format!("The worst of {count} failures"),
        };
        let about =
            status.scores.scenarios.event(node).description().map_or(String::new(), |text| {
                let text = excerpt(&Vec::from_iter(text.split_whitespace()).join(" "), 200);
                format!(". The model says: “{}”", text.trim_end_matches('.'))
            });
        let (place, wrong) =
            (failures::place(status, node), failures::what_went_wrong(status, node));
        Some(format!("{which} is {place}{about}. {wrong}"))
    }

    /// A line for each criterion, those that are not met first.
    pub(super) fn criteria_in_words(&self, precision: Precision) -> Option<String> {
        let mut criteria: Vec<_> = self.criteria.iter().collect();
        criteria.sort_by_key(|criterion| criterion.is_met);
        let rest = criteria.split_off(criteria.len().min(MAX_CRITERIA));
        let rest = (!rest.is_empty()).then(|| {
            let met = rest.iter().filter(|it| it.is_met).count();
            format!("There are {} more, with {met} met.", rest.len())
        });
        let lines = criteria.into_iter().map(|criterion| in_words(criterion, precision));
        lines.chain(rest).reduce(|a, b| format!("{a}\n{b}"))
    }
}

fn in_words(criterion: &Criterion, precision: Precision) -> String {
    let sentence = match (criterion.wanted, criterion.actual) {
        (Limit::Share(wanted), Limit::Share(actual)) => {
            let wanted = in_full(wanted * 100.0);
            // With fewer decimals than the criterion has, a figure that meets it could look short.
            let decimals = wanted.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            let precision = Precision(precision.0.max(decimals));
            let subject = match criterion.name.strip_prefix("tag:") {
                Some(tag) => format!("The confidence in {}", words::name(tag)),
                None => "The confidence".into(),
            };
            match criterion.is_a_maximum {
                true => {
                    format!(
                        "{} of the stakes fail, and up to {wanted}% is allowed",
                        Precision(2).share(actual)
                    )
                }
                false => format!(
                    "{subject} is {}, and must reach {wanted}%",
                    precision.confidence(actual)
                ),
            }
        }
        (wanted, actual) => {
            let [wanted, actual] = [wanted, actual].map(|it| it.number() as usize);
            let allowed =
                if wanted == 0 { "none is".into() } else { format!("up to {wanted} are") };
            match actual {
                0 => "No event is known to fail".into(),
                1 => format!("1 event fails, and {allowed} allowed"),
                _ => format!("{} fail, and {allowed} allowed", counted(actual, "event")),
            }
        }
    };
    format!("{} {sentence}.", if criterion.is_met { "✓ Met:" } else { "✗ Not met:" })
}
