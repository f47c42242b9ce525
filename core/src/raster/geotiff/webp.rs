//! Chunks of WebP in an image with alpha. The encoder leaves alpha out of an opaque one, which the library refuses.

use super::Cause;
use crate::raster::grid::Window;
use image_webp::{DecodingError, WebPDecoder};
use lru::LruCache;
use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError};

type Pixels = Arc<[[u8; 4]]>;

/// Decoded chunks, by their place in the file and in the image.
pub(super) struct Kept(Mutex<LruCache<(u64, [i32; 2]), Pixels>>);

impl Kept {
    /// It always has room for one, which serves a block's colour and then its alpha.
    pub fn new(count: usize) -> Self {
        Self(Mutex::new(LruCache::new(count.try_into().unwrap_or(std::num::NonZero::<usize>::MIN))))
    }

    pub fn get(&self, key: (u64, [i32; 2]), decode: impl FnOnce() -> crate::Result<Pixels>) -> crate::Result<Pixels> {
        let chunks = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = chunks().get(&key).cloned();
        kept.map_or_else(|| decode().inspect(|pixels| drop(chunks().put(key, pixels.clone()))), Ok)
    }
}

/// The pixels of `chunk`, at least down to the last row of `image`.
pub(super) fn decode(stored: &[u8], chunk: Window, image: Window) -> Result<Pixels, Cause> {
    let damaged = |cause: DecodingError| format!("one of its WebP blocks is damaged: {cause}");
    let mut decoder = WebPDecoder::new(Cursor::new(stored)).map_err(damaged)?;
    let [cols, rows] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    if cols != chunk.width() || !(chunk.intersection(image).height()..=chunk.height()).contains(&rows) {
        return Err(format!("one of its WebP blocks is {cols}x{rows} pixels, unlike the rest"));
    }
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    let mut bytes = vec![0; cols * rows * channels];
    decoder.read_image(&mut bytes).map_err(damaged)?;
    let pixel = |pixel: &[u8]| [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(u8::MAX)];
    Ok(bytes.chunks_exact(channels).map(pixel).collect())
}
