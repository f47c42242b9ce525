// facett.hpp against the library. It is built with sanitizers, so a leak or a second free fails it.
//
//     owners WORLDS_FOLDER

#include "support.h"

#include <cstring>

using namespace facett;

static_assert(!std::is_copy_constructible_v<World> && !std::is_copy_assignable_v<World>);
static_assert(std::is_nothrow_move_constructible_v<Streamer> && sizeof(World) == sizeof(void *));
static_assert(!std::is_convertible_v<const Streamer &, FacettStreamer *>, "const carries over to the C pointer");
static_assert(!std::is_convertible_v<FacettWorld *, World>, "taking ownership is explicit");

constexpr char REGION[] = "format = 1\npreset = 'moonlike'\nshape.size_m = [4000, 4000]\n";

static int frees = 0;
static void count_free(int *) { frees++; }

static void owners_free_exactly_once() {
    using Counted = Owner<int, count_free>;
    int first = 0, second = 0;
    {
        Counted a(&first), b(&second), empty;
        Counted moved(std::move(a));
        CHECK(!a.get() && moved.get() == &first && frees == 0);
        b = std::move(moved);
        CHECK(frees == 1 && b.get() == &first);
        Counted &same = b;
        b = std::move(same);
        CHECK(frees == 1 && b.get() == &first);
        CHECK(Counted(&second).release() == &second && frees == 1);
    }
    CHECK(frees == 2);
}

static void a_failure_keeps_its_message_and_an_empty_value(const Context &context) {
    const Result<World> missing = World::open(context, "nowhere.facett");
    CHECK(says(World::parse(context, "format = 1\nnonsense = 1", "mine.facett"), "mine.facett"));
    CHECK(missing.code() == FACETT_UNREADABLE && says(missing, "nowhere.facett") && !missing->get());
    CHECK(missing->info().code() == FACETT_INVALID_ARGUMENT && missing->info()->radius_m == 0.0);
    CHECK(!missing->heights(Place{}) && missing->heights(Place{})->empty() && missing->notices()->empty());
    CHECK(!Streamer::create(context, *missing) && !Streamer().update(defaults<FacettView>(), 0.0));
    CHECK(!patch_indices(17) && Triangles().mesh().vertex_count == 0);
    CHECK(std::strcmp(check_abi_version().message(), "") == 0);
}

static void lent_arrays_are_walked_by_their_stride() {
    const int numbers[] = {1, -1, 2, -1, 3, -1};
    const Strided<int> odd(numbers, 3, 2 * sizeof(int));
    CHECK(std::vector<int>(odd.begin(), odd.end()) == std::vector<int>{1, 2, 3} && odd[2] == 3);
    CHECK(patches(FacettFrame{}).empty() && patches(FacettFrame{}).begin() == patches(FacettFrame{}).end());
}

static void queries_agree(const World &world) {
    const std::vector<Place> places{{10.0, 20.0}, {-300.0, 500.0}};
    const auto grounds = ok(world.grounds(places));
    CHECK(grounds.size() == 2 && ok(world.heights({})).empty());
    CHECK(grounds[1].height_m == ok(world.ground_height(places[1])) && grounds[0].height_m != grounds[1].height_m);
    CHECK(float(ok(world.heights(places))[1]) == ok(world.surfaces(places))[1].height_m);

    const Vector above = ok(world.position_of_place(places[1], grounds[1].height_m + 50.0));
    CHECK(ok(world.place_of_position(above)).place == places[1] && std::fabs(ok(world.altitude(above)) - 50.0) < 1e-6);
    CHECK(ok(world.up(above)) == ok(world.east_north_up(places[1])).up);
    CHECK(ok(world.gravity(above))[2] == -ok(world.info()).gravity_m_s2 && !ok(world.air()).has_air);
    CHECK(std::fabs(ok(world.raycast(above, {0.0, 0.0, -1.0}, 100.0)).distance_m - 50.0) < 1e-3);
    CHECK(ok(world.sweep(above, {above[0], above[1], above[2] - 100.0}, 5.0)).distance_m <= 45.001);

    auto box = defaults<FacettBox>();
    assign(box.centre, above);
    assign(box.half_size_m, Vector{5.0, 5.0, 100.0});
    const Triangles triangles = ok(Triangles::create(world, box, 100000));
    const FacettMesh mesh = triangles.mesh();
    CHECK(mesh.index_count > 0 && apart(mesh.positions + 3 * mesh.indices[0], above) < 100.0);
}

