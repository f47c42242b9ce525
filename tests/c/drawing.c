// Both ways of drawing, written from the header's DRAWING and WATER alone, give closed surfaces in floats.

#include "support.h"

typedef struct Vec { float part[3]; } Vec;
typedef void Mesher(const Scene *scene, const FacettView *view, const FacettPatch *patch, Vec *drawn);

// The ground or the water. They are drawn alike, from other calls and another channel.
typedef struct Sheet {
    FacettStatus (*vertices)(const FacettStreamer *, uint64_t, FacettVertex *, size_t, size_t, size_t *);
    FacettStatus (*positions)(const FacettStreamer *, uint64_t, const uint16_t[4], float *, size_t, size_t, size_t *);
    const char *channel;
} Sheet;

static const Sheet GROUND = {facett_patch_vertices, facett_patch_positions, "height"};
static const Sheet WATER = {facett_patch_water_vertices, facett_patch_water_positions, "water"};
static const Sheet *sheet = &GROUND;

#define EACH(axis) for (int axis = 0; axis < 3; axis++)

static uint32_t patch_cells(const Scene *scene) { return scene->frame.tile_cells / 2; }
static size_t vertex_count(const Scene *scene) { return (patch_cells(scene) + 1) * (patch_cells(scene) + 1); }

static float morph_weight(const uint16_t weights[4], uint32_t i, uint32_t j, uint32_t n) {
    uint32_t sum = (weights[0] * (n - i) + weights[1] * i) * (n - j) + (weights[2] * (n - i) + weights[3] * i) * j;
    return (float)sum / (float)(FACETT_FULL_WEIGHT * n * n);
}

static void from_vertex_buffer(const Scene *scene, const FacettView *view, const FacettPatch *patch, Vec *drawn) {
    (void)view;
    static FacettVertex vertices[MAX_VERTICES];
    static Vec morphed[MAX_VERTICES];
    OK(sheet->vertices(scene->streamer, patch->id, vertices, sizeof *vertices, MAX_VERTICES, NULL));
    for (size_t k = 0; k < vertex_count(scene); k++) {
        const FacettVertex *vertex = &vertices[k];
        float w = morph_weight(patch->weights, vertex->cell[0], vertex->cell[1], patch_cells(scene));
        EACH(axis) {
            float offset = (float)(patch->anchor[axis] - scene->frame.selection->origin[axis]);
            float own = vertex->position[axis] + offset, target = vertex->target_position[axis] + offset;
            drawn[k].part[axis] = own * w + target * (1 - w);
        }
    }
    OK(sheet->positions(scene->streamer, patch->id, patch->weights, morphed->part, sizeof *morphed,
                        MAX_VERTICES, NULL));
    CHECK(memcmp(drawn, morphed, vertex_count(scene) * sizeof *drawn) == 0);
}

static Vec unit_change(const float a[3], Vec d) {
    float g = 0;
    EACH(axis) g += d.part[axis] * (2 * a[axis] + d.part[axis]);
    float l = sqrtf(1 + g);
    EACH(axis) d.part[axis] = (d.part[axis] - a[axis] * (g / (1 + l))) / l;
    return d;
}

static Vec place(const FacettLatticeAnchor *anchor, FacettTileAddress tile, uint32_t cells, const float *heights_m,
                 const uint32_t texel[2]) {
    const float k = 0.785398163f / (float)FACETT_LATTICE_HALF, h = heights_m[texel[1] * (cells + 1) + texel[0]];
    const uint32_t span = 2u * FACETT_LATTICE_HALF >> tile.level, normal = tile.face / 2;
    int32_t p[3];
    p[(normal + 1) % 3] = (int32_t)(tile.x * span + texel[0] * (span / cells)) - FACETT_LATTICE_HALF;
    p[(normal + 2) % 3] = (int32_t)(tile.y * span + texel[1] * (span / cells)) - FACETT_LATTICE_HALF;
    p[normal] = tile.face % 2 ? -FACETT_LATTICE_HALF : FACETT_LATTICE_HALF;

    Vec steps, change, position;
    EACH(axis) {
        if (p[axis] > anchor->limit[axis]) p[axis] = anchor->limit[axis];
        steps.part[axis] = (float)(p[axis] - anchor->point[axis]);
        change.part[axis] = sinf(steps.part[axis] * k) * anchor->tangent_scale[axis] / cosf((float)p[axis] * k);
    }
    Vec turn = unit_change(anchor->direction, change);
    EACH(axis) change.part[axis] = turn.part[axis] * anchor->up_scale[axis];
    Vec tilt = unit_change(anchor->up, change);
    EACH(axis) {
        float along = anchor->plane_unit_m > 0 ? steps.part[axis] * anchor->plane_unit_m
                                               : turn.part[axis] * anchor->radii_m[axis] + tilt.part[axis] * h;
        position.part[axis] = along + anchor->up[axis] * (h - anchor->height_m) + anchor->offset_m[axis];
    }
    return position;
}

