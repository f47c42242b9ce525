//! Water behaves like water, on every shape and several seeds.

use facett::field::water::{Drainage, Outlet, River};
use facett::field::{Band, Samples};
use facett::geo::Foot;
use facett::glam::{DVec3, Vec3};
use facett::tile::Tile;
use facett::world::Description;
use facett::{Cancel, Grid, World};
use std::path::Path;
use std::sync::LazyLock;

/// The keys of one earthlike world a line. The test that no two rivers touch has the same ones.
const WORLDS: &str = include_str!("water_worlds.txt");

/// Rounding in f32, at the height of mountains.
const ROUNDING_M: f32 = 0.003;

struct Case {
    name: String,
    world: World,
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| WORLDS.lines().map(Case::new).collect());

#[derive(Clone, Copy, Debug, PartialEq)]
struct Spot {
    height_m: f32,
    level_m: f32,
    normal: Vec3,
}

impl Spot {
    fn all(samples: Samples) -> impl Iterator<Item = Self> {
        (0..samples.height_m.len()).map(move |i| Self {
            height_m: samples.height_m[i],
            level_m: samples.water_level_m[i],
            normal: samples.normal.map(|axis| axis[i]).into(),
        })
    }

    fn is_wet(&self) -> bool {
        self.level_m > self.height_m
    }
}

impl Case {
    fn new(keys: &str) -> Self {
        let text = format!("format = 1\npreset = 'earthlike'\n{}", keys.replace("; ", "\n"));
        let world = World::new(Description::parse(&text, Path::new("test.facett")).unwrap()).unwrap();
        Self { name: keys.into(), world }
    }

    fn drainage(&self) -> &Drainage {
        self.world.field().drainage(&Cancel::default()).unwrap().unwrap()
    }

    fn foot(&self, place: [f64; 2]) -> Foot {
        self.world.shape().foot_of_map(place).unwrap()
    }

    fn sample(&self, band: Band, feet: &[Foot]) -> Vec<Spot> {
        let mut spots = Vec::new();
        self.world
            .field()
            .sample(band, feet, &Cancel::default(), &mut |samples| spots.extend(Spot::all(samples)))
            .unwrap();
        spots
    }

    fn at(&self, places: &[[f64; 2]]) -> Vec<Spot> {
        self.sample(Band::FINEST, &places.iter().map(|&place| self.foot(place)).collect::<Vec<_>>())
    }

    /// About `count` rivers from all over the world, each with its centreline.
    fn some_rivers(&self, count: usize) -> impl Iterator<Item = (River, Vec<[f64; 2]>)> {
        let rivers = self.drainage().rivers();
        let step = rivers.len().div_ceil(count).max(1);
        rivers.enumerate().step_by(step).map(|(index, river)| (river, self.drainage().centreline(index)))
    }

    /// `count` feet in a line from a place, `step_m` apart.
    fn line(&self, place: [f64; 2], bearing: f64, step_m: f64, count: usize) -> Vec<Foot> {
        let (shape, start) = (self.world.shape(), self.foot(place));
        let step = start.east_north_up(shape) * DVec3::new(bearing.sin(), bearing.cos(), 0.0) * step_m;
        (0..count).map(|k| shape.project(start.point + step * k as f64).0).collect()
    }
}

#[test]
fn every_river_falls_and_widens_until_it_reaches_a_sea_or_a_lake() {
    for case in &*CASES {
        let (rivers, lakes): (Vec<_>, Vec<_>) = (case.drainage().rivers().collect(), case.drainage().lakes().collect());
        for (index, river) in rivers.iter().enumerate() {
            let [high_m, low_m] = river.levels_m;
            let ends_well = match river.outlet {
                Outlet::Sea => Some(low_m) == case.world.sea_level_m(),
                Outlet::Lake(lake) => low_m == lakes[lake].level_m,
                Outlet::River(next) => {
                    let River { levels_m, widths_m, .. } = rivers[next];
                    (levels_m[1]..=levels_m[0]).contains(&low_m) && river.widths_m[1] <= widths_m[1]
                }
            };
            let is_sound = high_m >= low_m && river.widths_m[0] <= river.widths_m[1] && ends_well;
            assert!(is_sound, "river {index} of {}: {river:?}", case.name);

            let next = |river: &&River| if let Outlet::River(next) = river.outlet { rivers.get(next) } else { None };
            let steps = std::iter::successors(Some(river), next).take(10_000).count();
            assert!(steps < 10_000, "river {index} of {} runs in a circle", case.name);
        }
    }
    assert!(CASES.iter().filter(|case| case.drainage().rivers().len() > 20).count() >= 5);
}

