// facett for C++17: an owner for each object of facett.h, which documents every call. MIT OR Apache-2.0.
//
// Nothing here throws or needs RTTI. An owner converts to its C pointer, so a call that has no method is made
// directly:
//
//     facett::Status status = facett_world_save_stamps(world, "edits.stamps");
//
// Methods are const where their C calls take a const pointer, so the header's THREADS applies to them too.

#ifndef FACETT_HPP
#define FACETT_HPP

#include "facett.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace facett {

using Place = std::array<double, 2>;
using Vector = std::array<double, 3>;

template <class T, std::size_t N>
std::array<T, N> to_array(const T (&parts)[N]) {
    std::array<T, N> copy{};
    for (std::size_t k = 0; k < N; k++) copy[k] = parts[k];
    return copy;
}

template <class T, std::size_t N>
void assign(T (&field)[N], const std::array<T, N> &parts) {
    for (std::size_t k = 0; k < N; k++) field[k] = parts[k];
}

// True if the call worked. It copies the message, so make it straight from the call, on the same thread.
class [[nodiscard]] Status {
public:
    Status(FacettStatus code = FACETT_OK) : code_(code), message_(code == FACETT_OK ? "" : facett_last_error()) {}
    Status(FacettStatus code, std::string message) : code_(code), message_(std::move(message)) {}

    explicit operator bool() const { return code_ == FACETT_OK; }
    FacettStatus code() const { return code_; }
    const char *message() const { return message_.c_str(); }

private:
    FacettStatus code_;
    std::string message_;
};

// A status with a value. After a failure the value is empty or zero, and safe to read or pass on.
template <class T>
class [[nodiscard]] Result : public Status {
public:
    Result(Status status, T value = T{}) : Status(std::move(status)), value_(std::move(value)) {}

    T &operator*() & { return value_; }
    const T &operator*() const & { return value_; }
    T operator*() && { return std::move(value_); }
    T *operator->() { return &value_; }
    const T *operator->() const { return &value_; }

private:
    T value_;
};

// Elements that lie `stride` bytes apart. It owns nothing.
template <class T>
class Strided {
public:
    class iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;
        using pointer = const T *;
        using reference = const T &;

        iterator(const void *at = nullptr, std::size_t stride = 0) : at_(at), stride_(stride) {}
        const T &operator*() const { return *operator->(); }
        const T *operator->() const { return static_cast<const T *>(at_); }
        iterator &operator++() { return *this = iterator(static_cast<const char *>(at_) + stride_, stride_); }
        iterator operator++(int) { return std::exchange(*this, ++iterator(*this)); }
        bool operator==(const iterator &other) const { return at_ == other.at_; }
        bool operator!=(const iterator &other) const { return at_ != other.at_; }

    private:
        const void *at_;
        std::size_t stride_;
    };

    Strided(const T *first, std::size_t count, std::size_t stride = sizeof(T))
        : first_(first), count_(count), stride_(stride) {}

    std::size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    const T &operator[](std::size_t index) const { return *at(index); }
    iterator begin() const { return at(0); }
    iterator end() const { return at(count_); }

private:
    iterator at(std::size_t index) const { return {static_cast<const char *>(first_) + index * stride_, stride_}; }

    const void *first_;
    std::size_t count_, stride_;
};

// A packed input, from one element or from any container with data() and size(). It owns nothing.
template <class T>
struct Span {
    Span() = default;
    Span(const T &one) : data(&one), size(1) {}
    Span(const T *first, std::size_t count) : data(first), size(count) {}
    template <class All, class = std::enable_if_t<
                             std::is_convertible_v<decltype(std::data(std::declval<const All &>())), const T *>>>
    Span(const All &all) : data(std::data(all)), size(std::size(all)) {}

    const T *data = nullptr;
    std::size_t size = 0;
};

// An input struct with the library's defaults: `auto view = facett::defaults<FacettView>();`.
template <class T>
T defaults() = delete;

#define FACETT_DEFAULTS(Type, init) \
    template <> \
    inline Type defaults<Type>() { \
        Type value{}; \
        init(&value, sizeof value); \
        return value; \
    }
