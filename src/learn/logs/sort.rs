//! A stable merge sort by session and time, whose runs wait in a temporary file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::time::Time;

/// An event's number among those of its log.
pub(crate) type EventIndex = u32;

/// The rows that are sorted in memory at once, and those read back from a run at once.
const RUN: usize = if cfg!(test) { 7 } else { 1 << 18 };
const BLOCK: usize = if cfg!(test) { 3 } else { 1 << 10 };
pub(super) const ROW_BYTES: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub session: u32,
    pub time: Time,
    pub event: EventIndex,
    /// Unless it is 0, rows that are equal in this too are one span, which was sent twice.
    pub id: u32,
}

impl Row {
    fn key(&self) -> (u32, Time) {
        (self.session, self.time)
    }

    fn to_words(self) -> [u32; 6] {
        let Self { session, time: Time { whole, billionths }, event, id } = self;
        [session, (whole >> 32) as u32, whole as u32, billionths, event, id]
    }

    fn from_bytes(bytes: &[u8; ROW_BYTES]) -> Self {
        let word = |index| u32::from_ne_bytes(bytes.as_chunks().0[index]);
        let [session, high, low, billionths, event, id] = std::array::from_fn(word);
        let whole = i64::from(high) << 32 | i64::from(low);
        Self { session, time: Time { whole, billionths }, event, id }
    }
}

#[derive(Default)]
pub(super) struct Sorter {
    file: Option<File>,
    /// How many rows the file has.
    written: usize,
    rows: Vec<Row>,
}

impl Sorter {
    pub fn push(&mut self, row: Row) -> io::Result<()> {
        if self.rows.len() == RUN {
            self.rows.sort_by_key(Row::key);
            let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
            let mut out = BufWriter::with_capacity(1 << 16, self.file.insert(file));
            for row in self.rows.drain(..) {
                out.write_all(row.to_words().map(u32::to_ne_bytes).as_flattened())?;
            }
            out.flush()?;
            self.written += RUN;
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn finish(mut self) -> Sorted {
        self.rows.sort_by_key(Row::key);
        Sorted(self)
    }
}

#[derive(Default)]
pub(super) struct Sorted(Sorter);

impl Sorted {
    pub fn len(&self) -> usize {
        self.0.written + self.0.rows.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = io::Result<Row>> {
        let runs = (0..self.len()).step_by(RUN);
        let runs =
            runs.map(|start| Run { unread: start..self.len().min(start + RUN), block: vec![] });
        let mut merge = Merge { sorter: &self.0, runs: runs.collect(), heads: BinaryHeap::new() };
        let failure = (0..merge.runs.len()).try_for_each(|run| merge.enter(run)).err();
        failure.map(Err).into_iter().chain(std::iter::from_fn(move || merge.next().transpose()))
    }
}

struct Run {
    unread: Range<usize>,
    /// The next rows, the first of them last.
    block: Vec<Row>,
}

struct Merge<'s> {
    sorter: &'s Sorter,
    runs: Vec<Run>,
    /// The key of each run's next row. On a tie the earlier run goes first.
    heads: BinaryHeap<Reverse<((u32, Time), usize)>>,
}

impl Merge<'_> {
    fn next(&mut self) -> io::Result<Option<Row>> {
        let Some(Reverse((_, run))) = self.heads.pop() else { return Ok(None) };
        let row = self.runs[run].block.pop();
        self.enter(run).map(|()| row)
    }

    fn enter(&mut self, index: usize) -> io::Result<()> {
        let Run { unread, block } = &mut self.runs[index];
        if block.is_empty() {
            let (start, count) = (unread.start, unread.len().min(BLOCK));
            unread.start += count;
            match self.sorter.file.as_ref().filter(|_| start < self.sorter.written) {
                Some(mut file) => {
                    let mut bytes = vec![0; count * ROW_BYTES];
                    file.seek(SeekFrom::Start((start * ROW_BYTES) as u64))?;
                    file.read_exact(&mut bytes)?;
                    block.extend(bytes.as_chunks().0.iter().map(Row::from_bytes));
                }
                None => block.extend(&self.sorter.rows[start - self.sorter.written..][..count]),
            }
            block.reverse();
        }
        self.heads.extend(block.last().map(|row| Reverse((row.key(), index))));
        Ok(())
    }
}

/// Something for each row, or for none, in memory.
pub(super) struct RowData<T>(Vec<(Row, T)>);

impl<T> Default for RowData<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> RowData<T> {
    pub fn push(&mut self, row: Row, data: T) {
        self.0.push((row, data));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Into the order of [`Sorted`].
    pub fn sort(&mut self) {
        self.0.sort_by_key(|it| it.0.key());
    }

    /// Gives each row its new session, or drops it.
    pub fn renumber(&mut self, sessions: &[Option<u32>]) {
        let mut sessions = sessions.iter().copied();
        self.0
            .retain_mut(|(row, _)| sessions.next().flatten().map(|it| row.session = it).is_some());
    }

    pub fn sessions(&self) -> impl Iterator<Item = Vec<&T>> {
        let sessions = self.0.chunk_by(|a, b| a.0.session == b.0.session);
        sessions.map(|rows| rows.iter().map(|row| &row.1).collect())
    }
}