#[test]
fn no_river_rises_or_runs_dry_along_its_middle() {
    for case in &*CASES {
        for (river, line) in case.some_rivers(400) {
            let mut lowest_m = f32::MAX;
            for (spot, place) in case.at(&line).into_iter().zip(line) {
                assert!(spot.is_wet(), "{river:?} is dry at {place:?} of {}: {spot:?}", case.name);
                let rise_m = spot.level_m - lowest_m;
                assert!(rise_m <= 0.05, "{river:?} rises {rise_m} m at {place:?} of {}", case.name);
                lowest_m = lowest_m.min(spot.level_m);
            }
        }
    }
}

#[test]
fn each_lake_has_one_level_which_is_its_spill() {
    for case in &*CASES {
        let rivers: Vec<River> = case.drainage().rivers().collect();
        for lake in case.drainage().lakes() {
            let name = format!("the lake at {:?} of {}", lake.places[0], case.name);
            for spot in case.at(&lake.places).into_iter().filter(Spot::is_wet) {
                assert!((spot.level_m - lake.level_m).abs() < ROUNDING_M, "{name} is at {} m: {spot:?}", lake.level_m);
            }
            match lake.outflow {
                Some(river) => assert_eq!(rivers[river].levels_m, [lake.level_m; 2], "{name}"),
                None => assert!(rivers.iter().all(|river| river.outlet != Outlet::Sea), "{name} has no way out"),
            }
        }
    }
    assert!(CASES[0].drainage().lakes().len() > 10);
}

/// Walks out of the water. At its edge the ground must have come up to the surface.
fn assert_banked(case: &Case, band: Band, feet: &[Foot], greatest_slope: f32) {
    let (spots, step_m) = (case.sample(band, feet), feet[0].point.distance(feet[1].point) as f32);
    if let Some(dry) = spots.iter().position(|spot| !spot.is_wet()).filter(|&dry| dry > 0) {
        let (overhang_m, place) =
            (spots[dry - 1].level_m - spots[dry].height_m, case.world.shape().map_of_foot(&feet[dry]));
        // A river spreads out over the last 0.2 m of its fall to standing water.
        let allowed_m = 0.2 + greatest_slope * step_m;
        assert!(overhang_m < allowed_m, "water floats {overhang_m} m up at {place:?} of {}, {band:?}", case.name);
    }
}

#[test]
fn water_never_stands_above_the_dry_ground_beside_it() {
    for case in &*CASES {
        for (k, (river, line)) in case.some_rivers(200).enumerate() {
            let (place, width_m) = (line[k * 37 % line.len()], f64::from(river.widths_m[1]));
            // The walk may follow the river down.
            let steepest = 6.0 * (river.levels_m[0] - river.levels_m[1]) / case.drainage().spacing_m() as f32;
            for cell_m in [0.0, width_m, 3.0 * width_m] {
                let feet = case.line(place, k as f64, (0.1 * width_m).max(0.5 * cell_m), 100);
                assert_banked(case, Band { cell_m }, &feet, 0.05 + steepest);
            }
        }
        for (k, lake) in case.drainage().lakes().enumerate().take(60) {
            let feet = case.line(lake.places[0], k as f64, case.drainage().spacing_m() / 200.0, 600);
            assert_banked(case, Band::FINEST, &feet, 0.01);
        }
    }
}

