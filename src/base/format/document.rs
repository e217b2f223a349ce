//! A parsed file, and the mistakes found in it so far.

use std::cell::{Cell, RefCell};
use std::path::Path;

use super::data::Data;
use super::from_data::{self, Position};
use super::store::{Item, Parsed, Problem};
use super::syntax::Syntax;
use super::{json, yaml};
use crate::base::diagnostic::{Diagnostic, Error, Location, counted};
use crate::base::files;
use crate::base::text::read_text;

/// Past this, further messages are counted but not kept.
const MAX_PROBLEMS: usize = 1_000;

pub(crate) struct Document {
    name: String,
    pub(super) syntax: Syntax,
    /// The source, then the scalars that had to be unescaped.
    text: String,
    items: Vec<Item>,
    pub(super) root: Item,
    /// Of each item, in a document that has no source.
    positions: Option<Vec<Position>>,
    problems: RefCell<Vec<Problem>>,
    errors: Cell<usize>,
}

impl Document {
    /// Reads a file: as JSON if it is named so, else as YAML, which includes JSON.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let source = read_text(path).map_err(|error| files::failure("read", path, &error))?;
        Self::parse(path.display().to_string(), source, Syntax::of(path).unwrap_or(Syntax::Yaml))
    }

    pub fn parse(name: String, mut source: String, syntax: Syntax) -> Result<Self, Error> {
        if source.starts_with('\u{feff}') {
            source.remove(0);
        }
        let parsed = match syntax {
            Syntax::Json if !source.trim().is_empty() => json::parse(&source),
            _ => yaml::parse(&source),
        };
        Self::new(name, source, syntax, parsed, None)
    }

    /// The document that a file with these values would give in `syntax`. Messages point at the
    /// `position` of their value.
    pub fn from_data(name: String, data: &Data, syntax: Syntax) -> Result<Self, Error> {
        let (parsed, positions) = from_data::store(data, syntax);
        Self::new(name, String::new(), syntax, parsed, Some(positions))
    }

    fn new(
        name: String,
        mut source: String,
        syntax: Syntax,
        parsed: Result<Parsed, Problem>,
        positions: Option<Vec<Position>>,
    ) -> Result<Self, Error> {
        let Parsed { root, items, unescaped, problems } = parsed.map_err(|problem| {
            Error::new(locate(&name, &source, positions.as_deref(), vec![problem]))
        })?;
        source.reserve_exact(unescaped.len());
        source.push_str(&unescaped);
        let (kept, errors) = Default::default();
        let document =
            Self { name, syntax, text: source, items, root, positions, problems: kept, errors };
        problems.into_iter().for_each(|(at, diagnostic)| document.report(at, diagnostic));
        Ok(document)
    }

    /// How many errors have been reported. A check is skipped if this rose during the checks it
    /// depends on, so that one mistake gives one message.
    pub fn error_count(&self) -> usize {
        self.errors.get()
    }

    /// Whether further messages would be dropped, so that costly advice can be left out.
    pub fn is_full(&self) -> bool {
        self.errors.get() >= MAX_PROBLEMS
    }

    /// Ends the reading: `value` with the warnings, or every mistake.
    pub fn finish<T>(self, value: Option<T>) -> Result<(T, Vec<Diagnostic>), Error> {
        let errors = self.errors.get();
        let mut diagnostics =
            locate(&self.name, &self.text, self.positions.as_deref(), self.problems.into_inner());
        if errors > MAX_PROBLEMS {
            let more = counted(errors - MAX_PROBLEMS, "more mistake");
            diagnostics.push(Diagnostic::error(format!("{more} not shown")).in_file(&self.name));
        }
        match value {
            Some(value) if errors == 0 => Ok((value, diagnostics)),
            _ => Err(Error::new(diagnostics)),
        }
    }

    pub(super) fn report(&self, at: usize, diagnostic: Diagnostic) {
        let mut problems = self.problems.borrow_mut();
        let kept = if diagnostic.is_error() {
            self.errors.replace(self.errors.get() + 1)
        } else {
            problems.len()
        };
        if kept < MAX_PROBLEMS {
            problems.push((at, diagnostic));
        }
    }

    pub(super) fn location(&self, at: usize) -> Location {
        let position = locator(&self.text, self.positions.as_deref())(at);
        Location { file: self.name.clone(), position }
    }

    pub(super) fn text(&self, item: &Item) -> &str {
        &self.text[item.span()]
    }

    pub(super) fn is_quoted(&self, item: &Item) -> bool {
        match self.positions {
            Some(_) => self.syntax.quotes(self.text(item)),
            None => self.text.get(item.at as usize..).is_some_and(|it| it.starts_with(['"', '\''])),
        }
    }

    pub(super) fn children(&self, item: &Item) -> &[Item] {
        &self.items[item.span()]
    }
}

/// Sorts problems into the order of the file, and turns offsets into lines and columns.
fn locate(
    file: &str,
    source: &str,
    positions: Option<&[Position]>,
    mut problems: Vec<Problem>,
) -> Vec<Diagnostic> {
    problems.sort_by(|a, b| (a.0, a.1.message()).cmp(&(b.0, b.1.message())));
    // A mistake under an anchor is met again at each alias.
    problems.dedup();
    let mut position = locator(source, positions);
    let mut location = |at| Location { file: file.to_owned(), position: position(at) };
    problems.into_iter().map(|(at, diagnostic)| diagnostic.at(location(at))).collect()
}

/// Gives the line and column of each offset, if they come in rising order.
fn locator<'a>(
    source: &'a str,
    positions: Option<&'a [Position]>,
) -> impl FnMut(usize) -> Option<(usize, usize)> + 'a {
    let mut characters = source.char_indices().peekable();
    let (mut line, mut column) = (1, 1);
    move |at: usize| {
        if let Some(positions) = positions {
            return positions[at].map(|(line, column)| (line as usize, column as usize));
        }
        while let Some((_, character)) = characters.next_if(|&(offset, _)| offset < at) {
            let lone_return = character == '\r' && !matches!(characters.peek(), Some((_, '\n')));
            let ends_line = character == '\n' || lone_return;
            (line, column) = if ends_line { (line + 1, 1) } else { (line, column + 1) };
        }
        Some((line, column))
    }
}
