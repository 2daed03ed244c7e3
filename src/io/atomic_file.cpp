#include "io/atomic_file.hpp"

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace raylane {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int error) { throw std::system_error(error, std::generic_category()); }

/// Turns a system call's failure into an exception.
int checked(int result) {
  if (result < 0) fail(errno);
  return result;
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// Where the bytes go, once symbolic links are followed. It need not exist.
struct Target {
  fs::path path;
  std::optional<int> descriptor;  ///< For /dev/stdout and its like.
  fs::file_status status;

  explicit Target(const fs::path& file) : path(file), status(fs::status(file)) {
    if (file.empty()) fail(ENOENT);
    if (fs::is_directory(status)) fail(EISDIR);
    for (; fs::is_symlink(path); path = folder_of(path) / fs::read_symlink(path)) {
      if (std::error_code ignored; fs::equivalent(folder_of(path), "/dev/fd", ignored)) {
        descriptor = std::stoi(path.filename());
        return;
      }
    }
    // Renaming would succeed over a read-only file, which its owner does not expect.
    if (fs::exists(status)) checked(access(path.c_str(), W_OK));
  }

  [[nodiscard]] bool replaceable() const { return !descriptor && !fs::is_other(status); }
};

struct Close {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, Close>;

Stream stream_of(int descriptor) {
  Stream stream(fdopen(checked(descriptor), "w"));
  if (!stream) {
    close(descriptor);
    fail(errno);
  }
  return stream;
}

void flush(std::FILE* stream) {
  if (std::fflush(stream) != 0 || std::ferror(stream)) fail(errno);
}

/// The new file, beside the old. It has no name until it is whole, so a process that is killed
/// leaves nothing behind. Only where the file system cannot do that is it named from the start.
class Draft {
 public:
  explicit Draft(const Target& target)
      : target_(target),
        name_(folder_of(target.path) / (".raylane-" + std::to_string(std::random_device{}()))) {
    int descriptor = open(folder_of(name_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
      descriptor = open(name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
      named_ = descriptor >= 0;
    }
    stream_ = stream_of(descriptor);
  }
  ~Draft() {
    if (named_) unlink(name_.c_str());
  }

  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }

  void commit() {
    const int descriptor = fileno(stream());
    flush(stream());
    if (struct stat old{}; stat(target_.path.c_str(), &old) == 0) {
      // Only root may give a file away, and some file systems have no permissions.
      std::ignore = fchown(descriptor, old.st_uid, old.st_gid);
      fchmod(descriptor, old.st_mode & 0777);
    }
    checked(fsync(descriptor));
    if (!named_) {
      const std::string self = "/proc/self/fd/" + std::to_string(descriptor);
      checked(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name_.c_str(), AT_SYMLINK_FOLLOW));
      named_ = true;
    }
    checked(std::rename(name_.c_str(), target_.path.c_str()));
    named_ = false;
  }

 private:
  const Target& target_;
  fs::path name_;
  bool named_ = false;
  Stream stream_;
};

void with_target(const fs::path& file, const std::function<void(const Target&)>& act) {
  try {
    act(Target(file));
  } catch (const std::system_error& error) {
    const bool no_folder = error.code() == std::errc::no_such_file_or_directory && !file.empty();
    throw std::runtime_error("Cannot write " + file.string() + ": " +
                             (no_folder ? "Its folder does not exist" : error.code().message()));
  }
}

}  // namespace

void replace_file(const fs::path& file, const std::function<void(std::FILE*)>& write) {
  with_target(file, [&](const Target& target) {
    if (target.replaceable()) {
      Draft draft(target);
      write(draft.stream());
      draft.commit();
    } else {
      const Stream stream = stream_of(target.descriptor ? dup(*target.descriptor)
                                                        : open(file.c_str(), O_WRONLY | O_CLOEXEC));
      write(stream.get());
      flush(stream.get());
    }
  });
}

void replace_file(const fs::path& file, std::string_view bytes) {
  replace_file(file, [&](std::FILE* stream) {
    if (!bytes.empty()) std::fwrite(bytes.data(), 1, bytes.size(), stream);
  });
}

void check_writable(const fs::path& file) {
  with_target(file, [](const Target& target) {
    if (!target.replaceable()) return;
    const Draft draft(target);
    std::fputc(0, draft.stream());  // An empty file fits even on a full disk.
    flush(draft.stream());
  });
}

}  // namespace raylane
