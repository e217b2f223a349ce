//! The knowledge bases and test suites of d3web, as XML or zipped.

mod conditions;
mod covering;
mod knowledge;
mod rules;
mod settings;
mod suite;
mod terminology;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Error};
use crate::base::xml::Text;
use crate::base::{archive, files};
use crate::model::IMPORT_FIRST;
use crate::run::rules::RuleBase;
use crate::suite::Suite;

const CHOICE_SEPARATOR: &str = "#####";

pub(crate) enum Content {
    Rules(Box<RuleBase>),
    Suite(Suite),
}

/// Whether the file's name or first bytes show XML or a ZIP archive, as d3web's files are.
pub(crate) fn claims(path: &Path) -> bool {
    let mut start = [0; 4];
    // Only a regular file is opened, since reading from a pipe would consume its start.
    let is_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    files::has_extension(path, &["d3web", "zip", "xml"])
        || is_read && [b"PK\x03\x04", b"<?xm"].contains(&&start)
}

pub(crate) fn load(path: &Path) -> Result<Content, Error> {
    let entries = archive::entries(path, |entry| !is_ignored(entry))?;
    let is_xml = |entry: &archive::Entry| entry.path.is_empty() || entry.path.ends_with(".xml");
    if let Some(other) = entries.iter().find(|entry| !is_xml(entry)) {
        let error = Diagnostic::error("this kind of knowledge is not supported");
        return Err(error.in_file(&other.label).into());
    }
    let texts = entries.into_iter().map(Text::decode).collect::<Result<Vec<_>, _>>()?;
    let files = texts.iter().map(Text::parse).collect::<Result<Vec<_>, _>>()?;
    let mut roots: Vec<_> = files.iter().map(|file| file.root()).collect();
    if roots.iter().any(|root| root.tag() == "KnowledgeBase") {
        let name = path.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        return Ok(Content::Rules(knowledge::read(&roots, name)?.into()));
    }
    if roots.iter().any(|root| root.tag() == "graphml") {
        let error = Diagnostic::error("this is GraphML").with_help(IMPORT_FIRST);
        return Err(error.in_file(path.display()).into());
    }
    if !roots.iter().any(|root| suite::ROOTS.contains(&root.tag())) {
        let error = Diagnostic::error("this is neither a knowledge base nor a test suite of d3web");
        let help = "their XML starts with `KnowledgeBase` or `SeqTestCaseRepository`";
        return Err(error.in_file(path.display()).with_help(help).into());
    }
    roots.retain(|root| root.tag() != "settings");
    Ok(Content::Suite(suite::read(&roots)?))
}

/// Media, text bundles and other files that do not change what is derived.
fn is_ignored(entry: &str) -> bool {
    let (folders, name) = entry.rsplit_once('/').unwrap_or(("", entry));
    let is_in = |names: &[&str]| folders.split('/').any(|folder| names.contains(&folder));
    is_in(&["meta-inf", "multimedia", "exports", "resources"])
        || name == "mminfo.xml"
        || name.starts_with('.')
        || name.ends_with(".properties")
        || !name.ends_with(".xml") && !is_in(&["kb"])
}