static void edits_make_new_worlds(const World &world, const std::string &folder) {
    const float ones[] = {1.0f, 1.0f, 1.0f, 1.0f};
    const Brush brush = ok(Brush::create(ones, 2, 2));
    auto stamp = defaults<FacettStamp>();
    stamp.kind = FACETT_STAMP_BRUSH;
    stamp.id = ok(world.next_stamp_id());
    stamp.brush = brush;
    stamp.size_m[0] = stamp.size_m[1] = 100.0;
    stamp.height_m = 7.0;
    const World edited = ok(world.edit(stamp));
    CHECK(std::fabs(ok(edited.ground_height({})) - ok(world.ground_height({})) - 7.0) < 0.05);
    ok(facett_world_save_stamps(edited, "owners.stamps"));
    CHECK(ok(world.stamps()).empty() && ok(ok(world.load_stamps("owners.stamps")).stamps()).at(0).height_m == 7.0);
    CHECK(ok(Brush::open(world, (folder + "/earth.tif").c_str())).get());
}

static FacettAnchor anchor_at(const Vector &position, double radius_m) {
    auto anchor = defaults<FacettAnchor>();
    assign(anchor.position, position);
    anchor.radius_m = radius_m;
    return anchor;
}

static void scattered_objects_arrive_collide_and_go(const Context &context, const World &world) {
    auto rule = defaults<FacettScatterRule>();
    rule.solid_from_m = 0.0;
    rule.range_m = 100.0;
    const Scatter scatter = ok(Scatter::create(world, rule));
    CHECK(ok(scatter.rules()).size() == 1 && !ok(ok(Scatter::rocks(world)).rules()).empty());
    std::vector<FacettScatterObject> objects;
    ok(scatter.objects(context, {}, 300.0, 0.0, objects));
    const FacettScatterObject first = objects.at(0);
    const Scatter without = ok(scatter.with_world(ok(world.remove_objects(first.id))));
    CHECK(ok(scatter.find(first.id)).size() == 1 && ok(without.find(first.id)).empty());

    Scatterer scatterer = ok(Scatterer::create(context, scatter));
    bool has_arrived = false;
    for (FacettScatterFrame frame{}; !frame.is_settled; let_workers_run()) {
        frame = ok(scatterer.update(to_array(first.position), 0.25));
        for (const FacettScatterRegion &region : arrived(frame)) {
            ok(scatterer.objects(region.handle, objects));
            for (const FacettScatterObject &object : objects) has_arrived |= object.id == first.id;
        }
    }
    CHECK(has_arrived);
    for (FacettScatterFrame frame{}; left(frame).empty(); let_workers_run()) {
        CHECK(!frame.is_settled);
        frame = ok(scatterer.update({}, 0.25));
    }

    Solids solids = ok(Solids::create(context, scatter));
    const FacettAnchor anchor = anchor_at(to_array(first.position), 1.0);
    CHECK(!added(ok(solids.update(anchor, true))).empty());
    ok(solids.set_scatter(without));
    const auto gone = removed(ok(solids.update(anchor, true)));
    CHECK(gone.size() == 1 && gone[0] == first.id);
}

static void a_building_is_found_drawn_and_solid(const Context &context, const World &world) {
    const double corners[] = {0.0, 0.0, 20.0, 0.0, 20.0, 20.0, 0.0, 20.0};
    const char *tags[] = {"height", "12"};
    auto input = defaults<FacettFeatureInput>();
    input.id = 42;
    input.places = corners;
    input.place_count = 4;
    input.tags = tags;
    input.tag_count = 1;
    const Features features = ok(Features::create(world, input));
    CHECK(ok(features.info()).buildings == 1 && ok(features.find(42)) == 0 && ok(features.at({5.0, 5.0}, 0.0)) == 0);
    CHECK(ok(features.feature(0)).height_m == 12.0f && ok(features.tags(0)).at(0).value_length == 2);
    const Result<Features> missing = Features::open(world, "nowhere.geojson");
    CHECK(says(missing, "nowhere.geojson") && *missing->find(42) == FACETT_NO_FEATURE);
    CHECK(ok(ok(Scatter::rocks(world)).keeping_off(features.get())).get());

    FeatureStreamer streamer = ok(FeatureStreamer::create(context, world, features));
    const FacettView view = view_above(world, {10.0, -1.0}, 2.0);
    FacettFeatureFrame frame{};
    std::size_t corner_count = 0;
    for (; !frame.is_settled; let_workers_run()) {
        frame = ok(streamer.update(view, 0.25));
        for (const FacettFeatureMesh &mesh : arrived(frame)) corner_count += vertices(mesh).size();
    }
    CHECK(corner_count >= 8 && !draws(frame).empty());
    FeatureColliders colliders = ok(FeatureColliders::create(context, world, features));
    CHECK(added(ok(colliders.update(anchor_at(to_array(view.eye), 3.0), 0.01))).size() == 1);
}

