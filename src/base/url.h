#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/address.h"

namespace doorbuster {

// scheme://user:password@host/path?name=value, for a server that we connect to. All parts but
// `hosts` are percent-decoded.
struct ServerUrl {
  std::string scheme;
  std::string user;
  std::optional<std::string> password;
  std::string hosts;  // as written: libpq takes a list
  std::string path;   // without its slash
  std::vector<std::pair<std::string, std::string>> parameters;

  // The error completes a sentence about the setting, and repeats nothing of the text.
  static std::expected<ServerUrl, std::string_view> parse(std::string_view text);

  // If `hosts` is one host, with or without a port.
  std::optional<HostAndPort> single_host(uint16_t usual_port) const;

  // Whole again, strictly encoded, password and all.
  std::string text() const;
  // Safe to log.
  std::string description() const;
  // A library's message on one line, in case it quotes a password.
  std::string without_password(std::string_view message) const;
};

// "https://host:port" of a web address, without any login.
std::string origin_of(std::string_view url);

}  // namespace doorbuster
