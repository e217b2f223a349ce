//! The keys that events have in both kinds of model.

use rust_decimal::Decimal;

use super::Reader;
use super::chance::{Chance, Choice};
use crate::base::format::{Keys, Node, keys};
use crate::model::graph::{Details, Event, EventId, Stake, StateId};
use crate::model::money::{self, Money};
use crate::suite::read_pass_rate;
use crate::suite::script::{Findings, Names, Script, ScriptKeys, read_class};

pub(crate) const IMPACTS: [(&str, u32); 4] =
    [("low", 1), ("medium", 10), ("high", 100), ("critical", 1000)];

keys! {
    pub(crate) struct EventKeys {
        id, name = "event", probability, utility, parent, events, to, count, impact, unknown,
        state, stop, cost, members, tags, must, skip, description, unreviewed, guard, actions,
        origin, was, pass_rate; script: ScriptKeys,
    }
}

/// An event, and its keys, since the meaning of some depends on the kind of model.
pub(super) struct ReadEvent<'d> {
    pub event: Event,
    pub chance: Chance,
    pub keys: EventKeys<'d>,
}

impl<'d> Reader<'d> {
    /// Reads the next event. Events must join the graph in the order in which they are read.
    pub(super) fn read_event(&mut self, place: Node<'d>) -> ReadEvent<'d> {
        let errors = place.document().error_count();
        let mut keys: EventKeys = place.fields("an event");
        self.defaults.complete(&mut keys);
        let EventKeys { probability, count, members, tags, description, script, .. } = keys;
        let chance = match probability.or(count) {
            // The key may be there, misspelt.
            None if place.document().error_count() > errors => Chance::Unreadable,
            _ => Chance::read(probability, count),
        };
        if self.model.is_tree {
            let help = "only a state model has guards, actions and origins";
            refuse_keys([keys.guard, keys.actions, keys.origin], "an event of a tree", help);
        }
        let is_set = |node: Option<Node>| node.and_then(Node::flag).unwrap_or(false);
        let unreviewed = is_set(keys.unreviewed);
        let (unknown, is_must, is_skipped) =
            (is_set(keys.unknown), is_set(keys.must), is_set(keys.skip));
        if unknown {
            let must = keys.must.filter(|_| is_must);
            let events = keys.events.filter(|events| events.items().len() > 0);
            let others = [must, events, keys.to, keys.stop, keys.actions].into_iter().flatten();
            for node in others.chain(script.given()) {
                node.key().error(
                    format!("an unknown class cannot have {}", node.label()),
                    "remove it: such a class ends the session, and is never tested",
                );
            }
        } else if let Some(skip) = keys.skip.filter(|_| is_must && is_skipped) {
            skip.key().error("this event has both `must` and `skip`", "remove one of them");
        }
        let name = match keys.name {
            None if unknown => Some("unknown"),
            name => place.require(name, "an event", "event").and_then(Node::name),
        };
        let event = Event {
            name: self.model.texts.add(name.unwrap_or_default()),
            id: keys.id.and_then(|id| self.read_id(id)),
            cost: keys.cost.and_then(Node::amount),
            probability: 0.0,
            stake: match keys.impact {
                Some(impact) => Stake::Impact(self.read_impact(impact).unwrap_or_default()),
                None if unknown && keys.utility.is_none() => Stake::LargestSibling,
                None => Stake::ChangeInUtility,
            },
            unknown,
            must: is_must,
            skip: is_skipped,
            details: (members.or(tags).or(description).or(keys.was).or(keys.pass_rate).is_some()
                || script.any())
            .then(|| {
                let mut script = Script::read(script, &mut Names::default());
                let (class_size, members) =
                    members.map(|node| read_members_or_size(node, &mut script)).unwrap_or_default();
                Box::new(Details {
                    class_size,
                    members,
                    tags: tags.map(read_tags).unwrap_or_default(),
                    old_names: keys
                        .was
                        .into_iter()
                        .flat_map(Node::names)
                        .map(str::to_owned)
                        .collect(),
                    description: description.and_then(Node::text).map(str::to_owned),
                    script,
                    pass_rate: keys.pass_rate.and_then(read_pass_rate),
                    unreviewed,
                    ..Details::default()
                })
            }),
        };
        self.places.push(place);
        self.written_ids.push(event.id);
        ReadEvent { event, chance, keys }
    }

    fn read_impact(&mut self, node: Node) -> Option<Decimal> {
        let money = self.model.money.as_ref();
        money::read_amount(node, money, |node| {
            let Some(word) = node.scalar().filter(|it| it.starts_with(char::is_alphabetic)) else {
                return node.amount();
            };
            let impact = node.choice(&IMPACTS)?;
            if let Some(Money { currency, .. }) = money.filter(|_| !self.has_word_for_money) {
                let message =
                    format!("stakes are money, so `{word}` counts as {impact} {currency}");
                node.warn(message, "write what one failure costs, here and for each such word");
                self.has_word_for_money = true;
            }
            Some(impact.into())
        })
    }

    /// Checks the events of one state together, and gives each its probability.
    pub(super) fn set_probabilities(
        &mut self,
        state: StateId,
        events: &[EventId],
        choice: &Choice,
    ) {
        let unknowns = events.iter().filter(|&&event| self.model.event(event).unknown);
        for second in unknowns.skip(1) {
            let message = format!("{} has more than one unknown class", (choice.name)());
            self.places[second.index()].error(message, "merge them into one");
        }
        self.check_old_names(events);
        let Some((mut probabilities, observations)) = choice.probabilities() else { return };
        self.model.graph[state].observations = observations;
        self.model.graph[state].stop = probabilities.pop().unwrap_or_default();
        for (&event, probability) in events.iter().zip(probabilities) {
            self.model.graph[event].probability = probability;
        }
    }

    /// Evidence under a name that one event has and another had could be for either.
    fn check_old_names(&self, siblings: &[EventId]) {
        let model = &self.model;
        for &event in siblings {
            let has_it = |name: &&String| {
                *name != model.event_name(event)
                    && siblings.iter().any(|&it| model.event_name(it) == *name)
            };
            if let Some(name) = model.event(event).old_names().iter().find(has_it) {
                let place = self.places[event.index()];
                let message =
                    format!("this event was called `{name}`, and a sibling is called so now");
                let help = "give the sibling another name, or it would get this event's evidence";
                place.get("was").unwrap_or(place).error(message, help);
            }
        }
    }
}

/// The size of a class, and its members where they are listed.
fn read_members_or_size(node: Node, script: &mut Script) -> (Option<u32>, Vec<Findings>) {
    if !node.is_list() {
        return (node.whole(u32::MAX), Vec::new());
    }
    let members = read_class(node, &mut script.findings);
    (Some(members.len() as u32), members)
}

fn read_tags(node: Node) -> Vec<String> {
    let mut tags: Vec<String> = Vec::new();
    if node.scalar().is_some_and(|text| text.contains(',')) {
        node.warn("this is one tag, with a comma in it", "write several as `[first, second]`");
    }
    for tag in node.names() {
        if !tags.iter().any(|known| known == tag) {
            tags.push(tag.to_owned());
        }
    }
    tags
}

/// Reports each key that is present though it belongs to another form of model.
pub(super) fn refuse_keys<const N: usize>(keys: [Option<Node>; N], owner: &str, help: &str) {
    for node in keys.into_iter().flatten() {
        node.key().error(format!("{owner} has no key {}", node.label()), help);
    }
}
