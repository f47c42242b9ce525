// facett_select is pure, and foretells what a streamer settles on.

#include "support.h"

#include <pthread.h>

typedef struct Query {
    const FacettWorld *world;
    FacettView view;
    FacettPatch *patches;
    size_t count;
    FacettSelection selection;
} Query;

static void *answer(void *argument) {
    Query *query = argument;
    FacettSelectOptions options = coarse_options();
    query->patches = calloc(MAX_PATCHES, sizeof(FacettPatch));
    query->selection.struct_size = sizeof query->selection;
    OK(facett_select(query->world, &query->view, 1, &options, query->patches, sizeof(FacettPatch), MAX_PATCHES,
                     &query->count, &query->selection));
    return NULL;
}

static void threads_and_earlier_calls_change_no_answer(const Query *first, const double place[2]) {
    Query elsewhere = {.world = first->world, .view = view_above(first->world, place, 30000.0)};
    answer(&elsewhere);
    free(elsewhere.patches);

    Query queries[3] = {*first, *first, *first};
    pthread_t threads[3];
    for (int k = 0; k < 3; k++) CHECK(pthread_create(&threads[k], NULL, answer, &queries[k]) == 0);
    for (int k = 0; k < 3; k++) {
        CHECK(pthread_join(threads[k], NULL) == 0 && queries[k].count == first->count);
        CHECK(memcmp(queries[k].patches, first->patches, first->count * sizeof(FacettPatch)) == 0);
        CHECK(memcmp(&queries[k].selection, &first->selection, sizeof first->selection) == 0);
        free(queries[k].patches);
    }
}

static void the_callers_capacity_and_stride_are_kept(const Query *first) {
    FacettSelectOptions options = coarse_options();
    struct { FacettPatch known; uint64_t added; } *wide = calloc(first->count, sizeof *wide);
    size_t count = 0;
    FAILS(facett_select(first->world, &first->view, 1, &options, &wide->known, sizeof *wide, first->count - 1, &count,
                        NULL),
          FACETT_SHORT_BUFFER, "capacity");
    CHECK(count == first->count && wide[0].known.id == 0);
    OK(facett_select(first->world, &first->view, 1, &options, &wide->known, sizeof *wide, count, &count, NULL));
    for (size_t k = 0; k < count; k++) CHECK(memcmp(&wide[k].known, &first->patches[k], sizeof(FacettPatch)) == 0);
    free(wide);
}

static void a_streamer_settles_on_the_same_patches(Scene *scene, const Query *query) {
    settle(scene, &query->view);
    CHECK(scene->frame.patch_count == query->count);
    CHECK(memcmp(scene->frame.selection->origin, query->selection.origin, sizeof query->selection.origin) == 0);
    for (size_t k = 0; k < query->count; k++) {
        FacettPatch streamed = *patch_at(&scene->frame, k);
        streamed.slot = streamed.parent_slot = 0;
        CHECK(memcmp(&streamed, &query->patches[k], sizeof streamed) == 0);
    }
}

static void check_world(const char *source) {
    Scene scene = scene_open(source, coarse_options());
    Query query = {.world = scene.world, .view = view_above(scene.world, CUBE_CORNER, 2.0)};
    answer(&query);
    CHECK(query.count > 0 && query.count == query.selection.visible_patches + query.selection.shadow_patches);
    threads_and_earlier_calls_change_no_answer(&query, (double[2]){-100.0, 10.0});
    the_callers_capacity_and_stride_are_kept(&query);
    a_streamer_settles_on_the_same_patches(&scene, &query);
    free(query.patches);
    scene_free(&scene);
}

int main(void) {
    check_world("moonlike");
    check_world(plane_file());
}
