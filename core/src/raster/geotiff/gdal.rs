//! GDAL's own tags, which say what the values of the first band mean.

use super::Cause;
use crate::raster::source::Scaling;
use tiff_reader::Ifd;

const TAG_METADATA: u16 = 42112;
const TAG_NODATA: u16 = 42113;

pub(super) struct BandNotes {
    pub nodata: Option<f64>,
    pub scaling: Option<Scaling>,
    pub unit: Option<String>,
}

impl BandNotes {
    pub fn new(ifd: &Ifd) -> Result<Self, Cause> {
        let metadata = text(ifd, TAG_METADATA)?.map(roxmltree::Document::parse).transpose();
        let metadata = metadata.map_err(|error| format!("its GDAL metadata is not XML: {error}"))?;
        let item = |role: &str| {
            let mut nodes = metadata.iter().flat_map(|document| document.descendants());
            let item = nodes.find(|node| node.attribute("role") == Some(role) && node.attribute("sample") == Some("0"));
            item?.text().map(str::trim).filter(|text| !text.is_empty())
        };
        let scaling = Scaling {
            scale: number("scale", item("scale"))?.unwrap_or(1.0),
            offset: number("offset", item("offset"))?.unwrap_or(0.0),
        };
        Ok(Self {
            nodata: number("nodata value", text(ifd, TAG_NODATA)?)?,
            scaling: (scaling != Scaling::IDENTITY).then_some(scaling),
            unit: item("unittype").map(String::from),
        })
    }
}

fn text(ifd: &Ifd, code: u16) -> Result<Option<&str>, Cause> {
    let Some(tag) = ifd.tag(code) else {
        return Ok(None);
    };
    let text = tag.value.as_str().ok_or_else(|| format!("its tag {code} is not text"))?;
    Ok(Some(text.trim_end_matches('\0').trim()).filter(|text| !text.is_empty()))
}

fn number(name: &str, text: Option<&str>) -> Result<Option<f64>, Cause> {
    let parse = |text: &str| text.parse().map_err(|_| format!("its {name} {text:?} is not a number"));
    text.map(parse).transpose()
}
