//! The datum surface that heights are measured from.

use super::angles::atan2_degrees;
use super::lattice::{LATTICE_HALF, TileId};
use crate::error::check_range;
use crate::{Error, Result};
use glam::{DMat3, DVec2, DVec3, IVec2, IVec3};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use std::ops::Range;

const RADIANS_PER_LATTICE_UNIT: f64 = FRAC_PI_4 / LATTICE_HALF as f64;
const MAX_RADIUS_M: f64 = 20e6;
const MAX_AXIS_RATIO: f64 = 8.0;
const PLANE_FACE: u8 = 4;

/// A sphere is an ellipsoid with equal radii. The constructors check the limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    #[non_exhaustive]
    Ellipsoid { radii_m: DVec3 },
    #[non_exhaustive]
    Plane { size_m: DVec2 },
}

/// A point of the datum surface, and the unit normal along which heights are measured there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Foot {
    pub point: DVec3,
    pub up: DVec3,
}

impl Foot {
    #[inline(always)]
    pub fn raised(&self, height_m: f64) -> DVec3 {
        self.point + self.up * height_m
    }

    /// Columns east, north and up. At a pole they are those of longitude 0.
    #[inline]
    pub fn east_north_up(&self, shape: &Shape) -> DMat3 {
        let east = shape.east(self.up);
        DMat3::from_cols(east, self.up.cross(east), self.up)
    }
}

impl Shape {
    pub const WGS84: Self = Self::Ellipsoid { radii_m: DVec3::new(6_378_137.0, 6_378_137.0, 6_356_752.314_245_179) };

    pub fn sphere(radius_m: f64) -> Result<Self> {
        check_range("radius_m", radius_m, 10.0..=MAX_RADIUS_M)?;
        Ok(Self::Ellipsoid { radii_m: DVec3::splat(radius_m) })
    }

    pub fn ellipsoid(radii_m: DVec3) -> Result<Self> {
        for radius_m in radii_m.to_array() {
            check_range("each of radii_m", radius_m, 10.0..=MAX_RADIUS_M)?;
        }
        if radii_m.max_element() > MAX_AXIS_RATIO * radii_m.min_element() {
            let expected = format!("within a factor of {MAX_AXIS_RATIO} of one another");
            return Err(Error::invalid("radii_m", radii_m, expected));
        }
        Ok(Self::Ellipsoid { radii_m })
    }

    pub fn plane(size_m: DVec2) -> Result<Self> {
        for side_m in size_m.to_array() {
            check_range("each of size_m", side_m, 0.001..=4.0 * MAX_RADIUS_M)?;
        }
        Ok(Self::Plane { size_m })
    }

    pub fn is_plane(&self) -> bool {
        matches!(self, Self::Plane { .. })
    }

    /// The radius of a ball round the origin that holds the datum surface.
    pub fn radius_m(&self) -> f64 {
        match self {
            Self::Ellipsoid { radii_m } => radii_m.max_element(),
            Self::Plane { size_m } => size_m.length() / 2.0,
        }
    }

    /// One over the radius, and 0 on a plane.
    pub fn curvature_per_m(&self) -> f64 {
        if self.is_plane() { 0.0 } else { 1.0 / self.radius_m() }
    }

    /// The radius of the most curved place.
    pub(crate) fn tightest_radius_m(&self) -> f64 {
        match self {
            Self::Ellipsoid { radii_m } => radii_m.min_element() * radii_m.min_element() / radii_m.max_element(),
            Self::Plane { .. } => f64::INFINITY,
        }
    }

    /// No root tile has a longer side than this, at heights up to `height_m`.
    pub fn root_size_m(&self, height_m: f64) -> f64 {
        match self {
            Self::Ellipsoid { radii_m } => {
                FRAC_PI_2 * radii_m.max_element() * (1.0 + height_m.max(0.0) / radii_m.min_element())
            }
            Self::Plane { size_m } => size_m.max_element(),
        }
    }

    /// The side of one of `cells` cells across a tile of `level`.
    pub fn cell_m(&self, level: u8, cells: usize) -> f64 {
        self.root_size_m(0.0) / (cells as f64 * f64::from(1 << level))
    }

    /// How far below the datum a triangle with sides of `cell_m` can hang.
    pub fn sag_m(&self, cell_m: f64) -> f64 {
        match self {
            // The longest diagonal, at a cube corner, is 1.7 cells, and a chord sags by d^2 / 8R.
            Self::Ellipsoid { radii_m } => 0.4 * cell_m * cell_m / radii_m.max_element(),
            Self::Plane { .. } => 0.0,
        }
    }

