//! The per-frame loop, as a host sees it.

use crate::town::{CUBE_CORNER, Site, moon, plain};
use facett::field::stamps::{Area, Stamp};
use facett::props::features::{FeatureOptions, FeatureStats, FeatureStreamer, Index, Mesh, MeshKind, choose};
use facett::{Cancel, Context, TileId, View};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const FRAME_S: f64 = 0.1;

/// It checks every promise about one frame.
struct Host {
    streamer: FeatureStreamer,
    meshes: BTreeMap<u64, Mesh>,
    shown: BTreeMap<u64, [f32; 2]>,
    is_quiet: bool,
}

impl Host {
    fn new(site: &Site, index: &Arc<Index>, context: &Context, options: FeatureOptions) -> Self {
        let streamer =
            FeatureStreamer::new(site.world.clone(), index.clone(), context.pool().clone(), options).unwrap();
        Self { streamer, meshes: BTreeMap::new(), shown: BTreeMap::new(), is_quiet: false }
    }

    fn step(&mut self, view: View) -> FeatureStats {
        let options = *self.streamer.options();
        let frame = self.streamer.update(&[view], FRAME_S).unwrap();
        assert!(frame.error.is_none() && frame.stats.features <= options.budget);
        self.is_quiet = frame.left.is_empty() && frame.arrived.is_empty() && frame.changed.is_empty();
        for id in &frame.left {
            assert!(self.meshes.remove(id).is_some());
            self.shown.remove(id);
        }
        let uploaded: usize = frame.arrived.iter().map(|(_, mesh)| mesh.vertices.len()).sum();
        assert!(uploaded <= options.upload_vertices as usize || frame.arrived.len() == 1);
        frame.arrived.drain(..).for_each(|(id, mesh)| assert!(self.meshes.insert(id, mesh).is_none()));
        self.shown.extend(frame.changed.iter().map(|draw| (draw.mesh, draw.shown)));
        self.shown.retain(|_, shown| *shown != [0.0; 2]);
        assert!(
            self.shown.iter().map(|(id, shown)| (*id, *shown)).eq(frame.draws.iter().map(|one| (one.mesh, one.shown)))
        );
        frame.stats
    }

    fn settle(&mut self, view: View, mut watch: impl FnMut(&Self)) {
        for _ in 0..300_000 {
            let is_settled = self.step(view).is_settled;
            watch(self);
            if is_settled {
                return;
            }
            std::thread::sleep(std::time::Duration::from_micros(500));
        }
        panic!("it did not settle");
    }

    fn drawn(&self) -> impl Iterator<Item = (&Mesh, [f32; 2])> {
        self.shown.iter().map(|(id, shown)| (&self.meshes[id], *shown))
    }

    /// The dither ranges of the nodes that draw buildings over a tile.
    fn ranges_over(&self, tile: TileId) -> BTreeMap<TileId, [f32; 2]> {
        let over: Vec<TileId> = std::iter::successors(Some(tile), |tile| tile.parent()).collect();
        let buildings = self.drawn().filter(|(mesh, _)| mesh.kind == MeshKind::Buildings && over.contains(&mesh.node));
        buildings.map(|(mesh, shown)| (mesh.node, shown)).collect()
    }
}

fn sorted(mut meshes: Vec<Mesh>) -> Vec<Mesh> {
    meshes.sort_by_key(|mesh| mesh.node);
    meshes
}

