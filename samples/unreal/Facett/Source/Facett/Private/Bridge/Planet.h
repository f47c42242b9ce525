// All that a planet actor does, with the engine behind three pools of meshes, its files and its log.
#pragma once

#include "Camera.h"
#include "ColliderPool.h"
#include "Files.h"
#include "PatchPool.h"
#include "Queries.h"

namespace facett::unreal {

// What lies at the actor.
enum class Origin { Site, Place, Centre };

struct Settings {
    std::string source = "earthlike";
    std::optional<std::uint64_t> seed;
    Origin origin = Origin::Site;
    Place place{};
    std::uint32_t tile_cells = 32;
    double cell_px = 24.0;
    double shadow_distance_cm = 50000.0;
    int cache_mib = 512;
    // Shades the colours, for a material that is not lit.
    bool bakes_light = false;
    // On disk. Empty for the library's default.
    std::string cache_folder;
};

// Each must outlive the planet.
struct Host {
    Files &files;
    Meshes &ground, &water, &colliders;
    // For calls that fail in a tick. What goes wrong in the background reaches facett_set_log.
    std::function<void(const char *message)> warn;
};

// Flatten levels the ground at the edit's location, and Raise lifts it by `rise_cm`.
enum class EditKind { Flatten, Raise, Hole };

// A round edit of the ground.
struct Edit {
    EditKind kind = EditKind::Flatten;
    Vector location_cm{};
    double radius_cm = 0.0, falloff_cm = 0.0, rise_cm = 0.0;
};

class Planet {
public:
    // `context` must outlive the planet.
    static Result<std::unique_ptr<Planet>> open(const Context &context, const Settings &settings, const Host &host) {
        const FacettFileSystem files = FileCallbacks::of(host.files);
        auto options = defaults<FacettOpenOptions>();
        options.files = &files;
        options.has_seed = settings.seed.has_value();
        options.seed = settings.seed.value_or(0);
        options.cache_folder = settings.cache_folder.empty() ? nullptr : settings.cache_folder.c_str();
        Result<World> world = World::open(context, settings.source.c_str(), &options);
        if (!world) return Status(world);
        const Result<Axes> axes = axes_of(*world, settings);
        if (!axes) return Status(axes);
        Result<Colliders> colliders = Colliders::create(context, *world);
        if (!colliders) return Status(colliders);
        return {FACETT_OK, std::unique_ptr<Planet>(
                               new Planet(context, settings, host, *std::move(world), *axes, *std::move(colliders)))};
    }

    Queries queries() const { return {world_, axes_}; }
    // For the rest of the library.
    const World &world() const { return world_; }
    const Axes &axes() const { return axes_; }

    bool is_settled() const { return is_settled_; }
    // Whether the last `collide` could not give this body all the ground that it may reach.
    bool is_held(std::uint64_t body) const { return std::find(held_.begin(), held_.end(), body) != held_.end(); }

    // Call it each frame, once the cameras have moved. With none, as on a server, no tile is ever made.
    void draw(const std::vector<Camera> &cameras, double dt_s) {
        std::vector<FacettView> views;
        for (const Camera &camera : cameras) {
            const bool has_pixels = camera.width_px > 0 && camera.height_px > 0;
            if (has_pixels && views.size() < FACETT_MAX_VIEWS) views.push_back(view_of(camera, axes_));
        }
        if (!views.empty()) report(drawing_fault_, stream(views, dt_s));
    }

    // Call it before each physics step. A body may be listed more than once.
    void collide(std::vector<Body> bodies, double dt_s) {
        std::sort(bodies.begin(), bodies.end(), [](const Body &a, const Body &b) { return a.id < b.id; });
        std::vector<FacettAnchor> anchors;
        for (const Body &body : bodies) {
            if (anchors.empty() || anchors.back().id != body.id) anchors.push_back(anchor_of(body, axes_));
        }
        const Result<FacettColliderChanges> changes = colliders_.update(anchors, dt_s);
        if (!changes) return report(collision_fault_, changes);
        collider_pool_.apply(*changes);
        held_.assign(held(*changes).begin(), held(*changes).end());
        report(collision_fault_, changes->held_error ? Status(changes->held_status, changes->held_error) : Status());
    }

    // Returns the id that `undo` takes.
    Result<std::uint64_t> edit(const Edit &change) {
        const Result<Location> at = queries().place_of_location(change.location_cm);
        if (!at) return Status(at);
        const Result<std::uint64_t> id = world_.next_stamp_id();
        if (!id) return id;
        auto stamp = defaults<FacettStamp>();
        stamp.kind = change.kind == EditKind::Flatten ? FACETT_STAMP_FLATTEN
                     : change.kind == EditKind::Raise ? FACETT_STAMP_RAISE
                                                      : FACETT_STAMP_HOLE;
        stamp.id = *id;
        assign(stamp.place, at->place);
        stamp.size_m[0] = stamp.size_m[1] = 2.0 * change.radius_cm / CM_PER_M;
        stamp.roundness = 1.0;
        stamp.falloff_m = change.falloff_cm / CM_PER_M;
        stamp.height_m = change.kind == EditKind::Flatten ? at->height_m : change.rise_cm / CM_PER_M;
        const Status applied = apply(stamp);
        return {applied, applied ? stamp.id : 0};
    }

