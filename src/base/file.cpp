#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace doorbuster {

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
  const std::string draft = path + ".new";
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  if (!file) throw_system_error("cannot write " + path);
  while (!content.empty()) {
    const ssize_t count = ::write(file.get(), content.data(), content.size());
    if (count < 0) throw_system_error("cannot write " + path);
    content.remove_prefix(static_cast<size_t>(count));
  }
  const size_t slash = path.rfind('/');
  const std::string parent = slash == std::string::npos ? "." : path.substr(0, slash + 1);
  const Descriptor folder(::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || ::fsync(file.get()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0 ||
      ::fsync(folder.get()) != 0) {
    throw_system_error("cannot write " + path);
  }
}

}  // namespace doorbuster