/// How much of the climbing along a line its normals leave unexplained, and all of it.
fn climbs_m(case: &Case, feet: &[Foot]) -> (f32, f32) {
    let (spots, mut error_m, mut total_m) = (case.sample(Band::FINEST, feet), 0.0, 0.0);
    for (spots, feet) in spots.windows(2).zip(feet.windows(2)) {
        let (step, up) = ((feet[1].point - feet[0].point).as_vec3(), feet[0].up.as_vec3());
        let expected_m: f32 = spots.iter().map(|spot| -0.5 * spot.normal.dot(step) / spot.normal.dot(up)).sum();
        let rise_m = spots[1].height_m - spots[0].height_m;
        (error_m, total_m) = (error_m + (rise_m - expected_m).abs(), total_m + rise_m.abs());
    }
    (error_m, total_m)
}

#[test]
fn carved_ground_has_the_slope_that_its_normals_give() {
    let (case, uncarved) = (&CASES[0], Case::new(&format!("{}; rivers = false", CASES[0].name)));
    for (k, (river, line)) in case.some_rivers(60).enumerate() {
        let place = line[line.len() / 3];
        let feet = case.line(place, k as f64, f64::from(river.widths_m[0]) / 40.0, 400);
        // The steps can be longer than the land's finest bumps.
        let ((error_m, total_m), (own_error_m, _)) = (climbs_m(case, &feet), climbs_m(&uncarved, &feet));
        assert!(error_m < own_error_m + 0.1 * total_m, "{error_m} m of {total_m} m unexplained beside {place:?}");
    }
}

#[test]
fn a_basin_that_the_sea_never_reaches_is_dry() {
    let mut below_the_sea = 0;
    for case in &*CASES {
        for places in case.drainage().dry_basins() {
            for (spot, place) in case.at(&places).into_iter().zip(places) {
                let is_low = Some(spot.height_m) < case.world.sea_level_m();
                assert!(!(is_low && spot.is_wet()), "{spot:?} at {place:?} of {}", case.name);
                below_the_sea += usize::from(is_low);
            }
        }
    }
    assert!(below_the_sea > 0, "no world has a dry basin to test");
}

#[test]
fn the_named_places_are_in_water() {
    for case in &*CASES {
        for named in [case.drainage().largest_river_mouth(), case.drainage().largest_lake()].into_iter().flatten() {
            let spot = case.at(&[named.place])[0];
            assert!(
                spot.is_wet() && (spot.level_m - named.level_m).abs() < 2.0,
                "{named:?} of {}: {spot:?}",
                case.name
            );
        }
    }
    assert!(CASES[0].drainage().largest_river_mouth().is_some_and(|mouth| mouth.area_m2 > 1e11));
}

#[test]
fn tiles_and_point_queries_agree_bit_for_bit_near_water() {
    for case in &*CASES {
        let (shape, grid) = (case.world.shape(), Grid::default());
        let shores = case.drainage().lakes().take(1).map(|lake| lake.places[0]);
        for place in case.some_rivers(3).map(|(_, line)| line[line.len() - 1]).chain(shores) {
            let point = shape.lattice_of_foot(&case.foot(place)).round().as_ivec3();
            for level in 0..=case.world.deepest_level(grid) {
                let (id, band) = (shape.tile_at(point, level), Tile::band(&case.world, grid, level));
                let mut in_tile = Vec::new();
                let take = &mut |samples: Samples| in_tile.extend(Spot::all(samples));
                case.world.field().sample_grid(band, id, 64, &Cancel::default(), take).unwrap();
                let picks = (0..65 * 65).step_by(11);
                let feet: Vec<Foot> =
                    picks.clone().map(|k| shape.foot_of_lattice(id.lattice_point(k % 65, k / 65, 64))).collect();
                for (k, spot) in picks.zip(case.sample(band, &feet)) {
                    assert_eq!(spot, in_tile[k], "sample {k} of {id:?} in {}", case.name);
                }
            }
        }
    }
}

#[test]
fn tiny_and_narrow_worlds_drain_too() {
    for keys in [
        "shape.radius_m = 10",
        "shape.size_m = [1, 1]",
        "shape.size_m = [900000, 40]",
        "shape.radii_m = [800, 100, 300]",
    ] {
        let case = Case::new(keys);
        for (_, line) in case.some_rivers(20) {
            let is_finite =
                |spot: &Spot| spot.height_m.is_finite() && spot.level_m.is_finite() && spot.normal.is_finite();
            assert!(case.at(&line).iter().all(is_finite), "{keys}");
        }
    }
}
