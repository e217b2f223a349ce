//! Conversations as rows: one for each turn of the user, with what answered it.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use foldhash::HashSet;

use super::walk::Item;
use crate::base::diagnostic::{Diagnostic, counted, excerpt, some_of};
use crate::base::ordered::{IndexMap, IndexSet};
use crate::base::sheet::Input;
use crate::learn::logs::faulty::FaultyRows;
use crate::learn::logs::fields::{Fields, Flow, Tools, Unread, Visit};
use crate::learn::logs::messages::{Message, Speaker, intent};
use crate::learn::logs::roles::{self, CONVERSATION, MESSAGE, OUTER, TURN};
use crate::learn::logs::spans::hash;
use crate::learn::logs::time::{Time, parse_plain};

const NO_TOOL: &str = "no tool";
const NO_ANSWER: &str = "no answer";

/// A turn whose answer may go on.
#[derive(Default)]
struct Turn {
    line: usize,
    text: String,
    intent: Option<String>,
    /// The other fields of the user's message, and those around the conversation.
    fields: Fields,
    is_answered: bool,
    /// The id of each call, and its tool.
    calls: Vec<(String, String)>,
    tools: Tools,
    /// Rasa's actions name a turn without an intent, but a bot does not report them as calls.
    actions: Vec<String>,
}

#[derive(Default)]
struct Conversation {
    turn: Option<Turn>,
    /// How often a tracker's session has started again.
    restarts: usize,
    /// The time of its first turn, as written, and that of its last.
    start: Option<String>,
    last: Option<Time>,
    /// The hash of all messages so far, and of those up to the user's last.
    hash: u64,
    hash_at_turn: u64,
    is_repeat: bool,
}

pub(super) struct Turns<'t, 'v> {
    input: &'t Input,
    visit: Visit<'v>,
    /// Several, where each message names its conversation.
    open: IndexMap<String, Conversation>,
    ended: HashSet<u64>,
    count: usize,
    repeats: usize,
    has_names: bool,
    unknown: (IndexSet<String>, FaultyRows),
    backwards: FaultyRows,
}

impl<'t, 'v> Turns<'t, 'v> {
    pub fn new(input: &'t Input, visit: Visit<'v>) -> Self {
        let (open, ended, count, repeats, has_names, unknown, backwards) = Default::default();
        Self { input, visit, open, ended, count, repeats, has_names, unknown, backwards }
    }

    pub fn add_message(&mut self, name: &str, item: &Item, fields: Fields) -> Flow {
        let Message { speaker, text, intent, calls, results, unknown } = Message::read(item.value);
        if let Some(kind) = unknown {
            self.unknown.0.extend((self.unknown.0.len() < 10).then(|| excerpt(kind, 40)));
            self.unknown.1.add(|| self.input.place(item.line, 1));
        }
        let conversation = self.open.entry(name.to_owned()).or_default();
        conversation.hash = hash((conversation.hash, &text));
        if speaker == Speaker::User {
            conversation.is_repeat |= self.ended.contains(&conversation.hash_at_turn);
            conversation.hash_at_turn = conversation.hash;
            return self.begin(
                name,
                item,
                Turn { text, intent: intent.map(Into::into), fields, ..Turn::default() },
            );
        }
        // What is said before the user's first turn answers nothing.
        let Some(turn) = &mut conversation.turn else { return Ok(Continue(())) };
        turn.is_answered |= speaker == Speaker::Assistant;
        turn.calls.extend(calls.into_iter().map(|(id, tool)| (id.into(), tool.into())));
        for (key, result) in results.into_iter().filter(|it| !it.0.is_empty()) {
            if let Some((_, tool)) = turn.calls.iter().rfind(|it| it.0 == key || it.1 == key) {
                turn.tools.results.entry(tool).or_insert(result);
            }
        }
        Ok(Continue(()))
    }