FACETT_DEFAULTS(FacettAnchor, facett_anchor_init)
FACETT_DEFAULTS(FacettBox, facett_box_init)
FACETT_DEFAULTS(FacettColliderOptions, facett_collider_options_init)
FACETT_DEFAULTS(FacettContextOptions, facett_context_options_init)
FACETT_DEFAULTS(FacettExportOptions, facett_export_options_init)
FACETT_DEFAULTS(FacettFeatureInput, facett_feature_input_init)
FACETT_DEFAULTS(FacettFeatureStreamerOptions, facett_feature_streamer_options_init)
FACETT_DEFAULTS(FacettFeaturesOptions, facett_features_options_init)
FACETT_DEFAULTS(FacettFileSystem, facett_file_system_init)
FACETT_DEFAULTS(FacettGalaxyOptions, facett_galaxy_options_init)
FACETT_DEFAULTS(FacettHeightSource, facett_height_source_init)
FACETT_DEFAULTS(FacettLimits, facett_limits_init)
FACETT_DEFAULTS(FacettLog, facett_log_init)
FACETT_DEFAULTS(FacettMotion, facett_motion_init)
FACETT_DEFAULTS(FacettOpenOptions, facett_open_options_init)
FACETT_DEFAULTS(FacettScatterRule, facett_scatter_rule_init)
FACETT_DEFAULTS(FacettScattererOptions, facett_scatterer_options_init)
FACETT_DEFAULTS(FacettSelectOptions, facett_select_options_init)
FACETT_DEFAULTS(FacettSitter, facett_sitter_init)
FACETT_DEFAULTS(FacettSolidOptions, facett_solid_options_init)
FACETT_DEFAULTS(FacettStamp, facett_stamp_init)
FACETT_DEFAULTS(FacettStreamerOptions, facett_streamer_options_init)
FACETT_DEFAULTS(FacettView, facett_view_init)
#undef FACETT_DEFAULTS

// An output struct, zeroed and with its size set.
template <class T>
T sized() {
    T value{};
    value.struct_size = sizeof value;
    return value;
}

// Frees its object. It moves, and does not copy. An empty one is NULL to every call, which fails with a status.
template <class T, void (*Free)(T *)>
class Owner {
public:
    using Object = T;

    Owner() = default;
    explicit Owner(T *adopted) : object_(adopted) {}
    Owner(Owner &&other) noexcept : object_(other.release()) {}
    Owner &operator=(Owner &&other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Owner() { reset(); }

    T *get() { return object_; }
    const T *get() const { return object_; }
    operator T *() { return object_; }
    operator const T *() const { return object_; }
    [[nodiscard]] T *release() { return std::exchange(object_, nullptr); }

    void reset(T *adopted = nullptr) {
        // An empty owner makes no call, so it may outlive a library that was loaded at run time.
        if (T *old = std::exchange(object_, adopted)) Free(old);
    }

private:
    T *object_ = nullptr;
};

namespace detail {

// Each of these makes a C call whose last parameters are its output.

template <class Owned, class Call, class... Inputs>
Result<Owned> made(Call call, const Inputs &...inputs) {
    typename Owned::Object *object = nullptr;
    Status status = call(inputs..., &object);
    return {std::move(status), Owned(object)};
}

template <class T, class Call, class... Inputs>
Result<T> filled(T value, Call call, const Inputs &...inputs) {
    Status status = call(inputs..., &value);
    return {std::move(status), value};
}

template <class Parts, class Call, class... Inputs>
Result<Parts> parts(Call call, const Inputs &...inputs) {
    Parts value{};
    Status status = call(inputs..., value.data());
    return {std::move(status), value};
}

// `call` takes a buffer, its capacity and a count. It is made again if `all` must grow.
template <class All, class Call>
Status list_into(All &all, Call call) {
    std::size_t count = 0;
    FacettStatus code = call(all.data(), all.size(), &count);
    if (code == FACETT_SHORT_BUFFER) {
        all.resize(count);
        code = call(all.data(), all.size(), &count);
    }
    Status status = code;
    all.resize(status ? count : 0);
    return status;
}

template <class T, class Call, class... Inputs>
Status structs_into(std::vector<T> &all, Call call, const Inputs &...inputs) {
    return list_into(all, [&](T *first, std::size_t capacity, std::size_t *count) {
        return call(inputs..., first, sizeof(T), capacity, count);
    });
}

template <class T, class Call, class... Inputs>
Result<std::vector<T>> structs(Call call, const Inputs &...inputs) {
    std::vector<T> all;
    Status status = structs_into(all, call, inputs...);
    return {std::move(status), std::move(all)};
}

template <class T, class Call>
Result<std::vector<T>> at_places(Call call, const FacettWorld *world, Span<Place> places) {
    std::vector<T> all(places.size);
    const double *first = places.size ? places.data->data() : nullptr;
    Status status = call(world, first, sizeof(Place), places.size, all.data(), sizeof(T));
    if (!status) all.clear();
    return {std::move(status), std::move(all)};
}

}  // namespace detail

// Call it first if the library may be older than this header.
inline Status check_abi_version() {
    const std::uint32_t found = facett_abi_version();
    if (found >= FACETT_ABI_VERSION) return {};
    return {FACETT_UNSUPPORTED, "the facett library has ABI version " + std::to_string(found) +
                                    ", and this program needs " + std::to_string(FACETT_ABI_VERSION) + " or later"};
}

// WORLDS

class Context : public Owner<FacettContext, facett_context_free> {
public:
    using Owner::Owner;

