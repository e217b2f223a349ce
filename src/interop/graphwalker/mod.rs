//! The models of GraphWalker and AltWalker, as JSON or as yEd's GraphML.

mod convert;
mod drawing;
mod free;
mod graph;
mod graphml;
mod json;
mod label;
mod limits;
mod ranges;
mod scopes;
mod script;
mod semantics;
mod starts;
mod states;
mod variables;

use std::path::{Path, PathBuf};

use self::graph::Graph;
use self::variables::Scripts;
use super::ImportedModel;
use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::files;
use crate::base::text::read_text;
use crate::base::xml::{Errors, Text};

/// What the files do not say.
#[derive(Clone, Copy)]
pub(crate) struct Options<'o> {
    pub ignore_guards: bool,
    /// The edges or vertices at which models start.
    pub starts: &'o [String],
    /// The variables that test code sets.
    pub free: &'o [String],
}

impl Options<'_> {
    /// One of the flags that were given.
    pub fn flag(self) -> Option<&'static str> {
        let flags = [
            ("--ignore-guards", self.ignore_guards),
            ("--start", !self.starts.is_empty()),
            ("--free", !self.free.is_empty()),
        ];
        flags.into_iter().find(|&(_, is_given)| is_given).map(|(flag, _)| flag)
    }
}

/// Whether a file is named, or reads, as GraphWalker's do.
pub(crate) fn claims(path: &Path) -> bool {
    // Looking into a pipe would use it up.
    let text = path.is_file().then(|| read_text(path).ok()).flatten();
    files::has_extension(path, &["graphml"])
        || text.is_some_and(|text| match is_xml(&text) {
            true => text.contains("<graphml"),
            false => json::claims(&text),
        })
}

/// Joins the models of some files into one state model.
pub(crate) fn import(paths: &[PathBuf], options: Options) -> Result<ImportedModel, Error> {
    let (mut documents, mut texts) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        if paths[..index].iter().any(|earlier| files::same_file(earlier, path)) {
            let error = Diagnostic::error("this file is given twice").with_help("name it once");
            return Err(error.in_file(path.display()).into());
        }
        let text = read_text(path).map_err(|error| files::failure("read", path, &error))?;
        let label = path.display().to_string();
        match is_xml(&text) || files::has_extension(path, &["graphml"]) {
            true => texts.push((index, Text { label, text })),
            false => documents.push((index, json::parse(label, &text)?)),
        }
    }
    let trees = texts.iter().map(|(_, text)| text.parse()).collect::<Result<Vec<_>, _>>()?;
    let stem = |index: usize| paths[index].file_stem().unwrap_or_default().to_string_lossy();
    let (errors, mut drawings, mut warnings) = (Errors::default(), Vec::new(), Vec::new());
    for (index, document) in &documents {
        drawings.extend(json::read(document.root(), &stem(*index)).map(|it| (*index, it)));
    }
    for ((index, _), tree) in texts.iter().zip(&trees) {
        let drawing = graphml::read(tree.root(), &stem(*index), &errors, &mut warnings);
        drawings.extend(drawing.map(|it| (*index, it)));
    }
    drawings.sort_by_key(|(index, _)| *index);

    // A stage runs only after a stage without errors, or one mistake would bring many messages.
    let has_no_errors =
        || errors.is_empty() && documents.iter().all(|(_, document)| document.error_count() == 0);
    let about_flag = |error: Diagnostic| error.in_file(paths[0].display());
    let mut drawings: Vec<_> = drawings.into_iter().map(|(_, drawing)| drawing).collect();
    let leading = has_no_errors().then(|| starts::impose(&mut drawings, options.starts));
    let leading = leading.transpose().map_err(about_flag)?;
    let graph = leading.and_then(|leading| Graph::new(drawings, &leading, &mut warnings));
    let model = graph.filter(|_| has_no_errors()).map(|mut graph| {
        if options.ignore_guards {
            warnings.extend(graph.drop_scripts());
        }
        let scripts = Scripts::new(&graph, options.free, &mut warnings)?;
        Ok(convert::state_model(&graph, scripts, &mut warnings))
    });
    let model = model
        .transpose()
        .or_else(|it| if has_no_errors() { Err(about_flag(it)) } else { Ok(None) })?;

    let mut mistakes = errors.check().err().into_iter().collect::<Vec<_>>();
    mistakes.extend(documents.into_iter().filter_map(|(_, it)| it.finish(Some(())).err()));
    let Some(mut model) = model.filter(|_| mistakes.is_empty()) else {
        return Err(Error::new(mistakes.iter().flat_map(Error::diagnostics).cloned().collect()));
    };
    limits::set(&mut model, &mut warnings).map_err(|error| error.in_file(paths[0].display()))?;
    Ok(ImportedModel { file: model.file(), summary: model.summary(), warnings })
}

fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}
