use crate::{device, world};
use facett::glam::{Vec3, Vec4};
use facett::produce::gpu::wgpu::{self, BufferUsages, util::DeviceExt};
use facett::tile::{Channel, LatticeAnchor};
use facett::{Context, Descent, StreamOptions};

const SOURCE: &str =
    concat!("#version 450\n", include_str!("../../../shaders/facett_vertex.glsl"), include_str!("vertices.comp"));

/// Runs a compute shader that reads three buffers, and writes a vector for each invocation.
pub fn run(source: &str, inputs: [&[u8]; 3], count: usize) -> Vec<Vec4> {
    let (device, queue) = device(wgpu::Limits::downlevel_defaults());
    let source =
        wgpu::ShaderSource::Glsl { shader: source.into(), stage: wgpu::naga::ShaderStage::Compute, defines: &[] };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    };
    let blank = vec![0; 16 * count];
    let bound = [inputs[0], inputs[1], inputs[2], &blank]
        .map(|bytes| buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC));
    let readback = buffer(&blank, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let entries = [0, 1, 2, 3]
        .map(|binding| wgpu::BindGroupEntry { binding, resource: bound[binding as usize].as_entire_binding() });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(count as u32 / 64, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&bound[3], 0, &readback, 0, None);
    queue.submit([encoder.finish()]);
    readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::cast_slice::<u8, [f32; 4]>(&readback.get_mapped_range(..).unwrap())
        .iter()
        .copied()
        .map(Vec4::from)
        .collect()
}

fn anchor_bytes(anchor: &LatticeAnchor) -> Vec<u8> {
    let integers = [anchor.point, anchor.limit].map(|point| point.extend(0).to_array());
    [bytemuck::cast_slice(&integers), bytemuck::cast_slice::<_, u8>(&anchor.packed())].concat()
}

#[test]
#[ignore = "needs a GPU adapter"]
fn the_shipped_vertex_function_gives_the_cpus_vertices_to_f32_rounding() {
    for (keys, place) in [
        ("preset = 'earthlike'\nsea = false", [-135.0, -35.264]),
        ("preset = 'earthlike'\nelevation = { file = 'earth.tif', detail = true }", [86.9, 28.0]),
        ("preset = 'moonlike'\nshape.radii_m = [17000, 9000, 5500]", [60.0, 10.0]),
        ("preset = 'earthlike'\nshape.size_m = [50000, 21000]", [24_990.0, 10_495.0]),
    ] {
        let world = world(keys);
        let view = Descent::new(&world, place).unwrap().view_from(2.0);
        let mut streamer = Context::new(Some(2)).unwrap().streamer(&world, StreamOptions::default()).unwrap();
        while !streamer.update(&[view], 0.1).unwrap().stats.is_settled {
            assert_eq!(streamer.frame().error, None);
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let anchor = LatticeAnchor::new(world.shape(), view.eye, streamer.frame().ground_height_m, view.eye);

        let (mut cases, mut heights, mut expected) = (Vec::<[u32; 16]>::new(), Vec::new(), Vec::<Vec3>::new());
        for patch in streamer.all_patches().iter().step_by(3) {
            let (mesh, _) = streamer.patch_mesh(patch.id()).unwrap();
            let [own, parent] = [mesh.tile, mesh.parent].map(|tile| {
                heights.extend_from_slice(tile.channel(Channel::Height));
                (heights.len() - tile.channel(Channel::Height).len()) as u32 / 4
            });
            let (id, [a, b, c, d]) = (patch.tile, patch.weights.map(u32::from));
            for (index, cell) in (0..).zip(mesh.cells()) {
                let (face, level, quadrant) = (id.face.into(), id.level.into(), patch.quadrant.into());
                cases.push([
                    id.x,
                    id.y,
                    face,
                    level,
                    a,
                    b,
                    c,
                    d,
                    index % 17,
                    index / 17,
                    quadrant,
                    32,
                    own,
                    parent,
                    0,
                    0,
                ]);
                expected.push(anchor.morphed(&mesh, cell, patch.weights));
            }
        }
        cases.truncate(cases.len() / 64 * 64);
        let positions = run(SOURCE, [&anchor_bytes(&anchor), bytemuck::cast_slice(&cases), &heights], cases.len());

        let morphing = positions.iter().filter(|position| position.w > 0.0 && position.w < 1.0).count();
        assert!(morphing > 1000, "only {morphing} vertices of {keys} are morphing");
        let mut worst = 0.0_f32;
        for ((position, expected), case) in positions.iter().zip(expected).zip(&cases) {
            let roundings = position.truncate().distance(expected) / (f32::EPSILON * expected.length().max(10.0));
            assert!(roundings <= 16.0, "{position} is not {expected} for {case:?} of {keys}");
            worst = worst.max(roundings);
        }
        println!("{} vertices within {worst:.1} roundings: {keys:?}", cases.len());
    }
}
