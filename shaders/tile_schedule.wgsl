// The GPU schedule of the field: which steps run where, for a batch of tiles. The steps themselves
// are generated from the Rust field and put before this text. `core/src/field/staging.rs` lays out
// a tile's words, and `core/src/field/schedule.rs` is the CPU twin.

// The steps' table, and then each tile's words.
@group(0) @binding(0) var<storage, read> words: array<u32>;
// For each tile: where its words, its nodes and its samples start.
@group(0) @binding(1) var<storage, read> tiles: array<vec4<u32>>;
// What the broad steps carry, at each node.
@group(0) @binding(2) var<storage, read_write> nodes: array<array<f32, CARRIED>>;
// For each sample: the normal channel's texel, the height, the bound on finer bands, the water's
// level and the cover channel's texel.
@group(0) @binding(3) var<storage, read_write> samples: array<array<u32, 6>>;

// A tile starts with the place of each of these sections, and of the end of the last.
const NUMBERS = 0u;
const BROAD_STEPS = 1u;
const FINE_STEPS = 2u;
const BLENDS = 3u;
const NODE_POSITIONS = 4u;
const MEASURED = 5u;
const SAMPLE_POSITIONS = 6u;
const WATER = 7u;

var<private> tile: vec4<u32>;

fn section(name: u32) -> u32 {
    return tile.x + words[tile.x + name];
}

fn section_length(name: u32) -> u32 {
    return section(name + 1u) - section(name);
}

fn floats(at: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(vec4(words[at], words[at + 1u], words[at + 2u], words[at + 3u]));
}

fn stand_at(at: u32) {
    position = vec3(words[at], words[at + 1u], words[at + 2u]);
    // A plane's scale is zero.
    let scale = floats(section(NUMBERS) + 2u).xyz;
    up = vec3(0.0, 0.0, 1.0);
    if scale.z > 0.0 {
        up = normalize(vec3<f32>(bitcast<vec3<i32>>(position)) * scale);
    }
}

fn run_steps(name: u32) {
    let end = section(name + 1u);
    for (var at = section(name); at < end; at++) {
        run_step(words[at]);
    }
}

fn lerp(low: f32, high: f32, share: f32) -> f32 {
    return select(low + (high - low) * share, high, share == 1.0);
}

@compute @workgroup_size(64)
fn broad(@builtin(global_invocation_id) id: vec3<u32>) {
    tile = tiles[id.y];
    if 3u * id.x >= section_length(NODE_POSITIONS) {
        return;
    }
    stand_at(section(NODE_POSITIONS) + 3u * id.x);
    var measured = vec4(0.0);
    if section_length(MEASURED) > 0u {
        measured = floats(section(MEASURED) + 4u * id.x);
    }
    start_sums(measured);
    run_steps(BROAD_STEPS);
    nodes[tile.y + id.x] = carried_sums();
}

@compute @workgroup_size(64)
fn fine(@builtin(global_invocation_id) id: vec3<u32>) {
    tile = tiles[id.y];
    let numbers = section(NUMBERS);
    let side = words[numbers];
    if id.x >= side * side {
        return;
    }
    var values: array<f32, CARRIED>;
    if section_length(BLENDS) == 0u {
        // The samples are their own nodes.
        stand_at(section(NODE_POSITIONS) + 3u * id.x);
        values = nodes[tile.y + id.x];
    } else {
        stand_at(section(SAMPLE_POSITIONS) + 3u * id.x);
        let column = section(BLENDS) + 2u * (id.x % side);
        let row = section(BLENDS) + 2u * (side + id.x / side);
        let width = words[numbers + 1u];
        let low = tile.y + words[row] * width + words[column];
        let high = low + width;
        let u = bitcast<f32>(words[column + 1u]);
        let v = bitcast<f32>(words[row + 1u]);
        for (var k = 0u; k < CARRIED; k++) {
            values[k] = lerp(lerp(nodes[low][k], nodes[low + 1u][k], u), lerp(nodes[high][k], nodes[high + 1u][k], u), v);
        }
    }
    resume_sums(values);
    run_steps(FINE_STEPS);
    if section_length(WATER) > 0u {
        var water: array<f32, WATER_INPUTS>;
        for (var k = 0u; k < WATER_INPUTS; k++) {
            water[k] = bitcast<f32>(words[section(WATER) + WATER_INPUTS * id.x + k]);
        }
        flood_sums(water);
    }
    var band: array<f32, BAND_NUMBERS>;
    for (var k = 0u; k < BAND_NUMBERS; k++) {
        band[k] = bitcast<f32>(words[numbers + 6u + k]);
    }
    let done = finish_sums(band);
    samples[tile.z + id.x] = array(
        pack2x16float(vec2(done[1], done[2])),
        pack2x16float(vec2(done[3], done[6])),
        bitcast<u32>(done[0]),
        bitcast<u32>(done[4]),
        bitcast<u32>(done[5]),
        pack4x8unorm(vec4(done[7], done[8], done[9], done[10])),
    );
}