    static Result<Context> create(const FacettContextOptions *options = nullptr) {
        return detail::made<Context>(facett_context_new, options);
    }
};

struct Location {
    Place place;
    double height_m;
};

struct EastNorthUp {
    Vector east, north, up;
};

struct Selected {
    std::vector<FacettPatch> patches;
    FacettSelection selection;
};

class World : public Owner<FacettWorld, facett_world_free> {
public:
    using Owner::Owner;

    static Result<World> open(const FacettContext *context, const char *source,
                              const FacettOpenOptions *options = nullptr) {
        return detail::made<World>(facett_world_open, context, source, options);
    }
    static Result<World> parse(const FacettContext *context, const char *text, const char *path = nullptr,
                               const FacettOpenOptions *options = nullptr) {
        return detail::made<World>(facett_world_parse, context, text, path, options);
    }
    Result<World> edit(Span<FacettStamp> changes) const {
        return detail::made<World>(facett_world_edit, get(), changes.data, changes.size);
    }
    Result<World> load_stamps(const char *path) const {
        return detail::made<World>(facett_world_load_stamps, get(), path);
    }
    Result<World> remove_objects(Span<std::uint64_t> ids, bool is_removed = true) const {
        return detail::made<World>(facett_world_remove_objects, get(), ids.data, ids.size, std::uint32_t{is_removed});
    }
    Result<std::vector<FacettStamp>> stamps() const { return detail::structs<FacettStamp>(facett_world_stamps, get()); }
    Result<std::uint64_t> next_stamp_id() const {
        return detail::filled(std::uint64_t{}, facett_world_next_stamp_id, get());
    }

    Result<FacettWorldInfo> info() const { return detail::filled(sized<FacettWorldInfo>(), facett_world_info, get()); }
    Result<FacettAir> air() const { return detail::filled(sized<FacettAir>(), facett_world_air, get()); }
    Result<FacettPlaces> places() const { return detail::filled(sized<FacettPlaces>(), facett_world_places, get()); }
    Result<Place> site() const { return detail::parts<Place>(facett_world_site, get()); }
    Result<std::string> notices() const {
        std::string text;
        Status status = detail::list_into(text, [&](char *first, std::size_t capacity, std::size_t *count) {
            return facett_world_notices(get(), first, capacity, count);
        });
        return {std::move(status), text.c_str()};
    }

    Result<Vector> position_of_place(const Place &place, double height_m) const {
        return detail::parts<Vector>(facett_position_of_place, get(), place.data(), height_m);
    }
    Result<Location> place_of_position(const Vector &position) const {
        Location found{};
        Status status = facett_place_of_position(get(), position.data(), found.place.data(), &found.height_m);
        return {std::move(status), found};
    }
    Result<EastNorthUp> east_north_up(const Place &place) const {
        EastNorthUp axes{};
        Status status = facett_east_north_up(get(), place.data(), axes.east.data(), axes.north.data(), axes.up.data());
        return {std::move(status), axes};
    }
    Result<Vector> up(const Vector &position) const { return detail::parts<Vector>(facett_up, get(), position.data()); }
    Result<Vector> gravity(const Vector &position) const {
        return detail::parts<Vector>(facett_gravity, get(), position.data());
    }

