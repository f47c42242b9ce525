//! Geodesic spheres, whose vertices are the directions that rocks and hulls are sampled in.

use super::Mesh;
use glam::Vec3;
use std::collections::BTreeMap;

pub const LODS: usize = 5;

/// What gives each level the volume of the unit ball, so that a rock does not shrink as it gets coarser.
const SWELLS: [f32; LODS] = [1.0, 1.003, 1.012, 1.046, 1.18];

/// A ball of radius 1 at a level of detail. Its normals are unit directions.
pub fn sphere(lod: usize) -> Mesh {
    let lod = lod.min(LODS - 1);
    let (mut normals, mut triangles) = icosahedron();
    for _ in lod..LODS - 1 {
        let mut middles = BTreeMap::new();
        let mut middle = |a: u16, b: u16| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                normals.push((normals[usize::from(a)] + normals[usize::from(b)]).normalize());
                normals.len() as u16 - 1
            })
        };
        let split = |[a, b, c]: [u16; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        triangles = triangles.into_iter().flat_map(split).collect();
    }
    let positions = normals.iter().map(|&normal| normal * SWELLS[lod]).collect();
    Mesh { positions, normals, indices: triangles.into_flattened() }
}

fn icosahedron() -> (Vec<Vec3>, Vec<[u16; 3]>) {
    let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
    let corner = |k: usize| {
        let mut point = [0.0, [1.0, -1.0][k & 1], [golden, -golden][k >> 1 & 1]];
        point.rotate_left(k >> 2);
        Vec3::from(point).normalize()
    };
    let corners: Vec<Vec3> = (0..12).map(corner).collect();
    let is_face = |triangle: &[u16; 3]| {
        let [a, b, c] = triangle.map(|k| corners[usize::from(k)]);
        a.dot(b).min(b.dot(c)).min(c.dot(a)) > 0.0 && a.cross(b).dot(c) > 0.1
    };
    let triples = (0..12).flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])));
    let triangles = triples.filter(is_face).collect();
    (corners, triangles)
}

/// The outermost of the points in each of 42 directions, which make a cheap convex hull of them all.
pub fn hull_of(points: &[Vec3]) -> Vec<Vec3> {
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
    // Stretched with the points, or a trunk would get little but its two ends.
    let stretch = (high - low).max(Vec3::splat(1e-9)).recip();
    let mut hull = Vec::new();
    for way in sphere(LODS - 2).normals {
        let reach = |point: &&Vec3| point.dot(way * stretch);
        let outermost = points.iter().max_by(|a, b| reach(a).total_cmp(&reach(b)));
        hull.extend(outermost.filter(|point| !hull.contains(*point)).copied());
    }
    hull
}
