//! A file that can be streamed more than once, even if it is gzipped or a pipe.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use flate2::read::MultiGzDecoder;

use super::TextStream;
use crate::base::diagnostic::{Diagnostic, Location};
use crate::base::files;
use crate::base::text::not_text;

const GZIP: &[u8] = b"\x1f\x8b";
const ZIP: &[u8] = b"PK\x03\x04";
/// The container of `.xls`, and of workbooks with a password.
const OLE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Logs shrink 5 to 50 times, and a file made to exhaust its reader a thousand times.
const MAX_RATIO: u64 = 250;
const ALWAYS_UNPACKED: u64 = 64 << 20;

#[derive(Clone)]
pub(crate) struct Input {
    /// The file's name in messages.
    pub label: String,
    file: Arc<File>,
    is_gzipped: bool,
    pub is_workbook: bool,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let label = path.display().to_string();
        let open = || {
            let mut file = File::open(path)?;
            if !file.metadata()?.is_file() {
                file = spool(file)?;
            }
            let is_gzipped = magic(&file)?.starts_with(GZIP);
            let file = Arc::new(file);
            let mut input = Self { label: label.clone(), file, is_gzipped, is_workbook: false };
            let magic = magic(input.bytes()?)?;
            if magic == OLE {
                let reason = "it is an old or a locked workbook; save it as plain xlsx or CSV";
                return Err(io::Error::other(reason));
            }
            input.is_workbook = magic == ZIP;
            if input.is_workbook && is_gzipped {
                (input.file, input.is_gzipped) = (spool(input.bytes()?)?.into(), false);
            }
            Ok(input)
        };
        open().map_err(|error| files::failure("read", path, &error))
    }

    /// A line and a column of the file, both counted from 1.
    pub fn place(&self, line: usize, column: usize) -> Location {
        Location { file: self.label.clone(), position: Some((line, column)) }
    }

    /// The text from its beginning. Streams share the file position, so use one at a time.
    pub fn text(&self) -> Result<TextStream, Diagnostic> {
        self.bytes().map(TextStream::new).map_err(|error| self.unreadable(&error))
    }

    /// The first chunk of the text, to tell its format by.
    pub fn start(&self) -> Result<String, Diagnostic> {
        let mut text = self.text()?;
        let start = text.fill_buf().map_err(|error| self.unreadable(&error))?;
        Ok(String::from_utf8_lossy(start).into_owned())
    }

    pub fn unreadable(&self, error: &io::Error) -> Diagnostic {
        files::failure("read", self.label.as_ref(), error)
    }

    pub(super) fn rewound(&self) -> io::Result<File> {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        Ok(file)
    }

    fn bytes(&self) -> io::Result<Box<dyn Read>> {
        let file = self.rewound()?;
        Ok(match self.is_gzipped {
            true => Box::new(Unpacked::new(file.metadata()?.len(), MultiGzDecoder::new(file))),
            false => Box::new(file),
        })
    }
}

fn magic(source: impl Read) -> io::Result<Vec<u8>> {
    let mut magic = Vec::new();
    source.take(4).read_to_end(&mut magic)?;
    Ok(magic)
}

fn spool(source: impl Read) -> io::Result<File> {
    let mut source = BufReader::new(source);
    // An endless device would otherwise fill the disk.
    if source.fill_buf()?.starts_with(&[0; 4]) {
        return Err(not_text());
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut source, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

/// A decompressor's output, up to a limit in proportion to the packed size.
pub(super) struct Unpacked<R> {
    source: R,
    left: u64,
}

impl<R> Unpacked<R> {
    pub fn new(packed: u64, source: R) -> Self {
        Self { source, left: packed.saturating_mul(MAX_RATIO).max(ALWAYS_UNPACKED) }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => io::Error::other("its packed data is cut short"),
            _ => error,
        })?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| {
            let reason = format!("it unpacks to over {MAX_RATIO} times its size");
            io::Error::other(format!("{reason}; if you trust it, give it as plain text"))
        })?;
        Ok(count)
    }
}
