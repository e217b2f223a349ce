//! One file or several, in any format, as rows of named columns.

use std::ops::ControlFlow;

use rust_decimal::Decimal;

use super::fields::{Fields, Flow, Tools, Unread};
use super::file::{Cells, Kind, LogFile};
use super::options::LogOptions;
use super::roles::FILE;
use crate::base::diagnostic::{Diagnostic, Location, counted, excerpt};
use crate::base::format::number;
use crate::base::sheet::{Input, is_same_name, listed};

/// Where a file has a column of the log.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Column(usize),
    FileName,
    Nowhere,
}

pub(super) struct Source {
    pub label: String,
    pub kind: Kind,
    files: Vec<(LogFile, Vec<Place>)>,
    pub columns: Vec<String>,
    /// The first value of each column.
    pub examples: Vec<String>,
    /// The column with the name of each row's file, where there are several.
    pub file_column: Option<usize>,
}

/// One row, whose columns are read by index.
#[derive(Clone, Copy)]
pub(super) struct Record<'r> {
    source: &'r Source,
    /// The number of its file.
    pub file: usize,
    cells: Cells<'r>,
}

impl<'r> Record<'r> {
    pub fn text(self, column: usize) -> &'r str {
        let (file, places) = &self.source.files[self.file];
        match (places[column], self.cells) {
            (Place::FileName, _) => &file.label,
            (Place::Column(own), Cells::Row(row)) => row.text(own),
            (Place::Nowhere, Cells::Row(_)) => "",
            (Place::Column(own), Cells::Fields(_, fields)) => fields.get(&file.columns[own]),
            // The key may come after the file's first records.
            (Place::Nowhere, Cells::Fields(_, fields)) => fields.get(&self.source.columns[column]),
        }
    }

    /// A field that the reader of a format is known to give.
    pub fn get(self, key: &str) -> &'r str {
        self.fields().map_or("", |fields| fields.get(key))
    }

    pub fn tools(self) -> Option<&'r Tools> {
        self.fields()?.tools.as_ref()
    }

    fn fields(self) -> Option<&'r Fields> {
        if let Cells::Fields(_, fields) = self.cells { Some(fields) } else { None }
    }

    /// Each name and text, even under a key that the first records lack.
    pub fn entries(self) -> Vec<(&'r str, &'r str)> {
        let columns = self.source.columns.iter().enumerate();
        match self.fields() {
            Some(fields) => fields.fields().collect(),
            None => columns.map(|(column, name)| (&**name, self.text(column))).collect(),
        }
    }

    pub fn number(self, column: usize) -> Result<Option<Decimal>, Diagnostic> {
        if let (Cells::Row(row), Place::Column(own)) = (self.cells, self.own(column)) {
            return row.number(own, number::formatted);
        }
        let (text, key) = (self.text(column), &self.source.columns[column]);
        number::formatted(text).map(Some).map_err(|error| {
            let message = format!("`{}` under `{key}` {error}", excerpt(text, 40));
            Diagnostic::error(message).with_help(error.help()).at(self.place(column))
        })
    }

    pub fn place(self, column: usize) -> Location {
        match (self.cells, self.own(column)) {
            (Cells::Row(row), Place::Column(own)) => row.place(own),
            (Cells::Row(row), _) => row.place(0),
            (Cells::Fields(line, _), _) => {
                let file = self.source.files[self.file].0.label.clone();
                Location { file, position: Some((line, 1)) }
            }
        }
    }

    fn own(self, column: usize) -> Place {
        self.source.files[self.file].1[column]
    }
}

impl Source {
    /// There must be at least one input.
    pub fn open(inputs: &[Input], options: &LogOptions) -> Result<Self, Diagnostic> {
        let label = match inputs {
            [one] => one.label.clone(),
            _ => format!("{} and {}", inputs[0].label, counted(inputs.len() - 1, "more file")),
        };
        let (files, columns, examples, file_column) = Default::default();
        let mut source = Self { label, kind: Kind::Plain, files, columns, examples, file_column };
        for input in inputs {
            source.add(LogFile::open(input.clone(), options)?)?;
        }
        if inputs.len() > 1 && !source.columns.iter().any(|it| is_same_name(it, FILE)) {
            source.file_column = Some(source.columns.len());
            source.columns.push(FILE.into());
            source.examples.push(String::new());
        }
        for (_, places) in &mut source.files {
            places.resize(source.columns.len(), Place::Nowhere);
            source.file_column.into_iter().for_each(|it| places[it] = Place::FileName);
        }
        Ok(source)
    }

    /// A file's column is an earlier file's if their names are alike.
    fn add(&mut self, file: LogFile) -> Result<(), Diagnostic> {
        if let Some((first, _)) = self.files.first().filter(|it| it.0.kind() != file.kind()) {
            let error = file.error(format!("this is another kind of log than {}", first.label));
            return Err(error.with_help("learn from each kind alone"));
        }
        self.kind = file.kind();
        let mut places = vec![Place::Nowhere; self.columns.len()];
        let earlier = places.len();
        for (own, (name, example)) in file.columns.iter().zip(&file.examples).enumerate() {
            let free = || (0..earlier).filter(|&it| places[it] == Place::Nowhere);
            let exact = free().find(|&it| self.columns[it] == *name);
            match exact.or_else(|| free().find(|&it| is_same_name(&self.columns[it], name))) {
                Some(column) => places[column] = Place::Column(own),
                None => {
                    places.push(Place::Column(own));
                    self.columns.push(name.clone());
                    self.examples.push(example.clone());
                }
            }
        }
        self.files.push((file, places));
        Ok(())
    }

    /// The first file, whose header or declarations stand for all.
    pub fn first(&self) -> &LogFile {
        &self.files[0].0
    }

    /// A file without one of the columns would be left out, or left unordered.
    pub fn require(&self, columns: impl Iterator<Item = usize>) -> Result<(), Diagnostic> {
        for column in columns {
            if let Some((file, _)) = self.files.iter().find(|it| it.1[column] == Place::Nowhere) {
                let message = format!("this file lacks the column `{}`", self.columns[column]);
                let help = format!(
                    "name the columns alike in all files; it has {}",
                    listed(&file.columns)
                );
                return Err(file.error(message).with_help(help));
            }
        }
        Ok(())
    }

    /// Visits records until `visit` breaks.
    pub fn records_until(
        &self,
        mut visit: impl FnMut(Record) -> Flow,
    ) -> Result<Unread, Diagnostic> {
        let (mut unread, mut flow) = (Unread::default(), ControlFlow::Continue(()));
        for (number, (file, _)) in self.files.iter().enumerate() {
            unread.add(file.rows_until(&mut |cells| {
                flow = visit(Record { source: self, file: number, cells })?;
                Ok(flow)
            })?);
            if flow.is_break() {
                break;
            }
        }
        Ok(unread)
    }
}
