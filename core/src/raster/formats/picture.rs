//! PNG, JPEG and WebP, as heights or as colours.

use super::encoded::Encoded;
use super::input::check_whole;
use super::plain::Plain;
use super::samples::Voids;
use super::sidecar::Notes;
use super::{Cause, Request, tiles};
use crate::Result;
use crate::raster::colour::pack_rgba;
use crate::raster::source::Source;
use crate::raster::{ByteOrder, Content, Encoding};
use image::codecs::{jpeg::JpegDecoder, webp::WebPDecoder};
use image::{ImageDecoder, ImageError};
use std::io::{BufRead, Cursor, Read, Seek};

/// Most JPEG headers end within this, and the library would read the whole file to find one.
const USUAL_JPEG_HEADER_BYTES: u64 = 64 << 10;
const MAX_BLANK_PIXELS: f64 = 5e6;
/// Channels that differ by more than this, out of 255, are not a grey that an encoder rounded.
const MAX_GREY_SPREAD: u8 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    Png,
    Jpeg,
    WebP,
}

/// Grey or red, green and blue, and then alpha if the count of channels is even.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub size: [i32; 2],
    pub channels: usize,
    pub sample_bytes: usize,
}

/// How a pixel becomes a value.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub content: Content,
    /// PNG is big-endian, but some programs write it otherwise.
    pub order: ByteOrder,
    /// A colour is transparent if all its channels have one of these values.
    pub clear: Voids,
}

impl Reading {
    pub fn of(content: Content) -> Self {
        Self { content, order: ByteOrder::Big, clear: Voids::default() }
    }

    /// Returns how many pixels are not grey.
    fn convert(self, shape: Shape, row: &[u8], values: &mut Vec<f32>) -> usize {
        let high = usize::from(shape.sample_bytes == 2 && self.order == ByteOrder::Little);
        let sample = |pixel: &[u8], channel: usize| match shape.sample_bytes {
            1 => u16::from(pixel[channel]),
            _ => u16::from_be_bytes([pixel[2 * channel + high], pixel[2 * channel + 1 - high]]),
        };
        let (shift, step) = (8 * (shape.sample_bytes - 1), usize::from(shape.channels >= 3));
        let mut coloured = 0;
        values.clear();
        values.extend(row.chunks_exact(shape.channels * shape.sample_bytes).map(|pixel| {
            let stored = [sample(pixel, 0), sample(pixel, step), sample(pixel, 2 * step)];
            let rgb @ [red, green, blue] = stored.map(|channel| (channel >> shift) as u8);
            let alpha = if shape.channels.is_multiple_of(2) { sample(pixel, shape.channels - 1) } else { u16::MAX };
            match self.content {
                _ if alpha == 0 => f32::NAN,
                Content::Heights => {
                    coloured += usize::from(red.abs_diff(green).max(red.abs_diff(blue)) > MAX_GREY_SPREAD);
                    stored[0].into()
                }
                Content::Colour if stored == [stored[0]; 3] && self.clear.contains(stored[0].into()) => f32::NAN,
                Content::Colour => pack_rgba(rgb, f32::from((alpha >> shift) as u8) / 255.0),
            }
        }));
        coloured
    }
}

impl Codec {
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            _ => None,
        }
    }

    /// Reads the header of a file of `bytes`.
    pub fn shape(self, mut reader: impl BufRead + Seek, bytes: u64) -> Result<Shape, Cause> {
        match self {
            Self::Png => png_shape(&png_reader(reader)?, bytes),
            Self::WebP => self.shape_of(&WebPDecoder::new(reader).map_err(damaged)?, bytes),
            Self::Jpeg => {
                let mut start = Vec::new();
                reader.by_ref().take(USUAL_JPEG_HEADER_BYTES).read_to_end(&mut start).map_err(|e| e.to_string())?;
                let decoder = JpegDecoder::new(Cursor::new(start)).or_else(|_| {
                    reader.rewind()?;
                    JpegDecoder::new(Cursor::new(read_all(reader)?))
                });
                self.shape_of(&decoder.map_err(damaged)?, bytes)
            }
        }
    }

    fn shape_of(self, decoder: &impl ImageDecoder, bytes: u64) -> Result<Shape, Cause> {
        // A JPEG spends at least a bit on each block of 8x8. A blank WebP spends next to nothing, and may be a tile.
        let for_a_tile = MAX_BLANK_PIXELS / bytes.max(1) as f64;
        let most_pixels_a_byte = if self == Self::Jpeg { 512.0 } else { for_a_tile.max(10_000.0) };
        let (cols, rows) = decoder.dimensions();
        let size = check_whole([cols, rows].map(u64::from), bytes, most_pixels_a_byte)?;
        Ok(Shape { size, channels: decoder.color_type().channel_count().into(), sample_bytes: 1 })
    }

    /// Hands over each row of a picture of a known `shape`. Returns how many pixels are not grey.
    pub fn decode(
        self,
        reader: impl BufRead + Seek,
        shape: Shape,
        reading: Reading,
        mut take: impl FnMut(&[f32]) -> Result<(), Cause>,
    ) -> Result<usize, Cause> {
        let (mut values, mut coloured) = (Vec::new(), 0);
        let mut take_row = |row: &[u8]| {
            coloured += reading.convert(shape, row, &mut values);
            take(&values)
        };
        let row_bytes = shape.size[0] as usize * shape.channels * shape.sample_bytes;
        let bytes = row_bytes * shape.size[1] as usize;
        let whole = match self {
            Self::Png => {
                let mut png = png_reader(reader)?;
                let mut whole = Vec::new();
                if png.info().interlaced {
                    whole = zeroed(bytes)?;
                    png.next_frame(&mut whole).map_err(damaged_png)?;
                } else {
                    while let Some(row) = png.next_row().map_err(damaged_png)? {
                        take_row(row.data())?;
                    }
                }
                whole
            }
            Self::Jpeg => {
                let file = read_all(reader).map_err(|cause| cause.to_string())?;
                check_jpeg_ends(&file)?;
                decode_whole(JpegDecoder::new(Cursor::new(file)).map_err(damaged)?, bytes)?
            }
            Self::WebP => decode_whole(WebPDecoder::new(reader).map_err(damaged)?, bytes)?,
        };
        whole.chunks(row_bytes).try_for_each(take_row)?;
        Ok(coloured)
    }
}