    Result<double> ground_height(const Place &place) const {
        return detail::filled(0.0, facett_ground_height, get(), place.data());
    }
    Result<double> altitude(const Vector &position) const {
        return detail::filled(0.0, facett_altitude, get(), position.data());
    }
    Result<std::vector<double>> heights(Span<Place> at) const {
        return detail::at_places<double>(facett_heights, get(), at);
    }
    Result<std::vector<FacettSurface>> surfaces(Span<Place> at) const {
        return detail::at_places<FacettSurface>(facett_surfaces, get(), at);
    }
    Result<std::vector<FacettGround>> grounds(Span<Place> at) const {
        return detail::at_places<FacettGround>(facett_grounds, get(), at);
    }
    Result<FacettHit> raycast(const Vector &origin, const Vector &direction, double max_distance_m) const {
        return detail::filled(sized<FacettHit>(), facett_raycast, get(), origin.data(), direction.data(),
                              max_distance_m);
    }
    Result<FacettHit> sweep(const Vector &from, const Vector &to, double radius_m) const {
        return detail::filled(sized<FacettHit>(), facett_sweep, get(), from.data(), to.data(), radius_m);
    }

    Result<Selected> select(Span<FacettView> views, const FacettSelectOptions *options = nullptr) const {
        Selected found{{}, sized<FacettSelection>()};
        Status status =
            detail::list_into(found.patches, [&](FacettPatch *first, std::size_t capacity, std::size_t *count) {
                return facett_select(get(), views.data, views.size, options, first, sizeof *first, capacity, count,
                                     &found.selection);
            });
        return {std::move(status), std::move(found)};
    }
    Result<FacettLatticeAnchor> lattice_anchor(const Vector &eye, float ground_height_m, const Vector &origin) const {
        return detail::filled(sized<FacettLatticeAnchor>(), facett_lattice_anchor, get(), eye.data(), ground_height_m,
                              origin.data());
    }
};

class Brush : public Owner<FacettBrush, facett_brush_free> {
public:
    using Owner::Owner;

    static Result<Brush> create(const float *values, std::uint32_t columns, std::uint32_t rows) {
        return detail::made<Brush>(facett_brush_new, values, columns, rows);
    }
    static Result<Brush> open(const FacettWorld *world, const char *path) {
        return detail::made<Brush>(facett_brush_open, world, path);
    }
};

class Triangles : public Owner<FacettTriangles, facett_triangles_free> {
public:
    static Result<Triangles> create(const FacettWorld *world, const FacettBox &box, std::size_t max_triangles) {
        Triangles found;
        FacettTriangles *object = nullptr;
        Status status = facett_triangles_new(world, &box, max_triangles, &object, &found.mesh_);
        found.reset(object);
        return {std::move(status), std::move(found)};
    }

    FacettMesh mesh() const { return get() ? mesh_ : sized<FacettMesh>(); }

private:
    FacettMesh mesh_ = sized<FacettMesh>();
};

// The arrays that a frame and a collider update lend.
inline Strided<FacettPatch> patches(const FacettFrame &frame) {
    return {frame.patches, frame.patch_count, frame.patch_stride};
}
inline Strided<FacettTileChange> arrived(const FacettFrame &frame) {
    return {frame.arrived, frame.arrived_count, frame.tile_change_stride};
}
inline Strided<FacettTileChange> left(const FacettFrame &frame) {
    return {frame.left, frame.left_count, frame.tile_change_stride};
}
inline Strided<FacettCollider> added(const FacettColliderChanges &changes) {
    return {changes.added, changes.added_count, changes.added_stride};
}
inline Strided<std::uint64_t> removed(const FacettColliderChanges &changes) {
    return {changes.removed, changes.removed_count};
}
inline Strided<std::uint64_t> held(const FacettColliderChanges &changes) { return {changes.held, changes.held_count}; }

inline Result<std::vector<std::uint16_t>> patch_indices(std::uint32_t tile_cells) {
    std::vector<std::uint16_t> indices;
    Status status = detail::list_into(indices, [&](std::uint16_t *first, std::size_t capacity, std::size_t *count) {
        return facett_patch_indices(tile_cells, first, capacity, count);
    });
    return {std::move(status), std::move(indices)};
}

// Calls that fill a vector reuse its memory, and leave it empty if they fail.
class Streamer : public Owner<FacettStreamer, facett_streamer_free> {
public:
    using Owner::Owner;
    using Position = std::array<float, 3>;

