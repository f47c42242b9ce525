// Keeps the ground under moving bodies in a pool of collision meshes.
#pragma once

#include "Meshes.h"

#include <algorithm>
#include <unordered_map>

namespace facett::unreal {

// Something that must not fall through the ground, in the actor's space.
struct Body {
    std::uint64_t id = 0;
    Vector location_cm{}, velocity_cm_s{};
    double radius_cm = 0.0;
};

inline FacettAnchor anchor_of(const Body &body, const Axes &axes) {
    // Room for a character's floor sweep, and for wheel rays.
    constexpr double MARGIN_M = 1.0, LARGEST_M = 10000.0;
    auto anchor = defaults<FacettAnchor>();
    anchor.id = body.id;
    assign(anchor.position, axes.body_position_m(body.location_cm));
    assign(anchor.velocity, axes.body_offset_m(body.velocity_cm_s));
    anchor.radius_m = std::clamp(body.radius_cm / CM_PER_M + MARGIN_M, MARGIN_M, LARGEST_M);
    return anchor;
}

class ColliderPool {
public:
    ColliderPool(Meshes &meshes, const Axes &axes) : meshes_(meshes), axes_(axes) {}

    void apply(const FacettColliderChanges &changes) {
        std::vector<int> freed;
        for (const std::uint64_t id : removed(changes)) {
            const auto known = by_id_.find(id);
            if (known == by_id_.end()) continue;
            meshes_.set_enabled(known->second, false);
            freed.push_back(known->second);
            by_id_.erase(known);
        }
        for (const FacettCollider &collider : added(changes)) {
            // A hole can swallow one whole, and the engine cannot cook a mesh of nothing.
            if (collider.index_count > 0) add(collider);
        }
        // They wait for the next update, because a character moves with the component that it last stood on.
        spares_.insert(spares_.end(), freed.begin(), freed.end());
    }

private:
    void add(const FacettCollider &collider) {
        MeshData data;
        data.location_cm = axes_.actor_location_cm(to_array(collider.origin));
        for (std::size_t k = 0; k < collider.vertex_count; k++) {
            data.positions_cm.push_back(axes_.actor_offset_cm(vector_of(collider.positions + 3 * k)));
        }
        data.indices.assign(collider.indices, collider.indices + collider.index_count);

        const bool is_reused = !spares_.empty();
        const int mesh = is_reused ? spares_.back() : mesh_count_++;
        by_id_[collider.id] = mesh;
        meshes_.replace(mesh, data);
        if (is_reused) {
            spares_.pop_back();
            meshes_.set_enabled(mesh, true);
        }
    }

    Meshes &meshes_;
    Axes axes_;
    std::unordered_map<std::uint64_t, int> by_id_;
    std::vector<int> spares_;
    int mesh_count_ = 0;
};

}  // namespace facett::unreal
