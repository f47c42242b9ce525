//! An open file, as the stream that decoders want.

use super::Cause;
use crate::files::{Bytes, Files};
use crate::{Error, Result};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::OnceLock;

pub(in crate::raster) const MAX_SIDE: u64 = 1 << 22;
const MAX_WHOLE_PIXELS: u64 = 1 << 30;

#[derive(Clone)]
pub(crate) struct Input {
    pub path: PathBuf,
    pub bytes: Arc<dyn Bytes>,
}

pub(crate) type Reader<'a> = BufReader<Stream<'a>>;

impl Input {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let input = Self { path: path.into(), bytes: files.open(path)? };
        if input.size() == 0 {
            return Err(input.malformed("the file is empty"));
        }
        Ok(input)
    }

    pub fn size(&self) -> u64 {
        self.bytes.size()
    }

    pub fn malformed(&self, cause: impl ToString) -> Error {
        Error::malformed(&self.path, cause)
    }

    /// The caller limits `length`, since it is allocated.
    pub fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let (end, size) = (offset.saturating_add(length), self.size());
        if end > size {
            return Err(self.malformed(format!("the file is truncated: it has {size} bytes, and a part ends at {end}")));
        }
        let mut bytes = vec![0; length as usize];
        if length > 0 {
            self.read_into(offset, &mut bytes)?;
        }
        Ok(bytes)
    }

    pub fn read_into(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        self.bytes.read_at(offset, out).map_err(|cause| Error::unreadable(&self.path, cause))
    }

    /// Runs a decoder from the first byte. Decoders blur a failed read with damage, so this tells them apart.
    pub(crate) fn parse<T>(&self, parse: impl FnOnce(Reader) -> Result<T, Cause>) -> Result<T> {
        let failure = OnceLock::new();
        let stream = Stream { bytes: &*self.bytes, position: 0, failure: &failure };
        let parsed = contain(|| parse(BufReader::with_capacity(16 << 10, stream)));
        match failure.into_inner() {
            Some(cause) => Err(Error::unreadable(&self.path, cause)),
            None => parsed.map_err(|cause| self.malformed(cause)),
        }
    }
}

/// Makes a library's panic on a damaged file an error about that file.
pub(in crate::raster) fn contain<T>(decode: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    outcome.unwrap_or_else(|panic| {
        Err(format!("it is damaged in a way that stops its decoder ({})", Error::from_panic(&*panic)))
    })
}

pub(super) fn check_sides([cols, rows]: [u64; 2]) -> Result<[i32; 2], Cause> {
    if [cols, rows].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        return Err(format!("it is {cols}x{rows} pixels; a side must be 1 to {MAX_SIDE}"));
    }
    Ok([cols as i32, rows as i32])
}

/// Refuses a size that is past the limit of a file that is decoded whole, or more than its bytes can hold.
pub(super) fn check_whole(size: [u64; 2], file_bytes: u64, most_pixels_a_byte: f64) -> Result<[i32; 2], Cause> {
    let (sides, [cols, rows]) = (check_sides(size)?, size);
    if cols * rows > MAX_WHOLE_PIXELS {
        let way_out = "save it as a tiled GeoTIFF";
        return Err(format!(
            "it is {cols}x{rows} pixels; the limit for its format is {MAX_WHOLE_PIXELS}, so {way_out}"
        ));
    }
    if (cols * rows) as f64 > file_bytes as f64 * most_pixels_a_byte {
        return Err(format!("its header claims {cols}x{rows} pixels, which its {file_bytes} bytes cannot hold"));
    }
    Ok(sides)
}

pub(crate) struct Stream<'a> {
    bytes: &'a dyn Bytes,
    position: u64,
    failure: &'a OnceLock<String>,
}

impl Read for Stream<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.size().saturating_sub(self.position).min(out.len() as u64) as usize;
        if count > 0 {
            // Of another kind, since a reader would try an interrupted read for ever.
            let failed = |cause: io::Error| io::Error::other(self.failure.get_or_init(|| cause.to_string()).as_str());
            self.bytes.read_at(self.position, &mut out[..count]).map_err(failed)?;
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Stream<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.bytes.size().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
