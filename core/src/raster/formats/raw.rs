//! Samples with no header of their own: described by the user, by a `.hdr`, or by being a square.

use super::input::{Input, check_sides};
use super::names::{Sidecar, extension};
use super::notices::is_wild;
use super::plain::{Layout, Plain, Store};
use super::samples::{Number, SampleFormat};
use super::sidecar::Notes;
use super::{Request, hdr, oblong};
use crate::Result;
use crate::raster::{ByteOrder, SampleType};

const STRETCHES: u64 = 7;
const STRETCH_BYTES: u64 = 4096;
const MIN_WORDS: usize = 64;

pub(super) fn open(request: &Request) -> Result<Plain> {
    let Request { input, options, .. } = request;
    let extension = extension(&input.path);
    // A Radiance picture has the same extension.
    let parse =
        |text: &str| (!text.starts_with("#?")).then(|| hdr::parse(text, &extension, options.sample_type)).transpose();
    let described = match options.size_px {
        None => request.parse_sidecar(Sidecar::Layout, parse)?.flatten(),
        Some(_) => None,
    };
    let (mut layout, notes) = match described {
        Some((layout, needed, _)) if needed != input.size() && layout.bytes() != input.size() => {
            let ([cols, rows], size) = (layout.size, input.size());
            return Err(
                input.malformed(format!("it has {size} bytes, and its .hdr says {cols}x{rows}, which is {needed}"))
            );
        }
        Some((layout, _, notes)) => (layout, notes),
        None => (infer(request, &extension)?, Notes::default()),
    };
    layout.order = options.byte_order.unwrap_or(layout.order);
    Plain::new(request, layout, Store::File(input.bytes.clone()), &notes.with_sidecars(request)?)
}

pub(super) fn format_of(sample_type: SampleType) -> SampleFormat {
    let (number, bits) = match sample_type {
        SampleType::U8 => (Number::Unsigned, 8),
        SampleType::U16 => (Number::Unsigned, 16),
        SampleType::I16 => (Number::Signed, 16),
        SampleType::U32 => (Number::Unsigned, 32),
        SampleType::I32 => (Number::Signed, 32),
        SampleType::F32 => (Number::Float, 32),
    };
    SampleFormat { number, bits }
}

fn infer(request: &Request, extension: &str) -> Result<Layout> {
    let Request { input, options, .. } = request;
    let bytes = input.size();
    let types = match (options.sample_type, extension) {
        (Some(given), _) => vec![given],
        (None, "r16") => vec![SampleType::U16],
        (None, "r32" | "f32" | "flt") => vec![SampleType::F32],
        (None, "bil" | "bsq" | "bip" | "dem") if options.size_px.is_none() => {
            let way_out = "if it is raw, give size_px, sample_type and byte_order, and if not, convert it to a GeoTIFF";
            return Err(input.malformed(format!("it has no .hdr beside it; {way_out}")));
        }
        (None, _) => vec![SampleType::U16, SampleType::F32],
    };
    let candidates = types.iter().map(|&sample_type| {
        let sample_bytes = format_of(sample_type).bytes() as u64;
        let side = ((bytes as f64 / sample_bytes as f64).sqrt().round() as u64).max(1);
        let [cols, rows] = options.size_px.map_or([side; 2], |size| size.map(u64::from));
        (cols * rows * sample_bytes, [cols, rows], sample_type)
    });
    let (needed, [cols, rows], sample_type) = candidates
        .min_by_key(|(needed, ..)| needed.abs_diff(bytes))
        .ok_or_else(|| input.malformed("it has no sample type"))?;
    if needed != bytes {
        let way_out = match options.size_px {
            Some(_) => "check size_px and sample_type",
            None => "if it is whole and not a square, give size_px and sample_type",
        };
        let name = sample_type.name();
        return Err(input
            .malformed(format!("it has {bytes} bytes, and {cols}x{rows} samples of {name} need {needed}; {way_out}")));
    }
    // A square of either type is as long as a map of the other that is twice as wide as it is tall.
    let is_guess = types.len() > 1 && options.size_px.is_none();
    if is_guess && holds_floats(input)?.is_some_and(|holds| holds != (sample_type == SampleType::F32)) {
        let name = sample_type.name();
        let cause =
            format!("its {bytes} bytes would make a square of {cols}x{rows} {name}, and do not look like that type");
        return Err(input.malformed(format!("{cause}; give size_px and sample_type")));
    }
    let size = check_sides([cols, rows]).map_err(|cause| input.malformed(cause))?;
    let layout = Layout::packed(size, format_of(sample_type), options.byte_order.unwrap_or(ByteOrder::Little));
    if options.size_px.is_none()
        && let Some([width, height]) = oblong::better_size(input, &layout)?
    {
        let cause = format!("its {bytes} bytes would make a square of {cols}x{rows}, and look like {width}x{height}");
        return Err(input.malformed(format!("{cause}; give size_px")));
    }
    Ok(layout)
}

/// Whether a few stretches of a file are 32-bit floats, in either byte order. `None` if they are too blank to tell.
fn holds_floats(input: &Input) -> Result<Option<bool>> {
    let (mut words, stride) = (Vec::new(), input.size() / STRETCHES / 4 * 4);
    for index in 0..STRETCHES {
        let bytes = input.read(index * stride, stride.min(STRETCH_BYTES))?;
        words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
    }
    let fill = [0, u32::MAX, f32::MIN.to_bits()];
    words.retain(|word| !fill.contains(word) && !fill.contains(&word.swap_bytes()));
    let most = |test: fn(u32) -> bool| {
        let count = |order: fn(u32) -> u32| words.iter().filter(|&&word| test(order(word))).count();
        count(|word| word).max(count(u32::swap_bytes))
    };
    // Neighbouring 16-bit heights are alike, and the two halves of a float are not.
    let pairs = most(|word| {
        let [low, high] = [word as u16, (word >> 16) as u16];
        low != 0 && high != 0 && (low.wrapping_sub(high) as i16).unsigned_abs() < 2048
    });
    let floats = most(|word| !is_wild(word));
    Ok((words.len() >= MIN_WORDS).then_some(pairs < words.len() / 2 && floats > words.len() * 7 / 8))
}
