// The engine's files, pak files included, as a FacettFileSystem.
#pragma once

#include <facett.hpp>

#include <functional>
#include <memory>
#include <mutex>

namespace facett::unreal {

// One thread uses it at a time.
class File {
public:
    virtual ~File() = default;
    virtual std::uint64_t size() = 0;
    virtual bool read(std::uint64_t offset, void *bytes, std::size_t count) = 0;
};

struct FileFacts {
    bool exists = false, is_folder = false;
    std::int64_t size = 0;
    // In any unit, or 0 if it is not known.
    std::int64_t modified = 0;
};

// Paths are UTF-8. Any threads may call it at the same time.
class Files {
public:
    using Visit = std::function<void(const char *name, bool is_folder)>;

    virtual ~Files() = default;
    virtual FileFacts facts(const char *path) const = 0;
    // Null if it cannot be opened.
    virtual std::unique_ptr<File> open(const char *path) const = 0;
    virtual bool list(const char *folder, const Visit &visit) const = 0;
};

class FileCallbacks {
public:
    // `files` must outlive the context, and every world that is opened with it.
    static FacettFileSystem of(Files &files) {
        auto system = defaults<FacettFileSystem>();
        system.user = &files;
        system.open = open_file;
        system.read = read_file;
        system.close = [](void *, void *file) { delete static_cast<Opened *>(file); };
        system.is_folder = [](void *user, const char *path) -> std::uint32_t {
            return files_of(user).facts(path).is_folder;
        };
        system.list = list_folder;
        system.version = version_of;
        return system;
    }

private:
    static constexpr std::int32_t FAILURE = 1;

    // The library reads one file from many threads, and an engine's handle has one position.
    struct Opened {
        std::unique_ptr<File> file;
        std::mutex lock;
    };

    static const Files &files_of(void *user) { return *static_cast<const Files *>(user); }

    static std::int32_t open_file(void *user, const char *path, void **handle, std::uint64_t *size) {
        std::unique_ptr<File> file = files_of(user).open(path);
        if (!file) return files_of(user).facts(path).exists ? FAILURE : FACETT_FILE_MISSING;
        *size = file->size();
        *handle = new Opened{std::move(file), {}};
        return FACETT_FILE_OK;
    }

    static std::int32_t read_file(void *, void *handle, std::uint64_t offset, void *bytes, std::size_t count) {
        Opened &opened = *static_cast<Opened *>(handle);
        const std::lock_guard<std::mutex> alone(opened.lock);
        return opened.file->read(offset, bytes, count) ? FACETT_FILE_OK : FAILURE;
    }

    static std::int32_t list_folder(void *user, const char *folder, FacettListing *listing) {
        const auto add = [listing](const char *name, bool is_folder) { facett_listing_add(listing, name, is_folder); };
        return files_of(user).list(folder, add) ? FACETT_FILE_OK : FAILURE;
    }

    static std::uint64_t version_of(void *user, const char *path) {
        constexpr std::uint64_t MIXER = 0x9e3779b97f4a7c15u;
        const FileFacts facts = files_of(user).facts(path);
        return facts.modified > 0 ? (std::uint64_t(facts.modified) * MIXER + std::uint64_t(facts.size)) | 1u << 31 : 0;
    }
};

}  // namespace facett::unreal
