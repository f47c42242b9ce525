//! Heights that a host computes or fetches, read as a file's are.

use super::grid::{Grid, Window};
use super::source::{Header, MAX_HEIGHT_M, Placement, Scaling, Source};
use super::{Content, RasterOptions};
use crate::error::check_range;
use crate::files::{HeightSource, HeightWindow};
use crate::{Error, Result};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MAX_SIDE: u32 = 1 << 22;

pub(super) struct HostHeights {
    path: PathBuf,
    header: Header,
    source: Arc<dyn HeightSource>,
    version: Option<u128>,
    nodata: f32,
}

impl HostHeights {
    pub fn open(path: &Path, source: Arc<dyn HeightSource>, options: &RasterOptions, content: Content) -> Result<Self> {
        let field = |name: &str| format!("{}: {name}", path.display());
        let RasterOptions { size_px, sample_type, byte_order, encoding, .. } = options;
        let misplaced = [
            ("[colour]", content == Content::Colour),
            ("size_px", size_px.is_some()),
            ("sample_type", sample_type.is_some()),
            ("byte_order", byte_order.is_some()),
            ("encoding", encoding.is_some()),
        ];
        if let Some((key, _)) = misplaced.into_iter().find(|&(_, is_given)| is_given) {
            return Err(Error::invalid(field(key), "given", "left out for a height source"));
        }
        let (size, levels) = (source.size_px(), source.levels());
        size.into_iter().try_for_each(|side| check_range(&field("each of size_px"), side, 1..=MAX_SIDE))?;
        check_range(&field("levels"), levels, 1..=u32::MAX)?;
        let halved = |finer: &[i32; 2]| (*finer != [1, 1]).then(|| finer.map(|side| (side + 1) / 2));
        let header = Header {
            sizes: std::iter::successors(Some(size.map(u32::cast_signed)), halved).take(levels as usize).collect(),
            block_size: [128, 128],
            integer_range: None,
            to_metres: Some(Scaling::IDENTITY),
            placement: Placement::Nowhere,
        };
        let nodata = options.nodata.map_or(f32::NAN, |value| value as f32);
        Ok(Self { path: path.into(), header, version: source.version(), source, nodata })
    }
}

impl Source for HostHeights {
    fn header(&self) -> &Header {
        &self.header
    }

    fn read(&self, image: usize, window: Window, to_metres: Scaling) -> Result<Grid> {
        let asked = HeightWindow {
            level: image as u32,
            level_size_px: self.header.sizes[image].map(i32::unsigned_abs),
            first_px: window.start.map(i32::unsigned_abs),
            size_px: [window.width() as u32, window.height() as u32],
        };
        let mut grid = Grid::void(window);
        let outcome = self.source.read(asked, &mut grid.values);
        outcome.map_err(|cause| Error::unreadable(&self.path, format!("its heights are unavailable: {cause}")))?;
        // Asked afterwards, so that a change during the read shows too.
        if self.source.version() != self.version {
            return Err(super::stamp::changed(&self.path));
        }
        for value in &mut grid.values {
            let height_m = f64::from(*value) * to_metres.scale + to_metres.offset;
            *value = if *value != self.nodata && height_m.abs() < MAX_HEIGHT_M { height_m as f32 } else { f32::NAN };
        }
        Ok(grid)
    }

    fn is_absent(&self, _: Window) -> bool {
        false
    }
}

impl fmt::Debug for HostHeights {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("HostHeights").field(&self.path).field(&self.header).finish()
    }
}
