// Buildings, roads and points: from arrays and files to meshes, colliders and tags.

#include "support.h"

enum { MAX_MESHES = 4096, TOWER = 0, STREET = 1, TREE = 2 };

static const double MIDDLE[2] = {0.0, 0.0};
static const double COURTYARD_BLOCK[] = {-20, -20, 20, -20, 20, 20, -20, 20, -5, -5, 5, -5, 5, 5, -5, 5};
static const double BOW_TIE[] = {100, 100, 110, 110, 110, 100, 100, 110};
static const double ROAD[] = {-60, -30, 60, -30};
static const double NEAR[] = {30, 30}, OFF_THE_MAP[] = {9e4, 0};

static FacettFeatureInput input(uint32_t kind, int64_t id, const double *places, size_t place_count) {
    FacettFeatureInput result;
    OK(facett_feature_input_init(&result, sizeof result));
    result.kind = kind;
    result.id = id;
    result.places = places;
    result.place_count = place_count;
    return result;
}

static FacettFeatures *town(const FacettWorld *world) {
    FacettFeatureInput inputs[] = {
        input(FACETT_FEATURE_BUILDING, 41, COURTYARD_BLOCK, 8), input(FACETT_FEATURE_BUILDING, 42, BOW_TIE, 4),
        input(FACETT_FEATURE_ROAD, 43, ROAD, 2),                input(FACETT_FEATURE_POINT, 44, NEAR, 1),
        input(FACETT_FEATURE_POINT, 45, OFF_THE_MAP, 1),
    };
    const char *tags[] = {"height", "30", "name", "Tower"};
    size_t courtyard = 9;
    inputs[0].tags = tags;
    inputs[0].tag_count = 2;
    inputs[0].ring_starts = &courtyard;
    inputs[0].ring_start_count = 1;
    FacettFeatures *features;
    INVALID(facett_features_new(world, inputs, 5, NULL, &features), "input 0: ring_starts");
    INVALID(facett_features_new(world, inputs, 10000001, NULL, &features), "at most 10000000");
    courtyard = 4;
    OK(facett_features_new(world, inputs, 5, NULL, &features));
    return features;
}

static void features_are_counted_and_found(const FacettFeatures *features) {
    FacettFeaturesInfo info = {.struct_size = sizeof info};
    OK(facett_features_info(features, &info));
    CHECK(info.is_ready && info.count == 4 && info.buildings == 1 && info.roads == 1 && info.points == 1);
    CHECK(info.skipped == 1 && info.off_region == 1 && info.bytes > 0);

    uint32_t number;
    OK(facett_features_find(features, 43, &number));
    CHECK(number == STREET);
    OK(facett_features_find(features, 42, &number));
    CHECK(number == FACETT_NO_FEATURE);
    OK(facett_features_at(features, MIDDLE, 1.0, &number));
    CHECK(number == FACETT_NO_FEATURE);
    OK(facett_features_at(features, MIDDLE, 6.0, &number));
    CHECK(number == TOWER);
    INVALID(facett_features_at(features, MIDDLE, NAN, &number), "reach_m");

    FacettFeature feature = {.struct_size = sizeof feature};
    OK(facett_features_get(features, TOWER, &feature));
    CHECK(feature.kind == FACETT_FEATURE_BUILDING && feature.id == 41 && feature.height_m == 30.0f);
    INVALID(facett_features_get(features, 4, &feature), "under 4");
    FacettTag tags[2];
    size_t count;
    FAILS(facett_features_tags(features, TOWER, tags, sizeof *tags, 1, &count), FACETT_SHORT_BUFFER, "at least 2");
    OK(facett_features_tags(features, TOWER, tags, sizeof *tags, count, NULL));
    CHECK(feature.tag_count == 2 && tags[1].value_length == 5 && memcmp(tags[1].value, "Tower", 5) == 0);
}

