//! The rivers, lakes and dry basins of a drainage graph, in map coordinates.

use super::Drainage;
use super::basins::{Ground, NONE, Pool};
use super::course::{Course, Knot};

/// A named place on the graph, in map coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaterPlace {
    pub place: [f64; 2],
    pub level_m: f32,
    /// The basin of a river, or the surface of a lake.
    pub area_m2: f64,
}

/// What a river runs into, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlet {
    River(usize),
    Lake(usize),
    Sea,
}

/// A river from one node of the graph to the next. Pairs hold the upstream end first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct River {
    pub levels_m: [f32; 2],
    pub widths_m: [f32; 2],
    pub outlet: Outlet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lake {
    /// Places in open water, about a node apart.
    pub places: Vec<[f64; 2]>,
    pub level_m: f32,
    /// The river that leaves it. Only the lowest lake of a world with no sea has none.
    pub outflow: Option<usize>,
}

impl Drainage {
    /// The distance between nodes.
    pub fn spacing_m(&self) -> f64 {
        self.mesh.spacing_m
    }

    pub fn rivers(&self) -> impl ExactSizeIterator<Item = River> {
        self.network.reaches.iter().map(|reach| {
            let next = reach.nodes[1] as usize;
            let outlet = match self.ground[next] {
                Ground::Sea => Outlet::Sea,
                Ground::Lake => Outlet::Lake(self.pool_of[next] as usize - self.dry_basin_count),
                _ => Outlet::River(reach.into as usize),
            };
            River { levels_m: reach.levels_m, widths_m: reach.widths_m, outlet }
        })
    }

    /// The middle of a river's channel, going downstream in steps of about its width. It is empty if
    /// there is no such river.
    pub fn centreline(&self, river: usize) -> Vec<[f64; 2]> {
        let Some(reach) = self.network.reaches.get(river) else { return Vec::new() };
        let knots = self.knots(&Course::of_reach(&self.mesh, &self.points, reach));
        knots.iter().map(|knot| self.mesh.place(knot.point)).collect()
    }

    fn knots(&self, course: &Course) -> Vec<Knot> {
        (0..course.finest_depth()).fold(course.ends.to_vec(), |knots, depth| {
            let halved = |pair: &[Knot]| [pair[0], course.halve(&self.mesh.space, &pair[0], &pair[1], depth)];
            knots.windows(2).flat_map(halved).chain([course.ends[1]]).collect()
        })
    }

    pub fn lakes(&self) -> impl ExactSizeIterator<Item = Lake> {
        self.pools[self.dry_basin_count..].iter().map(|pool| Lake {
            places: self.places(pool.nodes.iter()),
            level_m: pool.surface_m,
            // A lake is flooded from its outlet inwards.
            outflow: (pool.spill != NONE).then(|| self.network.reach_of[pool.nodes[0] as usize] as usize),
        })
    }

    /// For each basin below the sea's level that the sea never reaches, places about a node apart.
    pub fn dry_basins(&self) -> impl ExactSizeIterator<Item = Vec<[f64; 2]>> {
        let is_low = |node: &&u32| self.ground[**node as usize] == Ground::Dry;
        self.pools[..self.dry_basin_count].iter().map(move |pool| self.places(pool.nodes.iter().filter(is_low)))
    }

    fn places<'a>(&self, nodes: impl Iterator<Item = &'a u32>) -> Vec<[f64; 2]> {
        nodes.map(|&node| self.mesh.place(self.points[node as usize])).collect()
    }

    /// Where the river with the greatest flow meets the coast.
    pub fn largest_river_mouth(&self) -> Option<WaterPlace> {
        let mouth = self.network.largest?;
        let reach = self.reach(mouth.node)?;
        let course = Course::of_reach(&self.mesh, &self.points, reach);

        let knot = self.knots(&course).into_iter().find(|knot| knot.along >= mouth.along)?;
        let area_m2 = f64::from(mouth.drained_nodes) * self.node_area_m2();
        Some(WaterPlace { place: self.mesh.place(knot.point), level_m: course.level_m(knot.along), area_m2 })
    }

    pub fn largest_lake(&self) -> Option<WaterPlace> {
        let lake: &Pool = self.pools[self.dry_basin_count..].iter().max_by_key(|pool| pool.nodes.len())?;
        let place = self.mesh.place(self.points[lake.deepest as usize]);
        Some(WaterPlace { place, level_m: lake.surface_m, area_m2: lake.nodes.len() as f64 * self.node_area_m2() })
    }

    fn node_area_m2(&self) -> f64 {
        // Six faces of (pi / 2)^2 cover a sphere of 4 pi.
        let share = if self.mesh.shape.is_plane() { 1.0 } else { 8.0 / (3.0 * std::f64::consts::PI) };
        let squeeze = self.mesh.space.stretch.element_product();
        share * self.mesh.spacing_m * self.mesh.spacing_m / libm::cbrt(squeeze * squeeze)
    }
}
