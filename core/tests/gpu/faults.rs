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

/// True in a process of the test's own, which has `variables` set. In any other it runs that one, and checks it.
fn is_alone(test: &str, variables: &[(&str, &str)]) -> bool {
    if std::env::var_os("FACETT_TEST_ALONE").is_some() {
        return true;
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--ignored", &format!("faults::{test}")]).env("FACETT_TEST_ALONE", "1");
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && printed.contains("1 passed"), "{printed}");
    false
}

#[test]
#[ignore = "runs with the tests that need a GPU adapter"]
fn with_no_adapter_the_cpu_serves_and_only_gpu_warns() {
    // That backend is not built in.
    if !is_alone("with_no_adapter_the_cpu_serves_and_only_gpu_warns", &[("WGPU_BACKEND", "gl")]) {
        return;
    }
    let moon = world("preset = 'moonlike'");
    for (kind, warns) in [(ProducerKind::Gpu, true), (ProducerKind::Auto, false)] {
        let producer = Context::new(Some(1)).unwrap().producer(kind).unwrap();
        assert_eq!(settled_maker(&*producer, &moon), Maker::Cpu);
        let tiles = make(&*producer, &moon, Grid::default(), &some_tiles()[..2]);
        assert!(tiles.iter().all(|tile| *tile == on_cpu(&moon, tile)));
        assert_eq!(producer.take_warning().map(|warning| warning.contains("no GPU was found")), warns.then_some(true));
        assert_eq!(producer.take_warning(), None);
    }
}

/// A software adapter's memory is the process's, so a limit on that exhausts it. It takes blocks larger than what the
/// limit leaves, and so runs out first.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a software GPU adapter"]
fn a_device_that_runs_out_of_memory_leaves_the_cpu_to_serve() {
    const BLOCK: u64 = 256 << 20;
    if !is_alone("a_device_that_runs_out_of_memory_leaves_the_cpu_to_serve", &[]) {
        return;
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let software = wgpu::RequestAdapterOptions { force_fallback_adapter: true, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&software)).unwrap();
    let memory_hints = wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: BLOCK..BLOCK };
    let descriptor = wgpu::DeviceDescriptor { memory_hints, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let gpu = Gpu::on_device(Context::new(Some(1)).unwrap().pool().clone(), device.clone(), queue).unwrap();
    let moon = world("preset = 'moonlike'");
    assert_ne!(settled_maker(&gpu, &moon), Maker::Cpu);

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let used_kib: u64 =
        status.split_whitespace().skip_while(|word| *word != "VmData:").nth(1).unwrap().parse().unwrap();
    let limit = (used_kib << 10) + BLOCK / 2;
    // SAFETY: the struct outlives the call.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) }, 0);
    let take = |size: u64| {
        let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let usage = wgpu::BufferUsages::STORAGE;
        let buffer =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        pollster::block_on(scope.pop()).is_none().then_some(buffer)
    };
    let sizes = (12..26).rev().map(|power| 1 << power);
    let _held: Vec<_> = sizes.flat_map(|size| std::iter::from_fn(move || take(size)).take(64)).collect();

    assert!(make(&gpu, &moon, Grid::default(), &some_tiles()[..4]).iter().all(|tile| *tile == on_cpu(&moon, tile)));
    let warning = gpu.take_warning().unwrap();
    assert!(warning.to_lowercase().contains("out of memory") && gpu.maker(&moon) == Maker::Cpu, "{warning}");
}
