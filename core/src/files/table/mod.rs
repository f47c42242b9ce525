//! CSV files as people and spreadsheets save them: finds the header and separator, and reads rows a batch at a time.

mod lines;
mod number;

pub use number::{DecimalMark, Doubt, Marks, Number, Readings};

pub(crate) use number::tidied;

use csv::{ByteRecord, Reader, ReaderBuilder};
use lines::Lines;
use std::io::{self, Cursor, Read};

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// The header must lie this near the start.
const HEAD_BYTES: u64 = 64 << 10;
const MAX_ROW_BYTES: u64 = 1 << 20;
const BATCH_ROWS: usize = 1 << 14;
const BATCH_BYTES: u64 = 4 << 20;

/// What is wrong with a table, for a caller to put after the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

type Result<T> = std::result::Result<T, Fault>;

/// The line that a table starts with.
pub struct Header<'a> {
    pub is_named: &'a dyn Fn(&ByteRecord) -> bool,
    /// For errors, such as "lon,lat or x,y".
    pub columns: &'a str,
}

pub struct Row {
    /// Where it starts, counting from 1.
    pub line: u64,
    /// As many as the header has.
    pub cells: ByteRecord,
}

pub struct Table<'a> {
    pub header: Row,
    pub separator: u8,
    reader: Reader<RowLimit<'a>>,
}

impl<'a> Table<'a> {
    pub fn open(bytes: impl Read + 'a, Header { is_named, columns }: Header) -> Result<Self> {
        let mut text = Lines::new(encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes));
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(|cause| Fault(cause.to_string()))?;
        if head.trim_ascii().is_empty() {
            return Err(Fault(format!("it is empty; it needs a header with the columns {columns}, and then its rows")));
        }
        let Some((lines_above, separator)) = find_header(&head, is_named) else {
            let first_line = head.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
            return Err(Fault(format!(
                "no header names the columns {columns} (it starts {}); add one, with commas, semicolons or tabs between the names",
                quoted(first_line)
            )));
        };
        // Blanking the lines above the header keeps their count, and hides any stray quote in them.
        let title_bytes = head.split_inclusive(|&byte| byte == b'\n').take(lines_above).map(<[u8]>::len).sum::<usize>();
        head.splice(..title_bytes, std::iter::repeat_n(b'\n', lines_above));

        let text = RowLimit { text: Box::new(Cursor::new(head).chain(text)), bytes_left: 0, has_ended: false };
        let header = Row { line: 0, cells: ByteRecord::new() };
        let mut table = Self { header, separator, reader: parser(separator).from_reader(text) };
        table.header = table.next_row()?.expect("the header was found in this text");
        Ok(table)
    }

    /// Empty at the end of the file.
    pub fn next_batch(&mut self) -> Result<Vec<Row>> {
        let (mut rows, start) = (Vec::new(), self.reader.position().byte());
        while rows.len() < BATCH_ROWS && (rows.is_empty() || self.reader.position().byte() < start + BATCH_BYTES) {
            let Some(mut row) = self.next_row()? else { break };
            let width = self.header.cells.len();
            if let Some(surplus) = row.cells.iter().skip(width).find(|cell| !cell.is_empty()) {
                return Err(Fault(format!(
                    "line {}: {} lies past the header's {width} columns; name every column, and put quotes round any value that holds a {:?}",
                    row.line,
                    quoted(surplus),
                    char::from(self.separator)
                )));
            }
            // Files that were joined end to end repeat their header.
            if row.cells != self.header.cells {
                (row.cells.len()..width).for_each(|_| row.cells.push_field(b""));
                rows.push(row);
            }
        }
        Ok(rows)
    }

    /// The next row that is not blank, without its empty last cells.
    fn next_row(&mut self) -> Result<Option<Row>> {
        let mut cells = ByteRecord::with_capacity(64, 4);
        loop {
            self.reader.get_mut().bytes_left = MAX_ROW_BYTES;
            if !self.reader.read_byte_record(&mut cells).map_err(|cause| Fault(cause.to_string()))? {
                return match self.reader.get_ref().bytes_left {
                    0 => Err(Fault("it has more than 1 MiB of blank lines in a row".into())),
                    _ => Ok(None),
                };
            }
            // Every line ends in LF, so only an open quote or the limit runs a row into the end of the text.
            let is_cut_short = self.reader.get_ref().has_ended;
            let breaks = cells.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            let line = self.reader.position().line() - breaks - u64::from(!is_cut_short);
            if is_cut_short {
                return Err(Fault(format!(
                    "line {line}: a quote is never closed, or the row is over the limit of 1 MiB"
                )));
            }
            // Trimming copies the row.
            if cells.iter().any(|cell| cell.trim_ascii().len() < cell.len()) {
                cells.trim();
            }
            if let Some(last) = (0..cells.len()).rfind(|&column| !cells[column].is_empty()) {
                cells.truncate(last + 1);
                return Ok(Some(Row { line, cells }));
            }
        }
    }
}

/// A cell, short enough for a message.
pub fn quoted(cell: &[u8]) -> String {
    format!("\"{}\"", String::from_utf8_lossy(cell).chars().take(60).collect::<String>())
}

/// The words of a column's name, in lower case.
pub fn words(name: &[u8]) -> Vec<String> {
    let name = String::from_utf8_lossy(name);
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn parser(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// The index of the first line that names the columns, and the separator with which it does.
fn find_header(head: &[u8], is_named: &dyn Fn(&ByteRecord) -> bool) -> Option<(usize, u8)> {
    head.split(|&byte| byte == b'\n').enumerate().find_map(|(index, line)| {
        let names_them = |&separator: &u8| {
            let mut cells = ByteRecord::new();
            line.contains(&separator)
                && parser(separator).from_reader(line).read_byte_record(&mut cells).is_ok()
                && is_named(&cells)
        };
        SEPARATORS.into_iter().find(names_them).map(|separator| (index, separator))
    })
}

/// Ends the text early when one row runs on, so that an open quote cannot pull a whole file into memory.
struct RowLimit<'a> {
    text: Box<dyn Read + 'a>,
    bytes_left: u64,
    has_ended: bool,
}

impl Read for RowLimit<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.by_ref().take(self.bytes_left).read(buffer)?;
        self.bytes_left -= count as u64;
        self.has_ended = count == 0;
        Ok(count)
    }
}
