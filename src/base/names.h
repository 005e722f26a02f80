#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace doorbuster {

// An enum gets its outward names from an array in the order of its values:
//   constexpr auto names_of(Colour) { return std::to_array<std::string_view>({"red", "green"}); }
template <class Enum>
inline constexpr auto kNames = names_of(Enum{});

template <class Enum>
constexpr std::string_view name(Enum value) {
  return kNames<Enum>.at(static_cast<size_t>(value));
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view text) {
  for (size_t i = 0; i < kNames<Enum>.size(); ++i) {
    if (kNames<Enum>[i] == text) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace doorbuster
