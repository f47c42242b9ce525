// Keeps one sheet of a frame, the ground or the water, in a pool of meshes that are morphed on the CPU.
#pragma once

#include "Meshes.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <optional>
#include <unordered_map>

namespace facett::unreal {

// What meshes are measured from. Floats are fine enough while the eye is within `reach_m` of it.
struct MeshOrigin {
    Vector position_m{};
    double reach_m = 0.0;
};

class PatchPool {
public:
    // Meshes that are kept hidden, so that a patch which comes back into view costs nothing.
    static constexpr std::size_t SPARES = 1024;
    // The most meshes that are rewritten in a frame only because the origin has moved.
    static constexpr std::size_t MOVES_PER_FRAME = 32;

    // `baked_light` is a direction along the body's axes. With it, colours are shaded for an unlit material.
    PatchPool(Meshes &meshes, std::uint32_t sheet, const Axes &axes, std::optional<Vector> baked_light)
        : meshes_(meshes), sheet_(sheet), axes_(axes), baked_light_(baked_light) {}

    // It must see every frame. `origin` is that of this frame or an earlier one. Meshes that are measured from it
    // share one transform, which keeps their seams closed to the bit. Those that still wait for a new origin are a
    // float's rounding from their neighbours, so the finest, which are the nearest, go first.
    Status show(const Streamer &streamer, const FacettFrame &frame, const MeshOrigin &origin) {
        forget_changed_tiles(frame);
        std::list<Entry> unseen;
        unseen.swap(shown_);
        std::vector<const FacettPatch *> newcomers;
        for (const FacettPatch &patch : patches(frame)) {
            if (sheet_ == FACETT_SHEET_WATER && !patch.has_water) continue;
            const auto known = by_id_.find(patch.id);
            if (known == by_id_.end()) {
                newcomers.push_back(&patch);
            } else {
                shown_.splice(shown_.end(), known->second->is_enabled ? unseen : spares_, known->second);
                known->second->wanted = &patch;
            }
        }
        for (Entry &entry : unseen) set_enabled(entry, false);
        spares_.splice(spares_.end(), unseen);
        for (const FacettPatch *patch : newcomers) adopt(*patch);

        Status outcome;
        const auto rewrite = [&](Entry &entry) {
            const Status written = write(entry, streamer, frame.tile_cells, origin.position_m);
            if (!written) outcome = written;
        };
        std::vector<Entry *> waiting;
        for (Entry &entry : shown_) {
            // After a teleport the old origin is too far off to be drawn from, even briefly.
            const double moved_m = distance_between(entry.origin_m, origin.position_m);
            if (!holds_wanted_shape(entry) || moved_m > 2.0 * origin.reach_m) {
                rewrite(entry);
            } else if (entry.origin_m != origin.position_m) {
                waiting.push_back(&entry);
            }
            set_enabled(entry, true);
        }
        std::stable_sort(waiting.begin(), waiting.end(),
                         [](const Entry *a, const Entry *b) { return a->patch.tile.level > b->patch.tile.level; });
        for (std::size_t k = 0; k < waiting.size() && k < MOVES_PER_FRAME; k++) rewrite(*waiting[k]);
        has_one_origin_ = waiting.size() <= MOVES_PER_FRAME;
        return outcome;
    }

    bool has_one_origin() const { return has_one_origin_; }

private:
    struct Entry {
        int mesh = 0;
        // Lent by the present frame.
        const FacettPatch *wanted = nullptr;
        // What the mesh holds, if it `is_current`.
        FacettPatch patch{};
        Vector origin_m{};
        bool is_current = false;
        bool has_every_triangle = false, is_enabled = true;
    };

    void set_enabled(Entry &entry, bool is_enabled) {
        if (std::exchange(entry.is_enabled, is_enabled) != is_enabled) meshes_.set_enabled(entry.mesh, is_enabled);
    }

    // A tile that arrives may be an edit of one that is resident.
    void forget_changed_tiles(const FacettFrame &frame) {
        if (frame.arrived_count == 0) return;
        std::vector<bool> has_changed(frame.slot_count);
        for (const FacettTileChange &tile : arrived(frame)) has_changed[tile.slot] = true;
        for (auto &known : by_id_) {
            Entry &entry = *known.second;
            if (has_changed[entry.patch.slot] || has_changed[entry.patch.parent_slot]) entry.is_current = false;
        }
    }