static void files_are_read_in_the_background(const FacettWorld *world) {
    const char *paths[] = {
        write_file("town.geojson", "{\"type\": \"Feature\", \"id\": 7, \"properties\": {\"building\": \"yes\"}, "
                                   "\"geometry\": {\"type\": \"Polygon\", "
                                   "\"coordinates\": [[[0, 0], [9, 0], [9, 9], [0, 0]]]}}"),
        "missing.geojson",
    };
    FacettFeaturesOptions options;
    OK(facett_features_options_init(&options, sizeof options));
    options.crs = "local";
    FacettFeatures *features;
    FAILS(facett_features_open(world, paths, 2, &options, &features), FACETT_UNREADABLE, "missing.geojson");

    options.is_background = 1;
    FacettFeaturesInfo info = {.struct_size = sizeof info};
    uint32_t number;
    OK(facett_features_open(world, paths, 1, &options, &features));
    OK(facett_features_find(features, 7, &number));
    OK(facett_features_info(features, &info));
    CHECK(number == 0 && info.is_ready && info.buildings == 1);
    facett_features_free(features);

    OK(facett_features_open(world, paths, 2, &options, &features));
    FAILS(facett_features_find(features, 7, &number), FACETT_UNREADABLE, "missing.geojson");
    FAILS(facett_features_info(features, &info), FACETT_UNREADABLE, "missing.geojson");
    facett_features_free(features);
}

// What a host keeps of a mesh, by its id.
typedef struct Kept {
    int is_held;
    uint32_t kind, feature;
    double top_m;
} Kept;

static Kept keep(const FacettFeatureMesh *mesh) {
    Kept kept = {1, mesh->kind, 0, -INFINITY};
    for (size_t k = 0; k < mesh->index_count; k++) {
        CHECK(mesh->indices[k] < mesh->vertex_count);
        const FacettFeatureVertex *vertex =
            (const void *)((const char *)mesh->vertices + mesh->indices[k] * mesh->vertex_stride);
        CHECK((vertex->part == FACETT_PART_ROAD || vertex->part == FACETT_PART_ROAD_END) ==
              (mesh->kind == FACETT_MESH_ROADS));
        kept.feature = vertex->feature;
        kept.top_m = fmax(kept.top_m, mesh->anchor[2] + vertex->position[2]);
    }
    if (mesh->kind == FACETT_MESH_POINTS) {
        CHECK(mesh->instance_count == 1 && fabs(mesh->anchor[0] + mesh->instances->position[0] - NEAR[0]) < 0.01);
        kept.feature = mesh->instances->feature;
    }
    return kept;
}

// Returns the height of the tower's roof.
static double settle_features(FacettFeatureStreamer *streamer, const FacettView *view, Kept *kept) {
    FacettFeatureFrame frame = {.struct_size = sizeof frame};
    for (int frames = 0; !frame.is_settled; frames++) {
        CHECK(frames < 300000);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        OK(facett_feature_streamer_update(streamer, view, 1, 0.1, &frame));
        OK(frame.node_status);
        for (size_t k = 0; k < frame.left_count; k++) CHECK(kept[frame.left[k]].is_held--);
        for (size_t k = 0; k < frame.arrived_count; k++) {
            const FacettFeatureMesh *mesh = (const void *)((const char *)frame.arrived + k * frame.arrived_stride);
            CHECK(mesh->id < MAX_MESHES);
            kept[mesh->id] = keep(mesh);
        }
    }
    int drawn[3] = {0};
    double roof_m = NAN;
    for (size_t k = 0; k < frame.draw_count; k++) {
        const FacettFeatureDraw *draw = (const void *)((const char *)frame.draws + k * frame.draw_stride);
        Kept mesh = kept[draw->mesh_id];
        CHECK(mesh.is_held && draw->shown[0] == 0.0f && draw->shown[1] == 1.0f);
        const uint32_t feature_of_kind[] = {TOWER, STREET, TREE};
        CHECK(mesh.feature == feature_of_kind[mesh.kind]);
        drawn[mesh.kind]++;
        if (mesh.kind == FACETT_MESH_BUILDINGS) roof_m = mesh.top_m;
    }
    CHECK(drawn[FACETT_MESH_BUILDINGS] == 1 && drawn[FACETT_MESH_ROADS] >= 1 && drawn[FACETT_MESH_POINTS] == 1);
    return roof_m;
}

