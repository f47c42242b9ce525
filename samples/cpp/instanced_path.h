// One instanced grid: tiles go into atlases as they arrive, and a draw call places the grid on every patch.
#pragma once

#include "look.h"

constexpr char INSTANCED_VERTEX[] = R"(
layout(location = 0) in ivec4 address;  // Face, level, x and y.
layout(location = 1) in int quadrant;
layout(location = 2) in ivec2 slots;
layout(location = 3) in ivec4 weights;

uniform FacettLatticeAnchor anchor;
uniform sampler2D height_atlas, water_atlas, hole_atlas;
uniform bool has_holes;

out vec3 tile_place;  // In cells, and the morph weight.
out float hole_m;
flat out ivec4 atlas_place;  // The two slots, and the tile's corner in its parent.

// The tile's own texel, and the two of its parent.
vec3 fetch(sampler2D atlas, ivec2 own, ivec4 sources) {
    ivec2 parent = slot_corner(slots.y, tile_cells + 1);
    return vec3(texelFetch(atlas, slot_corner(slots.x, tile_cells + 1) + own, 0).r,
                texelFetch(atlas, parent + sources.xy, 0).r, texelFetch(atlas, parent + sources.zw, 0).r);
}

void main() {
    int face = address.x, level = address.y, n = tile_cells / 2;
    ivec2 tile = address.zw;
    ivec2 cell = facett_patch_cell(face, ivec2(gl_VertexID % (n + 1), gl_VertexID / (n + 1)));
    ivec2 own = cell + n * ivec2(quadrant & 1, quadrant >> 1);
    ivec4 sources = level == 0 ? own.xyxy : facett_morph_sources(tile, own, tile_cells);
    float weight = facett_morph_weight(weights, cell, n);

    int above = max(level - 1, 0);
    vec3 heights_m = is_water ? fetch(water_atlas, own, sources) : fetch(height_atlas, own, sources);
    vec3 up;
    emit(facett_morph(
        facett_position(anchor, facett_lattice_point(face, level, tile, own, tile_cells), heights_m.x, up),
        facett_position(anchor, facett_lattice_point(face, above, tile / 2, sources.xy, tile_cells), heights_m.y, up),
        facett_position(anchor, facett_lattice_point(face, above, tile / 2, sources.zw, tile_cells), heights_m.z, up),
        weight));

    // Shading slides with the vertex.
    ivec2 corner = (tile & 1) * tile_cells;
    tile_place = vec3(mix(vec2(sources.xy + sources.zw - corner), vec2(own), weight), weight);
    atlas_place = ivec4(slots, corner);
    vec3 holes_m = has_holes ? fetch(hole_atlas, own, sources) : vec3(0.0);
    hole_m = mix(0.5 * (holes_m.y + holes_m.z), holes_m.x, weight);
}
)";

constexpr char INSTANCED_FRAGMENT[] = R"(
uniform sampler2D normal_atlas, cover_atlas, colour_atlas;
uniform bool has_colour;

in vec3 tile_place;
in float hole_m;
flat in ivec4 atlas_place;

vec4 blended(sampler2D atlas, int texels_per_cell) {
    int side = texels_per_cell * tile_cells + 1;
    vec2 size = vec2(textureSize(atlas, 0));
    vec2 texel = clamp(tile_place.xy, 0.0, float(tile_cells)) * float(texels_per_cell);
    vec2 own = vec2(slot_corner(atlas_place.x, side)) + texel;
    vec2 parent = vec2(slot_corner(atlas_place.y, side)) + 0.5 * (texel + vec2(atlas_place.zw * texels_per_cell));
    return mix(textureLod(atlas, (parent + 0.5) / size, 0.0), textureLod(atlas, (own + 0.5) / size, 0.0), tile_place.z);
}

void main() {
    vec4 normal_and_depth = blended(normal_atlas, 2);
    vec4 picture = has_colour ? blended(colour_atlas, 4) : vec4(0.0);
    shade(normal_and_depth.xyz, normal_and_depth.w, blended(cover_atlas, 2), picture);
    if (hole_m > 0.0 && !is_water) discard;
}
)";

constexpr char ATLAS_LAYOUT[] = R"(
uniform int atlas_columns;
ivec2 slot_corner(int slot, int side) { return ivec2(slot % atlas_columns, slot / atlas_columns) * side; }
)";

