// A real panic on the library's threads. This program's pread64 takes the place of the C library's, and can
// claim to have read more than it was asked for, which Rust's standard library answers with a panic.

#define _DEFAULT_SOURCE
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SIDE = 600 };

static atomic_int is_lying, logged_here, logged_on_workers, logged_tiles;
static pthread_t main_thread;

ssize_t pread64(int file, void *bytes, size_t count, off_t offset) {
    return is_lying ? (ssize_t)count + 1 : syscall(SYS_pread64, file, bytes, count, offset);
}

static void log_write(void *user, uint32_t level, const char *message) {
    CHECK(user == &main_thread && level == FACETT_LOG_ERROR && strstr(message, "internal error"));
    if (strstr(message, "a tile cannot be made")) logged_tiles++;
    else if (pthread_equal(pthread_self(), main_thread)) logged_here++;
    else logged_on_workers++;
    INVALID(facett_set_log(NULL), "inside its own callback");
}

static void a_streamer_reports_it_and_recovers(Scene *scene, const FacettView *view) {
    do update(scene, view);
    while (scene->frame.tile_status == FACETT_OK);
    CHECK(scene->frame.tile_status == FACETT_INTERNAL && strstr(scene->frame.tile_error, "internal error"));
    CHECK(logged_on_workers > 0 && logged_tiles == 1 && logged_here == 0);
    is_lying = 0;
    do update(scene, view);
    while (!scene->frame.is_settled);
    CHECK(scene->frame.tile_status == FACETT_OK && scene->frame.patch_count > 0);
    is_lying = 1;
}

static void calls_that_wait_for_workers_return_it(const Scene *scene, const FacettWorld *world,
                                                  const FacettView *view) {
    size_t count;
    FAILS(facett_select(world, view, 1, NULL, NULL, 0, 0, &count, NULL), FACETT_INTERNAL, "internal error");
    FAILS(facett_export(scene->context, world, "out.tif", NULL, NULL), FACETT_INTERNAL, "internal error");
    CHECK(access("out.tif", F_OK) != 0);
}

static void colliders_hold_their_anchors(const Scene *scene, const FacettWorld *world) {
    FacettColliders *colliders;
    FacettAnchor anchor;
    FacettColliderChanges changes = {.struct_size = sizeof changes};
    OK(facett_anchor_init(&anchor, sizeof anchor));
    OK(facett_colliders_new(scene->context, world, NULL, &colliders));
    FacettStatus status = facett_colliders_update(colliders, &anchor, 1, 1.0 / 60.0, &changes);
    CHECK(status == FACETT_INTERNAL || (status == FACETT_OK && changes.held_status == FACETT_INTERNAL));
    facett_colliders_free(colliders);
}

int main(void) {
    static const uint16_t flat[SIDE * SIDE];
    FILE *file = fopen("flat.r16", "wb");
    CHECK(file && fwrite(flat, sizeof flat, 1, file) == 1 && fclose(file) == 0);
    main_thread = pthread_self();
    FacettLog log;
    OK(facett_log_init(&log, sizeof log));
    log.user = &main_thread;
    log.write = log_write;
    OK(facett_set_log(&log));

    Scene scene = scene_open("flat.r16", coarse_options());
    FacettWorld *unread = world_open(scene.context, "flat.r16");
    FacettView view;
    OK(facett_view_init(&view, sizeof view));
    view.eye[2] = 50.0;
    is_lying = 1;
    a_streamer_reports_it_and_recovers(&scene, &view);
    calls_that_wait_for_workers_return_it(&scene, unread, &view);
    colliders_hold_their_anchors(&scene, unread);
    scene_free(&scene);

    double height_m = 7.0;
    logged_here = 0;
    FAILS(facett_ground_height(unread, (double[2]){0}, &height_m), FACETT_INTERNAL, "internal error");
    CHECK(logged_here == 1 && height_m == 7.0);
    OK(facett_set_log(NULL));
    fputs("the log is off\n", stderr);
    FAILS(facett_ground_height(unread, (double[2]){0}, &height_m), FACETT_INTERNAL, "internal error");
    is_lying = 0;
    OK(facett_ground_height(unread, (double[2]){0}, &height_m));
    CHECK(logged_here == 1 && height_m == 0.0);
    facett_world_free(unread);
}
