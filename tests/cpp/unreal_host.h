// Stands in for Unreal behind the plugin's Bridge: it keeps the meshes as the engine would, and checks their use.
#pragma once

#include "support.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

// Unreal and windows.h define these names, so the Bridge cannot use them.
#pragma GCC poison check verify ensure PI TEXT near far IN OUT min max
#include "../../samples/unreal/Facett/Source/Facett/Private/Bridge/Planet.h"

using namespace facett;
using namespace facett::unreal;

inline Vector cross(const Vector &a, const Vector &b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

using Triangle = std::array<Vector, 3>;

// The side that Unreal draws, as its own tools work out a normal.
inline Vector front_of(const Triangle &corners) {
    return cross(minus(corners[1], corners[2]), minus(corners[0], corners[2]));
}

struct KeptMeshes final : Meshes {
    struct Mesh {
        MeshData data;
        bool is_enabled = true;
    };

    void replace(int mesh, const MeshData &data) override {
        if (std::size_t(mesh) == all.size()) all.emplace_back();
        all.at(mesh).data = data;
        writes++;
    }

    void move_vertices(int mesh, const MeshData &data) override {
        MeshData &kept = all.at(mesh).data;
        CHECK(kept.indices == data.indices && kept.positions_cm.size() == data.positions_cm.size());
        kept = data;
        writes++;
    }

    void set_enabled(int mesh, bool is_enabled) override {
        CHECK(std::exchange(all.at(mesh).is_enabled, is_enabled) != is_enabled);
    }

    std::vector<const MeshData *> enabled() const {
        std::vector<const MeshData *> found;
        for (const Mesh &mesh : all) {
            if (mesh.is_enabled) found.push_back(&mesh.data);
        }
        return found;
    }

    // The height at which a line along Z meets the highest front face that looks up.
    std::optional<double> top_cm(double x_cm, double y_cm) const {
        std::optional<double> top;
        for (const MeshData *mesh : enabled()) {
            const double x = x_cm - mesh->location_cm[0], y = y_cm - mesh->location_cm[1];
            const Vector *at = mesh->positions_cm.data();
            const std::int32_t *index = mesh->indices.data(), *end = index + mesh->indices.size();
            for (; index != end; index += 3) {
                const double *a = at[index[0]].data(), *b = at[index[1]].data(), *c = at[index[2]].data();
                const auto side = [x, y](const double *p, const double *q) {
                    return (q[0] - x) * (p[1] - y) - (p[0] - x) * (q[1] - y);
                };
                const double u = side(b, c), v = side(c, a), w = side(a, b);
                if (u < 0.0 || v < 0.0 || w < 0.0 || u + v + w == 0.0) continue;
                top = std::fmax(top.value_or(-1e300),
                                (u * a[2] + v * b[2] + w * c[2]) / (u + v + w) + mesh->location_cm[2]);
            }
        }
        return top;
    }

    std::vector<Mesh> all;
    std::size_t writes = 0;
};

// Files in memory, whose handles have one position as a pak file's do.
struct Pak final : Files {
    struct Handle final : File {
        Handle(const Pak &in, const std::string &content) : pak(in), bytes(content) { pak.handles++; }
        ~Handle() override { pak.handles--; }
        std::uint64_t size() override { return bytes.size(); }

        bool read(std::uint64_t offset, void *into, std::size_t count) override {
            CHECK(!is_busy.exchange(true));
            std::this_thread::yield();
            is_busy = false;
            return !pak.is_failing && bytes.copy(static_cast<char *>(into), count, offset) == count;
        }

        const Pak &pak;
        const std::string &bytes;
        std::atomic<bool> is_busy{false};
    };

    FileFacts facts(const char *path) const override {
        const auto file = contents.find(path);
        if (file != contents.end()) return {true, false, std::int64_t(file->second.size()), modified};
        bool is_folder = false;
        list(path, [&](const char *, bool) { is_folder = true; });
        return {is_folder, is_folder, 0, 0};
    }

    std::unique_ptr<File> open(const char *path) const override {
        const auto file = contents.find(path);
        return file == contents.end() ? nullptr : std::make_unique<Handle>(*this, file->second);
    }

    bool list(const char *folder, const Visit &visit) const override {
        const std::string start = std::string(folder) + "/";
        for (const auto &file : contents) {
            if (file.first.rfind(start, 0) == 0) visit(file.first.c_str() + start.size(), false);
        }
        return true;
    }

    std::map<std::string, std::string> contents;
    std::int64_t modified = 0;
    std::atomic<bool> is_failing{false};
    mutable std::atomic<int> handles{0};
};

// A planet actor in a level.
struct Level {
    Level(const Context &context, Pak &pak, const Settings &settings) {
        const auto warn = [this](const char *message) { warnings.emplace_back(message); };
        planet = ok(Planet::open(context, settings, {pak, ground, water, colliders, warn}));
    }

    void settle(const Camera &camera) {
        do {
            planet->draw({camera}, 0.25);
            CHECK(warnings.empty());
            let_workers_run();
        } while (!planet->is_settled());
    }

    KeptMeshes ground, water, colliders;
    std::vector<std::string> warnings;
    std::unique_ptr<Planet> planet;
};
