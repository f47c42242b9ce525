//! Tells a file's format by its first bytes, and hands it to the reader as bytes or text.

use super::{ReadOptions, geojson, osm};
use crate::props::vectors::{Builder, Space};
use crate::raster::crs::Crs;
use crate::raster::formats::input::Input;
use crate::{Cancel, Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// Why a file cannot be read, without its name.
pub(super) type Cause = String;

const BUFFER_BYTES: usize = 64 << 10;
/// It starts each text of a GeoJSON sequence.
const RECORD_SEPARATOR: u8 = 0x1e;
/// DOS ends a text file with it.
const END_OF_FILE: u8 = 0x1a;

pub(super) fn read(path: &Path, options: &ReadOptions, builder: &mut Builder) -> Result<()> {
    let parse =
        |text: &String| Crs::parse(text).map_err(|cause| Error::invalid("crs", text, format!("usable: {cause}")));
    let mut crs = options.crs.as_ref().map(parse).transpose()?;
    let (input, start) = (Input::open(&options.files, path)?, builder.mark());
    loop {
        let late_crs = input.parse(|bytes| read_bytes(bytes, crs.as_ref(), &options.cancel, builder));
        options.cancel.check()?;
        let Some(late_crs) = late_crs? else { return Ok(()) };
        builder.rewind(&start);
        crs = Some(late_crs);
    }
}

/// Returns a system that the file names only after its features, which must then be read again.
fn read_bytes(
    mut bytes: impl BufRead + Send,
    crs: Option<&Crs>,
    cancel: &Cancel,
    builder: &mut Builder,
) -> Result<Option<Crs>, Cause> {
    let is_gzipped = bytes.fill_buf().map_err(cause)?.starts_with(&[0x1f, 0x8b]);
    let bytes: Box<dyn Read + Send> = if is_gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let mut bytes = BufReader::with_capacity(BUFFER_BYTES, Watched { bytes, cancel });
    let head = bytes.fill_buf().map_err(cause)?;
    if head.get(6..).is_some_and(|name| name.starts_with(b"OSMHeader") || name.starts_with(b"OSMData")) {
        return osm::read_pbf(bytes, cancel, builder).map(|()| None);
    }
    if head.starts_with(b"BZh") || head.starts_with(b"PK\x03\x04") {
        return Err("it is packed with bzip2 or zip; unpack it first".into());
    }
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
    let mut text = BufReader::with_capacity(BUFFER_BYTES, Spaced(text));
    loop {
        let head = text.fill_buf().map_err(cause)?;
        let length = head.len();
        match head.trim_ascii_start().first() {
            Some(b'<') => return osm::read_xml(text, cancel, builder).map(|()| None),
            Some(b'{' | b'[') => return geojson::read(text, crs, builder),
            Some(_) => return Err("it is not GeoJSON, or OpenStreetMap PBF or XML".into()),
            None if length == 0 => return Err("the file is empty".into()),
            None => text.consume(length),
        }
    }
}

pub(super) fn cause(error: impl ToString) -> Cause {
    error.to_string()
}

/// Says what the coordinates that follow mean.
pub(super) fn enter_space(builder: &mut Builder, space: Space) -> Result<(), Cause> {
    if builder.vectors.space != space && !builder.vectors.is_empty() {
        return Err("features in local metres and features in longitude and latitude cannot be read together".into());
    }
    builder.vectors.space = space;
    Ok(())
}

/// Stops a decoder when the work is cancelled, and says what it means when gzip runs out.
struct Watched<'a, R> {
    bytes: R,
    cancel: &'a Cancel,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.cancel.check().map_err(io::Error::other)?;
        self.bytes.read(out).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the file is truncated: its gzip stream ends early"),
            _ => io::Error::other(format!("its gzip stream is damaged: {error}")),
        })
    }
}

/// Makes spaces of the two marks that stand between and after texts. Neither may stand inside JSON or XML.
struct Spaced<R>(R);

impl<R: Read> Read for Spaced<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        for byte in &mut out[..count] {
            *byte = if matches!(*byte, RECORD_SEPARATOR | END_OF_FILE) { b' ' } else { *byte };
        }
        Ok(count)
    }
}