static double collider_roof_m(FacettFeatureColliders *colliders, const FacettWorld *world, size_t removed) {
    FacettAnchor anchor;
    FacettColliderChanges changes = {.struct_size = sizeof changes};
    OK(facett_anchor_init(&anchor, sizeof anchor));
    position_above(world, MIDDLE, 1.0, anchor.position);
    OK(facett_feature_colliders_update(colliders, &anchor, 1, 1.0 / 60.0, &changes));
    CHECK(changes.removed_count == removed && changes.added_count == 1 && changes.added->id >> 32 == TOWER);
    double roof_m = -INFINITY;
    for (size_t k = 0; k < changes.added->vertex_count; k++)
        roof_m = fmax(roof_m, changes.added->origin[2] + changes.added->positions[3 * k + 2]);
    return roof_m;
}

static void meshes_and_colliders_agree_and_follow_edits(const FacettContext *context, const FacettWorld *world,
                                                        FacettFeatures *features) {
    FacettFeatureStreamerOptions options;
    OK(facett_feature_streamer_options_init(&options, sizeof options));
    options.budget = 10;
    FacettFeatureStreamer *streamer;
    FacettFeatureColliders *colliders;
    INVALID(facett_feature_streamer_new(context, world, features, &options, &streamer), "budget");
    OK(facett_feature_streamer_new(context, world, features, NULL, &streamer));
    OK(facett_feature_colliders_new(context, world, features, NULL, &colliders));
    facett_features_free(features);

    static Kept kept[MAX_MESHES];
    FacettView view = view_above(world, MIDDLE, 2.0);
    CHECK(fabs(settle_features(streamer, &view, kept) - collider_roof_m(colliders, world, 0)) < 0.001);

    double level_m = ground_at(world, MIDDLE).height_m + 5.0;
    FacettStamp terrace = disc(FACETT_STAMP_FLATTEN, 1, MIDDLE, 40.0, level_m);
    FacettWorld *levelled = edited(world, &terrace, 1), *moon = world_open(context, "moonlike");
    INVALID(facett_feature_streamer_set_world(streamer, moon), "another shape");
    OK(facett_feature_streamer_set_world(streamer, levelled));
    OK(facett_feature_colliders_set_world(colliders, levelled));
    CHECK(fabs(settle_features(streamer, &view, kept) - (level_m + 30.0)) < 0.01);
    CHECK(fabs(collider_roof_m(colliders, levelled, 1) - (level_m + 30.0)) < 0.01);

    facett_feature_streamer_free(streamer);
    facett_feature_colliders_free(colliders);
    facett_world_free(levelled);
    facett_world_free(moon);
}

static void a_city_is_generated_round_its_place(const FacettWorld *world) {
    const double place[2] = {2000.0, -900.0};
    FacettFeatures *city;
    FacettFeaturesInfo info = {.struct_size = sizeof info};
    uint32_t near, far;
    INVALID(facett_features_generate(world, place, 0, 7, NULL, &city), "buildings is 0");
    OK(facett_features_generate(world, place, 50, 7, NULL, &city));
    OK(facett_features_info(city, &info));
    OK(facett_features_at(city, place, 200.0, &near));
    OK(facett_features_at(city, (double[2]){0}, 200.0, &far));
    CHECK(info.buildings == 50 && info.roads > 0 && near != FACETT_NO_FEATURE && far == FACETT_NO_FEATURE);
    facett_features_free(city);
}

int main(void) {
    FacettContext *context;
    OK(facett_context_new(NULL, &context));
    FacettWorld *world = world_open(context, plane_file());
    FacettFeatures *features = town(world);
    features_are_counted_and_found(features);
    meshes_and_colliders_agree_and_follow_edits(context, world, features);
    files_are_read_in_the_background(world);
    a_city_is_generated_round_its_place(world);
    facett_world_free(world);
    facett_context_free(context);
    return 0;
}
