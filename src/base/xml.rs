//! XML, read strictly and with located errors.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use roxmltree::{Document, Node, ParsingOptions};

use super::archive::Entry;
use crate::base::diagnostic::{Diagnostic, Error, Location};
use crate::base::format::number;
use crate::base::text::decode;

const MAX_NODES: u32 = 10_000_000;
/// Finding the line of an error takes a pass over the text.
const MAX_ERRORS: usize = 20;

pub(crate) type Read<T> = Result<T, Diagnostic>;

/// Whether XML 1.0 has no way to write the character, not even as a reference.
pub(crate) fn is_forbidden(character: char) -> bool {
    matches!(character, '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}') && !"\t\n\r".contains(character)
}

pub(crate) struct Text {
    pub label: String,
    pub text: String,
}

impl Text {
    pub fn decode(Entry { label, bytes, .. }: Entry) -> Read<Self> {
        let unreadable = |error| Diagnostic::error(format!("cannot read {label}: {error}"));
        Ok(Self { text: decode(bytes).map_err(unreadable)?, label })
    }

    /// For files into which a program copied any output. Each character that XML forbids, and each
    /// reference to one, becomes a space.
    pub fn decode_leniently(mut entry: Entry) -> Read<Self> {
        static SUSPECT: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"&#([0-9]+);|&#x([0-9a-fA-F]+);|[\x00-\x1f\x{fffe}\x{ffff}&&[^\t\n\r]]";
            Regex::new(pattern).expect("the pattern is fixed")
        });
        // XML starts with ASCII, so only UTF-16 has a NUL this early.
        if !entry.bytes.iter().take(4).any(|&byte| byte == 0) {
            entry.bytes.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b' ');
        }
        let mut decoded = Self::decode(entry)?;
        let mend = |found: &Captures| {
            let code = |group, radix| u32::from_str_radix(found.get(group)?.as_str(), radix).ok();
            let named = code(1, 10).or(code(2, 16)).and_then(char::from_u32);
            if named.is_none_or(is_forbidden) { " " } else { &found[0] }.to_owned()
        };
        if let Cow::Owned(mended) = SUSPECT.replace_all(&decoded.text, mend) {
            decoded.text = mended;
        }
        Ok(decoded)
    }

    /// A DTD is refused, and with it every entity but XML's own five.
    pub fn parse(&self) -> Read<Xml<'_>> {
        let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
        let document = match has_too_many_nodes(&self.text) {
            true => Err(roxmltree::Error::NodesLimitReached),
            false => Document::parse_with_options(&self.text, options),
        };
        let document = document.map_err(|error| {
            let (message, help) = match error {
                roxmltree::Error::DtdDetected => {
                    ("it has a DOCTYPE, which may define entities".into(), "remove the DOCTYPE")
                }
                roxmltree::Error::NoRootNode => ("it has no element".into(), "name another file"),
                roxmltree::Error::NodesLimitReached => {
                    (format!("it has more than {MAX_NODES} nodes"), "split it")
                }
                _ => (error.to_string(), "mend the XML here or just before"),
            };
            let position = Some((error.pos().row as usize, error.pos().col as usize));
            Diagnostic::error(format!("this XML cannot be read: {message}"))
                .at(Location { file: self.label.clone(), position })
                .with_help(help)
        })?;
        Ok(Xml { label: &self.label, document })
    }
}

/// Counts without keeping anything, since the nodes up to the limit would take over a gigabyte.
fn has_too_many_nodes(text: &str) -> bool {
    use quick_xml::events::Event;
    if text.len() < 2 * MAX_NODES as usize {
        return false;
    }
    let (mut reader, mut count, mut was_text) = (quick_xml::Reader::from_str(text), 0, false);
    while count <= MAX_NODES {
        let Some(event) = reader.read_event().ok().filter(|it| *it != Event::Eof) else {
            return false;
        };
        let is_text = matches!(event, Event::Text(_) | Event::CData(_) | Event::GeneralRef(_));
        count += u32::from(!(matches!(event, Event::End(_)) || is_text && was_text));
        was_text = is_text;
    }
    true
}

pub(crate) struct Xml<'t> {
    label: &'t str,
    document: Document<'t>,
}

