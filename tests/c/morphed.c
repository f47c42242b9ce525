// Vertices that are morphed and coloured for a stock material.

#include "support.h"

static FacettMorphedVertex morphed[MAX_VERTICES];

static size_t morph(const Scene *scene, const FacettPatch *patch, uint32_t sheet, const uint16_t weights[4],
                    const double *origin) {
    size_t count;
    OK(facett_patch_morphed(scene->streamer, patch->id, sheet, weights, origin, morphed, sizeof *morphed, MAX_VERTICES,
                            &count));
    return count;
}

static void place_of(const Scene *scene, const FacettMorphedVertex *vertex, double place[2]) {
    double position[3], height_m;
    for (int axis = 0; axis < 3; axis++) position[axis] = scene->frame.selection->origin[axis] + vertex->position[axis];
    OK(facett_place_of_position(scene->world, position, place, &height_m));
}

static void positions_are_those_of_the_other_calls_from_any_origin(const Scene *scene, const double earlier[3]) {
    static float positions[MAX_VERTICES][3];
    const uint16_t weights[4] = {0, 900, 16384, 7000};
    for (size_t p = 0; p < scene->frame.patch_count; p++) {
        const FacettPatch *patch = patch_at(&scene->frame, p);
        for (uint32_t sheet = FACETT_SHEET_GROUND; sheet <= patch->has_water; sheet++) {
            size_t count = morph(scene, patch, sheet, weights, NULL);
            OK((sheet ? facett_patch_water_positions : facett_patch_positions)(scene->streamer, patch->id, weights,
                                                                               *positions, 12, count, NULL));
            for (size_t k = 0; k < count; k++) CHECK(memcmp(positions[k], morphed[k].position, 12) == 0);
            morph(scene, patch, sheet, weights, earlier);
            for (int axis = 0; axis < 3; axis++) {
                double moved_m = scene->frame.selection->origin[axis] - earlier[axis];
                CHECK(fabs(morphed[0].position[axis] - positions[0][axis] - moved_m) < 0.01 + 1e-5 * patch->radius_m);
            }
        }
    }
}

// The finest patch is first, and its vertices lie on the field.
static void shading_is_that_of_the_surface(const Scene *scene) {
    size_t count =
        morph(scene, patch_at(&scene->frame, 0), FACETT_SHEET_GROUND, (uint16_t[4]){16384, 16384, 16384, 16384}, NULL);
    for (size_t k = 0; k < count; k++) {
        double place[2];
        FacettSurface surface;
        place_of(scene, &morphed[k], place);
        OK(facett_surfaces(scene->world, place, 16, 1, &surface, sizeof surface));
        for (int axis = 0; axis < 3; axis++) {
            CHECK(fabsf(morphed[k].normal[axis] - surface.normal[axis]) < 0.02f);
            CHECK(fabsf(morphed[k].colour[axis] - surface.colour[axis]) < 0.01f);
        }
        CHECK(morphed[k].depth_m < 0.0f && morphed[k].hole_m <= 0.0f);
    }
}

static void deep_water_has_its_colour(const Scene *scene) {
    size_t deep = 0;
    for (size_t p = 0; p < scene->frame.patch_count; p++) {
        const FacettPatch *patch = patch_at(&scene->frame, p);
        morph(scene, patch, patch->has_water, patch->weights, NULL);
        if (morphed[0].depth_m < 2000.0f || morphed[0].cover[1] > 0) continue;
        for (int axis = 0; axis < 3; axis++)
            CHECK(fabsf(morphed[0].colour[axis] - scene->frame.world->deep_water_colour[axis]) < 0.001f);
        deep++;
    }
    CHECK(deep > 0);
}

// One orange pixel, (255, 128, 0).
static const unsigned char ORANGE_PNG[] = {
    0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44, 0x52, 0x00, 0x00,
    0x00, 0x01, 0x00, 0x00, 0x00, 0x01, 0x08, 0x02, 0x00, 0x00, 0x00, 0x90, 0x77, 0x53, 0xde, 0x00, 0x00, 0x00,
    0x0c, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9c, 0x63, 0xf8, 0xdf, 0xc0, 0x00, 0x00, 0x04, 0x01, 0x01, 0x80, 0xc5,
    0x2a, 0x18, 0x5d, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82,
};

static void pictures_and_holes_show(void) {
    FILE *file = fopen("orange.png", "wb");
    CHECK(file && fwrite(ORANGE_PNG, sizeof ORANGE_PNG, 1, file) == 1 && fclose(file) == 0);
    const char *text = "format = 1\npreset = 'moonlike'\n[shape]\nsize_m = [60, 60]\n[colour]\nfile = 'orange.png'\n";
    Scene scene = scene_open(write_file("orange.facett", text), coarse_options());
    FacettStamp hole = disc(FACETT_STAMP_HOLE, 1, (double[2]){3.0, -2.0}, 8.0, 0.0);
    FacettWorld *holed = edited(scene.world, &hole, 1);
    FacettView view = view_above(scene.world, (double[2]){0.0, -10.0}, 5.0);
    OK(facett_streamer_set_world(scene.streamer, holed));
    settle(&scene, &view);
    size_t inside = 0;
    for (size_t p = 0; p < scene.frame.patch_count; p++) {
        const FacettPatch *patch = patch_at(&scene.frame, p);
        for (size_t k = morph(&scene, patch, FACETT_SHEET_GROUND, patch->weights, NULL); k--;) {
            double place[2];
            place_of(&scene, &morphed[k], place);
            double inside_m = 8.0 - hypot(place[0] - 3.0, place[1] + 2.0);
            CHECK(fabs(inside_m) < 1.0 || (inside_m > 0.0) == (morphed[k].hole_m > 0.0f));
            CHECK(morphed[k].colour[0] > 0.99f && fabsf(morphed[k].colour[1] - 0.216f) < 0.005f &&
                  morphed[k].colour[2] < 0.01f);
            inside += inside_m > 1.0;
        }
    }
    CHECK(inside > 0);
    facett_world_free(holed);
    scene_free(&scene);
}

int main(void) {
    Scene scene = scene_open("earthlike", coarse_options());
    double site[2], earlier[3];
    OK(facett_world_site(scene.world, site));
    FacettView view = view_above(scene.world, site, 1e7);
    memcpy(view.forward, (double[3]){-view.eye[0], -view.eye[1], -view.eye[2]}, sizeof view.forward);
    memcpy(view.up, (double[3]){0.0, 0.0, 1.0}, sizeof view.up);
    settle(&scene, &view);
    deep_water_has_its_colour(&scene);

    view = view_above(scene.world, site, 500.0);
    step(&scene, &view);
    memcpy(earlier, scene.frame.selection->origin, sizeof earlier);
    view = view_above(scene.world, site, 2.0);
    settle(&scene, &view);
    positions_are_those_of_the_other_calls_from_any_origin(&scene, earlier);
    shading_is_that_of_the_surface(&scene);
    scene_free(&scene);
    pictures_and_holes_show();
}
