//! The wgpu device: finding one, compiling a field for it, and running a batch.

use crate::field::{CARRIED, Program, Staged};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::mpsc::channel;
use std::time::Duration;
use wgpu::{BufferUsages, DeviceType, ErrorFilter};

const SCHEDULE: &str = include_str!("../../../../shaders/tile_schedule.wgsl");
const WORKGROUP: usize = 64;
/// A device that takes longer over one batch has hung.
const PATIENCE: Duration = Duration::from_secs(10);

/// Some drivers put off compiling until a pipeline first runs.
const FIRST_RUN_PATIENCE: Duration = Duration::from_secs(120);

/// What the schedule writes for each sample.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sample {
    pub texel: [half::f16; 4],
    pub height_m: f32,
    pub unresolved_m: f32,
    pub water_level_m: f32,
    pub cover: [u8; 4],
}

/// Why the device cannot go on.
pub type Fault = String;

pub struct Device {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
    /// The four bindings in order, and then the one that is read back.
    buffers: [Option<wgpu::Buffer>; 5],
}

pub struct Kernel([wgpu::ComputePipeline; 2]);

/// The best adapter, with wgpu's lowest limits.
pub fn find(accepts_software: bool) -> Result<(wgpu::Device, wgpu::Queue), Fault> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let descriptor = descriptor.with_env();
    let backends = descriptor.backends;
    let adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    let ranked = adapters
        .into_iter()
        .filter_map(|adapter| Some((preference(adapter.get_info().device_type, accepts_software)?, adapter)));
    let (_, adapter) = ranked.min_by_key(|(rank, _)| *rank).ok_or("no GPU was found")?;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("facett"),
        required_limits: wgpu::Limits::downlevel_defaults(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..wgpu::DeviceDescriptor::default()
    };
    pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| error.to_string())
}

/// Lower is better. An adapter of unknown type may be software, so it counts as that.
fn preference(kind: DeviceType, accepts_software: bool) -> Option<u8> {
    match kind {
        DeviceType::DiscreteGpu => Some(0),
        DeviceType::IntegratedGpu => Some(1),
        DeviceType::VirtualGpu => Some(2),
        DeviceType::Other | DeviceType::Cpu => accepts_software.then_some(3),
    }
}

/// The bytes that tiles take in each binding.
fn sizes<'a>(program: &Program, tiles: impl Iterator<Item = &'a Staged>) -> [u64; 4] {
    tiles
        .fold([4 * program.table.len(), 0, 0, 0], |[words, places, nodes, samples], tile| {
            [
                words + 4 * tile.words.len(),
                places + 16,
                nodes + 4 * CARRIED * tile.nodes,
                samples + size_of::<Sample>() * tile.samples,
            ]
        })
        .map(|bytes| bytes as u64)
}