#[test]
fn a_flight_keeps_to_its_budget_with_no_gap_double_or_pop() {
    let site = Site::new(plain([4e3; 2]), [0.0; 2]);
    let (index, context) = (site.city(6_000), Context::new(Some(2)).unwrap());
    let options = FeatureOptions { budget: 1_000, detail: 2.0, upload_vertices: 3_000, ..FeatureOptions::default() };
    let mut host = Host::new(&site, &index, &context, options);
    host.settle(site.view([0.0; 2], 20e3), |_| {});
    let tile_of = |building: usize| {
        let place = index.vectors().feature(building).points();
        let foot = site.foot(place[0].midpoint(place[place.len() / 2]).into());
        site.world.shape().tile_at(site.world.shape().lattice_of_foot(&foot).as_ivec3(), 12)
    };
    let probes: Vec<TileId> = (0..6_000).step_by(97).map(tile_of).collect();
    let (mut before, mut hand_overs, mut most) = (vec![BTreeMap::new(); probes.len()], 0, 0);
    let mut watch = |host: &Host| {
        most = most.max(host.streamer.frame().stats.features);
        for (probe, before) in probes.iter().zip(&mut before) {
            let ranges = host.ranges_over(*probe);
            let ends: Vec<f32> = ranges.values().rev().flatten().copied().collect();
            assert!(ends.first() == Some(&0.0) && ends.last() == Some(&1.0), "{ranges:?}");
            assert!(ends[1..].chunks_exact(2).all(|pair| pair[0] == pair[1]), "{ranges:?}");
            // A node that has just come or gone had no more than a frame's share of the fade.
            let is_faint = |[from, to]: [f32; 2]| to - from <= (FRAME_S / options.fade_s) as f32 + 1e-6;
            let fades = |a: &BTreeMap<_, _>, b: &BTreeMap<_, _>| {
                a.iter().all(|(tile, range)| b.contains_key(tile) || is_faint(*range))
            };
            assert!(before.is_empty() || fades(&ranges, before) && fades(before, &ranges), "{before:?} {ranges:?}");
            hand_overs += usize::from(ranges.len() > 1);
            *before = ranges;
        }
    };
    for leg in 0..10 {
        let view = site.view([f64::from(leg) * 190.0 - 900.0, 77.0], [3e3, 300.0, 2.0, 2.0][leg as usize % 4]);
        // Some legs turn away in the middle of their hand-overs.
        for _ in 0..5 {
            host.step(view);
            watch(&host);
        }
        if leg % 3 != 2 {
            host.settle(view, &mut watch);
            let chosen = choose(&site.world, &index, &[view], &options).unwrap().nodes;
            let chosen: BTreeSet<TileId> =
                chosen.iter().filter(|node| node.things() > 0).map(|node| node.tile()).collect();
            assert!(host.drawn().all(|(mesh, shown)| chosen.contains(&mesh.node) && shown == [0.0, 1.0]));
        }
    }
    assert!(hand_overs > 100 && most > 800, "{hand_overs} {most}");
}

#[test]
fn meshes_do_not_depend_on_threads_or_approach_and_a_still_camera_changes_nothing() {
    let site = Site::new(moon(), CUBE_CORNER);
    let (index, view) = (site.city(200), site.view([20.0, 0.0], 2.0));
    let expected = sorted(site.meshes(&index, view));
    for (threads, from) in [(1, [-900.0, 0.0]), (3, [0.0, 200.0])] {
        let mut host = Host::new(&site, &index, &Context::new(Some(threads)).unwrap(), FeatureOptions::default());
        host.settle(site.view(from, 100.0), |_| {});
        host.settle(view, |_| {});
        assert!(sorted(host.drawn().map(|(mesh, _)| mesh.clone()).collect()) == expected);
        assert!(host.step(View { forward: -view.forward, ..view }).is_settled && host.is_quiet);

        host.settle(site.view([0.0; 2], 5e6), |_| {});
        assert!(host.meshes.values().map(|mesh| mesh.node).collect::<BTreeSet<_>>().len() <= 40);
    }
}

#[test]
fn a_stamp_re_seats_what_it_touches_and_nothing_else() {
    let site = Site::new(plain([4e3; 2]), [0.0; 2]);
    let (index, view, context) = (site.city(400), site.view([0.0; 2], 2.0), Context::new(Some(2)).unwrap());
    let mut host = Host::new(&site, &index, &context, FeatureOptions::default());
    host.settle(view, |_| {});
    let (before, nodes) = (host.shown.clone(), host.streamer.frame().stats.nodes);
    let mound = Stamp::Raise { area: Area::disc([30.0, 30.0], 15.0, 5.0), height_m: 4.0 };
    let edited = Site::new(site.world.with_stamps([mound]).unwrap(), [0.0; 2]);
    host.streamer.set_world(&edited.world).unwrap();
    host.settle(view, |host| assert_eq!(host.streamer.frame().stats.nodes, nodes));
    let chosen = site.choose(&index, view).nodes;
    let expected = chosen.iter().flat_map(|node| node.meshes(&edited.world, &index, &Cancel::default()).unwrap());
    let heights = |mesh: &Mesh| mesh.vertices.iter().map(|vertex| vertex.ground_m.to_bits()).collect::<Vec<_>>();
    let drawn = sorted(host.drawn().map(|(mesh, _)| mesh.clone()).collect());
    assert!(drawn.iter().map(heights).eq(sorted(expected.collect()).iter().map(heights)));
    let kept = host.shown.keys().filter(|id| before.contains_key(id)).count();
    assert!(kept > before.len() / 2 && kept < before.len());
}

