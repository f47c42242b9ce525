//! A file laid on a shape: where each foot falls on the file's own map.

use super::chart::{Chart, spread_over};
use super::fit::{LANES, Polynomial, fit};
use crate::Result;
use crate::geo::{BATCH, Ball, Feet, Foot, Shape, TileId, wrap_longitude};
use crate::raster::weights::MAX_OUTSET;
use crate::raster::{Coverage, Raster};
use glam::{DVec2, DVec3, Vec2, Vec3};
use std::sync::Arc;

/// In pixels: how far a polynomial may stray from the projection.
const TOLERANCE: f64 = 1e-5;
/// A place on no region's map, for a foot that the projection cannot reach.
const NOWHERE_M: f64 = 1e9;

#[derive(Clone)]
pub struct Warp {
    pub raster: Arc<Raster>,
    /// Holds every foot that lies on the file.
    pub ball: Ball,
    /// Lengths on the shape over those on the file's own map.
    pub scale: f64,
    /// Whether the file is a region whose east and west edges meet.
    pub goes_round: bool,
    chart: Chart,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Globe,
    /// A scale and an offset.
    Stretched([DVec2; 2]),
    Fitted(Square, [Polynomial; 2]),
    /// Too wide for a polynomial, but with x from longitude alone and y from latitude alone.
    Cylindrical {
        centre: DVec2,
        per_unit: DVec2,
        is_mercator: bool,
    },
    Projected,
}

/// Part of the shape, seen from above it. Its axes give -1 to 1 across it.
#[derive(Clone, Copy)]
struct Square {
    centre: DVec3,
    axes: [DVec3; 2],
    up: DVec3,
}

/// A batch of feet on a file's map.
pub struct Warped {
    pub x: [f64; BATCH],
    pub y: [f64; BATCH],
    /// The change in x, and in y, for a metre along each of the body's axes. On a globe, in metres east and north.
    rates: [[[f32; BATCH]; 3]; 2],
}

impl Default for Warped {
    fn default() -> Self {
        Self { x: [0.0; BATCH], y: [0.0; BATCH], rates: [[[0.0; BATCH]; 3]; 2] }
    }
}

impl Warped {
    /// From slopes along the map's axes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn gradient(&self, i: usize, slope: Vec2) -> Vec3 {
        let rate = |of: usize| Vec3::new(self.rates[of][0][i], self.rates[of][1][i], self.rates[of][2][i]);
        rate(0) * slope.x + rate(1) * slope.y
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn set_rates(&mut self, i: usize, rates: [Vec3; 2]) {
        for (columns, rate) in self.rates.iter_mut().zip(rates) {
            (columns[0][i], columns[1][i], columns[2][i]) = rate.into();
        }
    }
}

impl Warp {
    /// Fails, naming the file, if it has no place on this chart.
    pub fn new(raster: Arc<Raster>, chart: &Chart) -> Result<Self> {
        let shape = chart.shape;
        let body_m = raster.crs().and_then(|crs| crs.body()).map(|body| body.equatorial_m.max(body.polar_m));
        let scale = body_m.filter(|_| !shape.is_plane()).map_or(1.0, |body_m| shape.radius_m() / body_m);
        let everywhere = Ball { centre: DVec3::ZERO, radius_m: 2.0 * shape.radius_m() };
        let mut warp =
            Self { raster, ball: everywhere, scale, goes_round: false, chart: chart.clone(), method: Method::Globe };
        match (warp.raster.coverage(), chart.shift_to(&warp.raster)) {
            (Coverage::Globe { .. }, _) if !shape.is_plane() => {}
            (Coverage::Globe { .. }, _) => {
                chart.to_raster(&warp.raster, [0.0; 2])?;
                warp.method = Method::Projected;
            }
            (Coverage::Region { size_m }, Some(shift)) => {
                warp.ball = Ball {
                    centre: -shift.extend(0.0),
                    radius_m: 0.501 * DVec2::from(size_m).length() + warp.outset_m(),
                };
                warp.method = Method::Stretched([DVec2::ONE, shift]);
            }
            (Coverage::Region { size_m }, None) => warp.lay_region(size_m)?,
        }
        Ok(warp)
    }

