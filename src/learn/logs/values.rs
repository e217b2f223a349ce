//! The values, sent texts and replies of one event, in constant memory unless all are wanted.

use std::cmp::Reverse;

use crate::base::ordered::IndexMap;

/// How many different texts are told apart, and the longest that is kept.
const MAX_EXCHANGES: usize = 32;
const MAX_TEXT_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct Values {
    sum: f64,
    count: u64,
    /// By the text that was sent.
    exchanges: IndexMap<Box<str>, Exchange>,
    /// The tools that were called every time.
    calls: Option<Vec<String>>,
}

struct Exchange {
    count: u64,
    /// `None` unless the reply was always the same.
    reply: Option<Box<str>>,
}

pub(crate) struct Sample<'l> {
    pub column: &'l str,
    pub sent: &'l str,
    /// The reply to `sent`, if it was seen more than once and never varied.
    pub reply: Option<&'l str>,
}

impl Values {
    /// A loss of 5 puts as much at stake as a gain of 5.
    pub fn add_number(&mut self, number: f64) {
        self.sum += number.abs();
        self.count += 1;
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    pub fn add_exchange(&mut self, sent: &str, reply: &str, keeps_all: bool) {
        let is_usable = |text: &&str| (1..=MAX_TEXT_BYTES).contains(&text.len());
        let has_room = self.exchanges.len() < MAX_EXCHANGES && is_usable(&sent);
        if let Some(known) = self.exchanges.get_mut(sent) {
            known.count += 1;
            known.reply.take_if(|known| **known != *reply);
        } else if has_room || keeps_all && !sent.is_empty() {
            let reply = Some(reply).filter(is_usable).map(Box::from);
            self.exchanges.insert(sent.into(), Exchange { count: 1, reply });
        }
    }

    pub fn add_calls(&mut self, tools: &[String]) {
        self.calls.get_or_insert_with(|| tools.to_vec()).retain(|tool| tools.contains(tool));
    }

    pub fn calls(&self) -> &[String] {
        self.calls.as_deref().unwrap_or_default()
    }

    /// The most frequent text, and among equals the first.
    pub fn sample<'l>(&'l self, column: &'l str) -> Option<Sample<'l>> {
        let (sent, usual) = self.exchanges.iter().rev().max_by_key(|it| it.1.count)?;
        Some(Sample { column, sent, reply: usual.reply.as_deref().filter(|_| usual.count > 1) })
    }

    /// The most frequent first.
    pub fn wordings(&self) -> Vec<&str> {
        let mut texts: Vec<_> = self.exchanges.iter().collect();
        texts.sort_by_key(|it| Reverse(it.1.count));
        texts.into_iter().map(|it| &**it.0).collect()
    }
}
