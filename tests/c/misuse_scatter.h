// The good arguments of scatter's calls, for misuse.h.

#define GOOD_FacettScatter scattered.scatter
#define GOOD_FacettScatterer scatterer_with_a_region()
#define GOOD_FacettSolids scattered.solids
#define GOOD_facett_scatter_keeping_off_features scattered.towns
#define GOOD_facett_scatter_objects_radius_m 8.0
#define GOOD_facett_scatter_find_id scattered.objects[0].id
#define GOOD_facett_world_removed_objects_world scattered.felled
#define GOOD_uint32_t_lod 3

static struct {
    FacettScatter *scatter;
    FacettScatterer *scatterer;
    FacettSolids *solids;
    FacettFeatures *town;
    const FacettFeatures *towns[1];
    FacettWorld *felled;
    FacettScatterObject objects[1024];
} scattered;

// The world is one region, which takes handle 0.
static FacettScatterer *scatterer_with_a_region(void) {
    FacettScatterFrame frame = {.struct_size = sizeof frame};
    do OK(facett_scatterer_update(scattered.scatterer, view.eye, sizeof view.eye, 1, 1.0, &frame));
    while (!frame.is_settled);
    return scattered.scatterer;
}

static void begin_scatter(void) {
    FacettScatterRule rule;
    OK(facett_scatter_rule_init(&rule, sizeof rule));
    rule.spacing_m = 2.0;
    rule.coverage = 1.0;
    rule.is_kept_off_stamps = 0;
    OK(facett_scatter_new(scene.world, &rule, 1, &scattered.scatter));
    OK(facett_scatterer_new(scene.context, scattered.scatter, NULL, &scattered.scatterer));
    OK(facett_solids_new(scene.context, scattered.scatter, NULL, &scattered.solids));
    OK(facett_features_new(scene.world, NULL, 0, NULL, &scattered.town));
    scattered.towns[0] = scattered.town;
    OK(facett_scatterer_objects(scatterer_with_a_region(), 0, scattered.objects, sizeof *scattered.objects, 1024, NULL));
    OK(facett_world_remove_objects(scene.world, &scattered.objects[0].id, 1, 1, &scattered.felled));
}

static void end_scatter(void) {
    facett_world_free(scattered.felled);
    facett_features_free(scattered.town);
    facett_solids_free(scattered.solids);
    facett_scatterer_free(scattered.scatterer);
    facett_scatter_free(scattered.scatter);
}
