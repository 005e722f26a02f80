#pragma once

#include <functional>

#include "engine/engine.h"

namespace doorbuster {

// For background threads, which can wait: these borrow one of the engine's connections, so that
// the node needs no more of them. False if the store failed.

bool try_reading(Reader& reader, const std::function<void(Store&)>& work);
bool try_writing(Engine& engine, const std::function<void(Store&)>& work);

}  // namespace doorbuster
