use crate::{device, make, on_cpu, settled_maker, world};
use facett::context::ProducerKind;
use facett::produce::gpu::{Gpu, wgpu};
use facett::produce::{Job, Producer};
use facett::stream::Seams;
use facett::tile::Maker;
use facett::{Cancel, Context, Descent, Error, Grid, StreamOptions, Streamer, TileId};
use std::sync::Arc;
use std::time::Duration;

fn on_device(limits: wgpu::Limits) -> (Gpu, wgpu::Device) {
    let (device, queue) = device(limits);
    (Gpu::on_device(Context::new(Some(1)).unwrap().pool().clone(), device.clone(), queue).unwrap(), device)
}

fn some_tiles() -> Vec<TileId> {
    (0..40).map(|x| TileId { level: 14, face: 2, x, y: 9 }).collect()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_descent_that_loses_its_gpu_half_way_stays_watertight() {
    let (moon, (gpu, device)) = (world("preset = 'moonlike'"), on_device(wgpu::Limits::downlevel_defaults()));
    assert_ne!(settled_maker(&gpu, &moon), Maker::Cpu);
    let mut streamer = Streamer::new(moon.clone(), Arc::new(gpu), StreamOptions::default()).unwrap();
    let (descent, mut seams) = (Descent::new(&moon, [45.0, 35.264]).unwrap(), Seams::default());
    let (mut warnings, mut producers, mut is_lost) = (Vec::new(), Vec::new(), false);
    for step in 0.. {
        assert!(step < 20_000, "the descent never settled");
        let frame = streamer.update(&[descent.view(f64::from(step) / 150.0)], 0.1).unwrap();
        assert_eq!(frame.error, None);
        warnings.extend(frame.warning.clone());
        producers.push(frame.stats.producer);
        let stats = frame.stats;
        if !is_lost && stats.tiles > 300 && stats.pending > 0 {
            device.destroy();
            is_lost = true;
        }
        if stats.has_selected {
            seams.measure(&streamer, &streamer.all_patches()).unwrap();
        }
        if step >= 150 && stats.is_settled {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    producers.dedup();
    assert_eq!(producers, ["gpu", "cpu"]);
    assert!(warnings.len() == 1 && warnings[0].contains("the CPU makes the tiles"), "{warnings:?}");
    assert!(seams.max_gap_m == 0.0 && seams.max_level_step == 1, "{seams:?}");
    let patches = streamer.all_patches();
    let from_cpu = patches.iter().filter(|patch| streamer.tile(patch.slot).unwrap().maker == Maker::Cpu).count();
    assert!(from_cpu > 100 && from_cpu + 100 < patches.len(), "{from_cpu} of {} patches are the CPU's", patches.len());
    assert!(streamer.frame().selection.stats.finest_cell_m <= 0.6);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn jobs_pending_on_a_lost_device_move_to_the_pool_with_their_cancel_handles() {
    let (moon, (gpu, device)) = (world("preset = 'moonlike'"), on_device(wgpu::Limits::downlevel_defaults()));
    assert_ne!(settled_maker(&gpu, &moon), Maker::Cpu);
    device.destroy();
    // One worker takes the jobs in order, so the first one's reply comes before the second is made.
    let ((sender, replies), second) = (std::sync::mpsc::channel(), Cancel::default());
    for (id, cancel) in some_tiles().into_iter().zip([Cancel::default(), second.clone()]) {
        let (sender, second) = (sender.clone(), second.clone());
        gpu.submit(Job::new(moon.clone(), Grid::default(), id, cancel, move |tile| {
            second.cancel();
            sender.send(tile).unwrap();
        }));
    }
    let [first, second] = [(); 2].map(|()| replies.recv_timeout(Duration::from_secs(60)).unwrap());
    let first = first.unwrap();
    assert!(first == on_cpu(&moon, &first));
    assert_eq!(second.err(), Some(Error::Cancelled));
    assert!(gpu.take_warning().is_some() && gpu.take_warning().is_none());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn batches_shrink_to_the_devices_limits_and_larger_tiles_go_to_the_pool() {
    let (gpu, _) =
        on_device(wgpu::Limits { max_storage_buffer_binding_size: 200_000, ..wgpu::Limits::downlevel_defaults() });
    let moon = world("preset = 'moonlike'");
    let maker = settled_maker(&gpu, &moon);
    assert!(
        maker != Maker::Cpu && make(&gpu, &moon, Grid::default(), &some_tiles()).iter().all(|tile| tile.maker == maker)
    );
    assert!(make(&gpu, &moon, Grid::new(64).unwrap(), &some_tiles()).iter().all(|tile| *tile == on_cpu(&moon, tile)));
    assert!(gpu.take_warning().unwrap().contains("limits"));
    assert_eq!(gpu.maker(&moon), Maker::Cpu);
}

#[test]
#[ignore = "needs a GPU adapter"]
fn a_device_that_refuses_the_pipeline_leaves_the_cpu_to_serve() {
    let (gpu, _) =
        on_device(wgpu::Limits { max_compute_invocations_per_workgroup: 16, ..wgpu::Limits::downlevel_defaults() });
    let moon = world("preset = 'moonlike'");
    assert_eq!(settled_maker(&gpu, &moon), Maker::Cpu);
    assert!(make(&gpu, &moon, Grid::default(), &some_tiles()).iter().all(|tile| *tile == on_cpu(&moon, tile)));
    assert!(gpu.take_warning().is_some());
}

#[test]
#[ignore = "needs a GPU adapter"]
fn auto_never_takes_a_software_adapter() {
    let is_software = device(wgpu::Limits::downlevel_defaults()).0.adapter_info().device_type == wgpu::DeviceType::Cpu;
    let auto = Context::new(Some(1)).unwrap().producer(ProducerKind::Auto).unwrap();
    assert_eq!(settled_maker(&*auto, &world("preset = 'moonlike'")) == Maker::Cpu, is_software);
    assert_eq!(auto.take_warning(), None);
}