    Status undo(std::uint64_t id) {
        auto nothing = defaults<FacettStamp>();
        nothing.id = id;
        return apply(nothing);
    }

private:
    Planet(const Context &context, const Settings &settings, const Host &host, World opened, const Axes &placed,
           Colliders colliders)
        : context_(context),
          settings_(settings),
          warn_(host.warn),
          world_(std::move(opened)),
          axes_(placed),
          colliders_(std::move(colliders)),
          ground_(host.ground, FACETT_SHEET_GROUND, axes_, baked_light()),
          water_(host.water, FACETT_SHEET_WATER, axes_, baked_light()),
          collider_pool_(host.colliders, axes_) {}

    // The actor stands on the ground, or on the water over it.
    static Result<Axes> axes_of(const World &world, const Settings &settings) {
        if (settings.origin == Origin::Centre) return {FACETT_OK, Axes()};
        const Result<Place> place =
            settings.origin == Origin::Site ? world.site() : Result<Place>(FACETT_OK, settings.place);
        if (!place) return Status(place);
        const auto grounds = world.grounds(*place);
        if (!grounds) return Status(grounds);
        const double height_m = grounds->front().height_m + grounds->front().water_depth_m;
        return {FACETT_OK, Axes(*world.position_of_place(*place, height_m), *world.east_north_up(*place))};
    }

    // From the south-west of the actor.
    std::optional<Vector> baked_light() const {
        if (!settings_.bakes_light) return std::nullopt;
        return axes_.body_direction({-0.64, 0.48, 0.6});
    }

    Status start_streaming() {
        auto selecting = defaults<FacettSelectOptions>();
        selecting.tile_cells = settings_.tile_cells;
        selecting.cell_px = settings_.cell_px;
        selecting.shadow_distance_m = settings_.shadow_distance_cm / CM_PER_M;
        auto options = defaults<FacettStreamerOptions>();
        options.select = &selecting;
        options.cache_bytes = settings_.cache_mib > 0 ? std::uint64_t(settings_.cache_mib) << 20 : 0;
        Result<Streamer> made = Streamer::create(context_, world_, &options);
        streamer_ = std::move(*made);
        return Status(made);
    }

    Status stream(const std::vector<FacettView> &views, double dt_s) {
        if (Status started = streamer_.get() ? Status() : start_streaming(); !started) return started;
        const Result<FacettFrame> frame = streamer_.update(views, dt_s);
        if (!frame) return Status(frame);

        follow(*frame);
        const Status ground = ground_.show(streamer_, *frame, *origin_);
        const Status water = water_.show(streamer_, *frame, *origin_);
        is_settled_ = frame->is_settled != 0 && ground_.has_one_origin() && water_.has_one_origin();
        return ground ? water : ground;
    }

    // A new origin rewrites every mesh, so one is kept until floats would be coarse for the nearest ground.
    void follow(const FacettFrame &frame) {
        // A float has steps of a third of a millimetre here.
        constexpr double KEPT_WITHIN_M = 4000.0;
        const Vector latest_m = to_array(frame.selection->origin);
        const double altitude_m = world_.place_of_position(latest_m)->height_m - frame.ground_height_m;
        const double reach_m = KEPT_WITHIN_M + 4.0 * std::fabs(altitude_m);
        const bool is_kept = origin_ && distance_between(origin_->position_m, latest_m) <= reach_m;
        origin_ = MeshOrigin{is_kept ? origin_->position_m : latest_m, reach_m};
    }

    Status apply(const FacettStamp &stamp) {
        Result<World> edited = world_.edit(stamp);
        if (!edited) return Status(edited);
        world_ = *std::move(edited);
        is_settled_ = false;
        const Status status = colliders_.set_world(world_);
        return status && streamer_.get() ? streamer_.set_world(world_) : status;
    }

    // A fault that lasts is logged once, and not on every frame.
    void report(FacettStatus &last, const Status &status) const {
        if (std::exchange(last, status.code()) != status.code() && !status) warn_(status.message());
    }

    const Context &context_;
    Settings settings_;
    std::function<void(const char *)> warn_;
    World world_;
    Axes axes_;
    Colliders colliders_;
    Streamer streamer_;
    PatchPool ground_, water_;
    ColliderPool collider_pool_;
    std::optional<MeshOrigin> origin_;
    std::vector<std::uint64_t> held_;
    FacettStatus drawing_fault_ = FACETT_OK, collision_fault_ = FACETT_OK;
    bool is_settled_ = false;
};

}  // namespace facett::unreal
