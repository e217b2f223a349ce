//! How the dates of a column are meant, as far as the column itself tells.

use std::collections::BTreeSet;

use super::time::{self, DAY, DateOrder, Kind, Time};

/// A text read in each of [`DateOrder::NAMES`]: day, month and year first.
pub(super) type Readings = [Option<(Time, Kind)>; 3];

pub(super) fn readings(text: &str) -> Readings {
    // By custom `31.01.25` and `31-Jan-25` end with their year, but `25/01/31` may start with it.
    let rest = text.trim_start_matches(|c: char| !c.is_ascii_digit());
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let may_lead = matches!(rest.as_bytes(), [b'/' | b'-', b'0'..=b'9', ..]);
    let is_tried = |order| may_lead || order != DateOrder::Ymd;
    DateOrder::NAMES.map(|(_, order)| is_tried(order).then(|| time::parse(text, order))?)
}

/// Whether the readings disagree, so that only the rest of the column can tell the order.
pub(super) fn is_ambiguous([dmy, mdy, ymd]: &Readings) -> bool {
    dmy != mdy || dmy.is_some() && ymd.is_some() && dmy != ymd
}

/// The orders that fit every date so far.
pub(super) struct OrderSurvey {
    fits: [bool; 3],
    /// Each date's day in each order.
    days: BTreeSet<[Option<i64>; 3]>,
}

impl OrderSurvey {
    pub fn new() -> Self {
        Self { fits: [true; 3], days: BTreeSet::new() }
    }

    /// A date that leaves no order, or only the year first, is likelier a slip than a proof. It
    /// is passed over here, and refused when its row is read.
    pub fn add(&mut self, text: &str) {
        let days =
            readings(text).map(|it| Some(it.filter(|it| it.1 != Kind::Number)?.0.whole / DAY));
        let fits = [0, 1, 2].map(|order| self.fits[order] && days[order].is_some());
        if fits[0] || fits[1] {
            self.fits = fits;
            self.days.insert(days);
        }
    }

    pub fn is_settled(&self) -> bool {
        self.fits.iter().filter(|&&fits| fits).count() == 1
    }

    /// A month in letters fits both `dmy` and `mdy`, which then count as one choice.
    fn is_month_ambiguous(&self) -> bool {
        self.fits[0] && self.fits[1] && self.days.iter().any(|days| days[0] != days[1])
    }

    pub fn choices(&self) -> impl Iterator<Item = &'static str> {
        let [dmy, _, ymd] = self.fits;
        let offered = [dmy, !dmy || self.is_month_ambiguous(), ymd];
        DateOrder::NAMES.into_iter().zip(offered).filter(|it| it.1).map(|((name, _), _)| name)
    }

    /// The order to read the column in, or else what remains ambiguous.
    pub fn order(&self) -> Result<DateOrder, &'static str> {
        let [dmy, _, ymd] = self.fits;
        if self.is_month_ambiguous() {
            return Err("could have its day or its month first");
        }
        let first = usize::from(!dmy);
        let pairs: BTreeSet<_> = self.days.iter().map(|days| (days[first], days[2])).collect();
        match ymd && !pairs.iter().is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1) {
            true => Err("could have its year first or last, which changes the order of the rows"),
            false => Ok(DateOrder::NAMES[first].1),
        }
    }
}
