//! The coordinate system of an export, and how it lies on the world.

use super::{Area, Format, Request};
use crate::geo::Shape;
use crate::raster::crs::{Crs, Ellipsoid, Transform};
use crate::world::World;
use crate::{Error, Result};
use glam::{DAffine2, DVec2};

/// A heightmap of a wider part of a body stays in degrees, since no flat map of it is true.
const WIDEST_FLAT_DEGREES: f64 = 60.0;
/// How many steps across an area are projected to find its extent.
const PROBE_STEPS: u32 = 32;

pub(super) struct Chart {
    pub crs: Crs,
    link: Link,
    /// The least and greatest coordinates of the area, in the system's units.
    pub extent: [DVec2; 2],
    /// The metres in one of those units, in the middle of the area.
    pub unit_m: DVec2,
}

enum Link {
    /// To the world's map coordinates.
    Affine(DAffine2),
    LonLat(Box<Transform>),
}

impl Chart {
    pub fn new(world: &World, request: &Request, format: Format) -> Result<Self> {
        let area = checked(world, request.area)?;
        let (crs, map_of_own) = match (&request.crs, *world.shape()) {
            (Some(crs), _) => return Self::projected(world, crs, area),
            (None, Shape::Plane { .. }) => plane_system(world, format),
            (None, Shape::Ellipsoid { .. }) => match flat_centre(area, format) {
                Some([lon, lat]) => {
                    let crs = Crs::centred_on(body(world), lon, lat).map_err(Error::Unsupported)?;
                    return Self::projected(world, &crs, area);
                }
                None => (Crs::degrees_on(body(world)), DAffine2::IDENTITY),
            },
        };
        let [least, most] = map_extent(world, area)?.map(|corner| map_of_own.inverse().transform_point2(corner));
        let unit_m = match world.shape() {
            Shape::Plane { .. } => map_of_own.matrix2 * DVec2::ONE,
            Shape::Ellipsoid { .. } => DVec2::splat(body(world).equatorial_m.to_radians()),
        };
        Ok(Self { crs, link: Link::Affine(map_of_own), extent: [least, most], unit_m })
    }

    fn projected(world: &World, crs: &Crs, area: Area) -> Result<Self> {
        let own_body =
            if world.shape().is_plane() { world.raster().and_then(|r| r.crs()?.body()) } else { Some(body(world)) };
        let [lon, lat] = match area {
            Area::Around { place, .. } => place,
            Area::Degrees([west, south, east, north]) => [(west + east) / 2.0, (south + north) / 2.0],
            Area::Whole | Area::Metres(_) => {
                world.lon_lat_of_map((map_extent(world, area)?.iter().sum::<DVec2>() / 2.0).into())?
            }
        };
        let Some(figure) = crs.body().filter(|figure| own_body.is_some_and(|own| own.is_sized_as(*figure))) else {
            let radius_m = own_body.map_or(0.0, |own| own.equatorial_m);
            return Err(Error::invalid(
                "the output's system",
                crs,
                format!("on the world's own body, of radius {radius_m} m"),
            ));
        };
        let unusable =
            |cause: &str| Error::invalid("the output's system", crs, format!("able to map the area, but {cause}"));
        let transform = Transform::near(crs, DVec2::new(lon, lat)).map_err(|cause| unusable(&cause))?;
        let own_of = |place: [f64; 2]| {
            transform
                .own_of(place.into())
                .ok_or_else(|| unusable(&format!("it cannot reach {},{}", place[0], place[1])))
        };
        let unit_m = crs.unit_m().map_or_else(|| DVec2::splat(figure.equatorial_m.to_radians()), DVec2::splat);
        let extent = match area {
            Area::Around { place, size_m } => {
                let true_unit_m = if crs.is_geographic() { figure.metres_per_degree(lat) } else { unit_m };
                let (centre, half) = (own_of(place)?, DVec2::from(size_m) / true_unit_m / 2.0);
                [centre - half, centre + half]
            }
            Area::Degrees(degrees) => hull(corners(degrees), |place| own_of(place.into()))?,
            _ => {
                let map @ [low, high] = map_extent(world, area)?;
                let [least, most] = hull(map, |map| own_of(world.lon_lat_of_map(map.into())?))?;
                let may_hold_pole = crs.is_geographic() && world.raster().is_some_and(|file| !file.lon_lat_is_linear());
                let is_inside = |at: DVec2| may_hold_pole && at.cmpgt(low).all() && at.cmplt(high).all();
                let holds = |&lat: &f64| world.map_of_lon_lat(lon, lat).is_ok_and(|at| is_inside(at.into()));
                let round = |lat: f64| [DVec2::new(-180.0, least.y.min(lat)), DVec2::new(180.0, most.y.max(lat))];
                [-90.0, 90.0].into_iter().find(holds).map_or([least, most], round)
            }
        };
        Ok(Self { crs: crs.clone(), link: Link::LonLat(transform.into()), extent, unit_m })
    }

    /// The world's map coordinates, which may lie off a plane. `None` off the system's own map.
    #[inline]
    pub fn map_of_own(&self, world: &World, own: DVec2) -> Option<[f64; 2]> {
        match &self.link {
            Link::Affine(map_of_own) => Some(map_of_own.transform_point2(own).into()),
            Link::LonLat(_) if self.crs.is_geographic() && own.y.abs() > 100.0 => None,
            Link::LonLat(transform) => {
                transform.lon_lat_of(own).and_then(|place| world.map_of_lon_lat(place.x, place.y).ok())
            }
        }
    }