    static Result<Streamer> create(const FacettContext *context, const FacettWorld *world,
                                   const FacettStreamerOptions *options = nullptr) {
        return detail::made<Streamer>(facett_streamer_new, context, world, options);
    }
    Result<FacettFrame> update(Span<FacettView> views, double dt_s) {
        return detail::filled(sized<FacettFrame>(), facett_streamer_update, get(), views.data, views.size, dt_s);
    }
    Result<FacettFrame> frame() const { return detail::filled(sized<FacettFrame>(), facett_streamer_frame, get()); }
    Status set_world(const FacettWorld *world) { return facett_streamer_set_world(get(), world); }
    Status set_options(const FacettStreamerOptions *options) { return facett_streamer_set_options(get(), options); }

    Status patch_vertices(std::uint64_t patch_id, std::vector<FacettVertex> &vertices) const {
        return detail::structs_into(vertices, facett_patch_vertices, get(), patch_id);
    }
    Status patch_water_vertices(std::uint64_t patch_id, std::vector<FacettVertex> &vertices) const {
        return detail::structs_into(vertices, facett_patch_water_vertices, get(), patch_id);
    }
    Status patch_positions(const FacettPatch &patch, std::vector<Position> &positions) const {
        return morphed(facett_patch_positions, patch, positions);
    }
    Status patch_water_positions(const FacettPatch &patch, std::vector<Position> &positions) const {
        return morphed(facett_patch_water_positions, patch, positions);
    }
    Status patch_morphed(const FacettPatch &patch, std::uint32_t sheet, std::vector<FacettMorphedVertex> &vertices,
                         const Vector *origin = nullptr) const {
        return detail::structs_into(vertices, facett_patch_morphed, get(), patch.id, sheet, patch.weights,
                                    origin ? origin->data() : nullptr);
    }

    Result<std::uint32_t> channel_find(const char *name) const {
        return detail::filled(std::uint32_t{}, facett_channel_find, get(), name);
    }
    Result<FacettChannelInfo> channel_info(std::uint32_t channel) const {
        return detail::filled(sized<FacettChannelInfo>(), facett_channel_info, get(), channel);
    }
    Result<const void *> tile_channel(std::uint32_t slot, std::uint32_t channel) const {
        return detail::filled<const void *>(nullptr, facett_tile_channel, get(), slot, channel);
    }

private:
    Status morphed(decltype(&facett_patch_positions) call, const FacettPatch &patch,
                   std::vector<Position> &positions) const {
        return detail::list_into(positions, [&](Position *first, std::size_t capacity, std::size_t *count) {
            return call(get(), patch.id, patch.weights, capacity ? first->data() : nullptr, sizeof *first, capacity,
                        count);
        });
    }
};

class Colliders : public Owner<FacettColliders, facett_colliders_free> {
public:
    using Owner::Owner;

    static Result<Colliders> create(const FacettContext *context, const FacettWorld *world,
                                    const FacettColliderOptions *options = nullptr) {
        return detail::made<Colliders>(facett_colliders_new, context, world, options);
    }
    Result<FacettColliderChanges> update(Span<FacettAnchor> anchors, double dt_s) {
        return detail::filled(sized<FacettColliderChanges>(), facett_colliders_update, get(), anchors.data,
                              anchors.size, dt_s);
    }
    Result<FacettColliderChanges> prepare(Span<FacettAnchor> anchors) {
        return detail::filled(sized<FacettColliderChanges>(), facett_colliders_prepare, get(), anchors.data,
                              anchors.size);
    }
    Result<FacettHit> cast(std::uint64_t anchor_id, const Vector &from, const Vector &to) const {
        return detail::filled(sized<FacettHit>(), facett_colliders_cast, get(), anchor_id, from.data(), to.data());
    }
    Status set_world(const FacettWorld *world) { return facett_colliders_set_world(get(), world); }
    Status set_options(const FacettColliderOptions *options) { return facett_colliders_set_options(get(), options); }
};

// SCATTER

class Scatter : public Owner<FacettScatter, facett_scatter_free> {
public:
    using Owner::Owner;