    /// A file with no coordinates over the whole of a plane, whose sides span `covered_m` of its map.
    pub fn stretched(raster: Arc<Raster>, size_m: DVec2, covered_m: DVec2) -> Result<Self> {
        let (chart, stretch) = (Chart::of_shape(Shape::plane(size_m)?), covered_m / size_m);
        let ball = Ball { centre: DVec3::ZERO, radius_m: size_m.length() };
        let (scale, method) = (stretch.element_product().sqrt().recip(), Method::Stretched([stretch, DVec2::ZERO]));
        Ok(Self { raster, ball, scale, goes_round: false, chart, method })
    }

    fn lay_region(&mut self, size_m: [f64; 2]) -> Result<()> {
        let shape = self.chart.shape;
        let foot_at = |place| match self.chart.of_raster(&self.raster, place)? {
            [x, y] if shape.is_plane() => Ok(shape.foot_of_unwarped(DVec3::new(x, y, 0.0))),
            [lon, lat] => shape.foot_of_map([lon % 360.0, lat.clamp(-90.0, 90.0)]),
        };
        let middle = foot_at([0.0; 2])?;
        self.method = Method::Projected;
        if let Ok(feet) = spread_over(size_m).map(foot_at).collect::<Result<Vec<Foot>>>() {
            let radius_m = 1.05 * feet.iter().map(|foot| foot.point.distance(middle.point)).fold(0.0, f64::max);
            // Past a hemisphere, the farthest point need not be near one of these.
            if shape.is_plane() || radius_m < 1.4 * shape.radius_m() {
                self.ball = Ball { centre: middle.point, radius_m: radius_m + self.outset_m() };
            }
            if shape.is_plane() || radius_m < 0.6 * shape.radius_m() {
                self.method = self.fitted(&middle, &feet).unwrap_or(Method::Projected);
            }
        }
        if matches!(self.method, Method::Projected) && !shape.is_plane() {
            self.method = self.cylindrical(size_m).unwrap_or(Method::Projected);
        }
        if let Method::Cylindrical { per_unit, .. } = self.method {
            self.goes_round = size_m[0] + self.raster.pixel_m()[0] > 359.999 * per_unit.x.abs();
        }
        Ok(())
    }

    fn fitted(&self, middle: &Foot, feet: &[Foot]) -> Option<Method> {
        let shape = self.chart.shape;
        let frame = middle.east_north_up(&shape);
        let reach_m =
            |axis: DVec3| feet.iter().map(|foot| axis.dot(foot.point - middle.point).abs()).fold(0.0, f64::max);
        let halves = [frame.x_axis, frame.y_axis].map(|axis| axis * (1.05 * reach_m(axis) + self.outset_m()));
        let exact = |s: f64, t: f64| {
            let foot = shape.foot_under(middle.point + halves[0] * s + halves[1] * t, middle.up)?;
            self.chart.to_raster(&self.raster, shape.map_of_foot(&foot)).ok()
        };
        let polynomials = fit(exact, (TOLERANCE * DVec2::from(self.raster.pixel_m()).min_element()).max(1e-5))?;
        let axes = halves.map(|half| half / half.length_squared());
        Some(Method::Fitted(Square { centre: middle.point, axes, up: middle.up }, polynomials))
    }

