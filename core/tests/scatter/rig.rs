//! The worlds and rules that these tests share, and a host that draws nothing.

use facett::glam::DVec3;
use facett::props::scatter::{Object, Region, Rule, Scatter, ScatterFrame, ScatterOptions, Scatterer, Subset};
use facett::world::Description;
use facett::{Context, World, query};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub const CUBE_CORNER: [f64; 2] = [45.0, 35.264389682754654];
pub const FRAME_S: f64 = 1.0 / 60.0;

pub fn world(keys: &str) -> World {
    World::new(Description::parse(&format!("format = 1\n{keys}"), "test.facett".as_ref()).unwrap()).unwrap()
}

pub fn moon() -> World {
    world("preset = 'moonlike'")
}

pub fn plane() -> World {
    world("preset = 'moonlike'\nshape.size_m = [9000, 5000]")
}

/// With its seas and rivers, whose graph is built once.
pub fn earthlike() -> &'static World {
    static WORLD: LazyLock<World> = LazyLock::new(|| world("preset = 'earthlike'"));
    &WORLD
}

pub fn context() -> &'static Context {
    static CONTEXT: LazyLock<Context> = LazyLock::new(|| Context::new(Some(2)).unwrap());
    &CONTEXT
}

/// Nothing thins it.
pub fn everywhere(name: &str, spacing_m: f64) -> Rule {
    let anywhere = Rule { slope_deg: [0.0, 90.0], depth_m: [0.0, f64::INFINITY], ..Rule::named(name) };
    Rule { spacing_m, coverage: 1.0, footprint: 0.0, range_m: Some(30.0 * spacing_m), ..anywhere }
}

pub fn scatter(world: &World, rule: Rule) -> Scatter {
    Scatter::new(world, [rule]).unwrap()
}

pub fn near(scatter: &Scatter, place: [f64; 2], radius_m: f64) -> Vec<Object> {
    scatter.objects_near(place, radius_m, Subset::ALL, context().pool()).unwrap()
}

pub fn foot_of(world: &World, object: &Object) -> DVec3 {
    world.shape().foot_of_lattice(object.lattice).point
}

/// `east_m` east of a place, and `above_m` over the ground there.
pub fn eye(world: &World, place: [f64; 2], east_m: f64, above_m: f64) -> DVec3 {
    let start = world.shape().foot_of_map(place).unwrap();
    let foot = world.shape().project(start.point + world.shape().east(start.up) * east_m).0;
    foot.raised(query::ground_height(world, &foot).unwrap() + above_m)
}

/// Keeps what a frame's lists tell it, and checks that against the frame.
pub struct Host {
    pub scatterer: Scatterer,
    /// Each region, and its count.
    pub held: BTreeMap<u32, (Arc<Region>, usize)>,
    pub arrivals: usize,
    pub departures: usize,
}

impl Host {
    pub fn new(scatter: &Scatter, context: &Context, options: ScatterOptions) -> Self {
        let scatterer = Scatterer::new(scatter.clone(), context.pool().clone(), options).unwrap();
        Self { scatterer, held: BTreeMap::new(), arrivals: 0, departures: 0 }
    }

    pub fn step(&mut self, eyes: &[DVec3]) -> &ScatterFrame {
        let options = *self.scatterer.options();
        let frame = self.scatterer.update(eyes, FRAME_S).unwrap();
        frame.left.iter().for_each(|handle| drop(self.held.remove(handle).expect("what leaves was held")));
        for &handle in &frame.arrived {
            let shown = frame.get(handle).unwrap();
            self.held.insert(handle, (shown.region.clone(), shown.count));
        }
        for handle in &frame.changed {
            self.held.get_mut(handle).unwrap().1 = frame.get(*handle).unwrap().count;
        }
        (self.arrivals, self.departures) = (self.arrivals + frame.arrived.len(), self.departures + frame.left.len());
        let shown = frame.shown().map(|(handle, shown)| (handle, Arc::as_ptr(&shown.region), shown.count));
        assert!(shown.eq(self.held.iter().map(|(&handle, (region, count))| (handle, Arc::as_ptr(region), *count))));
        assert_eq!(frame.stats.objects, self.held.values().map(|(region, _)| region.objects.len()).sum::<usize>());
        assert_eq!(frame.stats.objects_in_range, self.held.values().map(|(_, count)| count).sum::<usize>());
        assert!(frame.arrived.len() <= options.arrivals_per_frame as usize);
        assert!(frame.stats.objects <= options.max_objects as usize);
        frame
    }

    pub fn settle(&mut self, eyes: &[DVec3]) {
        let start = Instant::now();
        while !self.step(eyes).stats.is_settled {
            assert!(start.elapsed() < Duration::from_secs(300), "{:?}", self.scatterer.frame().stats);
            std::thread::sleep(Duration::from_micros(300));
        }
    }

    /// What a host would draw and the eye would see, by id.
    pub fn seen(&self, eye: DVec3) -> Vec<Object> {
        let frame = self.scatterer.frame();
        let drawn = frame.shown().flat_map(|(_, shown)| {
            shown.region.objects[..shown.count].iter().filter(move |object| frame.opacity(shown, object, eye) > 0.0)
        });
        by_id(drawn.copied())
    }
}

pub fn by_id(objects: impl IntoIterator<Item = Object>) -> Vec<Object> {
    let mut objects = Vec::from_iter(objects);
    objects.sort_by_key(|object| object.id);
    objects
}
