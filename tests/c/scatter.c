// Scattered objects are the same by place, by id, in a frame and round an anchor, and follow edits.

#include "support.h"

enum { MOST = 4096 };

typedef struct List {
    FacettScatterObject objects[MOST];
    size_t count;
} List;

static List all, other;

static void list(const Scene *scene, const FacettScatter *scatter, double radius_m, List *out) {
    OK(facett_scatter_objects(scene->context, scatter, CUBE_CORNER, radius_m, 0.0, out->objects, sizeof *out->objects,
                              MOST, &out->count));
}

static int holds(const List *list, const FacettScatterObject *object) {
    for (size_t k = 0; k < list->count; k++)
        if (list->objects[k].id == object->id) return memcmp(&list->objects[k], object, sizeof *object) == 0;
    return 0;
}

static FacettScatterRule trees(void) {
    FacettScatterRule rule;
    OK(facett_scatter_rule_init(&rule, sizeof rule));
    rule.name = "trees";
    rule.spacing_m = 5.0;
    rule.range_m = 40.0;
    rule.coverage = 1.0;
    rule.solid_from_m = 1.5;
    return rule;
}

static const FacettScatterRegion *arrived_at(const FacettScatterFrame *frame, size_t index) {
    return (const void *)((const char *)frame->arrived + index * frame->region_stride);
}

static void preset_rules_make_the_same_rocks_again(const Scene *scene) {
    FacettScatter *rocks, *again;
    FacettScatterRule rules[8];
    size_t count;
    OK(facett_scatter_new_rocks(scene->world, &rocks));
    OK(facett_scatter_rules(rocks, rules, sizeof *rules, 8, &count));
    CHECK(count == 5 && strcmp(rules[0].name, "pebbles") == 0 && rules[3].variants == FACETT_ROCK_VARIANTS);
    OK(facett_scatter_new(scene->world, rules, count, &again));
    list(scene, rocks, 25.0, &all);
    list(scene, again, 25.0, &other);
    CHECK(all.count > 20 && all.count == other.count);
    CHECK(memcmp(all.objects, other.objects, all.count * sizeof *all.objects) == 0);
    INVALID(facett_scatter_objects(scene->context, rocks, CUBE_CORNER, 1e6, 0.0, NULL, 0, 0, &count), "radius_m");
    rules[1].size_m[0] = 9.0;
    INVALID(facett_scatter_new(scene->world, rules, 5, &again), "rule \"stones\": size_m");
    facett_scatter_free(again);
    facett_scatter_free(rocks);
}

static void a_frame_hands_over_every_object_in_range(const Scene *scene, const FacettScatter *scatter) {
    FacettScatterer *scatterer;
    FacettScatterFrame frame = {.struct_size = sizeof frame};
    static List region;
    double eye[3];
    size_t found = 0;
    position_above(scene->world, CUBE_CORNER, 2.0, eye);
    OK(facett_scatterer_new(scene->context, scatter, NULL, &scatterer));
    do {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        OK(facett_scatterer_update(scatterer, eye, sizeof eye, 1, 0.1, &frame));
        OK(frame.error_status);
        for (size_t k = 0; k < frame.arrived_count; k++) {
            const FacettScatterRegion *arrived = arrived_at(&frame, k);
            OK(facett_scatterer_objects(scatterer, arrived->handle, region.objects, sizeof *region.objects, MOST,
                                        &region.count));
            CHECK(region.count == arrived->object_count && arrived->draw_count <= region.count);
            for (size_t n = 0; n < region.count; n++) found += (size_t)holds(&all, &region.objects[n]);
        }
    } while (!frame.is_settled);
    CHECK(found == all.count);
    FacettScatterRegion regions[64];
    OK(facett_scatterer_regions(scatterer, regions, sizeof *regions, 64, &found));
    CHECK(found == frame.regions && found >= 3);
    while (frame.regions > 0) OK(facett_scatterer_update(scatterer, NULL, 0, 0, 0.1, &frame));
    FAILS(facett_scatterer_objects(scatterer, regions[0].handle, NULL, 0, 0, &found), FACETT_STALE, "handle");
    facett_scatterer_free(scatterer);
}

static void a_removed_object_stops_colliding_and_is_saved(const Scene *scene, const FacettScatter *scatter) {
    FacettSolids *solids;
    FacettAnchor anchor;
    FacettSolidChanges changes = {.struct_size = sizeof changes};
    OK(facett_anchor_init(&anchor, sizeof anchor));
    position_above(scene->world, CUBE_CORNER, 0.5, anchor.position);
    OK(facett_solids_new(scene->context, scatter, NULL, &solids));
    OK(facett_solids_update(solids, &anchor, 1, 1, &changes));
    CHECK(changes.is_ready && changes.added_count > 0 && changes.solids == changes.added_count);
    FacettScatterObject tree = changes.added[0], found;
    size_t count;
    OK(facett_scatter_find(scatter, tree.id, &found, sizeof found, 1, &count));
    CHECK(count == 1 && memcmp(&tree, &found, sizeof tree) == 0 && tree.size_m >= 1.5f && holds(&all, &tree));

    FacettWorld *felled, *loaded;
    FacettScatter *cleared;
    uint64_t id;
    OK(facett_world_remove_objects(scene->world, &tree.id, 1, 1, &felled));
    OK(facett_world_save_stamps(felled, "felled.toml"));
    OK(facett_world_load_stamps(scene->world, "felled.toml", &loaded));
    OK(facett_world_removed_objects(loaded, &id, sizeof id, 1, &count));
    CHECK(count == 1 && id == tree.id);
    OK(facett_scatter_with_world(scatter, loaded, &cleared));
    OK(facett_scatter_find(cleared, tree.id, &found, sizeof found, 1, &count));
    CHECK(count == 0);
    OK(facett_solids_set_scatter(solids, cleared));
    OK(facett_solids_update(solids, &anchor, 1, 0, &changes));
    CHECK(changes.removed_count == 1 && changes.removed[0] == tree.id && changes.added_count == 0);
    facett_solids_free(solids);
    facett_scatter_free(cleared);
    facett_world_free(loaded);
    facett_world_free(felled);
}