    /// The faces that have a root tile.
    pub fn faces(&self) -> Range<u8> {
        match self {
            Self::Ellipsoid { .. } => 0..6,
            Self::Plane { .. } => PLANE_FACE..PLANE_FACE + 1,
        }
    }

    /// The last lattice point of the surface. Cells are square on a plane of any aspect: its root
    /// overhangs the short side, and vertices past this point fold back onto the edge.
    pub fn lattice_limit(&self) -> IVec3 {
        match self {
            Self::Ellipsoid { .. } => IVec3::splat(LATTICE_HALF),
            Self::Plane { size_m } => {
                let units = (*size_m / self.plane_unit_m()).round().as_ivec2();
                (units.max(IVec2::ONE) - LATTICE_HALF).extend(LATTICE_HALF)
            }
        }
    }

    /// A lattice unit on a plane.
    pub fn plane_unit_m(&self) -> f64 {
        self.root_size_m(0.0) / f64::from(2 * LATTICE_HALF)
    }

    /// Whether any of the tile lies on the surface.
    pub fn has_tile(&self, tile: TileId) -> bool {
        !self.is_plane()
            || tile.face == PLANE_FACE && tile.lattice_point(0, 0, 1).cmplt(self.lattice_limit()).bitmask() & 3 == 3
    }

    /// The tile of the same level one step along u and v, across cube edges too.
    pub fn neighbour(&self, tile: TileId, du: i32, dv: i32) -> Option<TileId> {
        tile.step_on_cube(du, dv).filter(|&next| self.has_tile(next))
    }

    /// The tile of `level` that holds a lattice point of the surface.
    pub fn tile_at(&self, point: IVec3, level: u8) -> TileId {
        match self {
            Self::Ellipsoid { .. } => TileId::containing(point, level),
            Self::Plane { .. } => {
                let inside = point.min(self.lattice_limit() - 1).max(IVec3::splat(1 - LATTICE_HALF));
                TileId::containing(inside.with_z(LATTICE_HALF), level)
            }
        }
    }

    /// One coordinate of a lattice point, as `foot_of_unwarped` takes it. Axes are independent, so
    /// a grid needs this once a row and once a column.
    pub fn unwarp(&self, axis: usize, lattice: i32) -> f64 {
        self.unwarp_past_edges(axis, lattice.min(self.lattice_limit()[axis]))
    }

    /// `unwarp`, as if a plane went on past its edges.
    pub(crate) fn unwarp_past_edges(&self, axis: usize, lattice: i32) -> f64 {
        match self {
            // Exact on cube edges, where two faces must agree.
            Self::Ellipsoid { .. } if lattice.abs() == LATTICE_HALF => f64::from(lattice.signum()),
            Self::Ellipsoid { .. } => libm::tan(f64::from(lattice) * RADIANS_PER_LATTICE_UNIT),
            Self::Plane { .. } if axis == 2 => 0.0,
            Self::Plane { size_m } => f64::from(lattice + LATTICE_HALF) * self.plane_unit_m() - size_m[axis] / 2.0,
        }
    }

    #[inline(always)]
    pub fn foot_of_unwarped(&self, unwarped: DVec3) -> Foot {
        match *self {
            Self::Ellipsoid { radii_m } => Self::foot_of_direction(radii_m, unwarped),
            Self::Plane { .. } => Foot { point: unwarped, up: DVec3::Z },
        }
    }

    /// `direction` is from the centre, on the unit sphere before it is stretched by the radii.
    #[inline(always)]
    pub(super) fn foot_of_direction(radii_m: DVec3, direction: DVec3) -> Foot {
        let unit = |v: DVec3| v * (1.0 / (v.x * v.x + v.y * v.y + v.z * v.z).sqrt());
        Foot { point: unit(direction) * radii_m, up: unit(direction * radii_m.recip()) }
    }

    pub fn foot_of_lattice(&self, point: IVec3) -> Foot {
        self.foot_of_unwarped(DVec3::from_array([0, 1, 2].map(|axis| self.unwarp(axis, point[axis]))))
    }

    /// A tile's corners, the middles of its sides and its centre, row by row.
    pub fn nine_feet(&self, tile: TileId) -> [Foot; 9] {
        let [u, v, normal] = tile.axes();
        let along = |axis: usize| [0, 1, 2].map(|k| self.unwarp(axis, tile.lattice_point(k, k, 2)[axis]));
        let (us, vs, mut point) =
            (along(u), along(v), DVec3::splat(self.unwarp(normal, tile.lattice_point(0, 0, 1)[normal])));
        std::array::from_fn(|k| {
            (point[u], point[v]) = (us[k % 3], vs[k / 3]);
            self.foot_of_unwarped(point)
        })
    }

