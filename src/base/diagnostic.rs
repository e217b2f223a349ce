//! Messages that say where a mistake is, what it is, and what to do about it.

use std::fmt;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: String,
    /// Line and column, both counted from 1; the column is in characters.
    pub position: Option<(usize, usize)>,
}

/// One mistake or warning, with its place and remedy where they are known.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// False for a warning.
    is_error: bool,
    message: String,
    location: Option<Box<Location>>,
    help: Option<String>,
    /// What the command says in place of `message` and `help`. Only these may name a flag.
    command_message: Option<Box<str>>,
    command_help: Option<Box<str>>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        let (location, help, command_message, command_help) = Default::default();
        Self { is_error: true, message, location, help, command_message, command_help }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    pub(crate) fn at(self, location: Location) -> Self {
        Self { location: Some(Box::new(location)), ..self }
    }

    pub(crate) fn in_file(self, file: impl fmt::Display) -> Self {
        self.at(Location { file: file.to_string(), position: None })
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The message in terms of flags, for the command.
    pub(crate) fn with_command_message(self, message: impl Into<String>) -> Self {
        Self { command_message: Some(message.into().into()), ..self }
    }

    /// Advice that names flags, which a program that calls the library does not have.
    pub(crate) fn with_command_help(self, help: impl Into<String>) -> Self {
        Self { command_help: Some(help.into().into()), ..self }
    }

    /// As the command shows it.
    pub(crate) fn for_command(&self) -> Self {
        let help = self.command_help.as_deref().or(self.help()).map(str::to_owned);
        let message = self.command_message.as_deref().unwrap_or(&self.message).to_owned();
        Self { message, help, ..self.clone() }
    }

    pub(crate) fn into_error(self) -> Self {
        Self { is_error: true, ..self }
    }

    pub(crate) fn is_error(&self) -> bool {
        self.is_error
    }

    /// The message and its help, for where there is no room for more.
    pub(crate) fn in_a_line(&self) -> String {
        self.help.iter().fold(self.message.clone(), |line, help| format!("{line}; {help}"))
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The file that the message is about.
    pub fn file(&self) -> Option<&str> {
        self.location.as_ref().map(|location| location.file.as_str())
    }

    /// The line and column in that file, both counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.location.as_ref()?.position
    }
}

/// A `main` that returns an error prints this form, so it is the one for people too.
impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(f, "{severity}: {}", self.message)?;
        if let Some(file) = self.file() {
            write!(f, "\n  --> {file}")?;
        }
        if let Some((line, column)) = self.position() {
            write!(f, ":{line}:{column}")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

/// Input that cannot be used, with every mistake that was found in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    /// As the command shows it.
    pub(crate) fn for_command(&self) -> Self {
        Self::new(self.diagnostics.iter().map(Diagnostic::for_command).collect())
    }

    /// The mistakes, and any warnings, in the order of the file.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.diagnostics.iter().map(ToString::to_string)).join("\n\n"))
    }
}

impl std::error::Error for Error {}

/// "did you mean …?", if a candidate is close enough to `word` to be what was meant.
pub(crate) fn did_you_mean<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<String> {
    // Edit distance is quadratic, and a file can hold a mistake for each of its names.
    const MAX_CANDIDATES: usize = 5_000;
    const LONGEST_WORD: usize = 200;
    if word.len() > LONGEST_WORD {
        return None;
    }
    let word = word.to_lowercase();
    let slack = word.chars().count().div_ceil(3).min(4);
    let distance = |candidate: &str| {
        if candidate.len().abs_diff(word.len()) > 12 {
            return None;
        }
        let candidate = candidate.to_lowercase();
        let distance = strsim::osa_distance(&word, &candidate);
        let abbreviates = word.len() >= 3 && candidate.starts_with(&word);
        // Past one slip of a finger, a negation was meant.
        let is_opposite =
            is_negated(&word) != is_negated(&candidate) && (distance > 1 || word.starts_with('!'));
        let is_near = distance <= slack && distance < word.len() || abbreviates;
        (is_near && !is_opposite).then_some(distance)
    };
    candidates
        .into_iter()
        .take(MAX_CANDIDATES)
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| format!("did you mean `{}`?", candidate.as_ref()))
}

/// Whether a name in lower case says what must not be, as `not_equals` and `unreviewed` do.
fn is_negated(name: &str) -> bool {
    const PREFIXES: [&str; 7] = ["!", "not", "non", "never", "un", "dont", "doesnt"];
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.split(['_', '-', ' ']).any(|word| ["no", "not", "never", "none"].contains(&word))
}

/// "1 case", "2 cases".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// The first few of `count` names in backticks, and how many more there are.
pub(crate) fn some_of<S: AsRef<str>>(names: impl IntoIterator<Item = S>, count: usize) -> String {
    const SHOWN: usize = 3;
    let names: Vec<_> =
        names.into_iter().take(SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    match count.saturating_sub(names.len()) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

/// "a", "a and b", "a, b and c".
pub(crate) fn in_a_list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    match (items.pop(), items.join(", ")) {
        (Some(last), others) if !items.is_empty() => format!("{others} and {last}"),
        (last, _) => last.unwrap_or_default(),
    }
}

/// The text as the start of a sentence. A name such as `e_Pay` or `iOS` keeps its spelling.
pub(crate) fn capitalised(text: &str) -> String {
    let word = text.split([' ', ',', ':']).next().unwrap_or_default();
    let mut letters = text.chars();
    match letters.next().filter(|_| word.chars().all(char::is_lowercase)) {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => text.to_owned(),
    }
}

/// The start of a text that may be too long to quote.
pub(crate) fn excerpt(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagnostic_says_where_what_and_what_to_do() {
        let diagnostic = Diagnostic::error("too much")
            .at(Location { file: "bot.yaml".into(), position: Some((14, 3)) })
            .with_help("lower it");
        assert_eq!(diagnostic.to_string(), "error: too much\n  --> bot.yaml:14:3\nhelp: lower it");
    }

    #[test]
    fn only_near_words_are_suggested() {
        let keys = ["probability", "utility", "id"];
        let meant = Some("did you mean `probability`?".to_owned());
        assert_eq!(did_you_mean("probabilty", keys), meant);
        assert_eq!(did_you_mean("prob", keys), meant);
        assert_eq!(did_you_mean("colour", keys), None);
        assert_eq!(did_you_mean("x", keys), None);
    }
}