impl Device {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, Fault> {
        let entries = [0, 1, 2, 3].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding < 2 },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let layout = checked(&device, || {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        })?;
        Ok(Self { device, queue, layout, buffers: Default::default() })
    }

    pub fn description(&self) -> String {
        let info = self.device.adapter_info();
        format!("{} ({:?}, {:?}, {} {})", info.name, info.device_type, info.backend, info.driver, info.driver_info)
    }

    /// Differs between adapters, drivers and schedules, whose rounding may.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.description(), SCHEDULE).hash(&mut hasher);
        hasher.finish()
    }

    /// Ends with a run on an empty tile, so that no real one waits for the driver.
    pub fn compile(&mut self, program: &Program) -> Result<Kernel, Fault> {
        let kernel = self.pipelines(program)?;
        self.run_within(FIRST_RUN_PATIENCE, &kernel, program, &[&Staged::empty()]).map(|_| kernel)
    }

    fn pipelines(&self, program: &Program) -> Result<Kernel, Fault> {
        checked(&self.device, || {
            let source = wgpu::ShaderSource::Wgsl(format!("{}{SCHEDULE}", program.source).into());
            let module =
                self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("facett field"), source });
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.layout)],
                ..Default::default()
            });
            Kernel(["broad", "fine"].map(|entry_point| {
                self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                    label: Some(entry_point),
                    layout: Some(&layout),
                    module: &module,
                    entry_point: Some(entry_point),
                    compilation_options: Default::default(),
                    cache: None,
                })
            }))
        })
    }

    fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
    }

    /// Whether the tiles are within the device's limits as one batch.
    pub fn fits<'a>(&self, program: &Program, tiles: impl Iterator<Item = &'a Staged>) -> bool {
        sizes(program, tiles).iter().all(|&bytes| bytes <= self.largest_buffer())
    }

    /// Runs the tiles in one dispatch a stage, and waits for their samples.
    pub fn run(&mut self, kernel: &Kernel, program: &Program, tiles: &[&Staged]) -> Result<Vec<Vec<Sample>>, Fault> {
        self.run_within(PATIENCE, kernel, program, tiles)
    }

    fn run_within(
        &mut self,
        patience: Duration,
        kernel: &Kernel,
        program: &Program,
        tiles: &[&Staged],
    ) -> Result<Vec<Vec<Sample>>, Fault> {
        let (device, (mapped, outcome)) = (self.device.clone(), channel());
        let bytes = sizes(program, tiles.iter().copied());
        let (readback, submission) = checked(&device, || {
            let readback = self.buffer(4, bytes[3], BufferUsages::MAP_READ);
            let submission = self.submit(kernel, program, tiles, bytes, &readback);
            readback.map_async(wgpu::MapMode::Read, ..bytes[3], move |result| drop(mapped.send(result)));
            (readback, submission)
        })?;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(patience) };
        device.poll(wait).map_err(|error| error.to_string())?;
        outcome.recv_timeout(PATIENCE).map_err(|error| error.to_string())?.map_err(|_| "the device was lost")?;

        let view = readback.get_mapped_range(..bytes[3]).map_err(|error| error.to_string())?;
        let mut rest: &[Sample] = bytemuck::cast_slice(&view);
        let samples = tiles.iter().map(|tile| rest.split_off(..tile.samples).unwrap_or_default().to_vec()).collect();
        drop(view);
        checked(&device, || readback.unmap())?;
        Ok(samples)
    }

    fn submit(
        &mut self,
        kernel: &Kernel,
        program: &Program,
        tiles: &[&Staged],
        bytes: [u64; 4],
        readback: &wgpu::Buffer,
    ) -> Option<wgpu::SubmissionIndex> {
        let bound =
            [0, 1, 2, 3].map(|index| self.buffer(index, bytes[index], BufferUsages::STORAGE | BufferUsages::COPY_SRC));
        let (mut places, mut next) = (Vec::new(), [program.table.len(), 0, 0]);
        self.queue.write_buffer(&bound[0], 0, bytemuck::cast_slice(&program.table));
        for tile in tiles {
            self.queue.write_buffer(&bound[0], 4 * next[0] as u64, bytemuck::cast_slice(&tile.words));
            places.push([next[0] as u32, next[1] as u32, next[2] as u32, 0]);
            next = [next[0] + tile.words.len(), next[1] + tile.nodes, next[2] + tile.samples];
        }
        self.queue.write_buffer(&bound[1], 0, bytemuck::cast_slice(&places));

        let entries = [0, 1, 2, 3]
            .map(|binding| wgpu::BindGroupEntry { binding, resource: bound[binding as usize].as_entire_binding() });
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &group, &[]);
        for (stage, pipeline) in kernel.0.iter().enumerate() {
            let most = tiles.iter().map(|tile| [tile.nodes, tile.samples][stage]).max().unwrap_or(0);
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(most.div_ceil(WORKGROUP) as u32, tiles.len() as u32, 1);
        }
        drop(pass);
        encoder.copy_buffer_to_buffer(&bound[3], 0, readback, 0, bytes[3]);
        self.queue.submit([encoder.finish()])
    }

    /// Buffers are kept between batches, and grow by doubling.
    fn buffer(&mut self, index: usize, bytes: u64, usage: BufferUsages) -> wgpu::Buffer {
        let size = bytes.next_power_of_two().min(self.largest_buffer() & !3);
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        self.buffers[index].take_if(|buffer| buffer.size() < bytes);
        self.buffers[index].get_or_insert_with(|| self.device.create_buffer(&descriptor)).clone()
    }
}

/// Catches the errors of `work`, on which wgpu would otherwise panic.
fn checked<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, Fault> {
    let scopes = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory]
        .map(|filter| device.push_error_scope(filter));
    let result = work();
    let errors: Vec<wgpu::Error> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(result), |error| Err(error.to_string().split_whitespace().collect::<Vec<_>>().join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn real_hardware_comes_first_and_software_only_on_request() {
        assert_eq!(preference(DeviceType::Cpu, false), None);
        let order = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::Cpu];
        assert!(order.map(|kind| preference(kind, true).unwrap()).is_sorted_by(|a, b| a < b));
    }
}
