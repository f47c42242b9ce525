//! Finds a TIFF's first image, its overviews and their masks, in the file and in those beside it.

use super::band::Band;
use super::file::File;
use super::unfinished::{ends_blank, lacks_last_chunks};
use crate::Result;
use crate::raster::formats::input::Input;
use crate::raster::formats::{Request, Sidecar};
use tiff_reader::{ExtraSample, Ifd};

const TAG_SUBFILE_TYPE: u16 = 254;
const TAG_ORIENTATION: u16 = 274;
const SUBFILE_OVERVIEW: u32 = 1;
const SUBFILE_MASK: u32 = 4;
/// More than any pyramid has; a damaged file may list thousands.
const MAX_DIRECTORIES: usize = 128;

pub(super) struct Image {
    pub values: Band,
    /// Zero where the values are void.
    pub mask: Option<Band>,
    /// Its kind, if the mask is an alpha band.
    pub alpha: Option<ExtraSample>,
}

impl Image {
    pub fn bands(&self) -> impl Iterator<Item = &Band> {
        std::iter::once(&self.values).chain(&self.mask)
    }

    fn is_unfinished(&self, full: &Self, files: &[File]) -> bool {
        // In a file of their own, all levels may be written side by side, so the coarse ones have every chunk early.
        let is_beside = self.values.file != full.values.file;
        self.bands().zip(full.bands()).any(|(band, full)| lacks_last_chunks(band, full))
            || is_beside && ends_blank(files, &self.values, &full.values)
    }
}

/// A directory, and the index of its file.
type Page<'a> = (usize, &'a Ifd);

fn tag_number(ifd: &Ifd, code: u16) -> Option<u32> {
    ifd.tag(code)?.value.as_u32()
}

fn kind(ifd: &Ifd) -> u32 {
    tag_number(ifd, TAG_SUBFILE_TYPE).unwrap_or(0) & (SUBFILE_OVERVIEW | SUBFILE_MASK)
}

/// The files, of which the first is the one asked for, and the images, largest first.
pub(super) fn find(request: &Request) -> Result<(Vec<File>, Vec<Image>)> {
    let mut files = vec![File::open(request.input.clone())?];
    let mut roles = Vec::new();
    // What follows a second page belongs to that page.
    let own = files[0].tiff.ifds().iter().skip(1).map(kind).take_while(|&kind| kind != 0).take(MAX_DIRECTORIES);
    let own: Vec<u32> = own.collect();
    let lacks_mask = own.iter().all(|kind| kind & SUBFILE_MASK == 0);
    let wanted = [
        (Sidecar::Overviews, !own.contains(&SUBFILE_OVERVIEW), 0),
        (Sidecar::Mask, lacks_mask, SUBFILE_MASK),
        (Sidecar::MaskOverviews, lacks_mask, SUBFILE_MASK),
    ];
    for (sidecar, is_wanted, role) in wanted {
        if let Some(path) = request.siblings.find(&request.input.path, sidecar).filter(|_| is_wanted) {
            match Input::open(request.files, &path).and_then(File::open) {
                // Overviews can be made again from the file itself.
                Err(crate::Error::Malformed { .. }) if role == 0 => continue,
                file => files.push(file?),
            }
            roles.push(role);
        }
    }
    let first = files[0].tiff.ifds().first().ok_or_else(|| request.input.malformed("it holds no image"))?;
    if let Some(other) = tag_number(first, TAG_ORIENTATION).filter(|&orientation| orientation != 1) {
        return Err(request.input.malformed(format!("its TIFF orientation is {other}; only 1 (top left) is read")));
    }
    let inside = files[0].tiff.ifds()[1..=own.len()].iter().map(|ifd| ((0, ifd), kind(ifd)));
    let beside = (1..).zip(&roles).flat_map(|(index, role)| {
        files[index].tiff.ifds().iter().take(MAX_DIRECTORIES).map(move |ifd| ((index, ifd), kind(ifd) | role))
    });
    let pages: Vec<(Page, u32)> = inside.chain(beside).collect();
    let of_kind = |mask: u32| pages.iter().filter(move |page| page.1 & SUBFILE_MASK == mask).map(|page| page.0);

    let band = |(index, ifd): Page, band| {
        Band::new(&files, index, ifd, band).map_err(|cause| files[index].input.malformed(cause))
    };
    let image = |page @ (_, ifd): Page| -> Result<Image> {
        let values = band(page, 0)?;
        let mask = of_kind(SUBFILE_MASK).find(|(_, mask)| (mask.width(), mask.height()) == (ifd.width(), ifd.height()));
        let (alpha_index, alpha) = alpha_band(ifd).filter(|_| mask.is_none()).unzip();
        let mask = mask.map(|mask| (mask, 0)).or(alpha_index.map(|index| (page, index)));
        Ok(Image { values, mask: mask.map(|(page, index)| band(page, index)).transpose()?, alpha })
    };
    let mut images = vec![image((0, first))?];
    // A thumbnail is marked as an overview too.
    for page in of_kind(0).filter(|(_, ifd)| ifd.photometric_interpretation() == first.photometric_interpretation()) {
        // One that is cut short or unfinished can be made again.
        let (Ok(overview), full) = (image(page), &images[0]) else { continue };
        let fits = overview.values.is_overview_of(&full.values) && overview.mask.is_some() == full.mask.is_some();
        if fits && !overview.is_unfinished(full, &files) {
            images.push(overview);
        }
    }
    images[1..].sort_by_key(|image| -image.values.size[0]);
    Ok((files, images))
}

fn alpha_band(ifd: &Ifd) -> Option<(usize, ExtraSample)> {
    let is_alpha = |extra: &ExtraSample| matches!(extra, ExtraSample::AssociatedAlpha | ExtraSample::UnassociatedAlpha);
    let extras = ifd.extra_samples().ok()?;
    let first_extra = usize::from(ifd.samples_per_pixel()).saturating_sub(extras.len()).max(1);
    (first_extra..).zip(extras).find(|(_, extra)| is_alpha(extra))
}
