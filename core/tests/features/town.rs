//! Features laid out in metres round a place, and their meshes.

use facett::geo::Foot;
use facett::glam::{DVec2, DVec3, Vec3, dvec2};
use facett::props::features::{Choice, FeatureOptions, Index, Mesh, Surface, Vertex, choose, generate_city};
use facett::props::vectors::{Builder, Space, Tags};
use facett::world::{Description, Preset, ShapeDescription};
use facett::{Cancel, View, World, query};
use std::sync::Arc;

pub const CUBE_CORNER: [f64; 2] = [45.0, 35.264_389_682_754_654];
pub const ANTIMERIDIAN: [f64; 2] = [180.0, -16.5];

pub fn moon() -> World {
    World::new(Description::of_preset(Preset::Moonlike)).unwrap()
}

pub fn plain(size_m: [f64; 2]) -> World {
    shaped(ShapeDescription { size_m: Some(size_m), ..ShapeDescription::default() })
}

pub fn shaped(shape: ShapeDescription) -> World {
    let mut description = Description::of_preset(Preset::Moonlike);
    description.shape = Some(shape);
    World::new(description).unwrap()
}

/// A flat world, and the awkward places of a round one.
pub fn sites() -> [Site; 4] {
    let on_moon = |place| Site::new(moon(), place);
    [Site::new(plain([9e3, 5e3]), [0.0; 2]), on_moon(CUBE_CORNER), on_moon(ANTIMERIDIAN), on_moon([20.0, -89.99])]
}

#[derive(Clone)]
pub struct Site {
    pub world: World,
    pub place: [f64; 2],
    pub centre: Foot,
}

impl Site {
    pub fn new(world: World, place: [f64; 2]) -> Self {
        Self { centre: world.shape().foot_of_map(place).unwrap(), world, place }
    }

    pub fn foot(&self, east_north_m: [f64; 2]) -> Foot {
        let offset = self.centre.east_north_up(self.world.shape()) * DVec2::from(east_north_m).extend(0.0);
        self.world.shape().foot_under(self.centre.point + offset, self.centre.up).unwrap()
    }

    /// Metres east and north of the centre, and the height.
    pub fn local(&self, position: DVec3) -> DVec3 {
        let (foot, height_m) = self.world.shape().project(position);
        (self.centre.east_north_up(self.world.shape()).transpose() * (foot.point - self.centre.point)).with_z(height_m)
    }

    pub fn ground_m(&self, at: [f64; 2]) -> f64 {
        query::ground_height(&self.world, &self.foot(at)).unwrap()
    }

    pub fn above(&self, at: [f64; 2], altitude_m: f64) -> DVec3 {
        self.foot(at).raised(self.ground_m(at) + altitude_m)
    }

    pub fn view(&self, at: [f64; 2], altitude_m: f64) -> View {
        let north = self.centre.east_north_up(self.world.shape()).y_axis;
        View::new(self.above(at, altitude_m), north - self.centre.up, self.centre.up)
    }

    pub fn town(&self) -> Town<'_> {
        let space = if self.world.shape().is_plane() { Space::Map } else { Space::LonLat };
        Town { site: self, builder: Builder::new(space), last_id: 0 }
    }

    pub fn city(&self, buildings: u32) -> Arc<Index> {
        let city = generate_city(&self.world, self.place, buildings, 7).unwrap();
        Index::new(&self.world, city.into(), &Cancel::default()).unwrap().into()
    }

    pub fn choose(&self, index: &Index, view: View) -> Choice {
        choose(&self.world, index, &[view], &FeatureOptions::default()).unwrap()
    }

    pub fn meshes(&self, index: &Index, view: View) -> Vec<Mesh> {
        let nodes = self.choose(index, view).nodes;
        nodes.iter().flat_map(|node| node.meshes(&self.world, index, &Cancel::default()).unwrap()).collect()
    }

    /// The triangles of some surfaces, with their corners as `local` gives them.
    pub fn faces(&self, meshes: &[Mesh], surfaces: &[Surface]) -> Vec<Face> {
        let faces = meshes.iter().flat_map(|mesh| {
            let triangles = mesh.indices.as_chunks::<3>().0.iter();
            triangles.map(|corners| (mesh.anchor, corners.map(|corner| mesh.vertices[usize::from(corner)])))
        });
        let face = |(anchor, vertices): (DVec3, [Vertex; 3])| Face {
            corners: vertices.map(|vertex| self.local(anchor + Vec3::from(vertex.position).as_dvec3())),
            vertices,
        };
        faces.filter(|(_, [first, ..])| surfaces.iter().any(|one| *one as u8 == first.surface)).map(face).collect()
    }
}

pub struct Face {
    pub corners: [DVec3; 3],
    pub vertices: [Vertex; 3],
}

impl Face {
    pub fn across(&self) -> DVec3 {
        (self.corners[1] - self.corners[0]).cross(self.corners[2] - self.corners[0]) / 2.0
    }

    /// Its height at a place that it covers.
    pub fn height_m(&self, at: [f64; 2]) -> Option<f64> {
        let [a, b, c] = self.corners.map(|corner| corner.truncate() - DVec2::from(at));
        let shares = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let heights_m = DVec3::from(self.corners.map(|corner| corner.z));
        (shares.min_element() > 0.0).then(|| shares.dot(heights_m) / shares.element_sum())
    }
}

/// As seen from above. Faces that are wound the wrong way count against it.
pub fn area_m2(faces: &[Face]) -> f64 {
    faces.iter().map(|face| face.across().z).sum()
}

pub fn square([x, y]: [f64; 2], half_m: f64) -> [[f64; 2]; 4] {
    [[x - half_m, y - half_m], [x + half_m, y - half_m], [x + half_m, y + half_m], [x - half_m, y + half_m]]
}

/// Ids count from 1.
pub struct Town<'a> {
    site: &'a Site,
    builder: Builder,
    last_id: i64,
}

impl Town<'_> {
    fn places(&self, points: &[[f64; 2]]) -> Vec<DVec2> {
        let place = |at: &[f64; 2]| self.site.world.shape().map_of_foot(&self.site.foot(*at));
        points.iter().map(place).map(|[a, b]| dvec2(a, b)).collect()
    }

    pub fn building(mut self, rings: &[&[[f64; 2]]], tags: &Tags) -> Self {
        let rings: Vec<Vec<DVec2>> = rings.iter().map(|ring| self.places(ring)).collect();
        self.last_id += 1;
        assert!(
            self.builder.building(self.last_id, &rings.iter().map(Vec::as_slice).collect::<Vec<_>>(), tags).unwrap()
        );
        self
    }

    pub fn road(mut self, points: &[[f64; 2]], tags: &Tags) -> Self {
        self.last_id += 1;
        assert!(self.builder.road(self.last_id, &self.places(points), tags).unwrap());
        self
    }

    pub fn point(mut self, at: [f64; 2], tags: &Tags) -> Self {
        self.last_id += 1;
        assert!(self.builder.point(self.last_id, self.places(&[at])[0], tags).unwrap());
        self
    }

    pub fn index(self) -> Arc<Index> {
        Index::new(&self.site.world, self.builder.finish().into(), &Cancel::default()).unwrap().into()
    }
}