    fn cylindrical(&self, size_m: [f64; 2]) -> Option<Method> {
        let is_mercator = self.raster.crs()?.is_web_mercator();
        let unrolled = |place| {
            self.raster.lon_lat_of_map(place).ok().map(|[lon, lat]| DVec2::new(lon, northing(lat, is_mercator)))
        };
        let probe = DVec2::from(size_m) / 4.0;
        let centre = unrolled([0.0; 2])?;
        let step = unrolled(probe.into())? - centre;
        let per_unit = probe / step.with_x(wrap_longitude(step.x));
        (is_mercator || self.raster.lon_lat_is_linear()).then_some(Method::Cylindrical {
            centre,
            per_unit,
            is_mercator,
        })
    }

    /// A pixel's width and height on the shape; on a globe, at the equator.
    pub fn pixel_m(&self) -> DVec2 {
        DVec2::from(self.raster.pixel_m()) * self.scale
    }

    /// More than the file shows outside its edges.
    fn outset_m(&self) -> f64 {
        2.0 * MAX_OUTSET * self.pixel_m().max_element()
    }

    /// Whether its pixels are degrees wide, and so narrow towards the poles.
    pub fn narrows(&self) -> bool {
        matches!(self.method, Method::Globe | Method::Cylindrical { .. })
    }

    pub fn shape(&self) -> &Shape {
        &self.chart.shape
    }

    /// The file's map coordinates of a place of the world, if the two differ only by a shift.
    pub fn shifted(&self, place: DVec2) -> Option<DVec2> {
        match self.method {
            Method::Globe => Some(place),
            Method::Stretched([stretch, shift]) => Some(place * stretch + shift),
            _ => None,
        }
    }

    /// A box of the file's map that holds a tile, if the map is too even there to bend far between nine points.
    pub fn box_round(&self, tile: TileId) -> Option<[DVec2; 2]> {
        let ball = Ball::of_tile(self.shape(), tile);
        let is_even = match self.method {
            Method::Stretched(_) => true,
            Method::Fitted(..) => ball.radius_m < 0.25 * self.ball.radius_m,
            Method::Globe | Method::Cylindrical { .. } => ball.radius_m < 0.05 * ball.centre.truncate().length(),
            Method::Projected => false,
        };
        if !is_even {
            return None;
        }
        let (mut feet, mut warped) = (Feet::default(), Warped::default());
        feet.fill(&self.shape().nine_feet(tile));
        self.locate(&feet, &mut warped);
        let places = (0..feet.len).map(|i| DVec2::new(warped.x[i], warped.y[i]));
        let [min, max] = places.fold([DVec2::MAX, DVec2::MIN], |[min, max], place| [min.min(place), max.max(place)]);
        let margin = 0.125 * (max - min).max_element();
        Some([min - margin, max + margin])
    }