    static Result<Scatter> create(const FacettWorld *world, Span<FacettScatterRule> kinds) {
        return detail::made<Scatter>(facett_scatter_new, world, kinds.data, kinds.size);
    }
    static Result<Scatter> rocks(const FacettWorld *world) {
        return detail::made<Scatter>(facett_scatter_new_rocks, world);
    }
    Result<Scatter> with_world(const FacettWorld *world) const {
        return detail::made<Scatter>(facett_scatter_with_world, get(), world);
    }
    Result<Scatter> keeping_off(Span<const FacettFeatures *> features) const {
        return detail::made<Scatter>(facett_scatter_keeping_off, get(), features.data, features.size);
    }

    Result<std::vector<FacettScatterRule>> rules() const {
        return detail::structs<FacettScatterRule>(facett_scatter_rules, get());
    }
    // It searches twice if `found` is shorter than the list.
    Status objects(const FacettContext *context, const Place &place, double radius_m, double least_size_m,
                   std::vector<FacettScatterObject> &found) const {
        return detail::structs_into(found, facett_scatter_objects, context, get(), place.data(), radius_m,
                                    least_size_m);
    }
    Result<std::vector<FacettScatterObject>> find(std::uint64_t id) const {
        return detail::structs<FacettScatterObject>(facett_scatter_find, get(), id);
    }
};

class Scatterer : public Owner<FacettScatterer, facett_scatterer_free> {
public:
    using Owner::Owner;

    static Result<Scatterer> create(const FacettContext *context, const FacettScatter *scatter,
                                    const FacettScattererOptions *options = nullptr) {
        return detail::made<Scatterer>(facett_scatterer_new, context, scatter, options);
    }
    Result<FacettScatterFrame> update(Span<Vector> eyes, double dt_s) {
        const double *first = eyes.size ? eyes.data->data() : nullptr;
        return detail::filled(sized<FacettScatterFrame>(), facett_scatterer_update, get(), first, sizeof(Vector),
                              eyes.size, dt_s);
    }
    Status objects(std::uint32_t handle, std::vector<FacettScatterObject> &found) const {
        return detail::structs_into(found, facett_scatterer_objects, get(), handle);
    }
    Status set_scatter(const FacettScatter *scatter) { return facett_scatterer_set_scatter(get(), scatter); }
    Status set_options(const FacettScattererOptions *options) { return facett_scatterer_set_options(get(), options); }
};

class Solids : public Owner<FacettSolids, facett_solids_free> {
public:
    using Owner::Owner;

    static Result<Solids> create(const FacettContext *context, const FacettScatter *scatter,
                                 const FacettSolidOptions *options = nullptr) {
        return detail::made<Solids>(facett_solids_new, context, scatter, options);
    }
    Result<FacettSolidChanges> update(Span<FacettAnchor> anchors, bool is_blocking = false) {
        return detail::filled(sized<FacettSolidChanges>(), facett_solids_update, get(), anchors.data, anchors.size,
                              std::uint32_t{is_blocking});
    }
    Status set_scatter(const FacettScatter *scatter) { return facett_solids_set_scatter(get(), scatter); }
    Status set_options(const FacettSolidOptions *options) { return facett_solids_set_options(get(), options); }
};

inline Strided<std::uint32_t> left(const FacettScatterFrame &frame) { return {frame.left, frame.left_count}; }
inline Strided<FacettScatterRegion> arrived(const FacettScatterFrame &frame) {
    return {frame.arrived, frame.arrived_count, frame.region_stride};
}
inline Strided<FacettScatterRegion> changed(const FacettScatterFrame &frame) {
    return {frame.changed, frame.changed_count, frame.region_stride};
}
inline Strided<std::uint64_t> removed(const FacettSolidChanges &changes) {
    return {changes.removed, changes.removed_count};
}
inline Strided<FacettScatterObject> added(const FacettSolidChanges &changes) {
    return {changes.added, changes.added_count, changes.added_stride};
}

// FEATURES

class Features : public Owner<FacettFeatures, facett_features_free> {
public:
    using Owner::Owner;

    static Result<Features> open(const FacettWorld *world, Span<const char *> paths,
                                 const FacettFeaturesOptions *options = nullptr) {
        return detail::made<Features>(facett_features_open, world, paths.data, paths.size, options);
    }
    static Result<Features> create(const FacettWorld *world, Span<FacettFeatureInput> inputs,
                                   const FacettFeaturesOptions *options = nullptr) {
        return detail::made<Features>(facett_features_new, world, inputs.data, inputs.size, options);
    }
    static Result<Features> generate(const FacettWorld *world, const Place &place, std::uint32_t buildings,
                                     std::uint64_t seed = 0, const FacettFeaturesOptions *options = nullptr) {
        return detail::made<Features>(facett_features_generate, world, place.data(), buildings, seed, options);
    }