static const void *texels_in(const Scene *scene, uint32_t slot, const char *name) {
    uint32_t channel;
    const void *texels;
    OK(facett_channel_find(scene->streamer, name, &channel));
    OK(facett_tile_channel(scene->streamer, slot, channel, &texels));
    return texels;
}

static void from_atlas(const Scene *scene, const FacettView *view, const FacettPatch *patch, Vec *drawn) {
    FacettLatticeAnchor anchor = {.struct_size = sizeof anchor};
    OK(facett_lattice_anchor(scene->world, view->eye, scene->frame.ground_height_m, scene->frame.selection->origin,
                             &anchor));
    const uint32_t n = patch_cells(scene), cells = 2 * n;
    const FacettTileAddress tile = patch->tile;
    const FacettTileAddress parent =
        tile.level ? (FacettTileAddress){tile.face, tile.level - 1, tile.x / 2, tile.y / 2} : tile;
    const float *own_m = texels_in(scene, patch->slot, sheet->channel);
    const float *parent_m = texels_in(scene, patch->parent_slot, sheet->channel);

    for (uint32_t k = 0; k < vertex_count(scene); k++) {
        uint32_t i = tile.face % 2 ? k / (n + 1) : k % (n + 1), j = tile.face % 2 ? k % (n + 1) : k / (n + 1);
        uint32_t own[2] = {i + n * (patch->quadrant & 1), j + n * (patch->quadrant >> 1)};
        uint32_t s[2] = {own[0] + cells * (tile.x & 1), own[1] + cells * (tile.y & 1)};
        uint32_t inner = own[0] % cells && own[1] % cells;
        uint32_t low[2] = {s[0] / 2, s[1] / 2}, high[2] = {(s[0] + inner) / 2, (s[1] + inner) / 2};
        Vec a = place(&anchor, tile, cells, own_m, own);
        Vec b = place(&anchor, parent, cells, parent_m, tile.level ? low : own);
        Vec c = place(&anchor, parent, cells, parent_m, tile.level ? high : own);
        float w = morph_weight(patch->weights, i, j, n);
        EACH(axis) drawn[k].part[axis] = a.part[axis] * w + (b.part[axis] + c.part[axis]) * 0.5f * (1 - w);
    }
}

