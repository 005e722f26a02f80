// Preloaded into a node to make its disk fail. The file named by FAILING_DISK_CONTROL says how:
//   full   writes fail with ENOSPC
//   sync   syncs fail with EIO
//   stall  syncs block until the file says something else

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string_view>

namespace {

// Raw system calls: a sanitizer's wrappers would call back into this library.
bool disk_is(std::string_view fault) {
  const char* path = std::getenv("FAILING_DISK_CONTROL");  // NOLINT(concurrency-mt-unsafe): nobody sets any
  const long file = path == nullptr ? -1 : syscall(SYS_openat, AT_FDCWD, path, O_RDONLY);
  if (file < 0) return false;
  std::array<char, 16> text{};
  syscall(SYS_read, file, text.data(), text.size() - 1);
  syscall(SYS_close, file);
  return std::string_view(text.data()).starts_with(fault);
}

int sync_or_fail(long call, int fd) {
  while (disk_is("stall")) usleep(5000);
  if (!disk_is("sync")) return static_cast<int>(syscall(call, fd));
  errno = EIO;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
extern "C" int fsync(int fd) {
  return sync_or_fail(SYS_fsync, fd);
}

extern "C" int fdatasync(int fd) {
  return sync_or_fail(SYS_fdatasync, fd);
}

extern "C" ssize_t pwrite64(int fd, const void* bytes, size_t count, off64_t offset) {
  if (!disk_is("full")) return syscall(SYS_pwrite64, fd, bytes, count, offset);
  errno = ENOSPC;
  return -1;
}

extern "C" ssize_t pwrite(int fd, const void* bytes, size_t count, off_t offset) {
  return pwrite64(fd, bytes, count, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