impl Xml<'_> {
    pub fn root(&self) -> Element<'_> {
        Element { label: self.label, node: self.document.root_element() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Element<'x> {
    label: &'x str,
    node: Node<'x, 'x>,
}

impl<'x> Element<'x> {
    pub fn tag(self) -> &'x str {
        self.node.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> + use<'x> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// This element, and all within it.
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'x> {
        self.node.descendants().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The children, all of which must have one of these tags.
    pub fn only(self, tags: &[&str]) -> Read<Vec<Self>> {
        let known = |child: Self| {
            if tags.contains(&child.tag()) { Ok(child) } else { Err(child.unsupported_tag()) }
        };
        self.children().map(known).collect()
    }

    /// The child of each tag. There may be no others, and no two of one tag.
    pub fn parts<const N: usize>(self, tags: [&str; N]) -> Read<[Option<Self>; N]> {
        let mut parts = [None; N];
        for child in self.children() {
            let index = tags.iter().position(|&tag| tag == child.tag());
            if parts[index.ok_or_else(|| child.unsupported_tag())?].replace(child).is_some() {
                let message = format!("`{}` has a second `{}`", self.tag(), child.tag());
                return Err(child.error(message));
            }
        }
        Ok(parts)
    }

    pub fn sole_child(self) -> Read<Self> {
        match self.children().collect::<Vec<_>>()[..] {
            [child] => Ok(child),
            _ => Err(self.error(format!("`{}` must hold one element", self.tag()))),
        }
    }

    /// Whether no descendant has an attribute or a text.
    pub fn is_hollow(self) -> bool {
        let is_blank =
            |node: Node| !node.is_text() || node.text().is_none_or(|text| text.trim().is_empty());
        self.node.descendants().skip(1).all(|node| node.attributes().len() == 0 && is_blank(node))
    }

    pub fn text(self) -> &'x str {
        self.node.text().unwrap_or_default().trim()
    }

    /// All of the element's own text, which comments and elements may divide.
    pub fn whole_text(self) -> String {
        self.node.children().filter(Node::is_text).filter_map(|it| it.text()).collect()
    }

    pub fn attribute_names(self) -> impl Iterator<Item = &'x str> {
        self.node.attributes().filter(|it| it.namespace().is_none()).map(|it| it.name())
    }

    /// An attribute, in any letter case and without the spaces around it.
    pub fn get(self, name: &str) -> Option<&'x str> {
        Some(self.node.attributes().find(|it| it.name().eq_ignore_ascii_case(name))?.value().trim())
    }

    pub fn attribute(self, name: &str) -> Read<&'x str> {
        self.needs(self.get(name).filter(|value| !value.is_empty()), name)
    }

    pub fn needs<T>(self, part: Option<T>, name: &str) -> Read<T> {
        part.ok_or_else(|| self.error(format!("`{}` needs `{name}`", self.tag())))
    }

    pub fn number(self, text: &str) -> Read<f64> {
        number::float(text)
            .map_err(|error| self.error(format!("`{text}` {error}")).with_help(error.help()))
    }

    pub fn unsupported(self, what: &str, name: &str) -> Diagnostic {
        self.error(format!("the {what} `{name}` is not supported")).with_help(
            "leaving it out could change the results; \
                        remove it, or attach the system with `--cmd` or `--url`",
        )
    }

    pub fn unsupported_tag(self) -> Diagnostic {
        self.unsupported("element", self.tag())
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        self.place(Diagnostic::error(message))
    }

    pub fn place(self, diagnostic: Diagnostic) -> Diagnostic {
        let position = self.node.document().text_pos_at(self.node.range().start);
        let position = Some((position.row as usize, position.col as usize));
        diagnostic.at(Location { file: self.label.to_owned(), position })
    }
}

/// The errors of independent parts, so that one pass reports several.
#[derive(Default)]
pub(crate) struct Errors(RefCell<Vec<Diagnostic>>);

impl Errors {
    pub fn attempt<T>(&self, read: impl FnOnce() -> Read<T>) -> Option<T> {
        let has_room = self.0.borrow().len() < MAX_ERRORS;
        has_room.then(read)?.map_err(|error| self.0.borrow_mut().push(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn check(&self) -> Result<(), Error> {
        let errors = self.0.take();
        if errors.is_empty() { Ok(()) } else { Err(Error::new(errors)) }
    }
}