    // Takes the mesh that has been hidden longest, or a new one.
    void adopt(const FacettPatch &patch) {
        if (spares_.size() > SPARES) {
            by_id_.erase(spares_.front().patch.id);
            shown_.splice(shown_.end(), spares_, spares_.begin());
        } else {
            shown_.emplace_back().mesh = int(by_id_.size());
        }
        Entry &entry = shown_.back();
        entry.wanted = &patch;
        entry.patch = patch;
        entry.is_current = false;
        by_id_[patch.id] = std::prev(shown_.end());
    }

    // Weights change a little on every frame, and each change costs a mesh. Neighbours share their corners' weights, so
    // rounding them all alike keeps the seams closed.
    static FacettPatch with_stepped_weights(FacettPatch patch) {
        constexpr int STEP = FACETT_FULL_WEIGHT / 16;
        for (std::uint16_t &weight : patch.weights) weight = std::uint16_t((weight + STEP / 2) / STEP * STEP);
        return patch;
    }

    static bool holds_wanted_shape(const Entry &entry) {
        const FacettPatch patch = with_stepped_weights(*entry.wanted);
        return entry.is_current && to_array(patch.weights) == to_array(entry.patch.weights) &&
               patch.slot == entry.patch.slot && patch.parent_slot == entry.patch.parent_slot;
    }

    Status write(Entry &entry, const Streamer &streamer, std::uint32_t tile_cells, const Vector &origin_m) {
        const FacettPatch patch = with_stepped_weights(*entry.wanted);
        if (grid_.empty()) grid_ = *patch_indices(tile_cells);
        // After a failure there are no vertices, and the mesh is left empty.
        Status status = streamer.patch_morphed(patch, sheet_, vertices_, &origin_m);
        convert_vertices(origin_m);
        const bool has_every_triangle = status && list_triangles();
        if (has_every_triangle && entry.has_every_triangle) {
            meshes_.move_vertices(entry.mesh, data_);
        } else {
            meshes_.replace(entry.mesh, data_);
        }
        entry.patch = patch;
        entry.origin_m = origin_m;
        entry.is_current = bool(status);
        entry.has_every_triangle = has_every_triangle;
        return status;
    }

    void convert_vertices(const Vector &origin_m) {
        const auto byte = [](double share) { return std::uint8_t(std::clamp(share, 0.0, 1.0) * 255.0 + 0.5); };
        data_.location_cm = axes_.actor_location_cm(origin_m);
        data_.positions_cm.resize(vertices_.size());
        data_.normals.resize(vertices_.size());
        data_.colours.resize(vertices_.size());
        data_.uvs.resize(vertices_.size());
        data_.indices.clear();
        for (std::size_t k = 0; k < vertices_.size(); k++) {
            const FacettMorphedVertex &vertex = vertices_[k];
            const Vector normal = vector_of(vertex.normal);
            const double light = baked_light_ ? 0.4 + 1.6 * std::fmax(dot(normal, *baked_light_), 0.0) : 1.0;
            const double opacity = sheet_ == FACETT_SHEET_WATER ? vertex.depth_m / OPAQUE_DEPTH_M : 1.0;
            const Vector colour = times(vector_of(vertex.colour), light);
            data_.positions_cm[k] = axes_.actor_offset_cm(vector_of(vertex.position));
            data_.normals[k] = axes_.actor_direction(normal);
            data_.colours[k] = {byte(colour[0]), byte(colour[1]), byte(colour[2]), byte(opacity)};
            data_.uvs[k] = {vertex.depth_m, vertex.cover[0] / 255.0f};
        }
    }

    // Leaves out those of the ground whose middle is in a hole. True if there are none.
    bool list_triangles() {
        for (std::size_t k = 0; k < grid_.size(); k += 3) {
            const std::uint16_t a = grid_[k], b = grid_[k + 1], c = grid_[k + 2];
            const float inside_m = vertices_[a].hole_m + vertices_[b].hole_m + vertices_[c].hole_m;
            if (sheet_ == FACETT_SHEET_WATER || inside_m <= 0.0f) data_.indices.insert(data_.indices.end(), {a, b, c});
        }
        return data_.indices.size() == grid_.size();
    }

    static constexpr double OPAQUE_DEPTH_M = 2.0;

    Meshes &meshes_;
    std::uint32_t sheet_;
    Axes axes_;
    std::optional<Vector> baked_light_;
    std::list<Entry> shown_, spares_;
    std::unordered_map<std::uint64_t, std::list<Entry>::iterator> by_id_;
    std::vector<std::uint16_t> grid_;
    std::vector<FacettMorphedVertex> vertices_;
    MeshData data_;
    bool has_one_origin_ = true;
};

}  // namespace facett::unreal
