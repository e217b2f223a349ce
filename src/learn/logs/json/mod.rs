//! JSON Lines and JSON documents: plain rows, wrapped lists, traces and conversations.

mod flatten;
mod layout;
mod lists;
mod sample;
mod stream;
mod turns;
mod walk;

use std::ops::ControlFlow;

use foldhash::HashSet;

use self::flatten::add_object;
pub(super) use self::layout::Layout;
use self::lists::Rows;
use self::turns::Turns;
use self::walk::{Item, walk};
use super::faulty::FaultyRows;
use super::fields::{Fields, Unread, Visit};
use super::roles::{self, OUTER};
use crate::base::diagnostic::Diagnostic;
use crate::base::sheet::Input;

pub(super) fn scan(input: &Input, layout: &Layout, visit: Visit) -> Result<Unread, Diagnostic> {
    match layout.has_turns() {
        true => scan_turns(input, layout, visit),
        false => scan_events(input, layout, visit),
    }
}

fn scan_events(input: &Input, layout: &Layout, visit: Visit) -> Result<Unread, Diagnostic> {
    let (mut fields, mut within) = (Fields::default(), Unread::default());
    let mut names = ListNames::default();
    let is_named = !layout.path.is_empty() && !layout.is_otlp();
    let mut unread = walk(input, layout, &mut |item| {
        fields.clear();
        item.value
            .as_object()
            .into_iter()
            .for_each(|it| add_object(it, layout.defaults, &mut fields));
        fields.lists.iter().for_each(|list| within.add_list(list));
        add_process(item.outer, &mut fields);
        fields.extend(item.outer);
        if is_named {
            fields.push(OUTER, names.of(&item, input, "record"));
        }
        let refuse = |reason| Diagnostic::error(reason).at(input.place(item.line, 1));
        fields.check_size().map_err(refuse)?;
        visit(item.line, &fields)
    })?;
    unread.add(within);
    unread.warnings.extend(layout.warning.clone());
    Ok(unread)
}

/// Jaeger's spans refer to their process, which has the name and the tags of the service.
fn add_process(outer: &Fields, span: &mut Fields) {
    if outer.fields().len() > 0 && !span.get("processID").is_empty() {
        let prefix = format!("{OUTER}.processes.{}.", span.get("processID"));
        for (key, value) in outer.fields().filter(|it| it.0.starts_with(&prefix)) {
            span.push(&format!("process.{}", &key[prefix.len()..]), value);
        }
    }
}

fn scan_turns(input: &Input, layout: &Layout, visit: Visit) -> Result<Unread, Diagnostic> {
    let (mut turns, mut names) = (Turns::new(input, visit), ListNames::default());
    let (mut list, mut flow) = (0, ControlFlow::Continue(()));
    let mut unread = walk(input, layout, &mut |item| {
        if std::mem::replace(&mut list, item.list) != item.list {
            flow = turns.end_conversations()?;
        }
        if flow.is_continue() {
            let mut fields = Fields::default();
            item.value
                .as_object()
                .into_iter()
                .for_each(|it| add_object(it, layout.defaults, &mut fields));
            let own = layout.conversation.as_ref().map(|key| fields.get(key).to_owned());
            let own = own.filter(|name| !name.is_empty());
            let name = own.as_deref().unwrap_or_else(|| names.of(&item, input, "conversation"));
            flow = match layout.rows {
                Rows::RasaEvents => turns.add_rasa_event(name, &item, fields),
                _ => turns.add_message(name, &item, fields),
            }?;
        }
        Ok(flow)
    })?;
    if flow.is_continue() {
        let _ = turns.end_conversations()?;
    }
    unread.add(turns.finish());
    unread.warnings.extend(names.warning().filter(|_| !layout.is_session_given));
    Ok(unread)
}

/// A name for each list: the id of the object around it, or else its number.
#[derive(Default)]
struct ListNames {
    current: Option<(usize, String)>,
    taken: HashSet<Box<str>>,
    repeats: FaultyRows,
    key: String,
}

impl ListNames {
    fn of(&mut self, item: &Item, input: &Input, noun: &str) -> &str {
        self.current.take_if(|(list, _)| *list != item.list);
        let name = || {
            let (id, number) = (roles::outer_id(item.outer), self.taken.len() + 1);
            let mut name = id.map_or_else(|| format!("{noun}-{number}"), |id| id.1.to_owned());
            if let Some((key, _)) = id.filter(|_| self.taken.contains(&*name)) {
                self.repeats.add(|| input.place(item.line, 1));
                key.clone_into(&mut self.key);
            }
            while !self.taken.insert(name.as_str().into()) {
                name = format!("{name}#{number}");
            }
            (item.list, name)
        };
        &self.current.get_or_insert_with(name).1
    }

    fn warning(&self) -> Option<Diagnostic> {
        let what = "conversations have the id of an earlier one, and are kept apart";
        let help =
            format!("if each goes on from the last, add {}", roles::flag("session", &self.key));
        Some(self.repeats.warning(what)?.with_help(help))
    }
}
