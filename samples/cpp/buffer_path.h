// Vertex buffers: each patch is uploaded once, and its vertex shader is one blend. It needs no textures, so it shows
// neither a world's pictures nor its holes.
#pragma once

#include "look.h"

#include <unordered_map>

constexpr char BUFFER_VERTEX[] = R"(
layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 target_position;
layout(location = 2) in vec3 own_normal;
layout(location = 3) in vec3 target_normal;
layout(location = 4) in vec2 depths_m;
layout(location = 5) in vec4 own_cover;
layout(location = 6) in vec4 target_cover;
layout(location = 7) in vec2 cell;

uniform vec3 offset_m;
uniform ivec4 weights;

out vec4 normal_and_depth, cover;

void main() {
    float weight = facett_morph_weight(weights, ivec2(cell), tile_cells / 2);
    emit((own_position + offset_m) * weight + (target_position + offset_m) * (1.0 - weight));
    normal_and_depth = mix(vec4(target_normal, depths_m.y), vec4(own_normal, depths_m.x), weight);
    cover = mix(target_cover, own_cover, weight);
}
)";

constexpr char BUFFER_FRAGMENT[] = R"(
in vec4 normal_and_depth, cover;

void main() { shade(normal_and_depth.xyz, normal_and_depth.w, cover, vec4(0.0)); }
)";

class BufferPath {
public:
    BufferPath(const Look &look, const FacettFrame &frame)
        : program_(look.program(BUFFER_VERTEX, BUFFER_FRAGMENT)), indices_(frame.tile_cells) {}

    // It must see every frame, drawn or not. A tile that arrives may be an edit of one that is resident.
    void take(const FacettFrame &frame) {
        if (frame.arrived_count + frame.left_count == 0) return;
        std::vector<bool> has_changed(frame.slot_count);
        for (const FacettTileChange &tile : facett::arrived(frame)) has_changed[tile.slot] = true;
        for (const FacettTileChange &tile : facett::left(frame)) has_changed[tile.slot] = true;
        for (Meshes *meshes : {&ground_, &water_}) {
            for (auto at = meshes->begin(); at != meshes->end();) {
                const Mesh &mesh = at->second;
                at = has_changed[mesh.slot] || has_changed[mesh.parent_slot] ? meshes->erase(at) : std::next(at);
            }
        }
    }

    void draw(const Look &look, const facett::Streamer &streamer, const FacettFrame &frame) {
        look.use(program_);
        const GLint offset = program_.find("offset_m"), weights = program_.find("weights");
        for (const bool is_water : {false, true}) {
            program_.set("is_water", is_water);
            for (const FacettPatch &patch : facett::patches(frame)) {
                if (!patch.is_visible || (is_water && !patch.has_water)) continue;
                const Vector offset_m = facett::to_array(patch.anchor) - facett::to_array(frame.selection->origin);
                glUniform3f(offset, float(offset_m[0]), float(offset_m[1]), float(offset_m[2]));
                glUniform4i(weights, patch.weights[0], patch.weights[1], patch.weights[2], patch.weights[3]);
                glBindVertexArray(mesh_of(streamer, patch, is_water).vertex_array);
                glDrawElements(GL_TRIANGLES, indices_.count, GL_UNSIGNED_SHORT, nullptr);
            }
        }
    }

private:
    struct Mesh {
        Mesh(const FacettPatch &patch, const std::vector<FacettVertex> &vertices, GLuint index_buffer)
            : slot(patch.slot), parent_slot(patch.parent_slot) {
            glGenVertexArrays(1, &vertex_array);
            glBindVertexArray(vertex_array);
            glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
            glGenBuffers(1, &buffer);
            glBindBuffer(GL_ARRAY_BUFFER, buffer);
            glBufferData(GL_ARRAY_BUFFER, vertices.size() * sizeof(FacettVertex), vertices.data(), GL_STATIC_DRAW);
            add_attribute(0, 3, GL_FLOAT, offsetof(FacettVertex, position));
            add_attribute(1, 3, GL_FLOAT, offsetof(FacettVertex, target_position));
            add_attribute(2, 3, GL_FLOAT, offsetof(FacettVertex, normal));
            add_attribute(3, 3, GL_FLOAT, offsetof(FacettVertex, target_normal));
            add_attribute(4, 2, GL_FLOAT, offsetof(FacettVertex, depth_m));
            add_attribute(5, 4, GL_UNSIGNED_BYTE, offsetof(FacettVertex, cover));
            add_attribute(6, 4, GL_UNSIGNED_BYTE, offsetof(FacettVertex, target_cover));
            add_attribute(7, 2, GL_UNSIGNED_SHORT, offsetof(FacettVertex, cell));
        }

        Mesh(const Mesh &) = delete;
        Mesh &operator=(const Mesh &) = delete;

        ~Mesh() {
            glDeleteVertexArrays(1, &vertex_array);
            glDeleteBuffers(1, &buffer);
        }

        std::uint32_t slot, parent_slot;
        GLuint vertex_array = 0, buffer = 0;
    };

    // By patch id.
    using Meshes = std::unordered_map<std::uint64_t, Mesh>;

    static void add_attribute(GLuint location, GLint parts, GLenum type, std::size_t offset) {
        const bool is_share = type == GL_UNSIGNED_BYTE;
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, parts, type, is_share, sizeof(FacettVertex), buffer_offset(offset));
    }

    const Mesh &mesh_of(const facett::Streamer &streamer, const FacettPatch &patch, bool is_water) {
        Meshes &meshes = is_water ? water_ : ground_;
        if (const auto known = meshes.find(patch.id); known != meshes.end()) return known->second;
        must(is_water ? streamer.patch_water_vertices(patch.id, vertices_)
                      : streamer.patch_vertices(patch.id, vertices_));
        return meshes.try_emplace(patch.id, patch, vertices_, indices_.buffer).first->second;
    }

    Program program_;
    PatchIndices indices_;
    Meshes ground_, water_;
    std::vector<FacettVertex> vertices_;
};
