//! A road's surface on the datum, as convex faces: a strip with mitred or round joins, and round ends.

use super::network::{Line, Network, Piece, Station};
use super::outline::thin;
use super::square::foot_at;
use crate::geo::Shape;
use glam::{DVec2, DVec3};

/// The cosine of the sharpest turn that is mitred.
const MITRED: f64 = 0.8;
/// The cosine of the widest step round a bend or an end.
const ROUND: f64 = 0.9;

/// A point, and its metres right of the centre line and along it.
pub type Corner = (DVec3, DVec2);

/// One segment of the strip.
pub struct Stretch {
    pub ends: [Station; 2],
    /// From the centre line to the right edge at each end, in half-widths.
    pub rights: [DVec3; 2],
    /// A stretch may overlap the one before on the inside of a round join, so it takes the other layer.
    pub is_odd: bool,
}

impl Stretch {
    /// The left and right corners at a share of its length.
    pub fn across(&self, share: f64, half_width_m: f64) -> [Corner; 2] {
        let ([from, to], right) = (self.ends, self.rights[0].lerp(self.rights[1], share));
        let along_m = from.along_m + (to.along_m - from.along_m) * share;
        let skew = right.dot((to.point - from.point).normalize_or_zero());
        [-half_width_m, half_width_m].map(|right_m| {
            (from.point.lerp(to.point, share) + right * right_m, DVec2::new(right_m, along_m + skew * right_m))
        })
    }
}

/// A slice of a disc round a station, on the outside of a bend or past an end.
pub struct Fan {
    pub centre: Station,
    /// Unit vectors, at most a half turn in all.
    pub spokes: Vec<DVec3>,
    /// 1 on the right of the road, and -1 on its left.
    pub side: f64,
    pub is_end: bool,
}

impl Fan {
    fn new(centre: Station, [first, middle, last]: [DVec3; 3], side: f64, is_end: bool) -> Self {
        let mut spokes = vec![first, middle, last];
        while spokes[0].dot(spokes[1]) < ROUND && spokes.len() < 9 {
            let halves = spokes.windows(2).flat_map(|pair| [pair[0], (pair[0] + pair[1]).normalize_or_zero()]);
            spokes = halves.chain([last]).collect();
        }
        Self { centre, spokes, side, is_end }
    }

    pub fn rim(&self, half_width_m: f64) -> impl Iterator<Item = Corner> {
        let uv = DVec2::new(self.side * half_width_m, self.centre.along_m);
        self.spokes.iter().map(move |spoke| (self.centre.point + *spoke * half_width_m, uv))
    }

    /// Markings run round the bend on these.
    pub fn triangles(&self, half_width_m: f64) -> impl Iterator<Item = [Corner; 3]> {
        let hub = (self.centre.point, DVec2::new(0.0, self.centre.along_m));
        self.rim(half_width_m).zip(self.rim(half_width_m).skip(1)).map(move |(from, to)| [hub, from, to])
    }
}

#[derive(Default)]
pub struct Ribbon {
    pub stretches: Vec<Stretch>,
    pub fans: Vec<Fan>,
}

impl Ribbon {
    /// Its centre line moves by about `tolerance_m` at most.
    pub fn new(shape: &Shape, roads: &Network, piece: &Piece, half_width_m: f64, tolerance_m: Option<f64>) -> Self {
        let mut kept: Vec<usize> = (piece.first..=piece.last).collect();
        if let Some(tolerance_m) = tolerance_m {
            // A ring road needs three sides.
            thin(&mut kept, 4, tolerance_m, |station| roads.stations[station].point);
        }
        let (line, mut ribbon): (&Line, _) = (roads.line_of(piece), Self::default());
        let (mut leaving, mut is_odd) = (DVec3::ZERO, false);
        for (k, &station) in kept.iter().enumerate() {
            // The pieces that share a station must agree on its join, however each is thinned.
            let is_inner = k > 0 && k + 1 < kept.len();
            let around = if is_inner { [kept[k - 1], kept[k + 1]] } else { [station.wrapping_sub(1), station + 1] };
            let around = around.map(|other| line.stations.contains(&other).then(|| roads.stations[other].point));
            let (rights, fan) = join(shape, roads.stations[station], around, half_width_m);
            if k > 0 {
                let ends = [kept[k - 1], station].map(|end| roads.stations[end]);
                ribbon.stretches.push(Stretch { ends, rights: [leaving, rights[0]], is_odd });
                is_odd ^= fan.is_some();
            }
            ribbon.fans.extend(fan.filter(|fan| k > 0 || fan.is_end));
            leaving = rights[1];
        }
        ribbon
    }
}

/// The way to the right edge as a road reaches a station and as it leaves, and what fills the gap.
fn join(shape: &Shape, at: Station, around: [Option<DVec3>; 2], half_width_m: f64) -> ([DVec3; 2], Option<Fan>) {
    let up = foot_at(shape, at.point).up;
    let level = |way: DVec3| (way.reject_from_normalized(up).normalize_or_zero(), way.length());
    match [around[0].map(|before| level(at.point - before)), around[1].map(|after| level(after - at.point))] {
        [Some((arriving, before_m)), Some((leaving, after_m))] => {
            let ([first, last], cosine) = ([arriving, leaving].map(|way| way.cross(up)), arriving.dot(leaving));
            let mitre = (first + last) / (1.0 + cosine);
            if cosine > MITRED && 2.0 * half_width_m * mitre.dot(leaving).abs() <= before_m.min(after_m) {
                return ([mitre; 2], None);
            }
            let side = if leaving.dot(first) < 0.0 { 1.0 } else { -1.0 };
            let middle = (arriving - leaving).normalize_or(first * side);
            ([first, last], Some(Fan::new(at, [first * side, middle, last * side], side, false)))
        }
        [arriving, leaving] => {
            let (way, _) = arriving.or(leaving).unwrap_or_default();
            let (right, outward) = (way.cross(up), if arriving.is_some() { way } else { -way });
            ([right; 2], Some(Fan::new(at, [right, outward, -right], 1.0, true)))
        }
    }
}
