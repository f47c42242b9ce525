//! Laying features on a world, and looking them up.

use crate::geotiff_writer::GeoTiff;
use crate::town::{Site, moon, plain, sites, square};
use facett::geo::Ball;
use facett::glam::dvec2;
use facett::props::features::{Counts, Index, Indexing};
use facett::props::scatter::KeepOff;
use facett::props::vectors::{Builder, Space};
use facett::{Cancel, Error, OpenOptions, open_world};
use std::sync::{Arc, mpsc};

#[test]
fn features_are_found_by_id_and_place_and_keep_scatter_off() {
    for site in sites() {
        let index = (site.town())
            .building(&[&square([0.0, 0.0], 20.0), &square([0.0, 0.0], 5.0)], &[("name", "Cloister")])
            .road(&[[-900.0, 40.0], [900.0, 40.0]], &[("highway", "residential"), ("width", "8")])
            .road(&[[-900.0, 80.0], [900.0, 80.0]], &[("highway", "primary"), ("tunnel", "yes")])
            .point([50.0, -50.0], &[])
            .index();
        assert_eq!(index.counts(), Counts { buildings: 1, roads: 1, points: 1, hidden: 1, off_region: 0 });
        assert_eq!([1, 4, 5].map(|id| index.find(id)), [Some(0), Some(3), None]);
        let cases = [
            ([12.0, -19.0], 0.0, Some(0)),
            ([1.0, 1.0], 3.0, None),
            ([1.0, 1.0], 4.5, Some(0)),
            ([-300.0, 43.9], 0.0, Some(1)),
            ([-300.0, 44.6], 0.5, None),
            ([0.0, 31.0], 20.0, Some(1)),
            ([0.0, 80.0], 1.0, None),
            ([51.0, -50.0], 1.5, Some(3)),
        ];
        for (at, reach_m, expected) in cases {
            assert_eq!(index.at(&site.foot(at), reach_m), expected, "{at:?} at {:?}", site.place);
        }
        let circles = cases.map(|(at, radius_m, _)| Ball { centre: site.foot(at).point, radius_m });
        let mut is_covered = [false; 8];
        index.cover(&circles, &mut is_covered);
        assert_eq!(is_covered, cases.map(|(.., found)| found.is_some_and(|feature| feature < 2)));
    }
}

#[test]
fn degrees_are_projected_onto_a_region_and_those_off_it_are_counted() {
    let path = GeoTiff::new([100, 100], |_, _| 100.0_f32).projected(10.0).write();
    let world = open_world(path.to_str().unwrap(), OpenOptions::default()).unwrap();
    let degrees =
        |points: &[[f64; 2]]| -> Vec<_> { points.iter().map(|at| world.lon_lat_of_map(*at).unwrap().into()).collect() };
    let mut builder = Builder::new(Space::LonLat);
    builder.building(1, &[&degrees(&square([300.0, -200.0], 10.0))], &[]).unwrap();
    builder.building(2, &[&degrees(&square([700.0, 0.0], 10.0))], &[]).unwrap();
    builder.road(3, &degrees(&[[-2e3, 0.0], [2e3, 0.0]]), &[]).unwrap();
    builder.road(4, &degrees(&[[-2e3, 900.0], [2e3, 900.0]]), &[]).unwrap();
    builder.point(5, dvec2(-100.0, -80.0), &[]).unwrap();
    let index = Index::new(&world, builder.finish().into(), &Cancel::default()).unwrap();
    assert_eq!(index.counts(), Counts { buildings: 1, roads: 1, points: 0, hidden: 0, off_region: 3 });
    let at = |place| index.at_place(place, 0.0).unwrap();
    assert_eq!([[309.9, -209.9], [310.1, -200.0], [10.0, 1.0]].map(at), [Some(0), None, Some(2)]);
}

#[test]
fn coordinates_that_the_world_lacks_are_refused() {
    for (world, space, words) in [(moon(), Space::Map, "on a planet"), (plain([1e3; 2]), Space::LonLat, "no longitude")]
    {
        let mut builder = Builder::new(space);
        builder.point(1, dvec2(1.0, 2.0), &[]).unwrap();
        let error = Index::new(&world, builder.finish().into(), &Cancel::default()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn indexing_runs_in_the_background_and_stops_when_dropped() {
    let (go, wait) = mpsc::channel();
    let vectors = Site::new(moon(), [0.0; 2]).city(100).vectors().clone();
    let indexing = Indexing::start(&moon(), move |_| wait.recv().map(|()| vectors).or(Err(Error::Cancelled))).unwrap();
    assert!(indexing.outcome().is_none());
    go.send(()).unwrap();
    assert_eq!(indexing.wait().unwrap().counts().buildings, 100);

    let witness = Arc::new(());
    let held = witness.clone();
    drop(Indexing::start(&moon(), move |cancel| {
        let _held = held;
        loop {
            cancel.check()?;
            std::thread::yield_now();
        }
    }));
    assert_eq!(Arc::strong_count(&witness), 1);
}