static void systems_load_and_bodies_open(const Context &context) {
    const Galaxy galaxy = ok(Galaxy::create());
    const FacettStar home = ok(galaxy.star("g0:home"));
    CHECK(std::strcmp(ok(galaxy.stars(home.position, 1.0)).at(0).address, home.address) == 0);
    std::vector<FacettSkyStar> sky;
    CHECK(ok(galaxy.sky(home.position, 6.5, 10, sky)) < 6.5 && sky.size() == 10);

    Interest interest = ok(Interest::create(galaxy));
    CHECK(std::strcmp(loaded(ok(interest.update(home.position, 0.1)))[0], home.address) == 0);
    FacettGalacticPosition elsewhere = home.position;
    elsewhere.sector[2] += 1 << 30;
    ok(interest.hold_entity(7, home.address));
    CHECK(held(ok(interest.update(elsewhere, 0.1))).size() == 1 && ok(interest.stars()).size() == 1);
    ok(interest.release_entity(7));
    CHECK(unloaded(ok(interest.update(elsewhere, 0.1))).size() == 1);

    // An airless one has no rivers to work out.
    FacettBody solid{};
    for (const FacettBody &listed : ok(system_bodies(home.address, 0.0))) {
        if (listed.is_solid && listed.air_bar == 0.0) solid = ok(body(listed.address, 0.0));
    }
    const Saves saves = ok(Saves::create(nullptr));
    const World world = ok(saves.open_world(context, solid.address));
    ok(saves.keep(solid.address, ok(world.remove_objects(std::uint64_t{5}))));
    std::size_t gone = 0;
    CHECK(facett_world_removed_objects(ok(saves.open_world(context, solid.address)), nullptr, 8, 0, &gone) &&
          gone == 1);

    CHECK(ok(ok(Glow::create(context, galaxy)).update(home.position)).progress < 1.0f);
    CHECK(arrived(ok(ok(Portraits::create(context, 64)).update({}))).empty());
}

// The context and the world go first.
static void streamers_and_colliders_outlive_what_made_them(Context context, World world) {
    const FacettView view = view_above(world, {}, 2.0);
    const Selected selected = ok(world.select(view));
    Streamer streamer = ok(Streamer::create(context, world));
    Colliders colliders = ok(Colliders::create(context, world));
    ok(streamer.set_world(world));
    ok(colliders.set_world(world));
    ok(streamer.set_options(nullptr));
    ok(colliders.set_options(nullptr));
    context.reset();
    world.reset();

    const FacettFrame frame = settle(streamer, view);
    CHECK(frame.patch_count > 0 && ok(streamer.frame()).patch_count == selected.patches.size());
    const FacettPatch &patch = patches(frame)[0];
    std::vector<FacettVertex> vertices(5000);
    std::vector<FacettMorphedVertex> morphed(3);
    std::vector<Streamer::Position> positions;
    ok(streamer.patch_vertices(patch.id, vertices));
    ok(streamer.patch_morphed(patch, FACETT_SHEET_GROUND, morphed));
    ok(streamer.patch_positions(patch, positions));
    CHECK(vertices.size() == 17 * 17 && to_array(morphed.at(288).position) == positions.at(288));
    CHECK(!streamer.patch_water_vertices(~std::uint64_t(), vertices) && vertices.empty());
    const std::uint32_t height = ok(streamer.channel_find("height"));
    CHECK(ok(streamer.channel_info(height)).side == 33 && ok(streamer.tile_channel(patch.slot, height)));

    const FacettAnchor anchor = anchor_at(to_array(view.eye), 3.0);
    const FacettColliderChanges first = ok(colliders.prepare(anchor));
    CHECK(added(first).size() == first.colliders && first.colliders > 0 && held(first).empty());
    CHECK(ok(colliders.cast(0, to_array(view.eye), {0.0, 0.0, view.eye[2] - 2.5})).has_hit);
    CHECK(removed(ok(colliders.update(anchor, 0.01))).empty());
}

int main(int count, char **words) {
    CHECK(count == 2);
    Context context = ok(Context::create());
    World world = ok(World::parse(context, REGION));
    owners_free_exactly_once();
    a_failure_keeps_its_message_and_an_empty_value(context);
    lent_arrays_are_walked_by_their_stride();
    queries_agree(world);
    edits_make_new_worlds(world, words[1]);
    scattered_objects_arrive_collide_and_go(context, world);
    a_building_is_found_drawn_and_solid(context, world);
    systems_load_and_bodies_open(context);
    streamers_and_colliders_outlive_what_made_them(std::move(context), std::move(world));
}