    Result<FacettFeaturesInfo> info() const {
        return detail::filled(sized<FacettFeaturesInfo>(), facett_features_info, get());
    }
    Result<FacettFeature> feature(std::uint32_t number) const {
        return detail::filled(sized<FacettFeature>(), facett_features_get, get(), number);
    }
    Result<std::vector<FacettTag>> tags(std::uint32_t number) const {
        return detail::structs<FacettTag>(facett_features_tags, get(), number);
    }
    // These two also give FACETT_NO_FEATURE when they fail.
    Result<std::uint32_t> find(std::int64_t id) const {
        return detail::filled<std::uint32_t>(FACETT_NO_FEATURE, facett_features_find, get(), id);
    }
    Result<std::uint32_t> at(const Place &place, double reach_m) const {
        return detail::filled<std::uint32_t>(FACETT_NO_FEATURE, facett_features_at, get(), place.data(), reach_m);
    }
};

class FeatureStreamer : public Owner<FacettFeatureStreamer, facett_feature_streamer_free> {
public:
    using Owner::Owner;

    static Result<FeatureStreamer> create(const FacettContext *context, const FacettWorld *world,
                                          const FacettFeatures *features,
                                          const FacettFeatureStreamerOptions *options = nullptr) {
        return detail::made<FeatureStreamer>(facett_feature_streamer_new, context, world, features, options);
    }
    Result<FacettFeatureFrame> update(Span<FacettView> views, double dt_s) {
        return detail::filled(sized<FacettFeatureFrame>(), facett_feature_streamer_update, get(), views.data,
                              views.size, dt_s);
    }
    Status set_world(const FacettWorld *world) { return facett_feature_streamer_set_world(get(), world); }
    Status set_options(const FacettFeatureStreamerOptions *options) {
        return facett_feature_streamer_set_options(get(), options);
    }
};

class FeatureColliders : public Owner<FacettFeatureColliders, facett_feature_colliders_free> {
public:
    using Owner::Owner;

    static Result<FeatureColliders> create(const FacettContext *context, const FacettWorld *world,
                                           const FacettFeatures *features,
                                           const FacettColliderOptions *options = nullptr) {
        return detail::made<FeatureColliders>(facett_feature_colliders_new, context, world, features, options);
    }
    Result<FacettColliderChanges> update(Span<FacettAnchor> anchors, double dt_s) {
        return detail::filled(sized<FacettColliderChanges>(), facett_feature_colliders_update, get(), anchors.data,
                              anchors.size, dt_s);
    }
    Status set_world(const FacettWorld *world) { return facett_feature_colliders_set_world(get(), world); }
    Status set_options(const FacettColliderOptions *options) {
        return facett_feature_colliders_set_options(get(), options);
    }
};

inline Strided<std::uint64_t> left(const FacettFeatureFrame &frame) { return {frame.left, frame.left_count}; }
inline Strided<FacettFeatureMesh> arrived(const FacettFeatureFrame &frame) {
    return {frame.arrived, frame.arrived_count, frame.arrived_stride};
}
inline Strided<FacettFeatureDraw> draws(const FacettFeatureFrame &frame) {
    return {frame.draws, frame.draw_count, frame.draw_stride};
}
inline Strided<FacettFeatureDraw> changed(const FacettFeatureFrame &frame) {
    return {frame.changed, frame.changed_count, frame.draw_stride};
}
inline Strided<FacettFeatureVertex> vertices(const FacettFeatureMesh &mesh) {
    return {mesh.vertices, mesh.vertex_count, mesh.vertex_stride};
}
inline Strided<FacettFeatureInstance> instances(const FacettFeatureMesh &mesh) {
    return {mesh.instances, mesh.instance_count, mesh.instance_stride};
}

// UNIVERSE

inline Result<FacettBody> body(const char *address, double time_s) {
    return detail::filled(sized<FacettBody>(), facett_body, address, time_s);
}
inline Result<std::vector<FacettBody>> system_bodies(const char *address, double time_s) {
    return detail::structs<FacettBody>(facett_system_bodies, address, time_s);
}

class Galaxy : public Owner<FacettGalaxy, facett_galaxy_free> {
public:
    using Owner::Owner;

