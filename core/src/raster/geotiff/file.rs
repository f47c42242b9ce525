//! One TIFF file, parsed by the library from our bytes.

use super::webp::Kept;
use crate::files::Bytes;
use crate::raster::formats::input::{Input, contain};
use crate::{Error, Result};
use std::collections::BTreeSet;
use std::sync::Arc;
use tiff_reader::source::TiffSource;
use tiff_reader::{ByteOrder, Ifd, OpenOptions, ParseBudgets, TiffError, TiffFile};

pub(super) const MAX_CHUNK_BYTES: u64 = 256 << 20;
pub(super) const CHUNK_CACHE_SLOTS: usize = 1 << 14;
const TAG_SAMPLE_FORMAT: u64 = 339;
const SHORT: u64 = 3;

pub(super) struct File {
    pub input: Input,
    pub tiff: TiffFile,
    pub webp_chunks: Kept,
    /// The offsets of the directories whose samples are half floats. The library is told that they are unsigned.
    half_floats: BTreeSet<u64>,
    /// The bytes that tell it so.
    patches: BTreeSet<u64>,
}

impl File {
    pub fn open(input: Input) -> Result<Self> {
        let tiff = parse(&input, BTreeSet::new(), 0)?;
        let mut file =
            Self { input, tiff, webp_chunks: Kept::new(1), half_floats: BTreeSet::new(), patches: BTreeSet::new() };
        let is_half = |ifd: &&Ifd| {
            let all =
                |values: Result<Vec<u16>, _>, wanted| values.is_ok_and(|all| all.iter().all(|&one| one == wanted));
            ifd.tag(TAG_SAMPLE_FORMAT as u16).is_some() && all(ifd.sample_format(), 3) && all(ifd.bits_per_sample(), 16)
        };
        file.half_floats = file.tiff.ifds().iter().filter(is_half).map(Ifd::offset).collect();
        for offset in file.half_floats.clone() {
            let formats = file.sample_format_bytes(offset)?;
            file.patches.extend(formats);
        }
        if !file.patches.is_empty() {
            file.set_cache(0)?;
        }
        Ok(file)
    }

    /// The size of the library's cache is fixed when it parses, and only parsing reveals the need.
    pub fn set_cache(&mut self, bytes: u64) -> Result<()> {
        self.tiff = parse(&self.input, self.patches.clone(), bytes as usize)?;
        Ok(())
    }

    pub fn has_half_floats(&self, ifd: &Ifd) -> bool {
        self.half_floats.contains(&ifd.offset())
    }

    pub fn is_big_endian(&self) -> bool {
        self.tiff.byte_order() == ByteOrder::BigEndian
    }

    /// Where the low byte of each SampleFormat value of a directory lies.
    fn sample_format_bytes(&self, directory: u64) -> Result<Vec<u64>> {
        let number = |bytes: &[u8]| {
            let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
            if self.is_big_endian() { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
        };
        let (count_bytes, word) = if self.tiff.is_bigtiff() { (8, 8) } else { (2, 4) };
        let (first, entry_bytes) = (directory + count_bytes, 4 + 2 * word);
        let count = number(&self.input.read(directory, count_bytes)?);
        let entries = self.input.read(first, count.saturating_mul(entry_bytes as u64))?;
        let mut entries = (first..).step_by(entry_bytes).zip(entries.chunks(entry_bytes));
        let found =
            entries.find(|(_, entry)| (number(&entry[..2]), number(&entry[2..4])) == (TAG_SAMPLE_FORMAT, SHORT));
        Ok(found.map_or(Vec::new(), |(offset, entry)| {
            let values = number(&entry[4..4 + word]).min(u16::MAX.into());
            let start = if 2 * values <= word as u64 { offset + 4 + word as u64 } else { number(&entry[4 + word..]) };
            (0..values).map(|index| start.saturating_add(2 * index + u64::from(self.is_big_endian()))).collect()
        }))
    }

    /// Runs a call into the library, and names this file in its error.
    pub fn call<T>(&self, call: impl FnOnce(&TiffFile) -> Result<T, TiffError>) -> Result<T> {
        guard(&self.input, || call(&self.tiff))
    }
}

fn parse(input: &Input, patches: BTreeSet<u64>, cache_bytes: usize) -> Result<TiffFile> {
    let usual = ParseBudgets::default();
    // Tags may share their bytes, so a small file could claim far more of them than it has.
    let most_tag_bytes = (2 * input.size() + (1 << 20)).min(usual.max_metadata_value_bytes as u64) as usize;
    let options = OpenOptions {
        block_cache_bytes: cache_bytes,
        block_cache_slots: CHUNK_CACHE_SLOTS.min(cache_bytes),
        decode_output_bytes: MAX_CHUNK_BYTES as usize,
        parse_budgets: ParseBudgets { max_metadata_value_bytes: most_tag_bytes, ..usual },
    };
    guard(input, || {
        TiffFile::from_source_with_options(Arc::new(Patched { bytes: input.bytes.clone(), patches }), options)
    })
}

fn guard<T>(input: &Input, call: impl FnOnce() -> Result<T, TiffError>) -> Result<T> {
    contain(|| Ok(call())).map_err(|cause| input.malformed(cause))?.map_err(|error| match error {
        TiffError::Io(cause, _) => Error::unreadable(&input.path, cause),
        TiffError::InvalidMagic => input.malformed("it is not a TIFF file"),
        TiffError::Truncated { .. } | TiffError::OffsetOutOfBounds { .. } => {
            input.malformed(format!("the file is truncated: {error}"))
        }
        _ => input.malformed(error),
    })
}

struct Patched {
    bytes: Arc<dyn Bytes>,
    /// The bytes that read as 1.
    patches: BTreeSet<u64>,
}

impl TiffSource for Patched {
    fn len(&self) -> u64 {
        self.bytes.size()
    }

    fn read_exact_at(&self, offset: u64, length: usize) -> Result<Vec<u8>, TiffError> {
        let Some(end) = offset.checked_add(length as u64).filter(|&end| end <= self.len()) else {
            return Err(TiffError::OffsetOutOfBounds { offset, length: length as u64, data_len: self.len() });
        };
        let mut bytes = vec![0; length];
        self.bytes.read_at(offset, &mut bytes).map_err(|cause| TiffError::Io(cause, String::new()))?;
        self.patches.range(offset..end).for_each(|patch| bytes[(patch - offset) as usize] = 1);
        Ok(bytes)
    }
}
