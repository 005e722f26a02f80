#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/crypto.h"
#include "base/text.h"

namespace doorbuster {
namespace {

std::string folder_of(const std::string& path) {
  return path.contains('/') ? path.substr(0, path.rfind('/') + 1) : "./";
}

[[noreturn]] void give_up_draft(const std::string& draft, const std::string& path) {
  const int cause = errno;
  ::unlink(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path);
}

void write_draft(const std::string& draft, mode_t mode, std::string_view content, const std::string& path) {
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
  if (!file) give_up_draft(draft, path);
  ::fchmod(file.get(), mode);  // whatever the umask, where the file system has modes
  while (!content.empty()) {
    const ssize_t count = ::write(file.get(), content.data(), content.size());
    if (count < 0) give_up_draft(draft, path);
    content.remove_prefix(static_cast<size_t>(count));
  }
}

}  // namespace

void Descriptor::close() noexcept {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

void throw_system_error(const std::string& doing) {
  throw std::system_error(errno, std::generic_category(), doing);
}

std::string read_file(const std::string& path, size_t max_bytes) {
  const Descriptor file(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_system_error("cannot read " + path);
  std::string content;
  std::array<char, 16384> block{};
  while (const ssize_t count = ::read(file.get(), block.data(), block.size())) {
    if (count < 0) throw_system_error("cannot read " + path);
    content.append(block.data(), static_cast<size_t>(count));
    if (content.size() > max_bytes) {
      throw std::system_error(EFBIG, std::generic_category(),
                              path + " has more than " + std::to_string(max_bytes) + " bytes");
    }
  }
  return content;
}

void write_private_file(const std::string& path, std::string_view content) {
  write_draft(path + ".new", 0600, content, path);
  commit_file(path + ".new", path);
}

void write_public_file(const std::string& path, std::string_view content) {
  // Several nodes may share the folder.
  const std::string draft = folder_of(path) + ".draft-" + hex(random_bytes(8));
  write_draft(draft, 0644, content, path);
  if (std::rename(draft.c_str(), path.c_str()) != 0) give_up_draft(draft, path);
}

void commit_file(const std::string& draft, const std::string& path) {
  const Descriptor file(::open(draft.c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor folder(::open(folder_of(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!file || !folder || ::fsync(file.get()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0 ||
      ::fsync(folder.get()) != 0) {
    give_up_draft(draft, path);
  }
}

}  // namespace doorbuster
