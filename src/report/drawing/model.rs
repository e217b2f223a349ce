//! A model as boxes for states and arrows for events.

use foldhash::HashMap;

use super::outline::{Content, Outline, Row};
use super::scene::Scene;
use crate::base::diagnostic::{counted, excerpt};
use crate::base::picture::{Diagram, Edge, Node, Tone};
use crate::base::table::percent;
use crate::evidence::Standing;
use crate::model::{NodeId, StateId};

const LEGEND: [(Tone, &str); 4] = [
    (Tone::Passed, "passed"),
    (Tone::Failed, "failed"),
    (Tone::Flaky, "flaky"),
    (Tone::Unknown, "? unknown class, or a summary"),
];

impl Scene<'_> {
    /// The scenario tree, or a state model's spanning tree, with at most `max_events` events.
    pub fn tree(&self, max_events: usize) -> Diagram {
        let Outline { rows, note } = self.outline(max_events, usize::MAX);
        let mut diagram = self.blank(note);
        let mut path = vec![diagram.add(self.state_box(self.model().start, None))];
        let repeat = match self.scenarios().is_tree() {
            true => "↻ intermediate leaf",
            false => "↻ continues elsewhere",
        };
        for Row { depth, content } in rows {
            path.truncate(depth);
            let (from, to) = (path.last().copied(), diagram.nodes.len());
            let (node, edge) = match content {
                Content::Summary(totals) => {
                    let (heading, tone) = (counted(totals.nodes, "more event"), Tone::Unknown);
                    let node = Node { heading, lines: totals.lines(), tone, ..Node::default() };
                    (node, Edge { from, to, tone, ..Edge::default() })
                }
                Content::Node { node, repeats } => {
                    let footer = Vec::from_iter(repeats.then(|| repeat.to_owned()));
                    (Node { footer, ..self.box_after(node) }, self.arrow(node, from, to))
                }
            };
            path.push(diagram.add(node));
            diagram.edges.push(edge);
        }
        diagram
    }

    /// A tree as a tree, and a state model with a box for each state.
    pub fn graph(&self, max_events: usize) -> Diagram {
        if self.scenarios().is_tree() {
            return self.tree(max_events);
        }
        let Outline { rows, note } = self.outline(max_events, usize::MAX);
        let mut diagram = self.blank(note.map(|note| note.replace("summarised", "left out")));
        let start = self.model().start;
        let mut boxes = HashMap::from_iter([(start, diagram.add(self.state_box(start, None)))]);
        diagram.edges.push(Edge { lines: vec!["start".into()], ..Edge::default() });
        for row in rows {
            let Content::Node { node, .. } = row.content else { continue };
            let (before, after) = self.model().ends(self.scenarios().node(node).event);
            let to = *boxes.entry(after).or_insert_with(|| diagram.add(self.box_after(node)));
            diagram.edges.push(self.arrow(node, boxes.get(&before).copied(), to));
        }
        diagram
    }

    fn blank(&self, note: Option<String>) -> Diagram {
        let (name, scores) = (self.model().name().unwrap_or("Model"), self.status.scores);
        let earned = Some(self.status.confidence()).filter(|&confidence| confidence > 0.0);
        let key = "p is an event's probability, and share the confidence that testing it adds.";
        let what_if = (!self.model().what_ifs.is_empty())
            .then(|| format!("This supposes {}.", self.model().what_ifs.join(" and ")));
        let notes = [
            Some(key.into()),
            what_if,
            earned.map(|it| format!("{} is earned.", percent(it))),
            note,
        ];
        Diagram {
            title: format!("{name} ({})", scores.measure()),
            notes: notes.into_iter().flatten().collect(),
            legend: LEGEND.into(),
            ..Diagram::default()
        }
    }

    fn state_box(&self, state: StateId, before: Option<StateId>) -> Node {
        let unnamed = if state == self.model().start { "start" } else { "" };
        let heading = self.state_name(state).unwrap_or(unnamed.into());
        let lines = self.utility(state, before).into_iter().chain(self.stop(state)).collect();
        Node { heading, lines, ..Node::default() }
    }

    fn box_after(&self, node: NodeId) -> Node {
        let (before, after) = self.model().ends(self.scenarios().node(node).event);
        let plain = self.state_box(after, Some(before));
        match self.scenarios().event(node).unknown {
            true => Node { heading: format!("? {}", plain.heading), tone: Tone::Unknown, ..plain },
            false => plain,
        }
    }

    fn arrow(&self, node: NodeId, from: Option<usize>, to: usize) -> Edge {
        let event = self.scenarios().event(node);
        let tone = match self.standing(node) {
            _ if event.unknown => Tone::Unknown,
            Standing::Untested => Tone::Plain,
            Standing::Passed | Standing::Assumed => Tone::Passed,
            Standing::Failed => Tone::Failed,
            Standing::Flaky => Tone::Flaky,
        };
        let assumed = (self.standing(node) == Standing::Assumed).then(|| "assumed".into());
        let guard = event.guard().map(|guard| format!("if {}", excerpt(guard, 80)));
        let [probability, gain] = self.figures(node);
        let gain = self.choice(node).into_iter().chain(assumed).fold(gain, |a, b| a + ", " + &b);
        let lines = [self.name(node)].into_iter().chain(guard).chain([probability, gain]).collect();
        Edge { from, to, lines, tone, is_chosen: self.is_chosen(node) }
    }
}