#[test]
fn stalled_workers_hold_up_no_frame_and_a_new_budget_starts_afresh() {
    let site = Site::new(plain([4e3; 2]), [0.0; 2]);
    let (index, view, context) = (site.city(2_000), site.view([0.0; 2], 3e3), Context::new(Some(1)).unwrap());
    let (mut host, pause) = (Host::new(&site, &index, &context, FeatureOptions::default()), context.pause_workers());
    assert!((0..50).all(|_| !host.step(view).is_settled));
    drop(pause);
    host.settle(view, |_| {});
    assert!(host.step(view).features >= 2_000);
    host.streamer.set_options(FeatureOptions { budget: 1_000, ..FeatureOptions::default() }).unwrap();
    host.settle(view, |_| {});
    assert!(host.step(view).features > 0 && host.meshes.len() == host.step(view).meshes as usize);
    assert!(host.streamer.update(&[view], f64::NAN).is_err() && host.streamer.set_world(&moon()).is_err());
}

#[test]
fn a_heap_on_one_spot_keeps_its_greatest_road_and_counts_what_it_leaves_out() {
    let (site, context) = (Site::new(plain([24.0; 2]), [0.0; 2]), Context::new(Some(1)).unwrap());
    let line = [[-50.0, 0.0], [50.0, 0.0]];
    let town = (0..2_400).fold(site.town(), |town, _| town.road(&line, &[("width", "30"), ("highway", "path")]));
    let town = town.road(&line, &[("width", "9"), ("highway", "motorway")]);
    let index = (0..2_000).fold(town, |town, _| town.point([1.0; 2], &[])).index();
    let (mut host, view) = (Host::new(&site, &index, &context, FeatureOptions::default()), site.view([0.0; 2], 2.0));
    host.settle(view, |_| {});
    let features = |mesh: &Mesh| mesh.vertices.iter().map(|vertex| vertex.feature).collect::<Vec<_>>();
    let roads: BTreeSet<u32> = host.drawn().flat_map(|(mesh, _)| features(mesh)).collect();
    let points: usize = host.drawn().map(|(mesh, _)| mesh.instances.len()).sum();
    assert!(roads.contains(&2_400) && roads.len() < 2_400 && points < 2_000, "{} {points}", roads.len());
    let stats = host.step(view);
    assert_eq!(
        [stats.features, stats.omitted].map(|count| count as usize),
        [roads.len() + points, 4_401 - roads.len() - points]
    );
}

#[test]
fn a_slow_eye_takes_in_twice_as_much_a_frame_as_a_fast_one() {
    let (site, context) = (Site::new(plain([24.0; 2]), [0.0; 2]), Context::new(Some(1)).unwrap());
    let index = (0..6).fold(site.town(), |town, _| town.road(&[[-50.0, 0.0], [50.0, 0.0]], &[("width", "30")])).index();
    let most_meshes = [0.1, 7.0].map(|step_m| {
        let (mut host, mut most) = (Host::new(&site, &index, &context, FeatureOptions::default()), 0);
        for frame in (0..300_000).map(|frame| f64::from(frame % 2)) {
            let before = host.meshes.len();
            if host.step(site.view([frame * step_m, 0.0], 2.0)).is_settled {
                break;
            }
            most = most.max(host.meshes.len() - before);
            std::thread::sleep(std::time::Duration::from_micros(500));
        }
        most
    });
    assert_eq!(most_meshes, [2, 1]);
}

#[test]
fn an_edit_unsettles_the_last_frame() {
    let (site, context) = (Site::new(plain([24.0; 2]), [0.0; 2]), Context::new(Some(1)).unwrap());
    let index = site.town().point([0.0; 2], &[]).index();
    let mut host = Host::new(&site, &index, &context, FeatureOptions::default());
    host.settle(site.view([0.0; 2], 2.0), |_| {});
    let mound = Stamp::Raise { area: Area::disc([0.0; 2], 5.0, 1.0), height_m: 4.0 };
    host.streamer.set_world(&site.world.with_stamps([mound]).unwrap()).unwrap();
    assert!(!host.streamer.frame().stats.is_settled);
}