    /// A turn stays after a `rewind`, as a fallback sends: the bot forgets it, but it was typed.
    pub fn add_rasa_event(&mut self, name: &str, item: &Item, fields: Fields) -> Flow {
        let (event, conversation) = (item.value, self.open.entry(name.to_owned()).or_default());
        let action = event["name"].as_str().unwrap_or_default();
        match (event["event"].as_str().unwrap_or_default(), &mut conversation.turn) {
            // A reminder or another program sent it.
            ("user", _) if event["metadata"]["is_external"] == true => return self.end_turn(name),
            ("user", _) => {
                let text = event["text"].as_str().unwrap_or_default().to_owned();
                let intent = intent(event).map(Into::into);
                return self.begin(name, item, Turn { text, intent, fields, ..Turn::default() });
            }
            ("session_started" | "restart", _) if conversation.start.is_some() => {
                let flow = self.end_turn(name);
                let conversation = &mut self.open[name];
                (conversation.restarts, conversation.start) = (conversation.restarts + 1, None);
                return flow;
            }
            ("action", Some(turn))
                if !matches!(action, "" | "action_listen" | "action_session_start") =>
            {
                turn.actions.push(action.into());
            }
            ("undo", Some(turn)) => drop(turn.actions.pop()),
            ("bot", Some(turn)) => turn.is_answered = true,
            _ => {}
        }
        Ok(Continue(()))
    }

    fn begin(&mut self, name: &str, item: &Item, mut turn: Turn) -> Flow {
        let flow = self.end_turn(name);
        let conversation = &mut self.open[name];
        let written = roles::time_among(&turn.fields);
        let time = parse_plain(written).map(|it| it.0);
        if time.is_some() && time < std::mem::replace(&mut conversation.last, time) {
            self.backwards.add(|| self.input.place(item.line, 1));
        }
        conversation.start.get_or_insert_with(|| written.to_owned());
        turn.fields.extend(item.outer);
        conversation.turn = Some(Turn { line: item.line, ..turn });
        flow
    }

    fn end_turn(&mut self, name: &str) -> Flow {
        let conversation = &mut self.open[name];
        let Some(mut turn) = conversation.turn.take() else { return Ok(Continue(())) };
        // Calls that are made at once come in any order.
        let tools: BTreeSet<_> = turn.calls.into_iter().map(|(_, tool)| tool).collect();
        let answers =
            Vec::from_iter(tools.iter().chain(BTreeSet::from_iter(&turn.actions)).cloned());
        self.has_names |= turn.intent.is_some() || !answers.is_empty();
        let event = turn.intent.unwrap_or_else(|| match (answers.is_empty(), turn.is_answered) {
            (false, _) => answers.join(" + "),
            (true, true) => NO_TOOL.into(),
            (true, false) => NO_ANSWER.into(),
        });
        let mut fields = Fields::default();
        match conversation.restarts {
            0 => fields.push(CONVERSATION, name),
            restarts => fields.push(CONVERSATION, &format!("{name}#{}", restarts + 1)),
        }
        fields.push(TURN, &event);
        fields.push(MESSAGE, &turn.text);
        if let Some(start) = conversation.start.as_ref().filter(|it| !it.is_empty()) {
            fields.push(&format!("{OUTER}.timestamp"), start);
        }
        fields.extend(&turn.fields);
        turn.tools.names.extend(tools);
        fields.tools = Some(turn.tools);
        (self.visit)(turn.line, &fields)
    }

    pub fn end_conversations(&mut self) -> Flow {
        for name in Vec::from_iter(self.open.keys().cloned()) {
            if self.end_turn(&name)?.is_break() {
                return Ok(Break(()));
            }
        }
        for (_, conversation) in self.open.drain(..).filter(|it| it.1.hash_at_turn != 0) {
            self.ended.insert(conversation.hash_at_turn);
            self.count += 1;
            self.repeats += usize::from(conversation.is_repeat);
        }
        Ok(Continue(()))
    }

    pub fn finish(self) -> Unread {
        let warning = |message: String, help: &str| {
            Diagnostic::warning(message).in_file(&self.input.label).with_help(help)
        };
        let (kinds, rows) = &self.unknown;
        let unknown = rows.warning(&format!("{} is not read", some_of(kinds, kinds.len())));
        let backwards = self.backwards.warning("a turn is older than the one before it");
        // A few conversations go on from another's last turn by chance.
        let repeats = (4 * self.repeats > self.count).then(|| {
            let count = counted(self.repeats, "conversation");
            let message = format!("the whole of an earlier conversation is repeated in {count}");
            warning(message, "if each record is a request with its history, keep only the last")
        });
        let nameless = (!self.has_names).then(|| {
            let help = "give the user's messages an `intent`, or name another key with `--event`";
            warning("no turn has an intent or a call of a tool to name it by".into(), help)
        });
        let warnings = [
            unknown.map(|it| it.with_help("only texts, calls of tools and their results are")),
            backwards.map(|it| it.with_help("messages are read in the file's order; sort them")),
            repeats,
            nameless,
        ];
        Unread { warnings: warnings.into_iter().flatten().collect(), ..Unread::default() }
    }
}
