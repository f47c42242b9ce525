// What the engine provides for drawing and for collision.
#pragma once

#include "Axes.h"

namespace facett::unreal {

// Along the actor's axes. A collider has only a location, positions and indices.
struct MeshData {
    Vector location_cm{};
    // From `location_cm`.
    std::vector<Vector> positions_cm;
    std::vector<Vector> normals;
    // Linear albedo, and the water's opacity.
    std::vector<std::array<std::uint8_t, 4>> colours;
    // The water's depth in metres, and the share of vegetation.
    std::vector<std::array<float, 2>> uvs;
    std::vector<std::int32_t> indices;
};

// Mesh components, numbered from 0 with no gaps.
class Meshes {
public:
    virtual ~Meshes() = default;

    // The first call with a number makes its component, which starts enabled.
    virtual void replace(int mesh, const MeshData &data) = 0;
    // The indices are the same as last time.
    virtual void move_vertices(int mesh, const MeshData &data) = 0;
    // One that is disabled is neither drawn nor hit.
    virtual void set_enabled(int mesh, bool is_enabled) = 0;
};

}  // namespace facett::unreal
