//! The parser of a file of JSON values, and where in the file it is.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use serde_json::Deserializer;
use serde_json::de::IoRead;

use crate::base::diagnostic::Diagnostic;
use crate::base::format::json_cause;
use crate::base::sheet::{Input, TextStream};

/// What the parser's reader and its visitor tell each other.
#[derive(Default)]
pub(super) struct Progress {
    line_breaks: Cell<usize>,
    has_record_ended: Cell<bool>,
}

impl Progress {
    pub fn line(&self) -> usize {
        self.line_breaks.get() + 1
    }

    /// The limit on a record's size counts from here.
    pub fn end_record(&self) {
        self.has_record_ended.set(true);
    }
}

pub(super) struct TrackedText<'p> {
    text: TextStream,
    progress: &'p Progress,
}

impl Read for TrackedText<'_> {
    /// The parser asks for a byte at a time.
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.has_record_ended.take() {
            self.text.start_record();
        }
        let (Some(&byte), Some(slot)) = (self.text.fill_buf()?.first(), buffer.first_mut()) else {
            return Ok(0);
        };
        *slot = byte;
        self.text.consume(1);
        self.progress.line_breaks.update(|count| count + usize::from(byte == b'\n'));
        Ok(1)
    }
}

/// Has `read` take each of the file's values, until it fails.
pub(super) fn each_value(
    input: &Input,
    progress: &Progress,
    mut read: impl FnMut(&mut Deserializer<IoRead<TrackedText>>) -> serde_json::Result<()>,
) -> Result<(), Diagnostic> {
    let mut parser = Deserializer::from_reader(TrackedText { text: input.text()?, progress });
    // `end` skips white space, and leaves a further value unread.
    while let Err(error) = parser.end() {
        let read = if error.is_io() { Err(error) } else { read(&mut parser) };
        read.map_err(|error| refusal(input, (error.line(), error.column().max(1)), error))?;
        progress.end_record();
    }
    Ok(())
}

pub(super) fn refusal(input: &Input, at: (usize, usize), error: serde_json::Error) -> Diagnostic {
    if error.is_io() {
        return input.unreadable(&error.into());
    }
    let help = match error.is_eof() {
        true => "the file is cut short; remove its last record",
        false => "mend or remove this record",
    };
    Diagnostic::error(format!("this JSON cannot be read: {}", json_cause(&error)))
        .at(input.place(at.0, at.1))
        .with_help(help)
}
