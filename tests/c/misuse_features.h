// The good arguments of the calls for buildings, roads and points, for misuse.h.

#define GOOD_FacettFeatures town.features
#define GOOD_FacettFeatureStreamer town.streamer
#define GOOD_FacettFeatureColliders town.colliders
#define GOOD_FacettFeatureInput TOWN_HALL
#define GOOD_uint32_t_buildings 1
#define GOOD_facett_features_open_paths ((const char *[]){"town.geojson"})

static const double TOWN_HALL_CORNERS[] = {0.0, 0.0, 5.0, 0.0, 5.0, 5.0};
static const char *const TOWN_HALL_TAGS[] = {"height", "9"};
static const FacettFeatureInput TOWN_HALL = {
    .struct_size = sizeof TOWN_HALL,
    .places = TOWN_HALL_CORNERS,
    .place_count = 3,
    .tags = TOWN_HALL_TAGS,
    .tag_count = 1,
};

static struct {
    FacettFeatures *features;
    FacettFeatureStreamer *streamer;
    FacettFeatureColliders *colliders;
} town;

static void begin_features(const FacettContext *context, const FacettWorld *world) {
    write_file("town.geojson", "{\"type\": \"Point\", \"coordinates\": [8, 46]}");
    OK(facett_features_new(world, &TOWN_HALL, 1, NULL, &town.features));
    OK(facett_feature_streamer_new(context, world, town.features, NULL, &town.streamer));
    OK(facett_feature_colliders_new(context, world, town.features, NULL, &town.colliders));
}

static void end_features(void) {
    facett_features_free(town.features);
    facett_feature_streamer_free(town.streamer);
    facett_feature_colliders_free(town.colliders);
}
