#include "engine/blocking.h"

#include <future>

#include "engine/reader.h"

namespace doorbuster {

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a promise that is moved
bool try_reading(Reader& reader, const std::function<void(Store&)>& work) {
  std::promise<bool> worked;
  auto result = worked.get_future();
  reader.read(
      [&](Store& store, const std::stop_token& /*stop*/) {
        work(store);
        return Result<bool>(true);
      },
      [worked = std::move(worked)](const Result<bool>& outcome) mutable {
        worked.set_value(outcome.has_value());
      });
  return result.get();
}

bool try_writing(Engine& engine, const std::function<void(Store&)>& work) {
  std::promise<bool> worked;
  auto result = worked.get_future();
  engine.write(work, [worked = std::move(worked)](const std::optional<Error>& error) mutable {
    worked.set_value(!error);
  });
  return result.get();
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace doorbuster
