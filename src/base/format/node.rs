//! A value in a document, read as the type that a schema asks for.
//!
//! An accessor that returns `None` has reported why.

use rust_decimal::Decimal;
use serde_json::Value;

use super::VERSION;
use super::document::Document;
use super::number::{self, NumberError};
use super::store::{Item, Kind};
use super::syntax::Syntax;
use crate::base::diagnostic::{Diagnostic, Location, did_you_mean, excerpt};

#[derive(Clone, Copy)]
pub(crate) struct Node<'d> {
    document: &'d Document,
    item: &'d Item,
    /// The key that this is the value of.
    key: Option<&'d Item>,
}

impl Document {
    pub fn root(&self) -> Node<'_> {
        Node::new(self, &self.root, None)
    }
}

/// Reporting.
impl<'d> Node<'d> {
    fn new(document: &'d Document, item: &'d Item, key: Option<&'d Item>) -> Self {
        Self { document, item, key }
    }

    pub fn document(self) -> &'d Document {
        self.document
    }

    pub fn error(self, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(message).with_help(help));
    }

    pub fn warn(self, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::warning(message).with_help(help));
    }

    /// Reports an error in place of a value.
    pub fn refuse<T>(self, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.error(message, help);
        None
    }

    /// Reports the error, if there is one, at this value.
    pub fn check<T>(self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    pub fn report(self, diagnostic: Diagnostic) {
        self.document.report(self.place(), diagnostic);
    }

    /// For a message that may be needed once the document is gone.
    pub fn location(self) -> Location {
        self.document.location(self.place())
    }

    /// A container has no place of its own in YAML; its key is the nearest thing.
    fn place(self) -> usize {
        if self.item.is_scalar() { self.offset() } else { self.key().offset() }
    }

    /// The key of this value, or the value itself in a list.
    pub fn key(self) -> Self {
        Self::new(self.document, self.key.unwrap_or(self.item), None)
    }

    /// How messages refer to this value.
    pub fn label(self) -> String {
        match self.key {
            Some(key) => format!("`{}`", self.document.text(key)),
            None => "this".into(),
        }
    }

    /// Reports that this is not `wanted`, such as "a number".
    pub fn mismatch<T>(self, wanted: &str, help: impl Into<String>) -> Option<T> {
        let found = match self.scalar() {
            None if self.is_list() => "a list".into(),
            None => "a map".into(),
            Some("") => "empty".into(),
            Some(text) => format!("`{}`", excerpt(text, 60)),
        };
        self.refuse(format!("{} must be {wanted}, but is {found}", self.label()), help)
    }
}

/// Scalars.
impl<'d> Node<'d> {
    /// Where the value starts in the source, in bytes.
    pub fn offset(self) -> usize {
        self.item.at as usize
    }

    pub(super) fn kind(self) -> Kind {
        self.item.kind
    }

    pub fn is_null(self) -> bool {
        self.item.kind == Kind::Null
    }

    /// Whether a YAML value was left out.
    pub fn is_blank(self) -> bool {
        self.is_null() && self.document.syntax == Syntax::Yaml && self.scalar() == Some("")
    }

    pub fn is_number(self) -> bool {
        self.item.kind == Kind::Number
    }

    pub fn is_quoted(self) -> bool {
        self.item.kind == Kind::Text && self.document.is_quoted(self.item)
    }