static void a_building_and_a_mask_keep_objects_off(const Scene *scene, const FacettScatter *scatter) {
    const double lon = CUBE_CORNER[0], lat = CUBE_CORNER[1], half = 0.0005;
    const double ring[] = {lon - half, lat - half, lon + half, lat - half, lon + half, lat + half, lon - half, lat + half};
    FacettFeatureInput hall;
    FacettFeatures *town;
    FacettScatter *cleared;
    OK(facett_feature_input_init(&hall, sizeof hall));
    hall.places = ring;
    hall.place_count = 4;
    OK(facett_features_new(scene->world, &hall, 1, NULL, &town));
    const FacettFeatures *towns[] = {town};
    OK(facett_scatter_keeping_off(scatter, towns, 1, &cleared));
    facett_features_free(town);
    list(scene, cleared, 12.0, &other);
    CHECK(other.count == 0);
    list(scene, cleared, 30.0, &other);
    CHECK(other.count > all.count / 2 && other.count < all.count);
    facett_scatter_free(cleared);

    FacettScatterRule rule = trees();
    rule.has_mask = rule.is_mask_inverted = 1;
    memcpy(rule.mask_place, CUBE_CORNER, sizeof rule.mask_place);
    rule.mask_size_m[0] = rule.mask_size_m[1] = 40.0;
    OK(facett_scatter_new(scene->world, &rule, 1, &cleared));
    list(scene, cleared, 20.0, &other);
    CHECK(other.count == 0);
    list(scene, cleared, 30.0, &other);
    CHECK(other.count > 0 && holds(&all, &other.objects[0]));
    facett_scatter_free(cleared);
}

static void objects_sit_on_the_drawn_ground(Scene *scene) {
    const FacettScatterObject *object = &all.objects[0];
    double place[2], height_m;
    float drawn_m, seat[3];
    size_t count;
    OK(facett_place_of_position(scene->world, object->position, place, &height_m));
    OK(facett_streamer_drawn_heights(scene->streamer, object->position, sizeof *object, 1, &drawn_m, sizeof drawn_m));
    CHECK(isnan(drawn_m));
    FacettView view = view_above(scene->world, place, 0.5);
    settle(scene, &view);
    OK(facett_streamer_drawn_heights(scene->streamer, object->position, sizeof *object, 1, &drawn_m, sizeof drawn_m));
    CHECK(fabs(drawn_m - height_m) < 0.02 && fabs(object->height_m - height_m) < 0.002);
    OK(facett_seats_of_positions(scene->world, object->position, sizeof *object, 1, seat, sizeof seat));
    CHECK(memcmp(seat, object->seat, sizeof seat) == 0);
    FAILS(facett_streamer_seat_texels(scene->streamer, NULL, 0, 0, &count), FACETT_SHORT_BUFFER, "texels");
    CHECK(count > 2 * scene->frame.patch_count);
}

static void a_rock_has_a_closed_mesh_and_a_hull(void) {
    FacettRockVertex vertices[64];
    uint16_t indices[64];
    float hull[42][3];
    size_t vertex_count, index_count, point_count;
    OK(facett_rock_vertices(3, FACETT_ROCK_LODS - 1, vertices, sizeof *vertices, 64, &vertex_count));
    OK(facett_rock_indices(3, FACETT_ROCK_LODS - 1, indices, sizeof *indices, 64, &index_count));
    OK(facett_rock_hull(3, hull[0], sizeof *hull, 42, &point_count));
    CHECK(index_count == 3 * (2 * vertex_count - 4) && point_count >= 4);
    INVALID(facett_rock_indices(3, FACETT_ROCK_LODS, indices, sizeof *indices, 64, NULL), "lod");
}

int main(void) {
    Scene scene = scene_open("moonlike", coarse_options());
    preset_rules_make_the_same_rocks_again(&scene);
    FacettScatterRule rule = trees();
    FacettScatter *scatter;
    OK(facett_scatter_new(scene.world, &rule, 1, &scatter));
    list(&scene, scatter, 30.0, &all);
    CHECK(all.count > 80);
    a_frame_hands_over_every_object_in_range(&scene, scatter);
    a_removed_object_stops_colliding_and_is_saved(&scene, scatter);
    a_building_and_a_mask_keep_objects_off(&scene, scatter);
    objects_sit_on_the_drawn_ground(&scene);
    a_rock_has_a_closed_mesh_and_a_hull();
    facett_scatter_free(scatter);
    scene_free(&scene);
    return EXIT_SUCCESS;
}