    /// From the world's map coordinates, if that is an affine function.
    pub fn own_of_map(&self) -> Option<DAffine2> {
        if let Link::Affine(map_of_own) = self.link { Some(map_of_own.inverse()) } else { None }
    }
}

/// With east above west, and a place on a plane turned into a box.
fn checked(world: &World, area: Area) -> Result<Area> {
    let refused = |numbers: &[f64], expected| Err(Error::invalid("the region", format!("{numbers:?}"), expected));
    match area {
        Area::Degrees(degrees @ [west, south, east, north]) => {
            let east = if east < west { east + 360.0 } else { east };
            let is_in_order = west < east && east - west <= 360.0 && -90.0 <= south && south < north && north <= 90.0;
            if !(is_in_order && west.abs() <= 360.0) {
                return refused(&degrees, "west, south, east and north, in degrees");
            }
            Ok(Area::Degrees([west, south, east, north]))
        }
        Area::Metres(metres) if !world.shape().is_plane() => refused(&metres, "in degrees, as the world is a body"),
        Area::Metres(metres @ [west, south, east, north]) if !(west < east && south < north) => {
            refused(&metres, "west, south, east and north, in metres from the centre")
        }
        Area::Around { size_m, .. } if !size_m.iter().all(|side| (1e-3..=1e8).contains(side)) => {
            refused(&size_m, "from 0.001 to 1e8 m a side")
        }
        Area::Around { place: place @ [x, y], size_m: [width, height] } => {
            world.shape().foot_of_map(place)?;
            let metres = [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0];
            Ok(if world.shape().is_plane() { Area::Metres(metres) } else { area })
        }
        _ => Ok(area),
    }
}

/// The middle of a part of a body that is to be written in metres.
fn flat_centre(area: Area, format: Format) -> Option<[f64; 2]> {
    match area {
        Area::Around { place, .. } => Some(place),
        Area::Degrees([west, south, east, north]) if format != Format::GeoTiff => ((east - west).max(north - south)
            <= WIDEST_FLAT_DEGREES)
            .then_some([(west + east) / 2.0, (south + north) / 2.0]),
        _ => None,
    }
}

/// The nearest figure that a coordinate system can have: round at the equator, and not prolate.
fn body(world: &World) -> Ellipsoid {
    let Shape::Ellipsoid { radii_m } = *world.shape() else { return Ellipsoid::WGS_84 };
    let own = Ellipsoid { equatorial_m: radii_m.max_element(), polar_m: radii_m.z };
    let is_the_earth = own.is_earth_sized() && world.raster().is_some_and(|raster| raster.is_on_earth());
    if is_the_earth { Ellipsoid::WGS_84 } else { own }
}

/// That of the plane's file, or else the plane's own metres.
fn plane_system(world: &World, format: Format) -> (Crs, DAffine2) {
    let placed = world.raster().and_then(|raster| Some((raster, raster.crs()?)));
    let Some((raster, crs)) = placed.filter(|_| format == Format::GeoTiff) else {
        return (Crs::local("it counts from the centre of a plane"), DAffine2::IDENTITY);
    };
    // Far apart, so that rounding in the large coordinates of a national grid does not tilt the result.
    let reach_m = world.shape().radius_m();
    let [centre, corner] = [0.0, reach_m].map(|m| DVec2::from(raster.own_of_map([m; 2])));
    let unit_m = reach_m / (corner - centre);
    let shift = DVec2::from(world.map_of_raster(raster, [0.0; 2]).unwrap_or_default());
    (crs.clone(), DAffine2::from_scale_angle_translation(unit_m, 0.0, shift - centre * unit_m))
}

/// The box of map coordinates that holds the part of an area that is on the world.
fn map_extent(world: &World, area: Area) -> Result<[DVec2; 2]> {
    let Shape::Plane { size_m } = *world.shape() else {
        return Ok(corners(if let Area::Degrees(degrees) = area { degrees } else { [-180.0, -90.0, 180.0, 90.0] }));
    };
    let half = size_m / 2.0;
    let (numbers, [least, most]) = match area {
        Area::Metres(metres) => (metres, corners(metres)),
        Area::Degrees(degrees) => {
            (degrees, hull(corners(degrees), |place| world.map_of_lon_lat(place.x, place.y).map(DVec2::from))?)
        }
        _ => return Ok([-half, half]),
    };
    let [least, most] = [least.max(-half), most.min(half)];
    if !least.cmplt(most).all() {
        return Err(Error::invalid("the region", format!("{numbers:?}"), "at least partly on the world"));
    }
    Ok([least, most])
}

fn corners([west, south, east, north]: [f64; 4]) -> [DVec2; 2] {
    [DVec2::new(west, south), DVec2::new(east, north)]
}

/// The box round the image of a box.
fn hull([least, most]: [DVec2; 2], image: impl Fn(DVec2) -> Result<DVec2>) -> Result<[DVec2; 2]> {
    // Just inside, so that the two edges of a whole turn do not fall on one meridian.
    let shares = || (0..=PROBE_STEPS).map(|step| (f64::from(step) / f64::from(PROBE_STEPS)).min(1.0 - 1e-13));
    let mut probes = shares().flat_map(|x| shares().map(move |y| least + (most - least) * DVec2::new(x, y)));
    probes.try_fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[least, most], probe| {
        image(probe).map(|point| [least.min(point), most.max(point)])
    })
}