    static Result<Galaxy> create(const FacettGalaxyOptions *options = nullptr) {
        return detail::made<Galaxy>(facett_galaxy_new, options);
    }

    Result<FacettStar> star(const char *address) const {
        return detail::filled(sized<FacettStar>(), facett_galaxy_star, get(), address);
    }
    Result<std::vector<FacettStar>> stars(const FacettGalacticPosition &centre, double radius_ly) const {
        return detail::structs<FacettStar>(facett_galaxy_stars, get(), &centre, radius_ly);
    }
    // Returns the magnitude that the list is complete to. It searches twice if `found` is shorter than the list.
    Result<double> sky(const FacettGalacticPosition &eye, double limiting_magnitude, std::uint32_t max_stars,
                       std::vector<FacettSkyStar> &found) const {
        double complete_to = 0.0;
        Status status = detail::list_into(found, [&](FacettSkyStar *first, std::size_t capacity, std::size_t *count) {
            return facett_galaxy_sky(get(), &eye, limiting_magnitude, max_stars, first, sizeof *first, capacity, count,
                                     &complete_to);
        });
        return {std::move(status), complete_to};
    }
};

class Interest : public Owner<FacettInterest, facett_interest_free> {
public:
    using Owner::Owner;

    static Result<Interest> create(const FacettGalaxy *galaxy) {
        return detail::made<Interest>(facett_interest_new, galaxy);
    }
    Result<FacettInterestChanges> update(const FacettGalacticPosition &position,
                                         double radius_ly = FACETT_DEFAULT_INTEREST_LY) {
        return detail::filled(sized<FacettInterestChanges>(), facett_update_interest, get(), &position, radius_ly);
    }
    Result<std::vector<FacettStar>> stars() const { return detail::structs<FacettStar>(facett_interest_stars, get()); }
    Status hold_entity(std::uint64_t entity, const char *address) {
        return facett_interest_hold(get(), entity, address);
    }
    Status release_entity(std::uint64_t entity) { return facett_interest_release(get(), entity); }
};

class Saves : public Owner<FacettSaves, facett_saves_free> {
public:
    using Owner::Owner;

    static Result<Saves> create(const char *folder) { return detail::made<Saves>(facett_saves_new, folder); }
    Result<World> open_world(const FacettContext *context, const char *address) const {
        return detail::made<World>(facett_saves_open_world, get(), context, address);
    }
    Status keep(const char *address, const FacettWorld *world) const {
        return facett_saves_keep(get(), address, world);
    }
    Status write() const { return facett_saves_write(get()); }
};

class Glow : public Owner<FacettGlow, facett_glow_free> {
public:
    using Owner::Owner;

    static Result<Glow> create(const FacettContext *context, const FacettGalaxy *galaxy) {
        return detail::made<Glow>(facett_glow_new, context, galaxy);
    }
    Result<FacettGlowFace> update(const FacettGalacticPosition &eye) {
        return detail::filled(sized<FacettGlowFace>(), facett_glow_update, get(), &eye);
    }
};

class Portraits : public Owner<FacettPortraits, facett_portraits_free> {
public:
    using Owner::Owner;

    static Result<Portraits> create(const FacettContext *context, std::uint32_t slots,
                                    const FacettSelectOptions *options = nullptr) {
        return detail::made<Portraits>(facett_portraits_new, context, slots, options);
    }
    Result<FacettPortraitsFrame> update(Span<FacettSitter> sitters) {
        return detail::filled(sized<FacettPortraitsFrame>(), facett_portraits_update, get(), sitters.data,
                              sitters.size);
    }
};

inline Strided<const char *> loaded(const FacettInterestChanges &changes) {
    return {changes.loaded, changes.loaded_count};
}
inline Strided<const char *> unloaded(const FacettInterestChanges &changes) {
    return {changes.unloaded, changes.unloaded_count};
}
inline Strided<const char *> held(const FacettInterestChanges &changes) { return {changes.held, changes.held_count}; }
inline Strided<FacettBakedTile> arrived(const FacettPortraitsFrame &frame) {
    return {frame.arrived, frame.arrived_count, frame.arrived_stride};
}

}  // namespace facett

#endif  // FACETT_HPP
