//! What was learned from a log, and how a model holds up against one.

mod usage;

use serde::Serialize;

pub(crate) use self::usage::WithLog;
use self::usage::{Check, missing_blocks};
use crate::base::diagnostic::{counted, some_of};
use crate::base::page::{Block, Report};
use crate::base::table::{Cell, Table, percent};
use crate::learn::logs::Log;
use crate::learn::{Learned, Shape, Trial};

pub(crate) struct LearnReport<'r> {
    pub log: &'r Log,
    pub learned: &'r Learned,
    pub ceiling: f64,
    /// Empty without a holdout. The last trial tests every event.
    pub trials: &'r [Trial],
}

#[derive(Serialize)]
struct Document<'d> {
    columns: Columns,
    rows: usize,
    sessions: usize,
    order: Option<usize>,
    states: usize,
    events: usize,
    folded: usize,
    max_steps: Option<u32>,
    ceiling: f64,
    update: Option<Update<'d>>,
    holdout: Option<Holdout<'d>>,
}

#[derive(Serialize)]
struct Columns {
    session: String,
    event: String,
    time: Option<String>,
}

#[derive(Serialize)]
struct Update<'d> {
    added: usize,
    unseen_events: &'d [String],
}

#[derive(Serialize)]
struct Holdout<'d> {
    claimed: f64,
    #[serde(flatten)]
    check: Check<'d>,
    plans: Vec<Planned>,
}

#[derive(Serialize)]
struct Planned {
    cases: Option<usize>,
    claimed: f64,
    confidence: f64,
    sessions_tested: f64,
}

impl From<&Trial> for Planned {
    fn from(Trial { cases, claimed, backtest }: &Trial) -> Self {
        let sessions_tested = backtest.share(backtest.tested_sessions);
        Self { cases: *cases, claimed: *claimed, confidence: backtest.confidence, sessions_tested }
    }
}

impl LearnReport<'_> {
    /// The numbers of states and events, without the unknown classes.
    fn sizes(&self) -> (usize, usize) {
        let model = &self.learned.model;
        let known = model.events().filter(|&event| !model.event(event).unknown).count();
        (model.states().len() - (model.events().len() - known), known)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let (learned, (states, events)) = (self.learned, self.sizes());
        let (states, events) = (counted(states, "state"), counted(events, "event"));
        let shape = match learned.shape {
            Shape::Tree => format!("a tree of {events}"),
            Shape::Order(order) => format!("{states} and {events}, of order {order}"),
        };
        let mut facts = vec![("Model", shape)];
        if let Some((added, unseen)) = &learned.changes {
            facts.push(("New", counted(*added, "event")));
            let (count, ids) = (counted(unseen.len(), "event"), some_of(unseen, unseen.len()));
            facts.extend(
                unseen.first().map(|_| ("Not in the log", format!("{count}, kept: {ids}"))),
            );
        }
        if learned.folded > 0 {
            facts.push((
                "Folded",
                format!("{} into unknown classes", counted(learned.folded, "rare event")),
            ));
        }
        let steps = counted(learned.model.max_steps.unwrap_or(0) as usize, "step");
        let usual = learned.usual_length;
        facts.push(("Longest case", format!("{steps}; 95% of sessions have at most {usual}")));
        facts.push(("Ceiling", percent(self.ceiling)));
        facts
    }

    fn trial_table(&self) -> Table {
        let row = |it: Planned| {
            let cases = it.cases.map_or("every event".into(), |cases| counted(cases, "case"));
            let shares = [it.claimed, it.confidence, it.sessions_tested].map(Cell::Share);
            let [claimed, measured, sessions] = shares;
            [Cell::text(cases), claimed, measured, sessions]
        };
        let columns = [
            ("suite", "Suite"),
            ("claimed", "Claimed"),
            ("confidence", "Measured"),
            ("sessions_tested", "Sessions wholly tested"),
        ];
        Table::new(columns, self.trials.iter().map(Planned::from).map(row))
    }
}

impl Report for LearnReport<'_> {
    fn document(&self) -> impl Serialize {
        let (learned, (states, events)) = (self.learned, self.sizes());
        let (session, event, time) = self.log.columns();
        Document {
            columns: Columns { session, event, time },
            rows: self.log.row_count(),
            sessions: learned.sessions,
            order: if let Shape::Order(order) = learned.shape { Some(order) } else { None },
            states,
            events,
            folded: learned.folded,
            max_steps: learned.model.max_steps,
            ceiling: self.ceiling,
            update: learned.changes.as_ref().map(|it| Update { added: it.0, unseen_events: &it.1 }),
            holdout: self.trials.split_last().map(|(all, plans)| Holdout {
                claimed: all.claimed,
                check: Check::from(&all.backtest),
                plans: plans.iter().map(Planned::from).collect(),
            }),
        }
    }

    fn table(&self) -> Table {
        if !self.trials.is_empty() {
            return self.trial_table();
        }
        let (states, events) = self.sizes();
        let [sessions, states, events] = [self.learned.sessions, states, events].map(Cell::count);
        let keys = ["sessions", "states", "events", "ceiling"].map(|key| (key, key));
        Table::new(keys, [[sessions, states, events, Cell::Share(self.ceiling)]])
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let title = format!("Learned from {}", counted(self.learned.sessions, "session"));
        let mut blocks = vec![Block::Title(title), Block::Facts(self.facts())];
        if let Some(Trial { backtest, .. }) = self.trials.last() {
            let sessions = counted(backtest.sessions, "session");
            blocks.push(Block::Heading(format!("On the latest {sessions}, if every test passes")));
            blocks.push(Block::Table(self.trial_table()));
            blocks.extend(missing_blocks(backtest));
        }
        blocks.into_iter()
    }
}