class InstancedPath {
public:
    InstancedPath(const Look &look, const facett::Streamer &streamer, const FacettFrame &frame)
        : program_(look.program(std::string(ATLAS_LAYOUT) + INSTANCED_VERTEX,
                                std::string(ATLAS_LAYOUT) + INSTANCED_FRAGMENT)),
          indices_(frame.tile_cells),
          columns_(int(std::ceil(std::sqrt(frame.slot_count)))) {
        program_.use();
        program_.set("atlas_columns", columns_);
        for (const char *name : {"height", "water", "normal", "cover"}) add_atlas(streamer, name);
        program_.set("has_colour", add_atlas(streamer, "colour"));
        program_.set("has_holes", add_atlas(streamer, "hole"));

        // The patches themselves are the instances. The grid's vertices are only numbers, and need no buffer.
        glGenVertexArrays(1, &vertex_array_);
        glBindVertexArray(vertex_array_);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.buffer);
        glGenBuffers(1, &instance_buffer_);
        glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
        add_attribute(0, 4, GL_INT, offsetof(FacettPatch, tile));
        add_attribute(1, 1, GL_INT, offsetof(FacettPatch, quadrant));
        add_attribute(2, 2, GL_INT, offsetof(FacettPatch, slot));
        add_attribute(3, 4, GL_SHORT, offsetof(FacettPatch, weights));
    }

    // It must see every frame, drawn or not.
    void take(const facett::Streamer &streamer, const FacettFrame &frame) {
        for (const Atlas &atlas : atlases_) {
            glActiveTexture(atlas.unit);
            for (const FacettTileChange &tile : facett::arrived(frame)) {
                glTexSubImage2D(GL_TEXTURE_2D, 0, tile.slot % columns_ * atlas.side, tile.slot / columns_ * atlas.side,
                                atlas.side, atlas.side, atlas.format.layout, atlas.format.type,
                                must(streamer.tile_channel(tile.slot, atlas.channel)));
            }
        }
    }

    void draw(const Look &look, const facett::World &world, const FacettFrame &frame, const FacettView &view) {
        look.use(program_);
        set_anchor(must(world.lattice_anchor(facett::to_array(view.eye), frame.ground_height_m,
                                             facett::to_array(frame.selection->origin))));
        glBindVertexArray(vertex_array_);
        glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
        for (const bool is_water : {false, true}) {
            instances_.clear();
            for (const FacettPatch &patch : facett::patches(frame)) {
                if (patch.is_visible && (patch.has_water || !is_water)) instances_.push_back(patch);
            }
            glBufferData(GL_ARRAY_BUFFER, instances_.size() * sizeof(FacettPatch), instances_.data(), GL_STREAM_DRAW);
            program_.set("is_water", is_water);
            glDrawElementsInstanced(GL_TRIANGLES, indices_.count, GL_UNSIGNED_SHORT, nullptr,
                                    GLsizei(instances_.size()));
        }
    }

private:
    struct Format {
        GLint stored;
        GLenum layout, type;
    };

    struct Atlas {
        std::uint32_t channel;
        GLenum unit;
        GLsizei side;
        Format format;
    };

    static Format format_of(const FacettChannelInfo &info) {
        if (info.format == FACETT_FORMAT_R32_FLOAT) return {GL_R32F, GL_RED, GL_FLOAT};
        if (info.format == FACETT_FORMAT_RGBA16_FLOAT) return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
        return {info.name == std::string("colour") ? GL_SRGB8_ALPHA8 : GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    }

    // False if the world has no use for the channel. Each atlas stays bound to a texture unit of its own.
    bool add_atlas(const facett::Streamer &streamer, const std::string &name) {
        const std::uint32_t channel = must(streamer.channel_find(name.c_str()));
        const FacettChannelInfo info = must(streamer.channel_info(channel));
        const int unit = Look::FIRST_FREE_UNIT + int(channel);
        program_.set((name + "_atlas").c_str(), unit);
        if (!info.is_used) return false;

        const Atlas atlas{channel, GLenum(GL_TEXTURE0 + unit), GLsizei(info.side), format_of(info)};
        GLuint texture = 0;
        glGenTextures(1, &texture);
        glActiveTexture(atlas.unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, atlas.format.stored, columns_ * atlas.side, columns_ * atlas.side, 0,
                     atlas.format.layout, atlas.format.type, nullptr);
        if (glGetError() != GL_NO_ERROR) fail("the " + name + " atlas is too large for this GPU");
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        atlases_.push_back(atlas);
        return true;
    }

    static void add_attribute(GLuint location, GLint parts, GLenum type, std::size_t offset) {
        glEnableVertexAttribArray(location);
        glVertexAttribIPointer(location, parts, type, sizeof(FacettPatch), buffer_offset(offset));
        glVertexAttribDivisor(location, 1);
    }

    void set_anchor(const FacettLatticeAnchor &anchor) const {
        program_.set("anchor.point", anchor.point);
        program_.set("anchor.limit", anchor.limit);
        program_.set("anchor.plane_unit_m", anchor.plane_unit_m);
        program_.set("anchor.radii_m", anchor.radii_m);
        program_.set("anchor.direction", anchor.direction);
        program_.set("anchor.tangent_scale", anchor.tangent_scale);
        program_.set("anchor.up", anchor.up);
        program_.set("anchor.up_scale", anchor.up_scale);
        program_.set("anchor.height_m", anchor.height_m);
        program_.set("anchor.offset_m", anchor.offset_m);
    }

    Program program_;
    PatchIndices indices_;
    int columns_;
    GLuint vertex_array_ = 0, instance_buffer_ = 0;
    std::vector<Atlas> atlases_;
    std::vector<FacettPatch> instances_;
};
