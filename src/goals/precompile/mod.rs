//! Turns goal and event annotations in source code into code that emits them.

mod annotation;
mod template;
mod tree;

use regex::{Captures, Regex};

use self::annotation::Annotation;
pub(crate) use self::template::Template;
pub(crate) use self::tree::Tree;
use crate::diagnostic::{Diagnostic, Error, Location};

/// A `goal` or `event` tag. A quoted value may hold `>`.
const TAG: &str = r#"<(?:goal|event)\s(?:[^<>"']|"[^"]*"|'[^']*')*>"#;

pub(crate) struct Precompiler {
    template: Template,
    /// An annotation with what marks it as one.
    marked: Regex,
    tag: Regex,
    /// What looks like the start of an annotation.
    stray: Regex,
}

struct Precompiled {
    pub text: String,
    pub annotations: usize,
    pub warnings: Vec<Diagnostic>,
}

impl Precompiler {
    pub fn new(template: Template) -> Result<Self, Diagnostic> {
        // The paper's Figure 8 closes `<code>` without a slash.
        let wrapped = format!(r"<code>\s*(?:{TAG}\s*)+</?code>");
        let any = format!(r"(?:{wrapped}|{TAG}(?:[ \t]*{TAG})*)");
        let markers: Vec<_> = template.comments.iter().map(|it| regex::escape(it)).collect();
        let line = format!(r"^(?<indent>[ \t]*)(?:{})[ \t]*{any}[ \t]*$", markers.join("|"));
        let compile = |pattern: &str| {
            Regex::new(pattern)
                .map_err(|_| Diagnostic::error("the template has too many kinds of comments"))
        };
        Ok(Self {
            marked: compile(&format!(r"(?mR){line}|/\*\s*{any}\s*\*/|{wrapped}"))?,
            tag: compile(TAG)?,
            stray: compile(r"<(?:goal|event)\s+\w+\s*=")?,
            template,
        })
    }

    pub fn template(&self) -> &Template {
        &self.template
    }

    /// Every line keeps its number. `file` is what messages call the source.
    fn translate(&self, file: &str, source: &str) -> Result<Precompiled, Error> {
        const MOST_PROBLEMS: usize = 20;
        let mut done = Precompiled { text: String::new(), annotations: 0, warnings: Vec::new() };
        let (mut problems, mut copied) = (Vec::new(), 0);
        for found in self.marked.captures_iter(source).map(Some).chain([None]) {
            let span =
                found.as_ref().map_or(source.len()..source.len(), |it| it.get_match().range());
            let plain = &source[copied..span.start];
            problems.extend(self.stray.find_iter(plain).map(|it| (copied + it.start(), stray())));
            done.text += plain;
            copied = span.end;
            let Some(found) = found else { break };
            let before = source[..span.start].rsplit('\n').next().unwrap_or_default();
            if self.is_in_comment(before) {
                problems.push((span.start, stray()));
                done.text += &found[0];
            } else if let Err(error) = self.replace(&found, &mut done) {
                problems.push((span.end - found[0].trim_start().len(), error));
            }
        }
        problems.sort_by_key(|(_, problem)| !problem.is_error());
        let placed = |(at, problem): (_, Diagnostic)| problem.at(place(file, &source[..at]));
        done.warnings = problems.into_iter().take(MOST_PROBLEMS).map(placed).collect();
        match done.warnings.iter().any(Diagnostic::is_error) {
            true => Err(Error::new(done.warnings)),
            false => Ok(done),
        }
    }

    /// Whether code that follows this start of a line would be commented out.
    fn is_in_comment(&self, before: &str) -> bool {
        let before = before.trim();
        let is_marker = |it: &String| before.starts_with(it) || before.ends_with(it);
        self.template.comments.iter().any(is_marker)
    }

    fn replace(&self, found: &Captures, done: &mut Precompiled) -> Result<(), Diagnostic> {
        let render = |tag: regex::Match| self.template.render(&Annotation::parse(tag.as_str())?);
        let code: Vec<_> = self.tag.find_iter(&found[0]).map(render).collect::<Result<_, _>>()?;
        done.annotations += code.len();
        done.text += found.name("indent").map_or("", |indent| indent.as_str());
        done.text += &code.join(" ");
        done.text.extend(found[0].matches(['\r', '\n']));
        Ok(())
    }
}

fn stray() -> Diagnostic {
    Diagnostic::warning("this looks like an annotation, but is left as it is").with_help(
        r#"write <goal name="…"/> alone in a comment on its own line, or between <code> and </code>"#,
    )
}

fn place(file: &str, before: &str) -> Location {
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    Location { file: file.to_owned(), position: Some((before.matches('\n').count() + 1, column)) }
}