static uint64_t hash_edge(Vec from, Vec to) {
    uint64_t hash = 1;
    for (int k = 0; k < 6; k++) {
        // Adding zero turns -0 into 0.
        float part = (k < 3 ? from : to).part[k % 3] + 0.0f;
        uint32_t bits;
        memcpy(&bits, &part, sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    return hash;
}

// On a closed surface every edge is walked once each way, so these cancel to 0.
static uint64_t unmatched_edges(const Scene *scene, const FacettView *view, Mesher *mesher, size_t first_patch) {
    static uint16_t indices[MAX_INDICES];
    static Vec drawn[MAX_VERTICES];
    size_t count;
    uint64_t sum = 0;
    OK(facett_patch_indices(scene->frame.tile_cells, indices, MAX_INDICES, &count));
    for (size_t p = first_patch; p < scene->frame.patch_count; p++) {
        mesher(scene, view, patch_at(&scene->frame, p), drawn);
        for (size_t k = 0; k < count; k++) {
            Vec from = drawn[indices[k]], to = drawn[indices[k - k % 3 + (k + 1) % 3]];
            sum += hash_edge(from, to) - hash_edge(to, from);
        }
    }
    return sum;
}

static void check_closed(const Scene *scene, const FacettView *view) {
    CHECK(unmatched_edges(scene, view, from_vertex_buffer, 0) == 0);
    CHECK(unmatched_edges(scene, view, from_atlas, 0) == 0);
}

static void both_ways_agree(const Scene *scene, const FacettView *view) {
    static Vec buffered[MAX_VERTICES], instanced[MAX_VERTICES];
    for (size_t p = 0; p < scene->frame.patch_count; p++) {
        const FacettPatch *patch = patch_at(&scene->frame, p);
        if (sheet == &WATER && !patch->has_water) continue;
        from_vertex_buffer(scene, view, patch, buffered);
        from_atlas(scene, view, patch, instanced);
        for (size_t k = 0; k < vertex_count(scene); k++) {
            EACH(axis) CHECK(fabsf(buffered[k].part[axis] - instanced[k].part[axis]) < 1e-3 * patch->radius_m);
        }
    }
}

static void triangles_are_anticlockwise_from_above(const Scene *scene) {
    static FacettVertex vertices[MAX_VERTICES];
    static uint16_t indices[MAX_INDICES];
    OK(facett_patch_indices(scene->frame.tile_cells, indices, MAX_INDICES, NULL));
    for (size_t p = 0; p < scene->frame.patch_count; p++) {
        const FacettPatch *patch = patch_at(&scene->frame, p);
        OK(facett_patch_vertices(scene->streamer, patch->id, vertices, sizeof *vertices, MAX_VERTICES, NULL));
        const float *a = vertices[indices[0]].position, *b = vertices[indices[1]].position;
        const float *c = vertices[indices[2]].position;
        double upward = 0.0;
        EACH(x) {
            int y = (x + 1) % 3, z = (x + 2) % 3;
            upward += ((b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y])) * (patch->anchor[x] + a[x]);
        }
        CHECK(upward > 0.0);
    }
}

static void vertices_carry_the_channels_depth_and_cover(const Scene *scene) {
    static FacettVertex vertices[MAX_VERTICES];
    const uint32_t n = patch_cells(scene);
    size_t wet_patches = 0;
    for (size_t p = 0; p < scene->frame.patch_count; p++) {
        const FacettPatch *patch = patch_at(&scene->frame, p);
        const float *beds_m = texels_in(scene, patch->slot, "height"), *levels_m = texels_in(scene, patch->slot, "water");
        const uint8_t *cover = texels_in(scene, patch->slot, "cover");
        OK(facett_patch_vertices(scene->streamer, patch->id, vertices, sizeof *vertices, MAX_VERTICES, NULL));
        for (size_t k = 0; k < vertex_count(scene); k++) {
            uint32_t i = vertices[k].cell[0] + n * (patch->quadrant & 1), j = vertices[k].cell[1] + n * (patch->quadrant >> 1);
            float depth_m = levels_m[j * (2 * n + 1) + i] - beds_m[j * (2 * n + 1) + i];
            CHECK(memcmp(vertices[k].cover, cover + 8 * (j * (4 * n + 1) + i), 4) == 0);
            if (depth_m > 0) CHECK(patch->has_water && fabsf(vertices[k].depth_m - depth_m) <= 1e-3f * (depth_m + 1));
            else CHECK(vertices[k].depth_m <= 0);
        }
        wet_patches += patch->has_water;
    }
    CHECK(wet_patches > 0 && wet_patches < scene->frame.patch_count);
}

int main(void) {
    FacettSelectOptions unculled = coarse_options();
    unculled.shadow_distance_m = INFINITY;
    Scene scene = scene_open("earthlike", unculled);
    FacettView view = view_above(scene.world, CUBE_CORNER, 1e7);
    settle(&scene, &view);
    // Too fast for the tiles, so that some are missing and some are fading in.
    for (double altitude_m = 1e7; altitude_m > 2.0; altitude_m *= 0.7) {
        view = view_above(scene.world, CUBE_CORNER, altitude_m);
        step(&scene, &view);
        check_closed(&scene, &view);
    }
    settle(&scene, &view);
    check_closed(&scene, &view);
    // The check can fail: leaving out one patch opens a hole.
    CHECK(unmatched_edges(&scene, &view, from_vertex_buffer, 1) != 0);
    both_ways_agree(&scene, &view);
    triangles_are_anticlockwise_from_above(&scene);

    sheet = &WATER;
    FacettPlaces places = places_of(scene.world);
    view = view_above(scene.world, places.largest_river_mouth.place, 100.0);
    settle(&scene, &view);
    check_closed(&scene, &view);
    both_ways_agree(&scene, &view);
    vertices_carry_the_channels_depth_and_cover(&scene);
    sheet = &GROUND;
    scene_free(&scene);

    scene = scene_open(plane_file(), unculled);
    view = view_above(scene.world, (double[2]){4400.0, 2400.0}, 2.0);
    settle(&scene, &view);
    both_ways_agree(&scene, &view);
    scene_free(&scene);
}