    /// Where a foot lies on the lattice, between its whole points.
    pub fn lattice_of_foot(&self, foot: &Foot) -> DVec3 {
        let half = f64::from(LATTICE_HALF);
        match self {
            Self::Ellipsoid { radii_m } => {
                let direction = foot.point / *radii_m;
                (direction / direction.abs().max_element()).map(|t| libm::atan(t) / RADIANS_PER_LATTICE_UNIT)
            }
            Self::Plane { size_m } => {
                ((foot.point.truncate() + *size_m / 2.0) / self.plane_unit_m() - half).extend(half)
            }
        }
    }

    /// Refuses map coordinates that are not on the surface.
    pub fn foot_of_map(&self, [a, b]: [f64; 2]) -> Result<Foot> {
        match *self {
            Self::Ellipsoid { radii_m } => {
                check_range("lon", a, -360.0..=360.0)?;
                check_range("lat", b, -90.0..=90.0)?;
                let up = super::mapper::up_of_sines(libm::sincos(a.to_radians()), libm::sincos(b.to_radians()));
                Ok(Self::foot_of_direction(radii_m, up * radii_m))
            }
            Self::Plane { size_m } => {
                let half = size_m / 2.0;
                // An edge that was rounded to f32 or to a few decimals is still the edge.
                let rounded = DVec2::new(a, b).abs().cmple(half * (1.0 + 1e-6)).all();
                if !rounded {
                    check_range("x", a, -half.x..=half.x)?;
                    check_range("y", b, -half.y..=half.y)?;
                }
                Ok(self.foot_of_unwarped(DVec2::new(a, b).clamp(-half, half).extend(0.0)))
            }
        }
    }

    #[inline(always)]
    pub fn map_of_foot(&self, foot: &Foot) -> [f64; 2] {
        match self {
            Self::Ellipsoid { .. } => Self::lon_lat(foot.up),
            Self::Plane { .. } => [foot.point.x, foot.point.y],
        }
    }

    #[inline(always)]
    pub(super) fn lon_lat(up: DVec3) -> [f64; 2] {
        let off_axis = (up.x * up.x + up.y * up.y).sqrt();
        [atan2_degrees(up.y, up.x), atan2_degrees(up.z, off_axis)]
    }

    /// East at the foot whose normal is `up`.
    #[inline(always)]
    pub fn east(&self, up: DVec3) -> DVec3 {
        let off_axis = (up.x * up.x + up.y * up.y).sqrt();
        match self {
            Self::Plane { .. } => DVec3::X,
            Self::Ellipsoid { .. } if off_axis == 0.0 => DVec3::Y,
            Self::Ellipsoid { .. } => DVec3::new(-up.y, up.x, 0.0) * (1.0 / off_axis),
        }
    }

    /// The first foot on the line from `position` against `up`, as if a plane went on past its edges.
    pub fn foot_under(&self, position: DVec3, up: DVec3) -> Option<Foot> {
        let Self::Ellipsoid { radii_m } = *self else { return Some(self.foot_of_unwarped(position.with_z(0.0))) };
        let (start, way) = (position / radii_m, up / radii_m);
        let (along, excess) = (start.dot(way), start.length_squared() - 1.0);
        let drop = excess / (along + (along * along - excess * way.length_squared()).sqrt());
        drop.is_finite().then(|| Self::foot_of_direction(radii_m, start - way * drop))
    }

    /// The nearest foot to any finite position, the centre included, and the height above it.
    pub fn project(&self, position: DVec3) -> (Foot, f64) {
        let foot = match *self {
            Self::Ellipsoid { radii_m } => Self::foot_of_direction(radii_m, nearest_direction(radii_m, position)),
            Self::Plane { size_m } => {
                self.foot_of_unwarped(position.truncate().clamp(-size_m / 2.0, size_m / 2.0).extend(0.0))
            }
        };
        (foot, (position - foot.point).dot(foot.up))
    }
}

/// Solves for the Lagrange multiplier of the nearest point. The residual is convex and the start
/// lies left of its root, so Newton's method climbs straight to it.
fn nearest_direction(radii_m: DVec3, position: DVec3) -> DVec3 {
    let least = radii_m.min_element();
    // Off the planes of symmetry, the root is single and no denominator is zero.
    let position = position.map(|c| c.abs().max(least * 1e-15).copysign(c));
    let scaled = radii_m * position;
    let excess = radii_m * radii_m - least * least;
    let mut multiplier = (scaled.abs() - excess).max_element();
    for _ in 0..100 {
        let direction = scaled / (excess + multiplier);
        let residual = direction.length_squared() - 1.0;
        if residual < 1e-14 {
            break;
        }
        multiplier += residual / (2.0 * direction.dot(direction / (excess + multiplier)));
    }
    scaled / (excess + multiplier)
}