    /// A scalar as written, without the spaces around it. Reports nothing.
    pub fn scalar(self) -> Option<&'d str> {
        self.item.is_scalar().then(|| self.document.text(self.item).trim())
    }

    /// Whether this is `keyword`, in any letter case.
    pub fn is(self, keyword: &str) -> bool {
        self.scalar().is_some_and(|text| text.eq_ignore_ascii_case(keyword))
    }

    /// Any scalar, exactly as written.
    pub fn text(self) -> Option<&'d str> {
        if self.item.is_scalar() {
            return Some(self.document.text(self.item));
        }
        self.mismatch("a text", "put a text that has `: `, `[` or `{` in quotes")
    }

    /// A text that is not blank. `3`, `yes` and `null` are names like any other.
    pub fn name(self) -> Option<&'d str> {
        match self.text()?.trim() {
            "" => self.mismatch("a name", "write one here"),
            name => Some(name),
        }
    }

    /// A list of names, or one name alone.
    pub fn names(self) -> Vec<&'d str> {
        self.one_or_more().filter_map(Self::name).collect()
    }

    pub fn flag(self) -> Option<bool> {
        match self {
            _ if ["true", "yes", "on"].iter().any(|word| self.is(word)) => Some(true),
            _ if ["false", "no", "off"].iter().any(|word| self.is(word)) => Some(false),
            _ => self.mismatch("true or false", "write `true` or `false`"),
        }
    }

    /// The value that goes with one of a few keywords.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        if let Some(&(_, value)) = choices.iter().find(|(keyword, _)| self.is(keyword)) {
            return Some(value);
        }
        let keywords: Vec<_> = choices.iter().map(|&(keyword, _)| keyword).collect();
        let help = self.scalar().and_then(|word| did_you_mean(word, &keywords));
        let wanted = format!("one of {}", keywords.join(", "));
        self.mismatch(&wanted, help.unwrap_or_else(|| "write one of those words".into()))
    }

    fn parsed<T>(self, parse: fn(&str) -> Result<T, NumberError>, wanted: &str) -> Option<T> {
        let Some(text) = self.scalar() else {
            return self.mismatch(wanted, NumberError::Malformed.help());
        };
        match parse(text) {
            Ok(value) => Some(value),
            Err(error @ NumberError::Malformed) => self.mismatch(wanted, error.help()),
            Err(error) => {
                let text = excerpt(text, 60);
                self.refuse(format!("{} is `{text}`, which {error}", self.label()), error.help())
            }
        }
    }

    pub fn decimal(self) -> Option<Decimal> {
        self.parsed(number::decimal, "a number")
    }

    /// A number that is not negative.
    pub fn amount(self) -> Option<Decimal> {
        self.parsed(number::amount, "a number")
    }

    /// A number from 0 to 1, written as `0.3`, `30%` or `1/3`.
    pub fn share(self) -> Option<Decimal> {
        self.parsed(number::share, "a share such as 0.3, 30% or 1/3")
    }

    /// Any finite number, for values that are compared but not added up.
    pub fn float(self) -> Option<f64> {
        self.parsed(number::float, "a number")
    }

    pub fn whole(self, max: u32) -> Option<u32> {
        let value = self.decimal()?;
        u32::try_from(value).ok().filter(|n| value.is_integer() && (1..=max).contains(n)).or_else(
            || self.mismatch(&format!("a whole number from 1 to {max}"), "write one in that range"),
        )
    }
}

/// Lists and maps.
impl<'d> Node<'d> {
    pub fn is_list(self) -> bool {
        self.item.kind == Kind::List
    }

    pub fn is_map(self) -> bool {
        self.item.kind == Kind::Map
    }

    fn children(self, kind: Kind, wanted: &str, help: &str) -> &'d [Item] {
        match self.item.kind {
            found if found == kind => self.document.children(self.item),
            Kind::Null => &[],
            _ => self.mismatch(wanted, help).unwrap_or_default(),
        }
    }

    /// The items of a list; none if it is left empty.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + use<'d> {
        let items = self.children(Kind::List, "a list", "start each item with `- `");
        items.iter().map(move |item| Self::new(self.document, item, None))
    }

    /// The items of a list, or the value itself if it is not one.
    pub fn one_or_more(self) -> impl Iterator<Item = Self> + use<'d> {
        let alone = (!self.is_list() && self.scalar() != Some("")).then_some(self);
        self.is_list().then(|| self.items()).into_iter().flatten().chain(alone)
    }

    /// The keys and values of a map; none if it is left empty.
    pub fn entries(self) -> impl Iterator<Item = (&'d str, Self)> + use<'d> {
        let help = "write it as `key: value` pairs, with a space after each colon";
        self.children(Kind::Map, "a map", help).chunks_exact(2).map(move |entry| {
            let value = Self::new(self.document, &entry[1], Some(&entry[0]));
            (self.document.text(&entry[0]).trim(), value)
        })
    }

    /// The value of a key, if this is a map that has it. Reports nothing.
    pub fn get(self, key: &str) -> Option<Self> {
        let mut entries = self.is_map().then(|| self.entries())?;
        entries.find(|(found, _)| found.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// Reports that this map lacks `key`, unless its `value` is there.
    pub fn require(self, value: Option<Self>, owner: &str, key: &str) -> Option<Self> {
        // A map of the wrong kind, or a misspelt key, has been reported already.
        let misspelt = || self.entries().any(|(k, _)| k != key && did_you_mean(k, [key]).is_some());
        if value.is_none() && (self.is_null() || self.is_map() && !misspelt()) {
            self.error(format!("{owner} needs `{key}`"), format!("add `{key}: …` here"));
        }
        value
    }

    /// Refuses a newer file, whose other keys would only be misreported.
    pub fn require_known_version(self) -> Option<()> {
        let Some(node) = self.get("version").filter(|it| !it.is_null()) else { return Some(()) };
        let Some(version) = node.whole(u32::MAX).filter(|&it| it > VERSION) else {
            return Some(());
        };
        let message =
            format!("this file has version {version}, and this scentree reads up to {VERSION}");
        node.refuse(message, "install a newer scentree")
    }

    /// The value as JSON, for data that is passed on and not interpreted.
    pub fn json(self) -> Value {
        match self.item.kind {
            Kind::Null => Value::Null,
            Kind::Bool => self.is("true").into(),
            Kind::Number => {
                self.parsed(number::json, "a number").map_or(Value::Null, Value::Number)
            }
            Kind::Text => self.document.text(self.item).into(),
            Kind::List => self.items().map(Self::json).collect(),
            Kind::Map => self.entries().map(|(key, value)| (key, value.json())).collect(),
        }
    }
}
