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

    auto anchor = defaults<FacettAnchor>();
    assign(anchor.position, to_array(view.eye));
    anchor.radius_m = 3.0;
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
    streamers_and_colliders_outlive_what_made_them(std::move(context), std::move(world));
}