fn damaged(cause: ImageError) -> Cause {
    format!("the picture is damaged or truncated: {cause}")
}

fn damaged_png(cause: png::DecodingError) -> Cause {
    format!("the PNG is damaged or truncated: {cause}")
}

fn png_reader<R: BufRead + Seek>(reader: R) -> Result<png::Reader<R>, Cause> {
    let mut decoder = png::Decoder::new(reader);
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (cols, rows) = decoder.read_header_info().map_err(damaged_png)?.size();
    check_whole([cols, rows].map(u64::from), u64::MAX, 1.0)?;
    decoder.read_info().map_err(damaged_png)
}

fn png_shape(png: &png::Reader<impl BufRead + Seek>, bytes: u64) -> Result<Shape, Cause> {
    // Deflate packs at most 1032 bytes into one.
    let most_pixels_a_byte = 1032.0 * 8.0 / png.info().bits_per_pixel() as f64;
    let size = check_whole([png.info().width, png.info().height].map(u64::from), bytes, most_pixels_a_byte)?;
    let (colour, depth) = png.output_color_type();
    Ok(Shape { size, channels: colour.samples(), sample_bytes: if depth == png::BitDepth::Sixteen { 2 } else { 1 } })
}

fn read_all(mut reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map(|_| bytes)
}

/// The library paints what is missing grey.
fn check_jpeg_ends(file: &[u8]) -> Result<(), Cause> {
    let [start_of_scan, end_of_image] = [0xda, 0xd9].map(|code| file.windows(2).rposition(|pair| pair == [0xff, code]));
    if end_of_image < start_of_scan { Err("the JPEG is truncated".into()) } else { Ok(()) }
}

fn zeroed(bytes: usize) -> Result<Vec<u8>, Cause> {
    bytemuck::try_zeroed_vec(bytes).map_err(|()| format!("there is no memory for its {bytes} bytes of pixels"))
}

fn decode_whole(decoder: impl ImageDecoder, bytes: usize) -> Result<Vec<u8>, Cause> {
    if decoder.total_bytes() != bytes as u64 {
        return Err("the picture is damaged: it has two sizes".into());
    }
    let mut pixels = zeroed(bytes)?;
    decoder.read_image(&mut pixels).map_err(damaged)?;
    Ok(pixels)
}

pub(super) fn open(request: &Request, codec: Codec) -> Result<Box<dyn Source>> {
    let Request { input, options, content, .. } = request;
    let shape = input.parse(|reader| codec.shape(reader, input.size()))?;
    let notes = Notes::default().with_sidecars(request)?;
    if notes.of_pixel.is_none()
        && let Some(tile) = tiles::open_single(request, shape)?
    {
        return Ok(Box::new(tile));
    }
    let reading = Reading { order: options.byte_order.unwrap_or(ByteOrder::Big), ..Reading::of(*content) };
    let encoding = request.colour_encoding();
    if encoding.is_some() && shape.channels < 3 {
        return Err(input.malformed("it is grey, and its encoding needs red, green and blue"));
    }
    if encoding.is_some() || *content == Content::Colour {
        let clear = if encoding.is_some() { Voids::default() } else { Voids([notes.nodata, options.nodata]) };
        let reading = Reading { content: Content::Colour, clear, ..reading };
        let colours = Plain::decoded(&request.for_colours(), shape.size, &notes, move |reader, sink| {
            codec.decode(reader, shape, reading, |row| sink.push_floats(row)).map(|_| Vec::new())
        })?;
        return Ok(Encoded::wrap(Box::new(colours), encoding, options.nodata));
    }
    let is_said_grey = options.encoding == Some(Encoding::Grey);
    let mut heights = Plain::decoded(request, shape.size, &notes, move |reader, sink| {
        let coloured = codec.decode(reader, shape, reading, |row| sink.push_floats(row))?;
        let is_colour = !is_said_grey && coloured > shape.size[0] as usize * shape.size[1] as usize / 10;
        let notice =
            "it is in colour, and only its red is read as height; if it is Terrain-RGB or Terrarium, set encoding";
        Ok(Vec::from_iter(is_colour.then(|| notice.into())))
    })?;
    heights.header.integer_range = Some([0.0, if shape.sample_bytes == 2 { 65535.0 } else { 255.0 }]);
    heights.assumed_order = (shape.sample_bytes == 2).then_some(reading.order);
    Ok(Box::new(heights))
}
