// The docs' C.

#include "support.h"

static const double dt_s = 1.0 / 60.0;
static const double TOWN[2] = {7.91, 46.62};

static const FacettFrame *drawn;

static void draw(const FacettFrame *frame) { drawn = frame; }

static void a_frame(void) {
    // block: docs/c-api.md#a-frame
    CHECK(drawn == &frame && frame.has_selected);
    Scene scene = {context, world, streamer, frame};
    settle(&scene, &view);
    CHECK(scene.frame.patch_count > 0);
    scene_free(&scene);
}

static int32_t read_window(void *user, const FacettHeightWindow *window, float *heights_m) {
    (void)user;
    for (uint32_t k = 0; k < window->size_px[0] * window->size_px[1]; k++) heights_m[k] = 50000.0f;
    return 0;
}

static void your_own_heights(const FacettContext *context) {
    FacettWorld *world = NULL;
    // block: docs/c-api.md#your-own-heights
    CHECK(world && fabs(ground_at(world, TOWN).height_m - 50000.0) < 500.0);
    facett_world_free(world);
}

static void buildings(const FacettContext *context) {
    FacettWorld *world = world_open(context, "moonlike");
    FacettView view = view_above(world, TOWN, 100.0);
    // block: docs/features.md#buildings-roads-and-points
    while (!frame.is_settled) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        OK(facett_feature_streamer_update(streamer, &view, 1, dt_s, &frame));
    }
    FacettFeaturesInfo info = {.struct_size = sizeof info};
    OK(facett_features_info(features, &info));
    CHECK(info.count == 3 && frame.features >= 3 && frame.draw_count > 0);
    facett_feature_streamer_free(streamer);
    facett_features_free(features);
    facett_world_free(world);
}

int main(void) {
    FacettContext *context;
    OK(facett_context_new(NULL, &context));
    a_frame();
    your_own_heights(context);
    buildings(context);
    facett_context_free(context);
}
