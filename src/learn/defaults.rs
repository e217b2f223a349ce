//! What every event of a name sends and checks, as far as the log shows it.

use foldhash::HashSet;

use super::estimate::Estimate;
use super::tally::Tally;
use crate::base::format::Data;
use crate::base::ordered::IndexSet;
use crate::learn::logs::{EventIndex, Log};
use crate::model::Model;
use crate::model::write::set_key;

/// Every event of a name holds its members in memory. Without any, a case may send what it likes.
const MAX_MEMBERS: usize = 1000;

/// The keys for each name that the old model lacks. Changing those of an old name would make its
/// passes stale.
pub(super) fn of_new_events<'t>(
    tally: &'t Tally,
    estimate: &Estimate,
    old: Option<&Model>,
) -> Vec<(&'t str, Data)> {
    let names = old.iter().flat_map(|model| model.events().map(|id| model.event_name(id)));
    let old: HashSet<_> = names.collect();
    let exits = estimate.written().flat_map(|(_, exits)| exits);
    let mut events: IndexSet<_> = exits.filter_map(|&it| tally.transitions[it].event).collect();
    events.sort_by_key(|&event| tally.name(event));
    let new = events.into_iter().filter(|&event| !old.contains(tally.name(event)));
    let all = new.map(|event| (tally.name(event), keys(tally.log, event)));
    all.filter(|(_, keys)| keys.children().next().is_some()).collect()
}

fn keys(log: &Log, event: EventIndex) -> Data {
    let finding = |text: &&str| Data::map(log.finding().map(|name| (name.to_owned(), *text)));
    let wordings = Some(log.wordings(event)).filter(|all| all.len() <= MAX_MEMBERS);
    let (wordings, calls) = (wordings.unwrap_or_default(), log.calls(event));
    Data::default()
        .with("request", log.request(event))
        .with("calls", (!calls.is_empty()).then(|| Data::from_iter(calls)))
        .with("unreviewed", (!calls.is_empty()).then_some(true))
        .with("findings", wordings.first().filter(|_| wordings.len() == 1).map(finding))
        .with(
            "members",
            (wordings.len() > 1).then(|| Data::from_iter(wordings.iter().map(finding))),
        )
}

/// They go last, since the wordings may be most of the file.
pub(super) fn add(file: &mut Data, mut defaults: Vec<(&str, Data)>) {
    let written = file.get("defaults").cloned();
    let names = written.iter().flat_map(Data::children).filter_map(|it| it.0);
    let names: HashSet<_> = names.collect();
    defaults.retain(|(name, _)| !names.contains(name));
    if !defaults.is_empty() {
        let all = set_key(file, "defaults", written.clone().unwrap_or_default()).entries();
        all.extend(defaults.into_iter().map(|(name, keys)| (name.to_owned().into(), keys)));
    }
}
