//! Heuristic scores, on the scale of d3web.

use std::fmt;

use crate::suite::script::State;

/// Points are kept in millionths, so that undoing a rule restores a sum exactly.
const UNIT: f64 = 1e6;
const MAX_POINTS: f64 = 1e6;

/// The weights P1 to P7. N1 to N6 are their negatives.
const CLASSES: [(&str, i64); 8] =
    [("1", 2), ("2", 5), ("3", 10), ("4", 20), ("5", 40), ("5x", 50), ("6", 80), ("7", 999)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Points {
    /// N7: minus infinity.
    Veto,
    Millionths(i64),
}

impl Points {
    /// `P1` to `P7`, or `N1` to `N7`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let (sign, class) = name.split_at_checked(1)?;
        let (_, points) = CLASSES.iter().find(|(known, _)| *known == class)?;
        match sign {
            "n" if class == "7" => Some(Self::Veto),
            "n" => Some(Self::Millionths(-points * UNIT as i64)),
            "p" => Some(Self::Millionths(points * UNIT as i64)),
            _ => None,
        }
    }

    /// `None` for a number that is too large, or too fine, to be kept as it is.
    pub fn of(number: f64) -> Option<Self> {
        let units = (number * UNIT).round();
        (number.abs() <= MAX_POINTS && units / UNIT == number)
            .then_some(Self::Millionths(units as i64))
    }

    /// The categories from N7 to P7.
    pub(super) fn scale() -> impl DoubleEndedIterator<Item = Self> {
        let weights = CLASSES.iter().map(|(_, points)| points * UNIT as i64);
        let negative = weights.clone().rev().skip(1).map(|units| -units);
        [Self::Veto].into_iter().chain(negative.chain(weights).map(Self::Millionths))
    }

    pub(super) fn number(self) -> Option<f64> {
        match self {
            Self::Millionths(units) => Some(units as f64 / UNIT),
            Self::Veto => None,
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number() {
            Some(number) => write!(f, "{number:+}"),
            None => f.write_str("N7"),
        }
    }
}

/// The scores and ratings that the rules which currently hold give to one solution.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    millionths: i64,
    scoring_rules: i32,
    /// How many rules give each state outright.
    ratings: [i32; State::NAMES.len()],
}

impl Tally {
    /// `times` is 1 when a rule fires, and −1 when it is undone.
    pub fn score(&mut self, points: Points, times: i32) {
        match points {
            Points::Veto => self.rate(State::Excluded, times),
            Points::Millionths(units) => {
                self.millionths += units * i64::from(times);
                self.scoring_rules += times;
            }
        }
    }

    pub fn rate(&mut self, state: State, times: i32) {
        self.ratings[state as usize] += times;
    }

    pub fn is_blank(&self) -> bool {
        self.scoring_rules == 0 && self.ratings == [0; State::NAMES.len()]
    }

    /// A rule that excludes the solution decides alone, and leaves no score. Otherwise the state is
    /// the higher of what rules rate outright and what the score gives, except that in d3web a
    /// score that excludes decides too.
    pub fn rating(&self, apriori: f64, follows_d3web: bool) -> (State, Option<f64>) {
        let given = |state: &State| self.ratings[*state as usize] > 0;
        if given(&State::Excluded) {
            return (State::Excluded, None);
        }
        let score =
            (self.scoring_rules > 0).then(|| with_apriori(self.millionths as f64 / UNIT, apriori));
        let rated = [State::Established, State::Suggested, State::Unclear].into_iter().find(given);
        match score.map(state_of) {
            Some(State::Excluded) if follows_d3web => (State::Excluded, score),
            scored => (rated.max(scored).unwrap_or(State::Unclear), score),
        }
    }
}

/// d3web multiplies by a positive a-priori value, and adds any other.
fn with_apriori(sum: f64, apriori: f64) -> f64 {
    if apriori > 0.0 { sum * apriori } else { sum + apriori }
}

/// d3web's thresholds.
fn state_of(score: f64) -> State {
    match score {
        42.0.. => State::Established,
        10.0.. => State::Suggested,
        -41.0.. => State::Unclear,
        _ => State::Excluded,
    }
}
