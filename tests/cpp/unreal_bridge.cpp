// The Unreal plugin's engine-free layer, against the library.

#include "unreal_host.h"

#include <string_view>
#include <limits>

namespace {

// A corner of the cube, where three faces meet.
constexpr Place CORNER{45.0, 35.264};

Settings at(const char *source, const Place &place) {
    Settings settings;
    settings.source = source;
    settings.origin = Origin::Place;
    settings.place = place;
    settings.tile_cells = 16;
    settings.cell_px = 32.0;
    return settings;
}

Camera camera_at(const Vector &location_cm, const Vector &forward = {1.0, 0.0, -0.3}) {
    Camera camera;
    camera.location_cm = location_cm;
    camera.forward = forward;
    camera.width_px = 160;
    camera.height_px = 90;
    return camera;
}

bool is_close(double a, double b, double within) { return std::fabs(a - b) <= within; }

std::size_t count_at(const KeptMeshes &meshes, const Vector &location_cm) {
    const std::vector<const MeshData *> shown = meshes.enabled();
    return std::count_if(shown.begin(), shown.end(), [&](auto *mesh) { return mesh->location_cm == location_cm; });
}

bool has_one_origin(const KeptMeshes &meshes) {
    return count_at(meshes, meshes.enabled().at(0)->location_cm) == meshes.enabled().size();
}

// On a closed surface every edge is walked once each way, so these cancel to 0. The engine keeps floats.
std::uint64_t unmatched_edges(const std::vector<const MeshData *> &meshes) {
    std::uint64_t sum = 0;
    for (const MeshData *mesh : meshes) {
        CHECK(mesh->location_cm == meshes[0]->location_cm);
        std::vector<std::uint64_t> hashes;
        for (const Vector &position : mesh->positions_cm) {
            // Adding zero turns -0 into 0.
            const float parts[3] = {float(position[0]) + 0.0f, float(position[1]) + 0.0f, float(position[2]) + 0.0f};
            hashes.push_back(std::hash<std::string_view>()({reinterpret_cast<const char *>(parts), sizeof parts}));
        }
        const std::uint64_t *hash = hashes.data();
        const std::int32_t *index = mesh->indices.data();
        for (std::size_t k = 0, count = mesh->indices.size(); k < count; k++) {
            const std::uint64_t from = hash[index[k]], to = hash[index[k - k % 3 + (k + 1) % 3]];
            sum += from * (to >> 17) - to * (from >> 17);
        }
    }
    return sum;
}

void fronts_and_normals_face_up(const KeptMeshes &meshes, const Planet &planet) {
    CHECK(!meshes.enabled().empty());
    for (const MeshData *mesh : meshes.enabled()) {
        // A triangle inside the patch, which never folds flat.
        const std::size_t k = mesh->indices.size() / 6 * 3 + 24;
        const Triangle corners{mesh->positions_cm[mesh->indices[k]], mesh->positions_cm[mesh->indices[k + 1]],
                               mesh->positions_cm[mesh->indices[k + 2]]};
        const Vector up = ok(planet.queries().up(plus(mesh->location_cm, corners[0])));
        CHECK(dot(front_of(corners), up) > 0.0);
        CHECK(mesh->normals.empty() || dot(mesh->normals[mesh->indices[k]], up) > 0.3);
    }
}

void the_actor_has_unreals_axes_and_centimetres(const Context &context, Pak &pak) {
    const Level level(context, pak, at("moonlike", CORNER));
    const Queries queries = level.planet->queries();
    const Location here = ok(queries.place_of_location({}));
    CHECK(is_close(here.place[0], CORNER[0], 1e-9) && is_close(here.place[1], CORNER[1], 1e-9));
    CHECK(is_close(ok(queries.ground_at({})).altitude_cm, 0.0, 1e-3));
    CHECK(ok(queries.place_of_location({1e5, 0.0, 0.0})).place[0] > CORNER[0] + 0.01);
    CHECK(ok(queries.place_of_location({0.0, 1e5, 0.0})).place[1] < CORNER[1] - 0.01);
    CHECK(apart(ok(queries.location_of_place(CORNER, here.height_m + 3.0)), Vector{0.0, 0.0, 300.0}) < 1e-3);
    CHECK(apart(ok(queries.up({})), Vector{0.0, 0.0, 1.0}) < 1e-9);
    CHECK(apart(ok(queries.gravity_cm_s2({})), Vector{0.0, 0.0, -162.0}) < 3.0);

    const Ground ground = ok(queries.ground_at({700.0, -900.0, 5000.0}));
    const Hit ray = ok(queries.trace({700.0, -900.0, 5000.0}, {700.0, -900.0, -5000.0}, 0.0));
    CHECK(ray.has_hit && apart(ray.location_cm, ground.location_cm) < 0.1 && apart(ray.normal, ground.normal) < 1e-3);
    CHECK(is_close(ray.distance_cm, ground.altitude_cm, 0.1) &&
          is_close(ray.location_cm[2], 5000.0 - ray.distance_cm, 0.1));
    const Hit ball = ok(queries.trace({700.0, -900.0, 5000.0}, {700.0, -900.0, -5000.0}, 50.0));
    CHECK(ball.has_hit && ball.distance_cm <= ray.distance_cm - 49.9 && ball.distance_cm > ray.distance_cm - 100.0);
    CHECK(!ok(queries.trace({0.0, 0.0, 5000.0}, {0.0, 0.0, 100.0}, 0.0)).has_hit);
    CHECK(!ok(queries.trace({0.0, 0.0, 5000.0}, {0.0, 0.0, 5000.0}, 0.0)).has_hit);
    CHECK(!queries.ground_at({NAN, 0.0, 0.0}) && !queries.trace({}, {1.0, 0.0, 0.0}, -1.0) &&
          !queries.location_of_place({0.0, NAN}, 0.0));

    Settings centred = at("moonlike", {});
    centred.origin = Origin::Centre;
    const Level from_afar(context, pak, centred);
    const double radius_cm = 100.0 * ok(from_afar.planet->world().info()).radius_m;
    CHECK(apart(ok(from_afar.planet->queries().location_of_place({90.0, 0.0}, 0.0)), Vector{0.0, -radius_cm, 0.0}) <
          1.0);
    CHECK(ok(from_afar.planet->queries().location_of_place({0.0, 90.0}, 0.0))[2] > 0.99 * radius_cm);
}

void a_camera_keeps_its_horizontal_field_of_view() {
    Camera camera = camera_at({100.0, 200.0, 300.0}, {0.0, 1.0, 0.0});
    camera.horizontal_scale = 1.0;
    const FacettView view = view_of(camera, Axes());
    // Unreal's default of 90 degrees, at 16:9.
    CHECK(is_close(view.vertical_fov_deg, 58.7155, 1e-3) && view.lens == FACETT_LENS_PERSPECTIVE);
    CHECK(apart(view.eye, Vector{1.0, -2.0, 3.0}) < 1e-12 && to_array(view.forward) == Vector{0.0, -1.0, 0.0});
    camera.is_perspective = false;
    camera.horizontal_scale = 2.0 / 1600.0;
    CHECK(view_of(camera, Axes()).lens == FACETT_LENS_ORTHOGRAPHIC &&
          is_close(view_of(camera, Axes()).height_m, 9.0, 1e-9));
}

void the_ground_is_closed_all_the_way_down(const Context &context, Pak &pak) {
    Settings unculled = at("moonlike", CORNER);
    unculled.shadow_distance_cm = std::numeric_limits<double>::infinity();
    Level level(context, pak, unculled);
    level.settle(camera_at({0.0, 0.0, 3e8}));
    // Too fast for the tiles, so that some are missing and some are fading in.
    for (double altitude_cm = 3e8; altitude_cm > 200.0; altitude_cm *= 0.3) {
        do {
            level.planet->draw({camera_at({altitude_cm, 0.0, altitude_cm})}, 0.1);
        } while (!has_one_origin(level.ground));
        CHECK(unmatched_edges(level.ground.enabled()) == 0);
        let_workers_run();
    }
    level.settle(camera_at({0.0, 0.0, 200.0}));
    // Meshes written in different frames meet too.
    const std::size_t writes = level.ground.writes;
    level.settle(camera_at({900.0, 0.0, 300.0}));
    CHECK(level.ground.writes > writes);
    std::vector<const MeshData *> meshes = level.ground.enabled();
    CHECK(unmatched_edges(meshes) == 0);
    CHECK(apart(meshes[0]->location_cm, Vector{}) < 4.5e5);
    meshes.pop_back();
    CHECK(unmatched_edges(meshes) != 0);

    fronts_and_normals_face_up(level.ground, *level.planet);
    CHECK(is_close(level.ground.top_cm(900.0, 30.0).value(),
                   ok(level.planet->queries().ground_at({900.0, 30.0, 0.0})).location_cm[2], 1.0));
    CHECK(level.water.all.empty() && level.colliders.all.empty());
}

void meshes_are_pooled_and_written_only_when_they_change(const Context &context, Pak &pak) {
    Settings culled = at("moonlike", CORNER);
    culled.shadow_distance_cm = 0.0;
    Level level(context, pak, culled);
    level.planet->draw({}, 0.1);
    level.planet->draw({Camera()}, 0.1);
    CHECK(level.ground.all.empty() && level.warnings.empty());

    const Camera east = camera_at({0.0, 0.0, 3e5}), west = camera_at({0.0, 0.0, 3e5}, {-1.0, 0.0, -0.3});
    level.settle(west);
    level.settle(east);
    const std::size_t writes = level.ground.writes, alone = level.ground.enabled().size();
    CHECK(level.ground.top_cm(1e6, 0.0) && !level.ground.top_cm(-5e6, 0.0));
    level.settle(east);
    level.settle(west);
    CHECK(level.ground.writes == writes && level.ground.top_cm(-5e6, 0.0));
    level.planet->draw({east, west}, 0.1);
    CHECK(level.ground.enabled().size() > alone);

    // A step sideways moves the library's origin and every weight a little, and costs few meshes.
    const std::size_t before = level.ground.writes;
    level.planet->draw({camera_at({0.0, 300.0, 3e5})}, 0.1);
    CHECK(level.ground.writes - before < alone / 10);

    std::size_t most = level.ground.all.size();
    for (double latitude = -60.0; latitude <= 60.0; latitude += 24.0) {
        const Vector location_cm = ok(level.planet->queries().location_of_place({3.0 * latitude, latitude}, 2e4));
        Camera camera = camera_at(location_cm, times(ok(level.planet->queries().up(location_cm)), -1.0));
        camera.up = {0.3, 0.5, 0.1};
        camera.width_px = camera.height_px = 400;
        do {
            level.planet->draw({camera}, 0.25);
            most = std::fmax(most, level.ground.enabled().size());
            let_workers_run();
        } while (!level.planet->is_settled());
    }
    CHECK(level.ground.all.size() > PatchPool::SPARES && level.ground.all.size() <= most + PatchPool::SPARES);
    fronts_and_normals_face_up(level.ground, *level.planet);
}

void a_new_origin_is_taken_a_few_meshes_a_frame(const Context &context, Pak &pak) {
    pak.contents["Worlds/plain.facett"] = "format = 1\npreset = 'moonlike'\nshape.size_m = [100000, 100000]\n";
    Level level(context, pak, at("Worlds/plain.facett", {}));
    const auto over = [&](double x_cm) {
        const Vector ground_cm = ok(level.planet->queries().ground_at({x_cm, 0.0, 0.0})).location_cm;
        Camera camera = camera_at(plus(ground_cm, {0.0, 0.0, 1e4}));
        camera.width_px = 400;
        camera.height_px = 225;
        return camera;
    };
    level.settle(over(0.0));
    const Vector first_cm = level.ground.enabled().at(0)->location_cm;
    double x_cm = 3.8e5;
    level.settle(over(x_cm));
    CHECK(count_at(level.ground, first_cm) == level.ground.enabled().size());
    for (; count_at(level.ground, first_cm) == level.ground.enabled().size(); x_cm += 500.0) {
        CHECK(x_cm < 5e5);
        level.planet->draw({over(x_cm)}, 0.02);
    }
    CHECK(2 * count_at(level.ground, first_cm) > level.ground.enabled().size() && !level.planet->is_settled());
    // Meshes of both origins are where they belong.
    for (double ahead_cm = 2e4; ahead_cm < 2e6; ahead_cm *= 2.0) {
        const double ground_cm = ok(level.planet->queries().ground_at({x_cm + ahead_cm, 7.0, 0.0})).location_cm[2];
        CHECK(is_close(level.ground.top_cm(x_cm + ahead_cm, 7.0).value(), ground_cm, 0.05 * ahead_cm));
    }
    level.settle(over(x_cm));
    CHECK(has_one_origin(level.ground) && count_at(level.ground, first_cm) == 0);

    level.planet->draw({over(-3e6)}, 0.02);
    CHECK(has_one_origin(level.ground));
}

void the_sea_is_a_blue_sheet_at_the_actor(const Context &context, Pak &pak) {
    pak.contents["Worlds/sea.facett"] =
        "format = 1\npreset = 'earthlike'\nshape.size_m = [2000, 2000]\nfacts.water = 0.9\n";
    Settings settings = at("Worlds/sea.facett", {});
    const Level probe(context, pak, settings);
    for (settings.place = {-900.0, -900.0}; ok(probe.planet->world().grounds(settings.place))[0].water_depth_m < 3.0;) {
        settings.place = {settings.place[0] + 50.0, settings.place[1] + 50.0};
        CHECK(settings.place[0] < 1000.0);
    }
    Level level(context, pak, settings);
    level.settle(camera_at({0.0, 0.0, 500.0}));
    CHECK(is_close(level.water.top_cm(10.0, 10.0).value(), 0.0, 1.0));
    CHECK(is_close(level.ground.top_cm(10.0, 10.0).value(),
                   -ok(level.planet->queries().ground_at({10.0, 10.0, 0.0})).water_depth_cm, 2.0));
    fronts_and_normals_face_up(level.water, *level.planet);
    std::size_t deep = 0;
    for (const MeshData *mesh : level.water.enabled()) {
        for (std::size_t k = 0; k < mesh->uvs.size(); k++) {
            const auto [red, green, blue, opacity] = mesh->colours[k];
            if (mesh->uvs[k][0] > 3.0f) CHECK(++deep && opacity == 255 && blue > red && green > red);
            if (mesh->uvs[k][0] < 0.0f) CHECK(opacity == 0);
        }
    }
    CHECK(deep > 100);
}

void colliders_follow_bodies_and_are_reused(const Context &context, Pak &pak) {
    Level level(context, pak, at("moonlike", CORNER));
    // As in BeginPlay, before any time has passed.
    level.planet->collide({{7, {0.0, 0.0, 90.0}, {}, 100.0}}, 0.0);
    CHECK(level.warnings.empty() && level.colliders.top_cm(1.0, 2.0));
    std::size_t most = 0;
    for (double x_cm = 0.0; x_cm < 4e5; x_cm += 1e4) {
        const Vector ground_cm = ok(level.planet->queries().ground_at({x_cm, 0.3 * x_cm + 7.0, 0.0})).location_cm;
        const Body body{7, plus(ground_cm, {0.0, 0.0, 90.0}), {}, 100.0};
        level.planet->collide({body, body}, 1.0);
        CHECK(is_close(level.colliders.top_cm(ground_cm[0], ground_cm[1]).value(), ground_cm[2], 0.1));
        most = std::fmax(most, level.colliders.enabled().size());
    }
    CHECK(!level.colliders.top_cm(0.0, 7.0) && !level.planet->is_held(7) && level.ground.all.empty());
    CHECK(level.colliders.all.size() <= 2 * most && level.colliders.writes > 2 * most);
    fronts_and_normals_face_up(level.colliders, *level.planet);

    const FacettAnchor anchor = anchor_of({1, {}, {100.0, 200.0, 0.0}, 50.0}, Axes());
    CHECK(apart(anchor.velocity, Vector{1.0, -2.0, 0.0}) < 1e-12 && anchor.radius_m > 0.5);
    for (int tick = 0; tick < 3; tick++) level.planet->collide({{1, {NAN, 0.0, 0.0}, {}, 1.0}}, 0.1);
    CHECK(level.warnings.size() == 1);
}

void edits_reach_the_picture_and_the_colliders(const Context &context, Pak &pak) {
    pak.contents["Worlds/dust.facett"] = "format = 1\npreset = 'moonlike'\nshape.size_m = [500, 500]\n";
    Level level(context, pak, at("Worlds/dust.facett", {}));
    const auto shows = [&](std::optional<double> expected_cm) {
        level.settle(camera_at({0.0, 0.0, 500.0}));
        const std::vector<KeptMeshes::Mesh> before = level.colliders.all;
        level.planet->collide({{1, {}, {}, 600.0}}, 0.1);
        // One that moved would carry off whoever stood on it.
        for (std::size_t k = 0; k < before.size(); k++)
            CHECK(!before[k].is_enabled || !level.colliders.all[k].is_enabled ||
                  before[k].data.positions_cm == level.colliders.all[k].data.positions_cm);
        for (const KeptMeshes *meshes : {&level.ground, &level.colliders}) {
            const std::optional<double> top_cm = meshes->top_cm(1.0, 2.0);
            if (expected_cm ? !top_cm || !is_close(*top_cm, *expected_cm, 3.0) : top_cm.has_value()) return false;
        }
        return true;
    };
    CHECK(shows(0.0));
    const std::uint64_t hill = ok(level.planet->edit({EditKind::Raise, {}, 1000.0, 500.0, 300.0}));
    CHECK(shows(300.0));
    const std::uint64_t hole = ok(level.planet->edit({EditKind::Hole, {}, 400.0, 0.0, 0.0}));
    CHECK(shows(std::nullopt) && ok(level.planet->queries().ground_at({})).is_hole && level.ground.top_cm(600.0, 0.0));
    ok(level.planet->undo(hole));
    ok(level.planet->undo(hill));
    CHECK(!level.planet->edit({EditKind::Flatten, {}, -5.0, 0.0, 0.0}));
    CHECK(shows(0.0));
    ok(level.planet->edit({EditKind::Flatten, {0.0, 0.0, -200.0}, 1000.0, 500.0, 0.0}));
    CHECK(shows(-200.0));
}

void worlds_are_read_from_paks_and_faults_are_told(const Context &context, Pak &pak) {
    // Every sample is 0x4040, in both byte orders.
    pak.contents["Worlds/hills.r16"] = std::string(2 * 65 * 65, '\x40');
    pak.contents["Worlds/hills.facett"] =
        "format = 1\n[elevation]\nfile = 'hills.r16'\nspacing_m = 10\nheight_range_m = [0, 65535]\ndetail = false\n";
    {
        const Level level(context, pak, at("Worlds/hills.facett", {}));
        CHECK(is_close(ok(level.planet->queries().place_of_location({})).height_m, 0x4040, 0.01));
    }
    Settings centred = at("Worlds/hills.facett", {});
    centred.origin = Origin::Centre;
    Level broken(context, pak, centred);
    pak.is_failing = true;
    for (int tick = 0; tick < 3; tick++) broken.planet->collide({{5, {0.0, 0.0, 100.0 * 0x4040}, {}, 100.0}}, 0.01);
    CHECK(broken.planet->is_held(5) && broken.warnings.size() == 1 &&
          broken.warnings[0].find("hills.r16") != std::string::npos);
    pak.is_failing = false;

    KeptMeshes none;
    const Host host{pak, none, none, none, [](const char *) {}};
    CHECK(says(Planet::open(context, at("Worlds/absent.facett", {}), host), "absent.facett"));
    CHECK(!Planet::open(context, at("moonlike", {0.0, NAN}), host));

    Settings coarse = at("moonlike", {});
    coarse.cell_px = 0.0;
    Level refused(context, pak, coarse);
    for (int tick = 0; tick < 3; tick++) refused.planet->draw({camera_at({})}, 0.1);
    CHECK(refused.warnings.size() == 1 && refused.warnings[0].find("cell_px") != std::string::npos);

    const FacettFileSystem files = FileCallbacks::of(pak);
    CHECK(files.is_folder(files.user, "Worlds") && !files.is_folder(files.user, "Worlds/hills.r16"));
    CHECK(files.version(files.user, "Worlds/hills.r16") == 0);
    pak.modified = 1;
    const std::uint64_t version = files.version(files.user, "Worlds/hills.r16");
    pak.modified = 2;
    CHECK(version != 0 && files.version(files.user, "Worlds/hills.r16") != version);
}

void a_folder_of_tiles_is_listed(const Context &context, Pak &pak) {
    for (const auto &[name, west] : {std::pair{"Tiles/a.asc", "0"}, {"Tiles/b.asc", "20"}}) {
        pak.contents[name] =
            std::string("ncols 2\nnrows 2\nxllcorner ") + west + "\nyllcorner 0\ncellsize 10\n5 5\n5 5\n";
    }
    const Level level(context, pak, at("Tiles", {}));
    const FacettWorldInfo info = ok(level.planet->world().info());
    CHECK(info.size_m[0] > 1.9 * info.size_m[1]);
}

}  // namespace

int main() {
    Pak pak;
    {
        const Context context = ok(Context::create());
        a_camera_keeps_its_horizontal_field_of_view();
        for (const auto test : {
                 the_actor_has_unreals_axes_and_centimetres,
                 the_ground_is_closed_all_the_way_down,
                 meshes_are_pooled_and_written_only_when_they_change,
                 a_new_origin_is_taken_a_few_meshes_a_frame,
                 the_sea_is_a_blue_sheet_at_the_actor,
                 colliders_follow_bodies_and_are_reused,
                 edits_reach_the_picture_and_the_colliders,
                 worlds_are_read_from_paks_and_faults_are_told,
                 a_folder_of_tiles_is_listed,
             }) {
            test(context, pak);
        }
    }
    CHECK(pak.handles == 0);
}