    /// Returns what the rates must be divided by, which keeps a multiplication out of the loops.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn locate(&self, feet: &Feet, out: &mut Warped) -> f32 {
        let (shape, count) = (self.shape(), feet.padded_len());
        match &self.method {
            Method::Globe => {
                [out.x, out.y] = feet.map_coordinates(shape);
                for i in 0..count {
                    let up = feet.get(i).up;
                    let east = shape.east(up).as_vec3();
                    out.set_rates(i, [east, up.as_vec3().cross(east)]);
                }
                return self.scale as f32;
            }
            &Method::Stretched([stretch, shift]) => {
                for i in 0..count {
                    (out.x[i], out.y[i]) =
                        (feet.point[0][i] * stretch.x + shift.x, feet.point[1][i] * stretch.y + shift.y);
                    out.set_rates(i, [Vec3::X * stretch.x as f32, Vec3::Y * stretch.y as f32]);
                }
            }
            Method::Fitted(square, polynomials) => {
                for start in (0..count).step_by(LANES) {
                    square.locate(polynomials, self.ball.radius_m, feet, start, out);
                }
            }
            &Method::Cylindrical { centre, per_unit, is_mercator } => {
                let [lon, lat] = feet.map_coordinates(shape);
                let degrees_per_m = shape.radius_m().recip().to_degrees();
                for i in 0..feet.len {
                    out.x[i] = degrees_east(centre.x, lon[i]) * per_unit.x;
                    out.y[i] = (northing(lat[i], is_mercator) - centre.y) * per_unit.y;
                    let up = feet.get(i).up;
                    let (east, secant) = (shape.east(up), up.truncate().length().max(1e-9).recip());
                    let rate = per_unit * degrees_per_m * DVec2::new(secant, if is_mercator { secant } else { 1.0 });
                    out.set_rates(i, [(east * rate.x).as_vec3(), (up.cross(east) * rate.y).as_vec3()]);
                }
            }
            Method::Projected => (0..feet.len).for_each(|i| self.project(&feet.get(i), i, out)),
        }
        1.0
    }

    /// The slow way, which serves any projection.
    fn project(&self, foot: &Foot, i: usize, out: &mut Warped) {
        let (shape, frame, step_m) =
            (self.shape(), foot.east_north_up(self.shape()), 1e-3 * self.pixel_m().min_element());
        let at = |offset: DVec3| {
            let moved = Foot { point: foot.point + offset, up: foot.up + offset * shape.curvature_per_m() };
            self.chart.to_raster(&self.raster, shape.map_of_foot(&moved)).ok().map(DVec2::from)
        };
        let here = at(DVec3::ZERO);
        (out.x[i], out.y[i]) = here.map_or((self.nowhere(), 0.0), DVec2::into);
        let [east, north] = [frame.x_axis, frame.y_axis].map(|axis| {
            // A step across the map's seam is a leap, so it is taken the other way.
            let rate = |step_m: f64| {
                Some((at(axis * step_m)? - here?) / step_m).filter(|rate| rate.length() * self.scale < 1e3)
            };
            rate(step_m).or_else(|| rate(-step_m)).unwrap_or_default()
        });
        out.set_rates(i, [0, 1].map(|of| (frame.x_axis * east[of] + frame.y_axis * north[of]).as_vec3()));
    }

    fn nowhere(&self) -> f64 {
        if matches!(self.raster.coverage(), Coverage::Globe { .. }) { 0.0 } else { NOWHERE_M }
    }
}

impl Square {
    /// A foot outside the square, or more than `depth_m` behind it, counts as on its edge, where the file is not.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn locate(&self, polynomials: &[Polynomial; 2], depth_m: f64, feet: &Feet, start: usize, out: &mut Warped) {
        let [mut s, mut t] = [[0.0; LANES]; 2];
        for i in 0..LANES {
            let offset = feet.get(start + i).point - self.centre;
            s[i] = if offset.dot(self.up) < -depth_m { 1.0 } else { offset.dot(self.axes[0]).clamp(-1.0, 1.0) };
            t[i] = offset.dot(self.axes[1]).clamp(-1.0, 1.0);
        }
        for (of, coordinate) in [&mut out.x, &mut out.y].into_iter().enumerate() {
            let [value, by_s, by_t] = polynomials[of].at(&s, &t);
            coordinate[start..start + LANES].copy_from_slice(&value);
            for (axis, rates) in out.rates[of].iter_mut().enumerate() {
                let (along_s, along_t, rates) =
                    (self.axes[0][axis], self.axes[1][axis], &mut rates[start..start + LANES]);
                for i in 0..LANES {
                    rates[i] = (by_s[i] * along_s + by_t[i] * along_t) as f32;
                }
            }
        }
    }
}

/// In degrees, as they are at the equator.
fn northing(lat: f64, is_mercator: bool) -> f64 {
    if is_mercator { libm::atanh(libm::sin(lat.clamp(-89.9, 89.9).to_radians())).to_degrees() } else { lat }
}

/// The short way round. Exactly half a turn west counts as east, and the reverse.
fn degrees_east(from_lon: f64, to_lon: f64) -> f64 {
    if to_lon < from_lon { -wrap_longitude(from_lon - to_lon) } else { wrap_longitude(to_lon - from_lon) }
}
